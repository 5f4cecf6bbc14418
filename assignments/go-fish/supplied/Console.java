import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;

/** Prints to the screen and reads from the keyboard. The grader uses its own copy. */
public class Console {
    private Console() {}

    public static void print(Object x) {
        System.out.print(x);
        System.out.flush();
    }

    public static void println(Object x) {
        System.out.println(x);
    }

    public static void println() {
        System.out.println();
    }

    /** Reads one line, without the blanks around it. At the end of the input it is empty. */
    public static String readString() {
        // Byte by byte, so that a Scanner elsewhere in the program misses nothing.
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        try {
            for (int b = System.in.read(); b != -1 && b != '\n'; b = System.in.read()) {
                line.write(b);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new String(line.toByteArray(), Charset.defaultCharset()).trim();
    }
}
