#include <stdio.h>

int main(void) {
    int count, first, last;
    scanf("%d", &count);
    while (count-- > 0 && scanf("%d %d", &first, &last) == 2) {
        printf("%d\n", (first + last) * (last - first + 1) / 2);
    }
    return 0;
}
