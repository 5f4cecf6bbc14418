#include <stdio.h>

int main(void) {
    float c;
    printf("Converter 2000\nDegrees (-273 to 1000)? ");
    scanf("%f", &c);
    printf("%f F is the same as %f C\n", c * 1.8f + 32, c);
    printf("The formula is F = C * 9/5 + 32.\nPress Enter to exit");
    getchar();
    getchar();
}
