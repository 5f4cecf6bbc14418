/* A guesser that starts from 0 and TOP, which the tests fill in. */
#include <stdio.h>

int main(void) {
    int low = 0, high = TOP;
    char answer[32];
    while (low <= high) {
        int guess = (low + high) / 2;
        printf("Is it %d? (yes, higher or lower) ", guess);
        if (scanf("%31s", answer) != 1 || answer[0] == 'y') {
            break;
        } else if (answer[0] == 'h') {
            low = guess + 1;
        } else {
            high = guess - 1;
        }
    }
    return 0;
}
