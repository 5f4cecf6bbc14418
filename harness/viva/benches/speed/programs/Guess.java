import java.util.Scanner;

public class Guess {
    public static void main(String[] args) {
        Scanner keyboard = new Scanner(System.in);
        int low = 0, high = 100;
        System.out.println("Think of a number from 0 to 100.");
        while (low <= high) {
            int guess = (low + high) / 2;
            System.out.print("Is it " + guess + "? (yes, larger or smaller): ");
            String answer = keyboard.next();
            if (answer.equals("yes")) {
                System.out.println("I got it!");
                return;
            }
            if (answer.equals("larger")) low = guess + 1;
            else if (answer.equals("smaller")) high = guess - 1;
        }
    }
}
