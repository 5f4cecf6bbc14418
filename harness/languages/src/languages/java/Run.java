package viva;

/** What a program with many versions calls: it holds the running version, and counts the steps. */
public final class Run {
    /** This is `hosts::OUT_OF_STEPS`. */
    private static final int OUT_OF_STEPS = 117;

    public static int version = Integer.parseInt(System.getenv().getOrDefault("VIVA_VERSION", "0"));
    static long stepsLeft = 30_000_000;
    /** It is null in an ordinary process. */
    static Ending host;

    /** Ends a run in a host by throwing an error. */
    interface Ending {
        void end(char letter, int number);
    }

    private Run() {}

    public static void step() {
        if (--stepsLeft >= 0) {
            return;
        }
        if (host != null) {
            host.end('t', 0);
        }
        Runtime.getRuntime().halt(OUT_OF_STEPS);
    }

    /** It is given the argument of `System.exit`, and in a host it does not return. */
    public static int exit(int status) {
        if (host != null) {
            host.end('e', status);
        }
        return status;
    }

    /** Turns an expression into a statement. */
    public static void ignore(Object value) {}
}
