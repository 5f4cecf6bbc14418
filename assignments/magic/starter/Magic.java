import java.util.Scanner;

/** Magic: finds the player's number with eight questions. The rules are in handout.md. */
public class Magic {
    public static void main(String[] args) {
        Scanner keyboard = new Scanner(System.in);
        System.out.println("Think of a number between 1 and 255.");
        System.out.println("I will guess the number you are thinking of.");
        int sum = 0;

        // Your work: show each of the eight lists, ask about it, and add to the sum.
        System.out.print("Is it in the list above? (yes or no): ");
        String answer = keyboard.nextLine();

        System.out.println("You are thinking of " + sum);
    }
}
