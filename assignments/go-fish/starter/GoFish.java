// Team: (your names here)
// Helpers: (none)

public class GoFish {
    public static void main(String[] args) {
        Console.print("Against whom shall I play? ");
        FishNet.connect(Console.readString());

        // Take messages until the game is over. Keep track of your hand, and answer each
        // YOUR_TURN with FishNet.requestCard(rank).
        int[] message = FishNet.getMessage();
        Console.println("The first message has type " + message[0] + ".");
    }
}
