import java.util.Scanner;

public class Tally {
    static final int LIMIT = 10;
    static int bonus = 1;
    static Scanner keyboard = new Scanner(System.in);

    static int halfSum(int n) {
        if (n <= 0) return 0;
        else return n / 2 + halfSum(n - 1);
    }

    public static void main(String[] args) {
        int total = 0;
        double mean = 0;
        String word;
        for (int round = 1; round < 5; round++) {
            System.out.print("Number " + round + "? ");
            if (!keyboard.hasNextInt()) System.exit(2);
            int n = keyboard.nextInt();
            if (n == 0) break;
            if (n > LIMIT) continue;
            switch (n % 3) {
                case 0:
                    total += 3 * n;
                    break;
                default:
                    total += halfSum(n) + bonus++;
            }
            mean = total / round;
        }
        if (total > 20) word = "high";
        else word = "low";
        System.out.println(word + " " + total + " " + mean);
    }
}
