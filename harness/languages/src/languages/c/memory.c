/* This is linked into a program that is built with AddressSanitizer. It records which paths through
 * the code a run takes, and helps LeakSanitizer to see every leak. */

#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <signal.h>

#ifdef __clang__
#define UNWATCHED __attribute__((noinline, no_sanitize("address", "coverage", "bounds")))
#else
#define UNWATCHED __attribute__((noinline, no_sanitize("address", "bounds"), __no_sanitize_coverage__))
#endif

enum { PATH_DIGITS = 1024, USED_STACK = 256 << 10, LEAK_STATUS = 23 };

/* These use names that a student's own function cannot replace. */
extern long viva_write(int, const void *, unsigned long) __asm__("__write");
extern int viva_sigaction(int, const struct sigaction *, void *) __asm__("__sigaction");
extern void viva_end(int) __asm__("_exit");
extern int viva_has_leaks(void) __asm__("__lsan_do_recoverable_leak_check");
extern int viva_real_main(int, char **, char **) __asm__("__real_main");
int viva_main(int, char **, char **) __asm__("__wrap_main");
void viva_enter_block(void) __asm__("__sanitizer_cov_trace_pc");

static unsigned char viva_paths[PATH_DIGITS];
static unsigned long viva_previous;

/* The compiler calls this at the start of each block. */
UNWATCHED void viva_enter_block(void) {
    unsigned long block = (unsigned long)__builtin_return_address(0) * 2654435761UL >> 16;
    unsigned long path = (block ^ viva_previous) % (4 * PATH_DIGITS);
    viva_paths[path / 4] |= (unsigned char)(1 << path % 4);
    viva_previous = block >> 1;
}

UNWATCHED __attribute__((destructor)) static void viva_print_paths(void) {
    static const char prefix[] = "\n[viva: paths ";
    static char text[PATH_DIGITS];
    int at;
    for (at = 0; at < PATH_DIGITS; at++) {
        text[at] = "0123456789abcdef"[viva_paths[at]];
    }
    viva_write(2, prefix, sizeof prefix - 1);
    viva_write(2, text, sizeof text);
    viva_write(2, "]\n", 2);
}

/* viva sends this signal to a program that still waits for input when its case is over. */
UNWATCHED static void viva_check_and_end(int number) {
    (void)number;
    viva_print_paths();
    viva_end(viva_has_leaks() ? LEAK_STATUS : 0);
}

/* A pointer that a finished function left on the stack would make its block look reachable. */
UNWATCHED static void viva_clear_stack(void) {
    volatile long stack[USED_STACK / sizeof(long)];
    unsigned at;
    for (at = 0; at < sizeof stack / sizeof *stack; at++) {
        stack[at] = 0;
    }
}

UNWATCHED int viva_main(int count, char **arguments, char **variables) {
    static struct sigaction action;
    int status;
    action.sa_handler = viva_check_and_end;
    viva_sigaction(SIGQUIT, &action, 0);
    status = viva_real_main(count, arguments, variables);
    viva_clear_stack();
    return status;
}
