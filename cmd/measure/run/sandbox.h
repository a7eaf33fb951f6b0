/* Runs a function in a child that has no files and no system calls, for a limited time. */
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

/* How a child ended, if its work did not return. */
typedef struct {
    int signal;
    bool privileged; /* the fault was not about an address */
    uint64_t pc;     /* of the instruction at fault; 0 if unknown */
} Fault;

/* True if the work returned. It is fatal if the child cannot be confined. */
bool sandbox_run(const Job *job, Fault *fault);
/* What the code did, as in "divides by zero, or overflows a division". */
const char *fault_cause(const Fault *fault);

/* Forbids every system call but those that end the process, return from a signal, read the clock,
 * or read the descriptor `counter`. Returns 0 or an errno. It is in filter.c. */
int filter_system_calls(int counter);

#endif
