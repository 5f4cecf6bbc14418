#include <stdio.h>
#include <string.h>
#include <unistd.h>

int main(void) {
    int sum = 0;
    char answer[16];
    puts("Think of a number between 1 and 255.");
    puts("I will guess the number you are thinking of.");
    for (int bit = 1; bit < 256; bit *= 2) {
        int column = 0;
        for (int n = 1; n < 256; n++) {
            if (!(n & bit))
                continue;
            if (column + snprintf(NULL, 0, "%d ", n) > 80) {
                putchar('\n');
                column = 0;
            }
            column += printf("%d ", n);
        }
        putchar('\n');
        //pause sleep(1);
        printf("Is it in the list above? (yes or no): ");
        if (scanf("%15s", answer) == 1 && strcmp(answer, "yes") == 0)
            sum += bit;
        putchar('\n');
    }
    printf("You are thinking of %d\n", sum);
}
