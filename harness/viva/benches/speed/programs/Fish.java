// Team: Sam Sample
public class Fish {
    public static void main(String[] args) {
        int[] hand = new int[13], priority = new int[13], m;
        Console.print("Against whom shall I play? ");
        FishNet.connect(Console.readString());
        for (int clock = 1; (m = FishNet.getMessage())[0] != FishNet.GAME_OVER; clock++) {
            if (m[0] == FishNet.ERROR) return;
            if (m[0] == FishNet.DEALT || m[0] == FishNet.DREW) hand[m[1]]++;
            if (m[0] == FishNet.RECEIVED) { hand[m[1]] += m[2]; priority[m[1]] = -clock; }
            if (m[0] == FishNet.ASKED) { hand[m[1]] -= m[2]; priority[m[1]] = clock; }
            if (m[0] == FishNet.BOOKED) hand[m[1]] -= 4;
            if (m[0] == FishNet.YOUR_TURN) {
                int best = -1;
                for (int rank = 0; rank < 13; rank++)
                    if (hand[rank] > 0 && (best < 0 || priority[rank] > priority[best])) best = rank;
                FishNet.requestCard(best);
            }
        }
        Console.println(m[1] > m[2] ? "Game over: I won!" : m[1] < m[2] ? "Game over: I lost." : "Game over: a tie.");
    }
}
