/* Substitutes for the parts of conio.h, windows.h and Microsoft's "secure" functions that beginners
 * use. Each is a macro, so that viva can undefine it if the student has a function with its name. */
#ifndef VIVA_WINDOWS_H
#define VIVA_WINDOWS_H
#pragma GCC system_header

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <termios.h>
#include <time.h>

/* Reads one key without waiting for Enter. As on Windows, Enter is returned as '\r'. */
static inline int viva_key(int echo) {
    struct termios before, raw;
    int is_terminal = tcgetattr(0, &before) == 0, key;
    fflush(stdout);
    if (is_terminal) {
        raw = before;
        raw.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
        raw.c_cc[VMIN] = 1;
        raw.c_cc[VTIME] = 0;
        tcsetattr(0, TCSANOW, &raw);
    }
    {
        /* This bypasses stdio, whose buffer may contain a line ending that scanf left. */
        extern long viva_read(int, void *, unsigned long) __asm__("read");
        unsigned char byte;
        key = viva_read(0, &byte, 1) == 1 ? byte : EOF;
    }
    if (is_terminal) tcsetattr(0, TCSANOW, &before);
    if (echo && key != EOF) putchar(key);
    return key == '\n' ? '\r' : key;
}

static inline void viva_sleep(long milliseconds) {
    struct timespec span = {milliseconds / 1000, milliseconds % 1000 * 1000000};
    fflush(stdout);
    nanosleep(&span, NULL);
}

static inline char *viva_gets(char *line, size_t size) {
    if (!fgets(line, size > 4096 ? 4096 : (int)size, stdin)) return NULL;
    line[strcspn(line, "\n")] = '\0';
    return line;
}

/* scanf_s takes a size after each %c, %s and %[, which scanf must not see. */
static inline int viva_scan(const char *text, const char *format, ...) {
    void *to[8] = {0};
    int count = 0;
    const char *at = format;
    va_list rest;
    va_start(rest, format);
    while (count < 8 && (at = strchr(at, '%')) != NULL) {
        int stores = *++at != '*' && *at != '%';
        at += strspn(at, "*0123456789hlLjzt");
        if (*at == '\0') break;
        if (stores) to[count++] = va_arg(rest, void *);
        if (stores && strchr("cs[", *at)) (void)va_arg(rest, unsigned);
        at++;
    }
    va_end(rest);
    if (text) return sscanf(text, format, to[0], to[1], to[2], to[3], to[4], to[5], to[6], to[7]);
    return scanf(format, to[0], to[1], to[2], to[3], to[4], to[5], to[6], to[7]);
}

static inline char *viva_recase(char *text, int (*recase)(int)) {
    char *at;
    for (at = text; *at; at++) *at = (char)recase((unsigned char)*at);
    return text;
}

static inline int viva_nothing(void) { return 1; }

#define VIVA_FIRST(first, ...) first
#define VIVA_SECOND(first, second, ...) second

#define getch() viva_key(0)
#define _getch() viva_key(0)
#define getche() viva_key(1)
#define _getche() viva_key(1)
#define Sleep(milliseconds) viva_sleep(milliseconds)
#define gets(line) viva_gets(line, 4096)
#define gets_s(...) viva_gets(VIVA_FIRST(__VA_ARGS__, 0), VIVA_SECOND(__VA_ARGS__, 4096, 0))
#define scanf_s(...) viva_scan(NULL, __VA_ARGS__)
#define sscanf_s(...) viva_scan(__VA_ARGS__)
#define printf_s(...) printf(__VA_ARGS__)
#define sprintf_s(...) snprintf(__VA_ARGS__)
/* C++ may leave out the size in the middle. */
#define strcpy_s(to, ...) strcpy(to, VIVA_SECOND(__VA_ARGS__, __VA_ARGS__, 0))
#define strcat_s(to, ...) strcat(to, VIVA_SECOND(__VA_ARGS__, __VA_ARGS__, 0))
#define stricmp(a, b) strcasecmp(a, b)
#define _stricmp(a, b) strcasecmp(a, b)
#define strcmpi(a, b) strcasecmp(a, b)
#define strlwr(text) viva_recase(text, tolower)
#define strupr(text) viva_recase(text, toupper)
#define _countof(array) (sizeof(array) / sizeof *(array))
#define _tmain main
typedef char _TCHAR;

/* These only change the look of the window, so they do nothing here. */
#define clrscr() viva_nothing()
#define textcolor(...) viva_nothing()
#define Beep(...) viva_nothing()
#define SetConsoleCP(...) viva_nothing()
#define SetConsoleOutputCP(...) viva_nothing()
#define SetConsoleTitle(...) viva_nothing()
#define SetConsoleTextAttribute(...) viva_nothing()
#define GetStdHandle(...) NULL
typedef void *HANDLE;

#endif
