import java.util.*;

public class Right {
    static Scanner keyboard = new Scanner(System.in);

    static int median(int a, int b, int c) {
        return Math.max(Math.min(a, b), Math.min(Math.max(a, b), c));
    }

    public boolean isPalindrome(String word) {
        return new StringBuilder(word).reverse().toString().equals(word);
    }

    private static float mean(int[] numbers) {
        return (float) Arrays.stream(numbers).sum() / numbers.length;
    }

    static void rotate(ArrayList<Integer> numbers) {
        Collections.rotate(numbers, -1);
    }

    static void stairs(int n) {
        for (int i = 1; i <= n; i++) System.out.println("*".repeat(i));
    }

    public static void main(String[] args) {
        stairs(keyboard.nextInt());
    }
}

class Account {
    private static double total;

    void deposit(double amount) { total += amount; }

    void withdraw(double amount) {
        if (amount > total) throw new IllegalArgumentException("too little");
        total -= amount;
    }

    double balance() { return total; }
}
