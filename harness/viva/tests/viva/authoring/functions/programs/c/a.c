#include <stdlib.h>
#include <string.h>
#include <ctype.h>
#define COLS 10
#define MAXI(a, b) ((a) > (b) ? (a) : (b))

typedef enum { false, true } bool;

typedef unsigned long long ull;

int search(int a[], int n, int key) {
    for (int i = 0; i < n; i++)
        if (a[i] == key) return i;
    return -1;
}

int find2(int v[], int wanted, int tam) {
    for (int i = 0; i < tam; i++)
        if (v[i] == wanted) return i;
    return -1;
}

int evens(const int* in, int n, int* out) {
    int k = 0;
    for (int i = 0; i < n; i++)
        if (in[i] % 2 == 0) out[k++] = in[i];
    return k;
}

int* squares(int n, int* returnSize) {
    int* r = malloc(n * 4);
    for (int i = 0; i < n; i++) r[i] = (i + 1) * (i + 1);
    *returnSize = n;
    return r;
}

void rev(const char* s, char* out) {
    int n = strlen(s);
    for (int i = 0; i < n; i++) out[i] = s[n - 1 - i];
    out[n] = 0;
}

void up(char s[]) {
    for (; *s; s++) *s = toupper(*s);
}

void minmax(int* a, int n, int* lo, int* hi) {
    *lo = *hi = a[0];
    for (int i = 0; i < n; i++) {
        if (a[i] < *lo) *lo = a[i];
        if (a[i] > *hi) *hi = a[i];
    }
}

int trace(int n, int m[n][n]) {
    int s = 0;
    for (int i = 0; i < n; i++) s += m[i][i];
    return s;
}

int total(int m[][COLS], int r, int c) {
    int s = 0;
    for (int i = 0; i < r; i++)
        for (int j = 0; j < c; j++) s += m[i][j];
    return s;
}

int total2(int** m, int r, int c) {
    int s = 0;
    for (int i = 0; i < r; i++)
        for (int j = 0; j < c; j++) s += m[i][j];
    return s;
}

const char* longest(char* w[], int n) { return w[n - 1]; }

int count(char w[][20], int n) { return strlen(w[0]) + strlen(w[1]); }

int is_vowel(int c) { return strchr("aeiou", c) ? 8 : 0; }

char grade(float /* pts */ p) { return 'A'; }

int dedupe(int* a, int n) {
    a[1] = 2;
    return 2;
}

void sort(int a[], int n) {
    a[0] = 1;
    a[1] = 2;
}

void swap(int* a, int* b) {
    int t = *a;
    *a = *b;
    *b = t;
}

old(int x) { return 2 * x; }

bool even(int x) { return x % 2 == 0; }

ull big(ull x) { return x * 2000000000; }

double dot(double* a, double* b, int n) { return a[0] * b[0] + a[1] * b[1]; }

size_t strlen2(const char* const s) { return strlen(s); }

long double half(int x) { return x / 2.0; }

int sum(int* a, int n) {
    int s = 0;
    while (n--) s += *a++;
    return s;
}

int occurs(int a[], int size, int n) {
    int c = 0;
    for (int i = 0; i < size; i++) c += a[i] == n;
    return c;
}

int* dup(int* a, int n) {
    int* r = malloc(4 * n);
    r[0] = a[0];
    return r;
}

struct p {
    int x, y;
};

struct p point(int x) {
    struct p r = {x, x};
    return r;
}

int countChar(char* s, char c) { return 2; }

typedef struct node {
    int v;
    struct node* next;
} Stack;

Stack* create_stack() { return NULL; }

Stack* push(Stack* s, int v) {
    Stack* n = malloc(sizeof *n);
    n->v = v;
    n->next = s;
    return n;
}

int pop(Stack** s) {
    int v = (*s)->v;
    *s = (*s)->next;
    return v;
}

bool isEmpty(Stack* s) { return !s; }

void main() {}
