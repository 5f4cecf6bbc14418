import java.io.DataInputStream;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;

/**
 * A javac that keeps running. Each command on descriptor 3 is a length followed by javac's
 * arguments. Each report on descriptor 4 is a wait status, and the first one means that it is ready.
 */
final class Compiler {
    private Compiler() {}

    public static void main(String[] unused) throws IOException {
        try (DataInputStream commands = new DataInputStream(new FileInputStream("/dev/fd/3"));
                OutputStream reports = new FileOutputStream("/dev/fd/4")) {
            int status = 0;
            while (true) {
                reports.write(new byte[] {0, 0, (byte) status, 0});
                byte[] command = new byte[commands.readInt()];
                commands.readFully(command);
                // Without a processor path, javac would look for plug-ins in the student's jars.
                String arguments = "-processorpath\0/dev/null/none\0"
                        .concat(new String(command, StandardCharsets.UTF_8));
                status = com.sun.tools.javac.Main.compile(arguments.split("\0", -1));
            }
        }
    }
}
