/* Times the kernels inside a program, on x86-64, as the difference between two sizes.
 *
 *   driver count    "kernel address runs": how often each instruction runs for an element
 *   driver time     "kernel cycles": for an element
 *
 * It shares only the statistics with measure. A cycle is a third of a multiplication here. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): the names of a context's registers */
#include "cmd/measure/run/sampler.h"
#include "kernels.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <ucontext.h>

enum {
    ARRAY = 32768,
    CACHE = 24576, /* what a kernel may use of the first level */
    GRAIN = 128,   /* elements: a multiple of what any loop takes in a trip */
    MOST = 4096,
    CODE = 8192,
    CALLS = 4,
    ROUNDS = 12,
    PATIENCE = 120,
};

/* NOLINTNEXTLINE(bugprone-reserved-identifier): the linker defines them */
extern const Kernel __start_kernels[], __stop_kernels[];
uint32_t table[256];

/* At different places in their pages, as arrays of unrelated sizes are. */
static _Alignas(4096) unsigned char memory[3 * ARRAY + 4096];
static unsigned char *const out = memory, *const first = memory + ARRAY + 1152,
                            *const second = memory + 2L * ARRAY + 2304;

typedef struct {
    const Kernel *kernel;
    size_t sizes[2];
} Subject;

static uint32_t next_random(void)
{
    static uint64_t state = 1;

    state = state * 6364136223846793005 + 1;
    return (uint32_t)(state >> 33);
}

static void fill(unsigned char *array, Contents contents)
{
    for (size_t i = 0; i < ARRAY / 8; i++) {
        const uint32_t words[2] = {next_random(), next_random()};
        const float floats[2] = {1 + (float)words[0] / 0x1p31F, 1 + (float)words[1] / 0x1p31F};
        const double real = 1 + words[0] / 0x1p31;
        const uint32_t indices[2] = {words[0] % 256, words[1] % 256};
        const uint32_t text[2] = {words[0] | 0x40404040, words[1] | 0x40404040};
        const void *const sources[] = {
            [BYTES] = words,   [INTEGERS] = words, [INDICES] = indices, [FLOATS] = floats,
            [DOUBLES] = &real, [TEXT] = text,      [LIST] = words};

        memcpy(array + 8 * i, sources[contents], 8);
    }
}

/* Strings and lists end where their data says. */
static void set_size(const Kernel *kernel, size_t n, bool ends)
{
    Node *nodes = (Node *)first;

    if (kernel->contents == TEXT)
        first[n] = ends ? 0 : 'a';
    else if (kernel->contents == LIST)
        nodes[n - 1].next = ends ? NULL : &nodes[n];
}

static void fill_all(const Kernel *kernel)
{
    fill(out, kernel->contents);
    fill(first, kernel->contents);
    fill(second, kernel->contents);
    for (size_t n = 1; n < ARRAY / sizeof(Node) && kernel->contents == LIST; n++)
        set_size(kernel, n, false);
}

/* ---- Counting, by single steps ---- */

static uintptr_t stepped_function;
static long runs[CODE], run_weight;

static void on_step(int signal, siginfo_t *info, void *context)
{
    const uintptr_t pc = (uintptr_t)((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP];

    (void)signal, (void)info;
    if (pc - stepped_function < CODE)
        runs[pc - stepped_function] += run_weight;
}

static void count_runs(const Kernel *kernel, size_t n, long weight)
{
    enum { TRAP_FLAG = 0x100 };

    run_weight = weight;
    set_size(kernel, n, true);
    __builtin_ia32_writeeflags_u64(__builtin_ia32_readeflags_u64() | TRAP_FLAG);
    kernel->function(out, first, second, n, 7);
    __builtin_ia32_writeeflags_u64(__builtin_ia32_readeflags_u64() & ~(uint64_t)TRAP_FLAG);
    set_size(kernel, n, false);
}

static void count(const Kernel *kernel)
{
    sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = on_step, .sa_flags = SA_SIGINFO}, NULL);
    stepped_function = (uintptr_t)kernel->function;
    memset(runs, 0, sizeof runs);
    count_runs(kernel, 2 * (size_t)GRAIN, 1);
    count_runs(kernel, GRAIN, -1);
    for (size_t i = 0; i < CODE; i++)
        if (runs[i])
            printf("%s\t%zu\t%.8f\n", kernel->name, stepped_function + i, (double)runs[i] / GRAIN);
}

/* ---- Timing ---- */

static double seconds(void *context)
{
    struct timespec now;

    (void)context;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* Seconds for one of the instruction: the difference of two trip counts, free of the clock's cost.
 */
#define PACE(instruction, copies, trips)                                                           \
    double times[3];                                                                               \
    for (int i = 0; i < 3; i++) {                                                                  \
        long left = i == 2 ? (trips) + 1 : 1;                                                      \
        __asm__ volatile(".p2align 6; 1: .rept " #copies "; " instruction                          \
                         "; .endr; dec %0; jnz 1b"                                                 \
                         : "+r"(left)::"rax");                                                     \
        times[i] = seconds(context);                                                               \
    }                                                                                              \
    const double pace = (times[2] - 2 * times[1] + times[0]) / ((trips) * (copies))

static double time_chain(void *context)
{
    PACE("imul %%rax, %%rax", 200, 16);
    return pace / 3;
}

static double time_fillers(void *context)
{
    PACE("xor %%eax, %%eax", 479, 100);
    return pace;
}

static double time_branches(void *context)
{
    PACE("", 1, 1500);
    return pace;
}

static double time_probe(void *context, Probe probe)
{
    return probe == PROBE_FILLERS ? time_fillers(context) : time_branches(context);
}

static double time_kernel(void *context, size_t length)
{
    const Subject *subject = context;
    double start = 0;

    set_size(subject->kernel, subject->sizes[length], true);
    for (int i = -CALLS; i < CALLS; i++) {
        if (i == 0)
            start = seconds(NULL);
        subject->kernel->function(out, first, second, subject->sizes[length], 7);
        __builtin_ia32_lfence();
    }
    const double elapsed = seconds(NULL) - start;
    set_size(subject->kernel, subject->sizes[length], false);
    return elapsed / CALLS;
}

static Figure time_round(const Kernel *kernel)
{
    static CoreHistory history = {.is_wide = true};
    const size_t fitting = CACHE / kernel->footprint / GRAIN * GRAIN;
    const size_t most = fitting < MOST ? fitting : MOST;
    Subject subject = {kernel, {most, (most / 3 + GRAIN - 1) / GRAIN * GRAIN}};
    const Stopwatch watch = {time_chain, time_probe, time_kernel, seconds, &subject, false};
    Samples samples = {.nlengths = 2, .wanted = 11, .choosy_seconds = 0.05};

    fill_all(kernel);
    if (!sample(&watch, &history, &samples, PATIENCE)) {
        fprintf(stderr, "driver: the machine was too busy to time %s\n", kernel->name);
        exit(2);
    }
    return figure_of(&samples, subject.sizes);
}

/* The kernels take turns, so that no slow spell covers all the rounds of one. */
static void time_all(size_t nkernels)
{
    Figure(*rounds)[ROUNDS] = calloc(nkernels, sizeof *rounds);
    Figure figure;

    for (size_t i = 0; rounds && i < ROUNDS * nkernels; i++)
        rounds[i % nkernels][i / nkernels] = time_round(&__start_kernels[i % nkernels]);
    for (size_t i = 0; rounds && i < nkernels; i++) {
        figure_of_rounds(rounds[i], ROUNDS, &figure);
        printf("%s\t%.6f\n", __start_kernels[i].name, figure.cycles);
    }
    free(rounds);
}

int main(int argc, char *argv[])
{
    for (size_t i = 0; i < 256; i++)
        table[i] = next_random();
    if (argc < 2 || strcmp(argv[1], "count") != 0) {
        time_all((size_t)(__stop_kernels - __start_kernels));
        return 0;
    }
    for (const Kernel *kernel = __start_kernels; kernel < __stop_kernels; kernel++) {
        fill_all(kernel);
        count(kernel);
    }
    return 0;
}
