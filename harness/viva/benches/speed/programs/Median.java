import java.util.Arrays;
import java.util.Scanner;

public class Median {
    public static void main(String[] args) {
        Scanner keyboard = new Scanner(System.in);
        int[] numbers = new int[3];
        for (int i = 0; i < 3; i++) {
            System.out.print("Number " + (i + 1) + ": ");
            numbers[i] = keyboard.nextInt();
        }
        Arrays.sort(numbers);
        System.out.println("The median is " + numbers[1]);
    }
}
