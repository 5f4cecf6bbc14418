#include <stdio.h>
#include <stdlib.h>
#define LIMIT 10
static int bonus = 1;
const int weight = 3;

int half_sum(int n) {
    if (n <= 0) return 0;
    return n / 2 + half_sum(n - 1);
}

int main(void) {
    int total = 0, n = 0;
    double mean = 0;
    for (int turn = 1; turn < 5; turn++) {
        printf("Number %d? ", turn);
        if (scanf("%d", &n) != 1) exit(2);
        if (n == 0) break;
        if (n > LIMIT)
            continue;
        else if (n < 0)
            n = -n;
        switch (n % 3) {
        case 0:
            total += weight * n;
            break;
        case 1:
            bonus++;
        default:
            total += half_sum(n) + bonus;
        }
        mean = total / turn;
    }
    do total -= LIMIT; while (total > 20);
    printf("%d %.1f\n", total, mean);
    return 0;
}
