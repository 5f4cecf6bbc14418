/* Linked into every C and C++ program. At a fatal signal it prints the addresses of the calls
 * under way, from which viva finds the student's line, and then lets the signal take its course. */

/* The teacher's flags are meant for the student's code. */
#pragma GCC diagnostic ignored "-Wpedantic"
#if defined(__linux__) && !defined(_GNU_SOURCE)
#define _GNU_SOURCE
#endif
#include <signal.h>

#ifdef __GLIBC__
/* Under names that a student's own function or variable cannot take. */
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
    static const char opening[] = "\n[viva: crashed at";
    void *calls[24];
    int count = viva_backtrace(calls, 24), index;
    unsigned long start = (unsigned long)&__executable_start, end = (unsigned long)&__etext;
    /* A program that is linked for a fixed place lies low, and its addresses are its own. */
    unsigned long base = start > 0xffffffffUL ? start : 0;
    viva_write(2, opening, sizeof opening - 1);
    /* The first two are this handler and the kernel's way back. The third is the instruction at
     * fault, and the rest are those just after a call. */
    for (index = 2; index < count; index++) {
        unsigned long address = (unsigned long)calls[index] - (index > 2);
        if (address >= start && address < end) {
            viva_print_address(address - base);
        }
    }
    viva_write(2, "]\n", 2);
    raise(number);
}

__attribute__((constructor)) static void viva_watch(void) {
    static const int fatal[] = {SIGSEGV, SIGFPE, SIGBUS, SIGILL, SIGABRT};
    /* Endless recursion leaves no room on the program's own stack. */
    static char room[1 << 16];
    static stack_t stack;
    static struct sigaction action;
    unsigned index;
    stack.ss_sp = room;
    stack.ss_size = sizeof room;
    sigaltstack(&stack, 0);
    action.sa_handler = viva_report;
    action.sa_flags = (int)(SA_ONSTACK | SA_RESETHAND);
    for (index = 0; index < sizeof fatal / sizeof *fatal; index++) {
        viva_sigaction(fatal[index], &action, 0);
    }
}
#endif
