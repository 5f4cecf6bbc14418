import java.util.Scanner;

/** Finds the number from 0 to 100 that the player is thinking of. */
public class Guess {
    public static void main(String[] args) {
        Scanner keyboard = new Scanner(System.in);
        System.out.println("Think of a number from 0 to 100.");

        // Turn this one guess into a binary search.
        int guess = 50;
        System.out.print("Is it " + guess + "? (yes, larger or smaller): ");
        String answer = keyboard.nextLine();
        System.out.println("You said " + answer + ".");
    }
}
