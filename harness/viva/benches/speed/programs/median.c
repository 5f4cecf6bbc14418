#include <stdio.h>

int main(void) {
    int numbers[3];
    for (int i = 0; i < 3; i++) {
        printf("Number %d: ", i + 1);
        scanf("%d", &numbers[i]);
    }
    int low = numbers[0] < numbers[1] ? numbers[0] : numbers[1];
    int high = numbers[0] + numbers[1] - low;
    printf("The median is %d\n", numbers[2] < low ? low : numbers[2] > high ? high : numbers[2]);
    return 0;
}
