import java.util.Scanner;

public class Magic {
    public static void main(String[] args) throws Exception {
        Scanner keyboard = new Scanner(System.in);
        int sum = 0;
        System.out.println("Think of a number between 1 and 255.");
        System.out.println("I will guess the number you are thinking of.");
        for (int bit = 1; bit < 256; bit *= 2) {
            int column = 0;
            for (int n = 1; n < 256; n++) {
                if ((n & bit) == 0) continue;
                String entry = n + " ";
                if (column + entry.length() > 80) {
                    System.out.println();
                    column = 0;
                }
                System.out.print(entry);
                column += entry.length();
            }
            System.out.println();
            //pause Thread.sleep(1000);
            System.out.print("Is it in the list above? (yes or no): ");
            if (keyboard.next().equals("yes")) sum += bit;
            System.out.println();
        }
        System.out.println("You are thinking of " + sum);
    }
}
