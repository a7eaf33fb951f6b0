#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): CPU affinity */
#include "cores.h"

#include "lib/mem.h"

#include <sched.h>
#include <stdlib.h>

/* Cores of one kind differ by less, where some are allowed a higher clock. */
static const double SAME_KIND = 0.85;

/* The scheduler's rating of a core times its highest clock. Many kernels give only one of them. */
static double capacity_of(size_t cpu)
{
    static const char *const files[] = {"cpu_capacity", "cpufreq/cpuinfo_max_freq"};
    double capacity = 1;

    for (size_t i = 0; i < COUNT(files); i++) {
        char path[128], line[32];

        snprintf(path, sizeof path, "/sys/devices/system/cpu/cpu%zu/%s", cpu, files[i]);
        FILE *file = fopen(path, "r");
        if (!file)
            continue;
        if (fgets(line, sizeof line, file))
            capacity *= strtod(line, NULL);
        fclose(file);
    }
    return capacity;
}

static void pin(const Cores *cores)
{
    cpu_set_t one;

    CPU_ZERO(&one);
    CPU_SET(cores->numbers[cores->current], &one);
    sched_setaffinity(0, sizeof one, &one);
}

void cores_open(Cores *cores)
{
    double capacities[CPU_SETSIZE], greatest = 0;
    cpu_set_t allowed;

    *cores = (Cores){.numbers = xcalloc(CPU_SETSIZE, sizeof *cores->numbers)};
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return;
    for (size_t cpu = 0; cpu < CPU_SETSIZE; cpu++) {
        capacities[cpu] = CPU_ISSET(cpu, &allowed) ? capacity_of(cpu) : -1;
        greatest = capacities[cpu] > greatest ? capacities[cpu] : greatest;
    }
    for (size_t cpu = 0; cpu < CPU_SETSIZE; cpu++) {
        if (capacities[cpu] < SAME_KIND * greatest)
            continue;
        if ((int)cpu == sched_getcpu())
            cores->current = cores->count;
        cores->numbers[cores->count++] = cpu;
    }
    pin(cores);
}

void cores_move_on(Cores *cores)
{
    if (cores->count < 2)
        return;
    cores->current = (cores->current + 1) % cores->count;
    pin(cores);
}

void cores_close(Cores *cores)
{
    free(cores->numbers);
}
