/* usage: kernels SMALL LARGE   prints, for each kernel, the cycles of a call of each size
 *        kernels NAME N 0      calls one kernel once, for trace */
#include "kernels.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { KERNEL_LIMIT = 64, ROUNDS = 150, CALLS = 40, LINKS = 20000, MULTIPLY_LATENCY = 3 };

static double now(void)
{
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

/* From a chain of multiplications, which another thread on the core hardly slows. */
static double cycle_seconds(void)
{
    const double start = now();
    unsigned long x = 3;

    for (int i = 0; i < LINKS; i++) {
        x *= x;
        __asm__ volatile("" : "+r"(x));
    }
    return (now() - start) / (LINKS * MULTIPLY_LATENCY);
}

static double call_seconds(const Kernel *kernel, long n)
{
    for (int i = 0; i < CALLS; i++) /* trains the predictors */
        kernel->run(n);

    const double start = now();

    for (int i = 0; i < CALLS; i++)
        kernel->run(n);
    return (now() - start) / CALLS;
}

static void keep_least(double *least, double value)
{
    if (*least == 0 || value < *least)
        *least = value;
}

/* Each figure is the least of rounds that are spread over the whole run. */
static void time_kernels(long small, long large)
{
    double cycle = 0, least[KERNEL_LIMIT][2] = {{0}};

    for (int round = 0; round < ROUNDS; round++) {
        for (size_t k = 0; kernels[k].name; k++) {
            keep_least(&cycle, cycle_seconds());
            keep_least(&least[k][0], call_seconds(&kernels[k], small));
            keep_least(&least[k][1], call_seconds(&kernels[k], large));
        }
    }
    for (size_t k = 0; kernels[k].name; k++)
        printf("%s %.0f %.0f\n", kernels[k].name, least[k][0] / cycle, least[k][1] / cycle);
}

int main(int argc, char *argv[])
{
    fill_data();
    if (argc == 3)
        time_kernels(strtol(argv[1], NULL, 10), strtol(argv[2], NULL, 10));
    for (const Kernel *kernel = kernels; argc == 4 && kernel->name; kernel++)
        if (strcmp(kernel->name, argv[1]) == 0)
            kernel->run(strtol(argv[2], NULL, 10));
    return argc < 3;
}
