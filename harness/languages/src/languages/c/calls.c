/* Calls a student's C or C++ functions for viva. `calls/wire.rs` describes the input and the
 * results. Each sequence runs in a copy of this process, so global variables start afresh. With
 * VIVA_HOSTED, `host.c` sees to that, and takes the place of the files.
 *
 * It avoids <string.h>, because students write functions with those names themselves. */

#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#undef main
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "calls.h"

/* viva generates this. It calls the function with this number. */
void viva_call(long number);

/* Memory that the program has not filled in has this in every byte, so that a missing initial value
 * or an index past the end gives a wrong answer on every run. */
enum { UNSET = 0x5a, SPARE_ITEMS = 256, SPARE_LETTERS = 4096, SEQUENCE_ENDED = 113 };

static char *input;
static FILE *results;
static int must_stop;
static long printed_room, variable;
static void **variables;

#ifdef VIVA_HOSTED
FILE *viva_results(void) __asm__("viva_results");
long viva_printed(char *, long) __asm__("viva_printed");
void viva_forget_printed(void) __asm__("viva_forget_printed");
#else
static int printed_file;

static long viva_printed(char *to, long room) { return pread(printed_file, to, room, 0); }

static void viva_forget_printed(void) {
    if (ftruncate(printed_file, 0) != 0) {
        abort();
    }
}
#endif

/* The arguments and results of a call do not count as leaks, and neither does anything that they point to. */
#ifdef VIVA_CHECKS_LEAKS
void viva_ignore(const void *) __asm__("__lsan_ignore_object");
int viva_has_leaks(void) __asm__("__lsan_do_recoverable_leak_check");
#define has_leaks() (unset_stack(), viva_has_leaks())
#else
#define viva_ignore(block) (void)(block)
#define has_leaks() 0
#endif

void viva_hold(const void *block) { viva_ignore(block); }

/* Skips a space and the letter that gives a value's kind. */
static char kind(void) {
    input += 2;
    return input[-1];
}

static long number(void) { return strtol(input, &input, 10); }

long viva_count(void) { return kind(), number(); }

long long viva_whole(void) {
    char letter = kind();
    return letter == 'i' ? strtoll(input, &input, 10) : letter == 't';
}

double viva_real(void) { return kind(), strtod(input, &input); }

static int digit(char letter) { return letter >= 'a' ? letter - 'a' + 10 : letter - '0'; }

char *viva_text(void) {
    long length = 0, at;
    char *text;
    for (kind(); input[2 * length] > ' '; length++) {
    }
    text = (char *)calloc(4 * length + SPARE_LETTERS, 1);
    viva_hold(text);
    for (at = 0; at < length; at++, input += 2) {
        text[at] = (char)(16 * digit(input[0]) + digit(input[1]));
    }
    return text;
}

char viva_letter(void) { return viva_text()[0]; }

void viva_copy_text(char *row, long room) {
    const char *text = viva_text();
    long at = 0;
    do {
        viva_check_row(at + 1, room);
        row[at] = text[at];
    } while (text[at++]);
}

int viva_take_nothing(void) { return input[1] == 'n' && kind(); }

void *viva_array(long count, long item_bytes) {
    long bytes = (count + SPARE_ITEMS) * item_bytes;
    char *array = (char *)malloc(bytes + 1);
    viva_hold(array);
    while (bytes > 0) {
        array[--bytes] = UNSET;
    }
    return array;
}

static void end_sequence(void) {
    fputs("done\n", results);
    fflush(results);
    _exit(SEQUENCE_ENDED);
}

void viva_check_row(long length, long room) {
    if (length > room) {
        viva_report("uncallable");
        viva_put_text('s', "the rows of its array are too short for this call", -1);
        fputc('\n', results);
        end_sequence();
    }
}

void **viva_variable(void) { return &variables[viva_count()]; }

void viva_keep(void *object) {
    viva_hold(object);
    if (variable >= 0) {
        variables[variable] = object;
    }
}

void viva_stop_if_variable(void) { must_stop = variable >= 0; }

/* Starts the line of a call, with what the call printed. */
void viva_report(const char *end) {
    char *printed = (char *)malloc(printed_room);
    long length;
    fflush(stdout);
    length = viva_printed(printed, printed_room);
    fputs(end, results);
    viva_put_text('s', printed, length < 0 ? 0 : length);
    free(printed);
}

/* A negative count is left out. */
void viva_put_word(const char *word, long count) { fprintf(results, count < 0 ? " %s" : " %s%ld", word, count); }

void viva_put_whole(long long value) { fprintf(results, " i%lld", value); }

void viva_put_unsigned(unsigned long long value) { fprintf(results, " i%llu", value); }

void viva_put_real(double value, int is_single) { fprintf(results, is_single ? " d%.7g" : " d%.17g", value); }

/* With a negative length, the text ends at its first zero. */
void viva_put_text(char letter, const char *text, long length) {
    long at;
    fprintf(results, " %c", text ? letter : 'n');
    for (at = 0; text && (length < 0 ? text[at] != 0 : at < length); at++) {
        fprintf(results, "%02x", (unsigned char)text[at]);
    }
}

static void __attribute__((noinline, no_sanitize_address)) unset_stack(void) {
    volatile unsigned long long stack[2048];
    unsigned at;
    for (at = 0; at < sizeof stack / sizeof *stack; at++) {
        stack[at] = 0x0101010101010101ULL * UNSET;
    }
}

static void run_sequence(void) {
    long left = number(), function;
    variables = (void **)calloc(left + 1, sizeof *variables);
    for (; left > 0 && !must_stop; left--) {
        function = number();
        variable = number();
        /* The object and the count of arguments follow from the function. */
        number(), number();
        viva_forget_printed();
        unset_stack();
        viva_call(function);
        if (left == 1 && has_leaks()) {
            _exit(1);
        }
        fputc('\n', results);
        fflush(results);
    }
    end_sequence();
}

static char *all_input(void) {
    size_t length = 0, room = 1 << 16;
    char *text = (char *)malloc(room + 1);
    while ((length += fread(text + length, 1, room - length, stdin)) == room) {
        text = (char *)realloc(text, (room *= 2) + 1);
    }
    text[length] = 0;
    return text;
}

#ifdef VIVA_HOSTED
int main(void) {
    input = all_input();
    printed_room = number();
    number();
    results = viva_results();
    fputs("started\n", results);
    run_sequence();
    return 0;
}
#else
int main(void) {
    long left;
    int status = 0;
    input = all_input();
    viva_hold(input);
    printed_room = number();
    printed_file = openat(AT_FDCWD, ".viva-printed", O_RDWR | O_CREAT | O_APPEND, 0600);
    dup2(printed_file, 1);
    results = fopen(".viva-results", "a");
    fputs("started\n", results);
    fflush(NULL);
    for (left = number(); left > 0; left--) {
        while (*input++ != '\n') {
        }
        if (fork() == 0) {
            run_sequence();
        }
        if (waitpid(-1, &status, 0) < 0) {
            return 0;
        }
        if (WIFSIGNALED(status)) {
            signal(WTERMSIG(status), SIG_DFL);
            raise(WTERMSIG(status));
        }
        if (WEXITSTATUS(status) != SEQUENCE_ENDED) {
            _exit(WEXITSTATUS(status));
        }
    }
    _exit(0);
}
#endif
