public class Account {
    int Cents;

    public Account(int opening) {
        Cents = opening;
    }

    public void deposit(int amount) {
        Cents += amount;
    }

    public boolean withdraw(int amount) {
        if (amount > Cents) return false;
        Cents -= amount;
        return true;
    }

    public int balance() {
        return Cents;
    }
}
