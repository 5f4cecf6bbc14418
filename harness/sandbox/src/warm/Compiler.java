import java.io.DataInputStream;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;

/**
 * A javac that stays. Each command on descriptor 3 is a length and javac's arguments; each
 * report on descriptor 4 is a wait status. The first report says that it is ready.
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
                // With no path of their own, plug-ins would be looked for among the student's jars.
                String arguments = "-processorpath\0/dev/null/none\0"
                        .concat(new String(command, StandardCharsets.UTF_8));
                status = com.sun.tools.javac.Main.compile(arguments.split("\0", -1));
            }
        }
    }
}
