package viva;

import java.io.DataInputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/**
 * Runs a student's main method once for each dialogue. Each run has a new class loader, so that
 * static fields start with their initial values.
 *
 * <p>Arguments: the class path, the main class, and the teacher's classes. Commands come on
 * descriptor 3, and each report on descriptor 4 is a wait status. The first report says whether
 * the program can run in a reused JVM. Piped input comes on descriptor 5.
 */
public final class Host {
    private static final long LONGEST_SKIPPED_SLEEP = 5_000;
    private static final long MAX_TOTAL_SKIPPED_SLEEP = 60_000;

    private static Streams streams;
    private static boolean shortSleeps;
    private static long skipped;
    private static int status;

    private Host() {}

    public static void main(String[] arguments) throws IOException {
        try (DataInputStream commands = new DataInputStream(new FileInputStream("/dev/fd/3"));
                InputStream keyboard = new FileInputStream(FileDescriptor.in);
                InputStream piped = new FileInputStream("/dev/fd/5");
                OutputStream reports = new FileOutputStream("/dev/fd/4")) {
            Classes classes = new Classes(arguments[0], Arrays.copyOfRange(arguments, 2, arguments.length));
            shortSleeps = !classes.readsClock();
            status = classes.couldDetectReuse() || main(classes, arguments[1]) == null ? 1 : 0;
            Streams.flushPeriodically();
            while (true) {
                reports.write(new byte[] {0, 0, (byte) status, 0});
                String[] request = nextRequest(commands);
                InputStream input = Boolean.parseBoolean(request[1]) ? piped : keyboard;
                streams = new Streams(commands, input, Boolean.parseBoolean(request[0]));
                run(main(classes, arguments[1]), Arrays.copyOfRange(request, 2, request.length));
            }
        }
    }

    /** Whether to buffer the output, whether the input is piped, and the program's arguments. */
    private static String[] nextRequest(DataInputStream commands) throws IOException {
        // A request starts with its length, whose first byte is 0. Late commands to stop are skipped.
        while (commands.readByte() != 0) {
            continue;
        }
        byte[] request = new byte[commands.readUnsignedByte() << 16 | commands.readUnsignedShort()];
        commands.readFully(request);
        return new String(request, StandardCharsets.UTF_8).split("\0", -1);
    }

    /** The main method of a newly loaded class, or null if it has no ordinary one. */
    private static Method main(Classes classes, String name) {
        try {
            Method main = Class.forName(name, false, classes.newLoader()).getMethod("main", String[].class);
            main.setAccessible(true);
            return Modifier.isStatic(main.getModifiers()) && main.getReturnType() == void.class ? main : null;
        } catch (ReflectiveOperationException | LinkageError e) {
            return null;
        }
    }

    private static void run(Method main, String[] arguments) throws IOException {
        skipped = 0;
        status = 0;
        try {
            main.invoke(null, (Object) arguments);
        } catch (InvocationTargetException e) {
            crash(e.getCause());
        } catch (IllegalAccessException | Error e) {
            crash(e);
        }
        streams.end();
        Thread.interrupted();
    }

    /** Prints what the JVM prints for an uncaught exception, without the frames of this host. */
    private static void crash(Throwable thrown) {
        if (streams.haveEnded()) {
            return;
        }
        StackTraceElement[] frames = thrown.getStackTrace();
        int own = frames.length;
        while (own > 0 && belongsToHost(frames[own - 1].getClassName())) {
            own--;
        }
        thrown.setStackTrace(Arrays.copyOf(frames, own));
        System.err.print("Exception in thread \"main\" ");
        thrown.printStackTrace();
        status = 1;
    }

    private static boolean belongsToHost(String className) {
        return className.startsWith("viva.") || className.contains(".reflect.");
    }

    /** Replaces System.exit. Anything that is printed while the stack unwinds is discarded. */
    public static void exit(int code) throws IOException {
        if (!streams.haveEnded()) {
            status = code;
            streams.end();
        }
        throw new Streams.Ended();
    }

    /** Replaces Thread.sleep. Skips short sleeps, until their total exceeds the maximum. */
    public static void sleep(long millis) throws InterruptedException {
        boolean brief = millis >= 0 && millis <= LONGEST_SKIPPED_SLEEP;
        skipped += brief ? millis : 0;
        if (!shortSleeps || !brief || skipped > MAX_TOTAL_SKIPPED_SLEEP) {
            Thread.sleep(millis);
        }
    }

    /** Replaces java.util.concurrent.TimeUnit in programs that use it only to sleep. */
    public enum TimeUnit {
        NANOSECONDS, MICROSECONDS, MILLISECONDS, SECONDS, MINUTES, HOURS, DAYS;

        public void sleep(long length) throws InterruptedException {
            Host.sleep(java.util.concurrent.TimeUnit.valueOf(name()).toMillis(Math.max(length, 0)));
        }
    }
}
