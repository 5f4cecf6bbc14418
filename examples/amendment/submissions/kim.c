/* A sample student's Magic. It is right, but prints each list on one line. */
#include <stdio.h>
#include <string.h>

int main(void) {
    char answer[16];
    int total = 0;
    puts("Think of a number between 1 and 255.");
    puts("I will guess the number you are thinking of.");
    for (int first = 1; first < 256; first *= 2) {
        for (int number = 1; number < 256; number++) {
            if (number & first) printf("%d ", number);
        }
        printf("\nIs it in the list above? (yes or no): ");
        fflush(stdout);
        if (scanf("%15s", answer) == 1 && strcmp(answer, "yes") == 0) total += first;
    }
    printf("You are thinking of %d\n", total);
    return 0;
}
