// Team: Sam Sample
// Helpers: none

/** Go Fish, level two: remembers which ranks the opponent has asked for. */
public class GoFish {
    static int[] hand = new int[13];
    static boolean[] opponentHolds = new boolean[13];
    static int[] lastAsked = new int[13];
    static int turn = 0;

    public static void main(String[] args) {
        Console.print("Against whom shall I play? ");
        String opponent = Console.readString();
        FishNet.connect(opponent);

        int[] message = FishNet.getMessage();
        while (message[0] != FishNet.GAME_OVER && message[0] != FishNet.ERROR) {
            handle(message);
            message = FishNet.getMessage();
        }

        if (message[0] == FishNet.ERROR) {
            Console.println("The game was broken off.");
        } else if (message[1] > message[2]) {
            Console.println("I won!");
        } else if (message[1] < message[2]) {
            Console.print(opponent);
            Console.println(" won.");
        } else {
            Console.println("It's a tie.");
        }
    }

    static void handle(int[] message) {
        int type = message[0];
        if (type == FishNet.YOUR_TURN) {
            int rank = chooseRank();
            turn++;
            lastAsked[rank] = turn;
            FishNet.requestCard(rank);
        } else if (type == FishNet.DEALT || type == FishNet.DREW) {
            hand[message[1]]++;
        } else if (type == FishNet.RECEIVED) {
            hand[message[1]] += message[2];
            opponentHolds[message[1]] = false;
        } else if (type == FishNet.ASKED) {
            hand[message[1]] -= message[2];
            opponentHolds[message[1]] = true;
        } else if (type == FishNet.BOOKED) {
            hand[message[1]] = 0;
        }
    }

    /** A rank that the opponent must hold, or else the one I have not tried for longest. */
    static int chooseRank() {
        int best = -1;
        for (int rank = 0; rank < 13; rank++) {
            if (hand[rank] > 0 && opponentHolds[rank]) {
                return rank;
            }
            if (hand[rank] > 0 && (best == -1 || lastAsked[rank] < lastAsked[best])) {
                best = rank;
            }
        }
        return best;
    }
}
