#include <stdio.h>

int main(void) {
    int count = 0, score = 0;
    int passed = 0, total = 0;
    scanf("%d", &count);
    for (int i = 0; i < count; i++) {
        scanf("%d", &score);
        if (score >= 5) {
            passed++;
            total += score;
        }
    }
    printf("Passed: %d\n", passed);
    printf("Their total: %d\n", total);
    return 0;
}
