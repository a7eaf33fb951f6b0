/* Times x86-64 blocks as loops on this machine: time-loops DISPATCH_WIDTH < blocks.csv.
 * Each block, which must not branch or use R15, gets "dec %r15; jnz" after it. The output is a
 * line of "loop's hex,cycles of 100 iterations" for each that runs within a few pages of memory.
 * There are no performance counters: the clock is scaled by a chain of multiplications. */
#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier) */
#include "cmd/disasm/decode/hex.h"
#include "lib/cli.h"
#include "lib/lines.h"

#include <math.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    PAGE = 4096,
    LINE = 64,
    MAX_BLOCK = 2048,
    MAX_PAGES = 12, /* more would miss the first-level cache */
    /* Low addresses, so that 32-bit registers and sums of two pointers are pointers too. */
    CODE = 0x50000000,
    DATA = 0x02340000,
    DATA_LINES = 128,
    FEW = 256, /* the two trip counts, whose difference is free of set-up */
    MANY = 768,
    CALLS = 4,
    SAMPLES = 31,
    PATIENCE = 20, /* seconds for them */
    MULTIPLY_CYCLES = 3,
};

static const double QUIET = 0.03;

typedef void Loop(uint64_t trips);

#define PUT(code, ...)                                                                             \
    buf_add(code, (const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__}))

static void put32(Buf *code, int32_t value)
{
    buf_add(code, &value, sizeof value);
}

static void close_loop(Buf *block)
{
    PUT(block, 0x49, 0xff, 0xcf); /* dec %r15 */
    if (block->length + 2 <= 128) {
        PUT(block, 0x75, (uint8_t)(254 - block->length));
    } else {
        PUT(block, 0x0f, 0x85);
        put32(block, -(int32_t)block->length - 4);
    }
}

static void *map(uintptr_t address)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    void *page = mmap((void *)address, PAGE, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);

    if (page == MAP_FAILED)
        _exit(1);
    return page;
}

/* Pointers differ, so that few loads meet a store whose address looks unrelated. */
static int32_t pointer(uintptr_t number)
{
    return DATA + LINE * (int32_t)(number * 37 % DATA_LINES);
}

/* A page that the loop touches comes into being, full of pointers. */
static void on_fault(int signal, siginfo_t *info, void *context)
{
    static int pages;

    (void)signal, (void)context;
    if (info->si_code != SEGV_MAPERR || ++pages > MAX_PAGES)
        _exit(1);
    int64_t *words = map((uintptr_t)info->si_addr / PAGE * PAGE);
    for (uintptr_t i = 0; i < PAGE / sizeof *words; i++)
        words[i] = pointer(i + i / DATA_LINES + 16);
}

/* A function at `address` that puts a pointer in every register and runs the loop. */
static Loop *install(const Buf *loop, uintptr_t address)
{
    static uint64_t saved_stack;
    const uint64_t *const save = &saved_stack;
    Buf code = {0};

    PUT(&code, 0x53, 0x55, 0x41, 0x54, 0x41, 0x55, 0x41, 0x56, 0x41, 0x57); /* push what is kept */
    PUT(&code, 0x49, 0x89, 0xff, 0x48, 0x89, 0xe0, 0x48, 0xa3); /* trips to R15; save RSP */
    buf_add(&code, &save, sizeof save);
    for (uint8_t reg = 0; reg < 15; reg++) {
        PUT(&code, (uint8_t)(0x40 | reg >> 3), (uint8_t)(0xb8 | (reg & 7)));
        put32(&code, pointer(reg));
    }
    PUT(&code, 0xc5, 0xfc, 0x77); /* vzeroall */
    while (code.length % LINE)
        PUT(&code, 0x90);
    buf_add(&code, loop->data, loop->length);
    PUT(&code, 0x48, 0xa1);
    buf_add(&code, &save, sizeof save);
    PUT(&code, 0x48, 0x89, 0xc4, 0xc5, 0xf8, 0x77); /* restore RSP; vzeroupper */
    PUT(&code, 0x41, 0x5f, 0x41, 0x5e, 0x41, 0x5d, 0x41, 0x5c, 0x5d, 0x5b, 0xc3);

    void *page = memcpy(map(address), code.data, code.length);
    buf_free(&code);
    if (mprotect(page, PAGE, PROT_READ | PROT_EXEC) != 0)
        _exit(1);
    return (Loop *)page;
}

static double nanoseconds(Loop *loop, uint64_t trips)
{
    struct timespec start, end;

    clock_gettime(CLOCK_MONOTONIC, &start);
    for (int i = 0; i < CALLS; i++)
        loop(trips);
    clock_gettime(CLOCK_MONOTONIC, &end);
    return (double)((end.tv_sec - start.tv_sec) * 1000000000 + end.tv_nsec - start.tv_nsec);
}

/* In units of the clock. */
static double pace(Loop *loop)
{
    const double few = nanoseconds(loop, FEW);
    return nanoseconds(loop, MANY) - few;
}

/* A loop of copies of one instruction. */
static Loop *install_copies(const char *instruction, int64_t count, uintptr_t address)
{
    Buf code = {0};

    while (count--)
        buf_puts(&code, instruction);
    close_loop(&code);
    Loop *const loop = install(&code, address);
    buf_free(&code);
    return loop;
}

static int by_value(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Another thread on the core, which in a virtual machine may be anyone's, slows a loop that fills
 * every dispatch slot. A sample counts only if that loop ran at full speed before and after it. */
static double cycles_per_iteration(const Buf *code, int64_t width)
{
    /* Far from the others, since it may address memory relative to itself. */
    Loop *const loop = install(code, CODE);
    Loop *const chain = install_copies("\x48\x0f\xaf\xc0", 1, CODE / 2); /* imul %rax, %rax */
    Loop *const full = install_copies("\x31\xc0", MULTIPLY_CYCLES * width - 1, CODE / 2 + PAGE);
    double samples[SAMPLES];

    pace(loop);
    for (int count = 0; count < SAMPLES;) {
        const double unit = pace(chain);

        if (fabs(pace(full) / unit - 1) > QUIET)
            continue;
        samples[count] = MULTIPLY_CYCLES * pace(loop) / unit;
        count += fabs(pace(full) / unit - 1) <= QUIET;
    }
    qsort(samples, SAMPLES, sizeof *samples, by_value);
    return samples[SAMPLES / 2];
}

/* In a child, since many blocks crash. */
static void time_block(Buf *block, int64_t width)
{
    const pid_t child = fork();

    if (child < 0)
        die("cannot fork");
    if (child > 0) {
        waitpid(child, NULL, 0);
        return;
    }
    static char stack[1 << 16];
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    sigaction(SIGSEGV,
              &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK},
              NULL);
    alarm(PATIENCE);
    close_loop(block);
    const double cycles = cycles_per_iteration(block, width);
    char hex[2 * PAGE];
    hex_encode(hex, (const uint8_t *)block->data, block->length);
    printf("%s,%.1f\n", hex, 100 * cycles);
    _exit(fflush(stdout) != 0);
}

int main(int argc, char *argv[])
{
    Lines lines;
    Buf block = {0};
    size_t length;

    if (argc != 2)
        die("usage: time-loops dispatch-width < blocks.csv");
    const int64_t width = cli_int('1', argv[1], 1, 16);
    if (!lines_open(&lines, "-"))
        return STATUS_TROUBLE;
    for (char *line; (line = lines_next(&lines, &length));) {
        line[strcspn(line, ",")] = '\0';
        if (!hex_decode(&block, line) && block.length > 0 && block.length <= MAX_BLOCK)
            time_block(&block, width);
    }
    lines_close(&lines);
    buf_free(&block);
    return finish(STATUS_DONE);
}
