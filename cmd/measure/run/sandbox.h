/* Runs a function in a child that has no files and no system calls, for a limited time. All that it
 * may ask for is the time. */
#ifndef MEASURE_SANDBOX_H
#define MEASURE_SANDBOX_H

#include "../host/host.h"

enum { CPU_SECONDS = 1 };

typedef struct {
    /* It leaves its results in shared memory, and must not allocate. */
    void (*work)(void *context);
    /* If set, it is asked about each trap: true resumes the code as the snapshot then says. */
    bool (*on_trap)(void *context, Snapshot *snapshot);
    void *context;
    bool counts_cycles; /* open the cycle counter for clock_read() */
} Job;

typedef struct {
    const char *cause; /* what the code did, as in "traps"; NULL if the work returned */
    uint64_t pc;       /* of the instruction at fault; 0 if unknown */
} Fault;

/* It is fatal if the child cannot be confined. */
Fault sandbox_run(const Job *job);

/* Forbids every system call but those that end the process, return from a signal, read the clock,
 * or read the descriptor `counter`. Returns 0 or an errno. It is in filter.c. */
int filter_system_calls(int counter);

/* ---- clock.c: the core's cycle counter where we may open it, or else the clock ---- */

/* Whether there is a cycle counter that counts. */
bool counter_works(void);
/* Makes clock_read() count this thread's cycles. Returns the descriptor, or -1 with errno. */
int counter_open(void);

/* Cycles after counter_open(); otherwise nanoseconds. */
uint64_t clock_read(void);
double clock_seconds(void);

#endif
