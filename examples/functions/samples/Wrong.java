public class Wrong {
    static int median(int a, int b) {
        return (a + b) / 2;
    }

    static boolean isPalindrome(String word) {
        return new StringBuilder(word).reverse().toString() == word;
    }

    static double mean(int[] numbers) {
        int sum = 0;
        for (int number : numbers) sum += number;
        return sum / numbers.length;
    }

    static void rotate(int[] numbers) {
        int first = numbers[0];
        for (int i = 1; i < numbers.length; i++) numbers[i - 1] = numbers[i];
        numbers[numbers.length - 1] = first;
    }

    static void stair(int n) {
        for (int i = 1; i <= n; i++) System.out.println("*".repeat(i));
    }
}

class Account {
    private int total;

    void deposit(int amount) { total += amount; }

    void withdraw(int amount) { if (amount <= total) total -= amount; }

    int balance() { return total; }
}
