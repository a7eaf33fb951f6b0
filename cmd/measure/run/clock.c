#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier): syscall */
#include "sandbox.h"

#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static int counter = -1;

int counter_open(void)
{
    /* A pinned counter is never shared in time with other events, which would lose cycles. */
    struct perf_event_attr event = {.type = PERF_TYPE_HARDWARE,
                                    .size = sizeof event,
                                    .config = PERF_COUNT_HW_CPU_CYCLES,
                                    .pinned = 1,
                                    .exclude_kernel = 1,
                                    .exclude_hv = 1};

    return counter = (int)syscall(SYS_perf_event_open, &event, 0, -1, -1, 0);
}

/* Some hypervisors offer a counter that stays at zero, as does a core of the other kind. */
bool counter_works(void)
{
    if (counter_open() < 0)
        return false;
    const uint64_t first = clock_read();
    const bool counts = clock_read() > first;

    close(counter);
    counter = -1;
    return counts;
}

static uint64_t nanoseconds(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

uint64_t clock_read(void)
{
    uint64_t cycles;

    if (counter < 0)
        return nanoseconds();
    return read(counter, &cycles, sizeof cycles) == sizeof cycles ? cycles : 0;
}

double clock_seconds(void)
{
    return (double)nanoseconds() / 1e9;
}
