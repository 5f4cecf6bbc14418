package viva;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;

/** One dialogue's System.in, out and err. Closing them does not close the real terminal. */
final class Streams {
    private static final long FLUSH_MILLIS = 20;
    /** viva needs the output only when the program reads, so many prints can share one write. */
    private static final OutputStream SCREEN =
            new BufferedOutputStream(new FileOutputStream(FileDescriptor.out));

    private final InputStream commands;
    private final InputStream input;
    private final boolean buffered;
    private boolean ended;

    /** Thrown to unwind the stack of a program that has exited or been stopped. */
    static final class Ended extends Error {
        private static final long serialVersionUID = 1;
    }

    Streams(InputStream commands, InputStream input, boolean buffered) throws IOException {
        this.commands = commands;
        this.input = input;
        this.buffered = buffered;
        System.setIn(new BufferedInputStream(new Input()));
        System.setOut(new PrintStream(new Output(), false, "UTF-8"));
        System.setErr(new PrintStream(new Output(), false, "UTF-8"));
    }

    /** Starts a thread that flushes the output, in case the program sleeps or loops forever. */
    static void flushPeriodically() {
        Thread flusher = new Thread("flusher") {
            @Override
            public void run() {
                try {
                    while (true) {
                        Thread.sleep(FLUSH_MILLIS);
                        SCREEN.flush();
                    }
                } catch (InterruptedException | IOException e) {
                    Runtime.getRuntime().halt(1);
                }
            }
        };
        flusher.setDaemon(true);
        flusher.start();
    }

    void end() throws IOException {
        ended = true;
        SCREEN.flush();
    }

    boolean haveEnded() {
        return ended;
    }

    private final class Input extends InputStream {
        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            SCREEN.flush();
            int count = ended ? 0 : input.read(bytes, offset, length);
            // The only command that can arrive during a dialogue is the command to stop it.
            ended |= commands.available() > 0;
            if (ended) {
                throw new Ended();
            }
            return count;
        }

        @Override
        public int available() throws IOException {
            return input.available();
        }
    }

    private final class Output extends OutputStream {
        @Override
        public void write(int one) throws IOException {
            write(new byte[] {(byte) one}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            if (!ended) {
                SCREEN.write(bytes, offset, length);
            }
            if (!buffered) {
                SCREEN.flush();
            }
        }
    }
}
