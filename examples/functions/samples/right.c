#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int median(int a, int b, int c) {
    if ((a - b) * (c - a) >= 0) return a;
    return (b - a) * (c - b) >= 0 ? b : c;
}

int is_palindrome(const char *word) {
    size_t length = strlen(word);
    for (size_t i = 0; i < length; i++)
        if (word[i] != word[length - 1 - i]) return 0;
    return 1;
}

double mean(int count, const int *numbers) {
    static double sum;
    for (int i = 0; i < count; i++) sum += numbers[i];
    return sum / count;
}

void rotate(int a[], size_t n) {
    for (size_t i = 1; i < n; i++) {
        int kept = a[i];
        a[i] = a[i - 1];
        a[i - 1] = kept;
    }
}

void stairs(int n) {
    for (int i = 1; i <= n; i++) printf("%.*s\n", i, "**********");
}

typedef struct { long total; } Account;

Account *account_new(void) { return calloc(1, sizeof(Account)); }
void account_deposit(Account *a, long amount) { a->total += amount; }
long account_balance(const Account *a) { return a->total; }

void account_withdraw(Account *a, long amount) {
    if (amount > a->total) exit(1);
    a->total -= amount;
}

int main(void) {
    printf("%d\n", median(3, 1, 2));
}
