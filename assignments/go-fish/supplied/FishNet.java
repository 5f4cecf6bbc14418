import java.io.BufferedReader;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;

/**
 * The Go Fish library: connect, getMessage and requestCard.
 *
 * <p>FISH_SERVER holds the server's HOST:PORT, and FISH_NAME your own name. The grader uses its
 * own copy of this file, so changes to it do not count.
 */
public class FishNet {
    // The types of message. The handout says what follows each.
    public static final int GAME_OVER = 0;
    public static final int YOUR_TURN = 1;
    public static final int DEALT = 2;
    public static final int RECEIVED = 3;
    public static final int DREW = 4;
    public static final int ASKED = 5;
    public static final int OPPONENT_DREW = 6;
    public static final int BOOKED = 7;
    public static final int OPPONENT_BOOKED = 8;
    public static final int ERROR = 9;

    private static final int DISCONNECTED = 4;

    private static String pipes;
    private static OutputStream up;
    private static BufferedReader down;
    private static volatile int read;
    private static volatile boolean owesRequest;
    private static volatile boolean over;

    /** Starts a game against the client or built-in player of this name. */
    public static void connect(String name) {
        pipes = setting("FISH_PIPES", "");
        String address = setting("FISH_SERVER", "127.0.0.1:7452");
        try {
            InputStream in = pipes.isEmpty() ? dial(address) : openPipes();
            down = new BufferedReader(new InputStreamReader(in, StandardCharsets.UTF_8));
        } catch (IOException | IllegalArgumentException e) {
            quit("No Go Fish server answers at " + address
                    + ": start one with `viva serve` in another terminal.");
        }
        read = 0;
        owesRequest = false;
        over = false;
        String own = setting("FISH_NAME", setting("USER", setting("USERNAME", "player")));
        send("FISH 1", own.replaceAll("\\s+", "_"), name.replace('\n', ' '));
    }

    /** Waits for the next message. Its first number is its type. */
    public static int[] getMessage() {
        requireConnection();
        if (owesRequest || over) {
            System.out.flush();
            send("WAIT", read);
        }
        int[] message = receive();
        if (message == null) {
            if (over) {
                quit("The game is over: no message follows GAME_OVER or ERROR.");
            }
            message = new int[] {ERROR, DISCONNECTED};
        }
        read++;
        owesRequest = message[0] == YOUR_TURN;
        over = message[0] == GAME_OVER || message[0] == ERROR;
        if (over && !pipes.isEmpty()) {
            // Shows the grader where in your output the game ended.
            System.out.print("\033]fish-end\007");
            System.out.flush();
        }
        return message;
    }

    /** Asks the opponent for a rank. Call it once after each YOUR_TURN. */
    public static void requestCard(int rank) {
        requireConnection();
        owesRequest = false;
        send("ASK", rank, read);
    }

    private static InputStream dial(String address) throws IOException {
        int colon = address.lastIndexOf(':');
        String host = colon < 0 ? address : address.substring(0, colon);
        int port = colon < 0 ? 7452 : Integer.parseInt(address.substring(colon + 1));
        Socket socket = new Socket();
        socket.connect(new InetSocketAddress(host, port), 10_000);
        up = socket.getOutputStream();
        return socket.getInputStream();
    }

    private static InputStream openPipes() throws IOException {
        up = new FileOutputStream(pipes.concat("/up"), true);
        return new FileInputStream(pipes.concat("/down"));
    }

    private static void send(Object... words) {
        // Not +, whose first use costs a new JVM more time than a whole game.
        StringBuilder line = new StringBuilder();
        for (Object word : words) {
            line.append(word).append(' ');
        }
        line.setCharAt(line.length() - 1, '\n');
        try {
            up.write(line.toString().getBytes(StandardCharsets.UTF_8));
        } catch (IOException e) {
            // The next message is an ERROR that says so.
        }
    }

    /** The next message, or null if the server has hung up. */
    private static int[] receive() {
        try {
            String line = down.readLine();
            while (line != null && line.startsWith("#")) {
                System.err.println("FishNet:" + line.substring(1));
                line = down.readLine();
            }
            if (line == null) {
                return null;
            }
            String[] words = line.split(" ");
            int[] message = new int[words.length];
            for (int i = 0; i < words.length; i++) {
                message[i] = Integer.parseInt(words[i]);
            }
            return message;
        } catch (IOException | NumberFormatException e) {
            return null;
        }
    }

    private static String setting(String variable, String otherwise) {
        String value = System.getenv(variable);
        return value == null || value.trim().isEmpty() ? otherwise : value.trim();
    }

    private static void requireConnection() {
        if (down == null) {
            quit("Call FishNet.connect before any other function of FishNet.");
        }
    }

    private static void quit(String sentence) {
        System.err.println(sentence);
        System.exit(1);
    }
}
