package viva;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/**
 * Runs the versions of a Java program for viva. The sandbox's `host/frame.rs` describes the protocol.
 * A selection is the folder of the compiled classes, a zero byte, and the name of the main class.
 */
final class VersionHost implements Run.Ending {
    private static final int HEADER_BYTES = 21;
    private static final long OUTPUT_BYTES = Long.parseLong(System.getenv("VIVA_OUTPUT_BYTES"));
    /** Unwinds the stack of a run that has ended. */
    private static final Error ENDED = new Error("the run has ended");

    private final DataInputStream commands;
    private final OutputStream replies;
    private final ByteArrayOutputStream output = new ByteArrayOutputStream();

    private ClassFiles files;
    private List<Class<?>> classes;
    private Method main;
    private boolean hasStaticState;
    private boolean hasStaticFields;

    // The following belong to one run.
    private final List<String> arguments = new ArrayList<>();
    private byte[] piped;
    private long maxSteps;
    private long printed;
    /** The frame that will end the run. Its letter is 0 until that is known. */
    private char endLetter;
    private int endNumber;
    private long endSteps;

    private VersionHost(InputStream commands, OutputStream replies) {
        this.commands = new DataInputStream(new BufferedInputStream(commands));
        this.replies = replies;
    }

    public static void main(String[] unused) throws IOException, ClassNotFoundException {
        try (InputStream commands = new FileInputStream("/dev/fd/3");
                OutputStream replies = new FileOutputStream("/dev/fd/4")) {
            new VersionHost(commands, replies).serve();
        }
    }

    private final class Frame {
        final int letter = commands.read();
        final long number;
        final long steps;
        final byte[] bytes;

        Frame() throws IOException {
            if (letter < 0) {
                Runtime.getRuntime().halt(0);
            }
            number = commands.readLong();
            steps = commands.readLong();
            bytes = new byte[commands.readInt()];
            commands.readFully(bytes);
        }

        String text() {
            return new String(bytes, StandardCharsets.UTF_8);
        }
    }

    private void send(char letter, long number, long steps) throws IOException {
        ByteBuffer frame = ByteBuffer.allocate(HEADER_BYTES + output.size());
        frame.put((byte) letter).putLong(number).putLong(steps).putInt(output.size());
        replies.write(frame.put(output.toByteArray()).array());
        output.reset();
    }

    private void serve() throws IOException, ClassNotFoundException {
        Run.host = this;
        send('y', 0, 0);
        while (true) {
            Frame frame = new Frame();
            if (frame.letter == 'S') {
                select(frame.text().split("\0", -1));
            } else if (frame.letter == 'A') {
                arguments.add(frame.text());
            } else if (frame.letter == 'P') {
                piped = frame.bytes;
            } else {
                run(frame);
            }
        }
    }

    private void select(String[] selection) throws IOException, ClassNotFoundException {
        files = new ClassFiles(selection[0], selection[1]);
        load();
        hasStaticState = ClassFiles.haveStaticState(classes);
        hasStaticFields = !ClassFiles.staticFields(classes).isEmpty();
        send('y', 0, 0);
    }

    private void load() throws ClassNotFoundException {
        classes = files.load();
        main = null;
    }

    private void run(Frame frame) throws IOException, ClassNotFoundException {
        // Even a final field may get another value in another version.
        if (hasStaticState || hasStaticFields && frame.number != Run.version) {
            load();
        }
        Run.version = (int) frame.number;
        Run.stepsLeft = maxSteps = frame.steps;
        printed = endLetter = 0;
        try {
            start(frame.letter == 'C');
            record('e', 0);
        } catch (InvocationTargetException thrown) {
            crash(thrown.getCause());
        } catch (ReflectiveOperationException unusual) {
            record('u', 0);
        } catch (Error thrown) {
            crash(thrown);
        }
        send(endLetter, endNumber, endSteps);
        arguments.clear();
        piped = null;
    }

    private void start(boolean makesCalls) throws IOException, ReflectiveOperationException {
        PrintStream screen = new PrintStream(new Screen(), false, "UTF-8");
        if (makesCalls) {
            // The driver is compiled only for an assignment that calls functions.
            Class.forName("viva.Calls").getDeclaredMethod("runHosted", List.class, String.class, PrintStream.class)
                    .invoke(null, classes, new String(piped, StandardCharsets.UTF_8), screen);
            return;
        }
        System.setIn(piped == null ? new Keyboard() : new ByteArrayInputStream(piped));
        System.setOut(screen);
        System.setErr(screen);
        if (main == null) {
            main = classes.get(0).getMethod("main", String[].class);
            main.setAccessible(true);
        }
        main.invoke(null, (Object) arguments.toArray(new String[0]));
    }

    private void crash(Throwable thrown) throws ClassNotFoundException {
        if (thrown instanceof OutOfMemoryError) {
            record('m', 0);
        } else if (endLetter == 0) {
            byte[] summary = thrown.getClass().getSimpleName().getBytes(StandardCharsets.UTF_8);
            output.write(summary, 0, summary.length);
            record('c', summary.length);
        }
        // A class whose initialization failed cannot be used again.
        if (hasStaticFields && !hasStaticState) {
            load();
        }
    }

    /** Only the first end counts, because the program may catch the error and go on. */
    private void record(char letter, int number) {
        if (endLetter == 0) {
            endLetter = letter;
            endNumber = number;
            endSteps = maxSteps - Run.stepsLeft;
        }
        Run.stepsLeft = 0;
    }

    @Override
    public void end(char letter, int number) {
        record(letter, number);
        throw ENDED;
    }

    private final class Screen extends OutputStream {
        @Override
        public void write(int one) {
            write(new byte[] {(byte) one}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) {
            printed += length;
            if (endLetter != 0 || printed > OUTPUT_BYTES) {
                end('o', 0);
            }
            output.write(bytes, offset, length);
        }
    }

    /** Like a terminal, it gives one line at a time. */
    private final class Keyboard extends InputStream {
        private ByteArrayInputStream line = new ByteArrayInputStream(new byte[0]);

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            if (endLetter != 0) {
                throw ENDED;
            }
            if (line.available() == 0) {
                send('?', 0, maxSteps - Run.stepsLeft);
                Frame answer = new Frame();
                if (answer.letter != 'L') {
                    end('e', 0);
                }
                line = new ByteArrayInputStream(answer.bytes);
            }
            return line.read(bytes, offset, length);
        }

        @Override
        public int available() {
            return line.available();
        }
    }
}
