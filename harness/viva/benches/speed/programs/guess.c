#include <stdio.h>

int main(void) {
    int low = 0, high = 100;
    char answer[16];
    puts("Think of a number from 0 to 100.");
    while (low <= high) {
        int guess = (low + high) / 2;
        printf("Is it %d? (yes, larger or smaller): ", guess);
        if (scanf("%15s", answer) != 1)
            return 0;
        if (answer[0] == 'y') {
            puts("I got it!");
            return 0;
        }
        if (answer[0] == 'l')
            low = guess + 1;
        else if (answer[0] == 's')
            high = guess - 1;
    }
}
