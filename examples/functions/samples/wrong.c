#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int median(int a, int b, int c) { return (a + b + c) / 3; }

int is_palindrome(char word[]) {
    char *backwards = NULL;
    for (int i = 0; word[i]; i++) backwards[strlen(word) - 1 - i] = word[i];
    return backwards == NULL || strcmp(word, backwards) == 0;
}

double mean(int numbers[], int n) {
    int sum;
    for (int i = 0; i < n; i++) sum += numbers[i];
    return (double)sum / n;
}

void rotate(int numbers[], int n) {
    for (int i = 0; i < n; i++) numbers[i] = numbers[i + 1];
}

void stairs(int n) {
    for (int i = 1; i <= n; i++) printf("*\n");
}

struct account { int total; };

void init(struct account *a) { a->total = 0; }
void deposit(struct account *a, int amount) { a->total += amount; }
int balance(struct account a) { return a.total; }
void withdraw(struct account *a, int amount) { a->total += amount; }
