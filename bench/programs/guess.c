#include <stdio.h>

int main(void) {
    int low = 0, high = 100;
    char answer;
    puts("Think of a number from 0 to 100.");
    while (low <= high) {
        int middle = (low + high) / 2;
        printf("Is it %d? Type h if yours is higher, l if lower, c if correct: ", middle);
        if (scanf(" %c", &answer) != 1) return 1;
        if (answer == 'h') low = middle + 1;
        if (answer == 'l') high = middle - 1;
        if (answer == 'c') {
            printf("Your number is %d.\n", middle);
            break;
        }
    }
    return 0;
}
