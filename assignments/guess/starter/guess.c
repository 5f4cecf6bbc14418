/* Finds the number from 0 to 100 that the player is thinking of. */
#include <stdio.h>

int main(void) {
    printf("Think of a number from 0 to 100.\n");

    /* Turn this one guess into a binary search. */
    int guess = 50;
    char answer[32];
    printf("Is it %d? (yes, larger or smaller): ", guess);
    if (scanf("%31s", answer) == 1) {
        printf("You said %s.\n", answer);
    }
    return 0;
}
