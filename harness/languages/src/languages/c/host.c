/* Runs the versions of a C or C++ program for viva, which links this file with the program. The
 * sandbox's `host/frame.rs` describes the protocol. It needs Linux and glibc.
 *
 * A constructor takes over before the program starts. It forks a worker, which calls `main` for run
 * after run and resets the program's memory in between. If the worker dies, the parent reports that
 * and forks another. With VIVA_FORK set, each worker makes only one run. */

#define _GNU_SOURCE
#include <errno.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { COMMANDS = 3, REPLIES = 4, HEADER = 21, MAX_ARGUMENTS = 256, MAX_OUTPUT = 64 << 20 };
enum { MAX_INPUT = 16 << 20, MAX_PRINTED = 256 << 10, HEAP = 32 << 20, BIG_BLOCK = 1 << 20 };
enum { BYTES_PER_STEP = 64 };
enum { MAX_COPIED_DATA = 1 << 20, FILLED_STACK = 32 << 10, SPARE_STACK = 64 << 10 };
enum { INPUT, OUTPUT, ERRORS, RESULTS, STREAMS };

/* The parent and the worker share this, so that the parent can report on a worker that died. */
struct host {
    long version, max_steps, steps_taken, runs_of_version, variation, seconds;
    long output_limit, output_length, output_total, printed_length;
    long commands_at, commands_end, input_at, input_end, arguments_end, heap_end;
    int is_running, is_piped, is_too_long, makes_calls, must_retire, has_retired, argument_count;
    jmp_buf run_ended;
    FILE *streams[STREAMS];
    char *heap, *argv[MAX_ARGUMENTS + 2];
    char commands[1 << 16], arguments[1 << 16], buffers[STREAMS][1024], printed[MAX_PRINTED];
    char input[MAX_INPUT], frame[HEADER + MAX_OUTPUT + 100];
};

/* These are thread-local to keep them away from the program's arrays, which it may overrun. */
static __thread struct host *host;
__thread int viva_version;
__thread long viva_steps;

typedef void initializer(int, char **, char **);
extern initializer *__init_array_start[], *__init_array_end[];
extern char __data_start[], _end[];
int main(int, char **, char **);
void *__real_malloc(size_t), *__real_realloc(void *, size_t), __real_free(void *);
__attribute__((noreturn)) void __real_exit(int), __real__exit(int);

/* Frames. */

static void put_number(char *to, int size, long number) {
    for (; size > 0; number >>= 8) to[--size] = (char)number;
}

static void send_frame(char letter, long number) {
    long length = HEADER + host->output_length, sent, count;
    host->frame[0] = letter;
    put_number(host->frame + 1, 8, number);
    put_number(host->frame + 9, 8, host->steps_taken);
    put_number(host->frame + 17, 4, host->output_length);
    host->output_length = 0;
    for (sent = 0; sent < length; sent += count) {
        if ((count = write(REPLIES, host->frame + sent, length - sent)) <= 0) __real__exit(0);
    }
}

static char next_byte(void) {
    if (host->commands_at == host->commands_end) {
        host->commands_at = 0;
        host->commands_end = read(COMMANDS, host->commands, sizeof host->commands);
        if (host->commands_end <= 0) __real__exit(0);
    }
    return host->commands[host->commands_at++];
}

static long next_number(int size) {
    unsigned long number = 0;
    while (size-- > 0) number = number << 8 | (unsigned char)next_byte();
    return (long)number;
}

/* Stores the next frame where it belongs, and returns its letter. */
static char receive_frame(void) {
    char letter = next_byte(), *to = letter == 'A' ? host->arguments + host->arguments_end : host->input;
    long number = next_number(8), steps = next_number(8), length = next_number(4), at;
    long room = letter == 'A' ? (long)sizeof host->arguments - host->arguments_end - 1 : MAX_INPUT;
    int fits = length <= room && host->argument_count < MAX_ARGUMENTS;
    for (at = 0; at < length; at++) {
        char byte = next_byte();
        if (fits) to[at] = byte;
    }
    if (letter == 'R' || letter == 'C') {
        host->runs_of_version = number == host->version ? host->runs_of_version + 1 : 0;
        host->version = number, host->max_steps = steps, host->makes_calls = letter == 'C';
    } else if (!fits) {
        host->is_too_long = 1;
    } else if (letter == 'A') {
        to[length] = 0;
        host->arguments_end += length + 1;
        host->argv[++host->argument_count] = to;
    } else {
        host->input_at = 0, host->input_end = length, host->is_piped |= letter == 'P';
    }
    return letter;
}

static void report_end(char letter, long number) {
    host->is_running = host->is_piped = host->is_too_long = host->argument_count = 0;
    host->input_at = host->input_end = host->arguments_end = 0;
    host->output_total = host->printed_length = 0;
    send_frame(letter, number);
}

static void count_steps(void) { host->steps_taken = host->max_steps - viva_steps; }

__attribute__((noreturn)) static void end_run(char letter, long number) {
    count_steps();
    report_end(letter, number);
    host->has_retired = host->must_retire;
    if (host->must_retire) __real__exit(0);
    longjmp(host->run_ended, 1);
}

/* The standard streams. Each has its index as its cookie. */

static ssize_t read_stream(void *cookie, char *to, size_t room) {
    long count;
    (void)cookie;
    if (host->input_at == host->input_end && !host->is_piped && host->is_running) {
        if (host->streams[OUTPUT]) fflush(host->streams[OUTPUT]);
        count_steps();
        send_frame('?', 0);
        if (receive_frame() != 'L') end_run('e', 0);
    }
    count = host->input_end - host->input_at < (long)room ? host->input_end - host->input_at : (long)room;
    memcpy(to, host->input + host->input_at, count);
    host->input_at += count;
    return count;
}

static ssize_t write_stream(void *cookie, const char *bytes, size_t size) {
    long count = (long)size, stream = (long)cookie;
    if (host->is_running && host->makes_calls && stream == OUTPUT) {
        if (count > MAX_PRINTED - host->printed_length) count = MAX_PRINTED - host->printed_length;
        memcpy(host->printed + host->printed_length, bytes, count);
        host->printed_length += count;
    } else if (host->is_running && (!host->makes_calls || stream == RESULTS)) {
        if (count > host->output_limit - host->output_total) end_run('o', 0);
        memcpy(host->frame + HEADER + host->output_length, bytes, count);
        host->output_length += count, host->output_total += count;
    }
    return (ssize_t)size;
}

/* As on a terminal, `fflush(stdin)` then discards nothing. */
static int seek_stream(void *cookie, off64_t *offset, int origin) {
    (void)cookie, (void)offset, (void)origin;
    return errno = ESPIPE, -1;
}

static int close_stream(void *cookie) { return host->streams[(long)cookie] = NULL, 0; }

static void open_streams(void) {
    cookie_io_functions_t functions = {read_stream, write_stream, seek_stream, close_stream};
    long index;
    for (index = 0; index < STREAMS; index++) {
        if (host->streams[index]) fclose(host->streams[index]);
        host->streams[index] = fopencookie((void *)index, index == INPUT ? "r" : "w", functions);
        setvbuf(host->streams[index], host->buffers[index], index == ERRORS ? _IONBF : _IOLBF, sizeof *host->buffers);
    }
    stdin = host->streams[INPUT], stdout = host->streams[OUTPUT], stderr = host->streams[ERRORS];
}

/* What `calls.c` uses in place of its files. */

FILE *viva_results(void) { return host->streams[RESULTS]; }

long viva_printed(char *to, long room) {
    long length = host->printed_length < room ? host->printed_length : room;
    memcpy(to, host->printed, length);
    return length;
}

void viva_forget_printed(void) { host->printed_length = 0; }

/* What the program calls. The linker sends its calls of `exit` to `__wrap_exit`, and so on. */

void viva_out_of_steps(void) { end_run('t', 0); }

void __wrap__exit(int status) { end_run('e', status); }

void __wrap_exit(int status) {
    count_steps();
    if (getenv("VIVA_FORK")) __real_exit(status);
    fflush(NULL);
    end_run('e', status);
}

/* Only commands that pause or change the look of the window need no real process. */
int __wrap_system(const char *command) {
    static const char *const harmless[] = {"pause", "cls", "clear", "color", "title", "chcp", "mode"};
    unsigned index;
    for (index = 0; command && index < sizeof harmless / sizeof *harmless; index++) {
        if (strncasecmp(command, harmless[index], strlen(harmless[index])) == 0) return 0;
    }
    end_run('u', 0);
}

/* A seed from the clock must be the same in every search. */
time_t __wrap_time(time_t *to) { return host->seconds++, to ? *to = host->seconds : host->seconds; }

/* Small blocks come from a heap that is emptied after each run. Each follows its size. */
void *__wrap_malloc(size_t size) {
    char *block = host->heap + host->heap_end + 16;
    host->must_retire |= size > BIG_BLOCK || host->heap_end > HEAP;
    /* Filling a big block takes long, although it may have no loop. */
    if (size > BIG_BLOCK && (viva_steps -= (long)(size / BYTES_PER_STEP)) < 0) viva_out_of_steps();
    if (host->must_retire) return __real_malloc(size);
    ((size_t *)block)[-1] = size;
    host->heap_end += 16 + (size / 16 + 1) * 16;
    return block;
}

static int is_on_heap(char *block) { return block >= host->heap && block < host->heap + host->heap_end; }

/* The library overwrites the start of a freed block too. */
void __wrap_free(void *block) { is_on_heap(block) ? (void)memset(block, 0x5a, 16) : __real_free(block); }

void *__wrap_calloc(size_t count, size_t size) {
    void *block = __builtin_mul_overflow(count, size, &size) ? NULL : __wrap_malloc(size);
    return block ? memset(block, 0, size) : NULL;
}

void *__wrap_realloc(void *block, size_t size) {
    void *moved;
    if (!block) return __wrap_malloc(size);
    if (!is_on_heap(block)) return host->must_retire = 1, __real_realloc(block, size);
    if (size <= ((size_t *)block)[-1]) return block;
    moved = __wrap_malloc(size < BIG_BLOCK / 2 ? 2 * size : size);
    return moved ? memcpy(moved, block, ((size_t *)block)[-1]) : NULL;
}

/* The worker and its parent. */

/* A variable that is never set is then very high in one run, and very low in the next. */
__attribute__((noinline)) static void fill_stack(void) {
    char stack[FILLED_STACK];
    memset(stack, host->variation % 2 ? 0xda : 0x5a, sizeof stack);
    __asm__ volatile("" : : "r"(stack) : "memory");
}

/* With this, an input gets the same stack and the same clock in every version. */
static long input_hash(void) {
    long hash = 0, at;
    for (at = 0; at < host->input_end; at++) hash = (hash * 131 + (unsigned char)host->input[at]) % 9973;
    return hash;
}

static initializer serve;

/* The spare stack takes the damage if the program overruns an array of `main`. */
__attribute__((noinline)) static void run(void) {
    char spare[SPARE_STACK];
    initializer **each;
    __asm__ volatile("" : : "r"(spare) : "memory");
    host->is_running = 1, host->steps_taken = 0, host->argv[host->argument_count + 1] = NULL;
    host->variation = host->is_piped ? input_hash() : host->runs_of_version;
    host->seconds = 1700000000 + 1000 * host->variation;
    viva_version = (int)host->version, viva_steps = host->max_steps;
    if (host->is_too_long) end_run('u', 0);
    for (each = __init_array_start; each < __init_array_end; each++) {
        if (*each != serve) (*each)(host->argument_count + 1, host->argv, environ);
    }
    fill_stack();
    __wrap_exit(main(host->argument_count + 1, host->argv, environ));
}

static void work(char *first_data) {
    char letter;
    host->must_retire = !first_data, host->heap_end = 0;
    if (setjmp(host->run_ended)) {
        memcpy(__data_start, first_data, _end - __data_start);
        memset(host->heap, 0, host->heap_end);
        host->heap_end = 0;
        open_streams();
        srand(1);
    }
    do letter = receive_frame();
    while (letter != 'R' && letter != 'C');
    run();
}

__attribute__((constructor(101))) static void serve(int count, char **arguments, char **variables) {
    const char *limit = getenv("VIVA_OUTPUT_BYTES");
    long size = _end - __data_start;
    char *first_data = getenv("VIVA_FORK") || size > MAX_COPIED_DATA ? NULL : __real_malloc(size);
    FILE *first_streams[STREAMS];
    int status;
    (void)count, (void)variables;
    host->argv[0] = arguments[0];
    host->output_limit = limit && atol(limit) < MAX_OUTPUT ? atol(limit) : MAX_OUTPUT;
    if (first_data) memcpy(first_data, __data_start, size);
    memcpy(first_streams, host->streams, sizeof first_streams);
    send_frame('y', 0);
    for (;; host->has_retired = 0) {
        pid_t worker = fork();
        if (worker == 0) work(first_data);
        if (worker < 0 || waitpid(worker, &status, 0) < 0) __real__exit(1);
        memcpy(host->streams, first_streams, sizeof first_streams);
        if (host->is_running && WIFSIGNALED(status)) {
            int length = sprintf(host->frame + HEADER + host->output_length, "%.80s", strsignal(WTERMSIG(status)));
            host->output_length += length;
            report_end('c', length);
        } else if (host->is_running) {
            report_end('e', WEXITSTATUS(status));
        } else if (!host->has_retired && !WIFSIGNALED(status)) {
            __real__exit(0);
        }
    }
}

/* This runs before the C++ library starts, which connects `cin` and `cout` to these streams. */
static void prepare(void) {
    int access = PROT_READ | PROT_WRITE, kind = MAP_ANONYMOUS | MAP_NORESERVE;
    if ((host = mmap(NULL, sizeof *host, access, kind | MAP_SHARED, -1, 0)) == MAP_FAILED) __real__exit(1);
    if ((host->heap = mmap(NULL, HEAP + 2 * BIG_BLOCK, access, kind | MAP_PRIVATE, -1, 0)) == MAP_FAILED) __real__exit(1);
    open_streams();
}
__attribute__((section(".preinit_array"), used)) static void (*const run_first)(void) = prepare;

/* This is `std::ios::sync_with_stdio`, which would disconnect them. */
int __wrap__ZNSt8ios_base15sync_with_stdioEb(int wanted) { return (void)wanted, 1; }
