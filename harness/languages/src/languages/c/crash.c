/* A crash handler that is linked into every C and C++ program. On a fatal signal it prints the
 * addresses on the call stack, from which viva finds the student's line. Then it raises the signal
 * again, so that the program ends as it would without the handler. */

/* The teacher's warning flags should apply only to the student's code. */
#pragma GCC diagnostic ignored "-Wpedantic"
#if defined(__linux__) && !defined(_GNU_SOURCE)
#define _GNU_SOURCE
#endif
#include <signal.h>

#ifdef __GLIBC__
/* These use glibc's reserved names, which a student's own function cannot replace. */
extern int viva_backtrace(void **, int) __asm__("__backtrace");
extern long viva_write(int, const void *, unsigned long) __asm__("__write");
extern int viva_sigaction(int, const struct sigaction *, void *) __asm__("__sigaction");
extern char __executable_start, __etext;

static void viva_print_address(unsigned long address) {
    char text[] = " 0x00000000";
    int digit;
    for (digit = 10; address != 0 && digit > 2; digit--, address /= 16) {
        text[digit] = "0123456789abcdef"[address % 16];
    }
    viva_write(2, text, sizeof text - 1);
}

static void viva_report(int number) {
    static const char prefix[] = "\n[viva: crashed at";
    void *calls[24];
    int count = viva_backtrace(calls, 24), index;
    unsigned long start = (unsigned long)&__executable_start, end = (unsigned long)&__etext;
    /* Only a position-independent program is loaded at a high address and needs an offset. */
    unsigned long base = start > 0xffffffffUL ? start : 0;
    viva_write(2, prefix, sizeof prefix - 1);
    /* The first two addresses are this handler and the return from the signal. The third is the
     * instruction that failed. The others are return addresses, which point just after a call. */
    for (index = 2; index < count; index++) {
        unsigned long address = (unsigned long)calls[index] - (index > 2);
        if (address >= start && address < end) {
            viva_print_address(address - base);
        }
    }
    viva_write(2, "]\n", 2);
    raise(number);
}

__attribute__((constructor)) static void viva_install_handler(void) {
    static const int fatal[] = {SIGSEGV, SIGFPE, SIGBUS, SIGILL, SIGABRT};
    /* The handler needs its own stack, because endless recursion fills the program's stack. */
    static char handler_stack[1 << 16];
    static stack_t stack;
    static struct sigaction action;
    unsigned index;
    stack.ss_sp = handler_stack;
    stack.ss_size = sizeof handler_stack;
    sigaltstack(&stack, 0);
    action.sa_handler = viva_report;
    action.sa_flags = (int)(SA_ONSTACK | SA_RESETHAND);
    for (index = 0; index < sizeof fatal / sizeof *fatal; index++) {
        viva_sigaction(fatal[index], &action, 0);
    }
}
#endif
