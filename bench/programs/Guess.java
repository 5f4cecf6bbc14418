import java.util.Scanner;

public class Guess {
    public static void main(String[] args) {
        Scanner keyboard = new Scanner(System.in);
        int low = 0, high = 100;
        System.out.println("Think of a number from 0 to 100.");
        while (low <= high) {
            int middle = (low + high) / 2;
            System.out.print("Is it " + middle + "? Type h if yours is higher, l if lower, c if correct: ");
            String answer = keyboard.next();
            if (answer.equals("h")) low = middle + 1;
            if (answer.equals("l")) high = middle - 1;
            if (answer.equals("c")) {
                System.out.println("Your number is " + middle + ".");
                break;
            }
        }
    }
}
