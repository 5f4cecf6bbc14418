import java.util.Scanner;

public class Scores {
    public static void main(String[] args) {
        Scanner keyboard = new Scanner(System.in);
        int count = keyboard.nextInt();
        int passed = 0;
        int total = 0;
        for (int i = 0; i < count; i++) {
            int score = keyboard.nextInt();
            if (score >= 5) {
                passed++;
                total += score;
            }
        }
        System.out.println("Passed: " + passed);
        System.out.println("Their total: " + total);
    }
}
