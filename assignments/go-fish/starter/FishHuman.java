import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Queue;

/**
 * Takes the place of FishNet.java, so that your program plays you at the keyboard, with no server:
 *
 * <pre>javac GoFish.java FishHuman.java Console.java</pre>
 */
class FishNet {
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

    private static final int LOST_OPPONENT = 2;
    private static final int ILLEGAL_REQUEST = 3;

    private static final BufferedReader keyboard =
            new BufferedReader(new InputStreamReader(System.in));
    private static final Queue<int[]> messages = new ArrayDeque<>();
    private static final List<Integer> pond = new ArrayList<>();
    private static Player program;
    private static Player person;
    /** Whose turn it is, or null once the game is over. */
    private static Player turn;

    private static final class Player {
        final List<Integer> hand = new ArrayList<>();
        int books;
    }

    /** Deals a game against the person at the keyboard. The program goes first. */
    public static void connect(String name) {
        messages.clear();
        pond.clear();
        for (int card = 0; card < 52; card++) {
            pond.add(card / 4);
        }
        Collections.shuffle(pond);
        program = new Player();
        person = new Player();
        for (int i = 0; i < 7; i++) {
            person.hand.add(pond.remove(0));
            program.hand.add(pond.remove(0));
            tell(DEALT, program.hand.get(i));
        }
        say("You are " + name.trim() + ", and you play the program. It goes first.");
        for (int rank = 0; rank < 13; rank++) {
            layDown(program, rank);
            layDown(person, rank);
        }
        giveTurn(program);
    }

    /** The next message. The person takes their turns while the program waits here. */
    public static int[] getMessage() {
        while (messages.isEmpty()) {
            if (program == null) {
                quit("Call FishNet.connect before any other function of FishNet.");
            } else if (turn == null) {
                quit("The game is over: no message follows GAME_OVER or ERROR.");
            } else if (turn == program) {
                abandon(ILLEGAL_REQUEST, "The program made no request after YOUR_TURN.");
            } else {
                askPerson();
            }
        }
        return messages.remove();
    }

    /** Asks the person for a rank. Call it once after each YOUR_TURN. */
    public static void requestCard(int rank) {
        if (turn == null || turn != program || !messages.isEmpty()) {
            abandon(ILLEGAL_REQUEST, "The program made a request that no YOUR_TURN called for.");
        } else if (!program.hand.contains(rank)) {
            abandon(ILLEGAL_REQUEST, "The program requested rank " + rank + " without holding it.");
        } else {
            play(program, person, rank);
        }
    }

    private static void askPerson() {
        Collections.sort(person.hand);
        say("Your hand: " + person.hand);
        System.out.print("| Which rank do you ask for? ");
        System.out.flush();
        try {
            String line = keyboard.readLine();
            if (line == null) {
                abandon(LOST_OPPONENT, "You left the game.");
            } else if (line.trim().matches("[0-9]{1,2}")
                    && person.hand.contains(Integer.parseInt(line.trim()))) {
                play(person, program, Integer.parseInt(line.trim()));
            } else {
                say("Type one of the numbers in your hand.");
            }
        } catch (IOException e) {
            abandon(LOST_OPPONENT, "The keyboard cannot be read.");
        }
    }

    private static void play(Player asker, Player other, int rank) {
        int count = Collections.frequency(other.hand, rank);
        other.hand.removeAll(Collections.singleton(rank));
        asker.hand.addAll(Collections.nCopies(count, rank));
        tell(asker == program ? RECEIVED : ASKED, rank, count);
        say((asker == program ? "The program asks for " : "You ask for ") + rank + ": "
                + (count == 0 ? "go fish." : count + " handed over."));
        if (count > 0) {
            layDown(asker, rank);
            giveTurn(asker);
        } else if (pond.isEmpty()) {
            finish();
        } else {
            giveTurn(draw(asker, rank) ? asker : other);
        }
    }

    /** Draws a card, and says whether it was the wanted one. */
    private static boolean draw(Player player, int wanted) {
        int card = pond.remove(0);
        player.hand.add(card);
        if (player == program) {
            tell(DREW, card);
            say(card == wanted ? "It draws that very rank." : "It draws a card.");
        } else {
            tell(OPPONENT_DREW, card == wanted ? 1 : 0);
            say("You draw a card of rank " + card + ".");
        }
        layDown(player, card);
        return card == wanted;
    }

    private static void layDown(Player player, int rank) {
        if (Collections.frequency(player.hand, rank) == 4) {
            player.hand.removeAll(Collections.singleton(rank));
            player.books++;
            tell(player == program ? BOOKED : OPPONENT_BOOKED, rank);
            say((player == program ? "The program lays" : "You lay") + " down the " + rank + "s.");
        }
    }

    private static void giveTurn(Player player) {
        turn = player;
        if (player.hand.isEmpty()) {
            finish();
        } else if (player == program) {
            tell(YOUR_TURN);
        }
    }

    private static void finish() {
        turn = null;
        say("Game over. Books: " + person.books + " for you, " + program.books + " for the program.");
        tell(GAME_OVER, program.books, person.books);
    }

    private static void abandon(int code, String why) {
        say(why);
        if (turn != null) {
            turn = null;
            tell(ERROR, code);
        }
    }

    private static void tell(int... message) {
        messages.add(message);
    }

    /** The bar sets the table's lines apart from the program's own. */
    private static void say(String line) {
        System.out.println("| " + line);
    }

    private static void quit(String sentence) {
        System.err.println(sentence);
        System.exit(1);
    }
}
