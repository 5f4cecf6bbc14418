/* Magic: finds the player's number with eight questions. The rules are in handout.md. */
#include <stdio.h>
#include <string.h>

/* Gives 1 if the player says that the number is in the list, and 0 if not. */
static int ask(void) {
    char answer[16];
    printf("Is it in the list above? (yes or no): ");
    fflush(stdout);
    return scanf("%15s", answer) == 1 && strcmp(answer, "yes") == 0;
}

int main(void) {
    printf("Think of a number between 1 and 255.\n");
    printf("I will guess the number you are thinking of.\n");
    int sum = 0;

    /* Your work: show each of the eight lists, ask about it, and add to the sum. */
    ask();

    printf("You are thinking of %d\n", sum);
    return 0;
}
