/* The one-pass engine. It gives each op its times in the order of the program, from a few tables:
 * when each register is ready, rings for the window, a calendar of the ports, recent stores and
 * lines on their way. ZSim works that way (Sanchez and Kozyrakis, ISCA 2013).
 *
 * Every dispatch slot that no op takes is charged to one instruction, for one StallKind, as in the
 * top-down method (Yasin, ISPASS 2014). While the window is full, that is the op that keeps it from
 * emptying. After a misprediction it is the branch, except while an older load misses. */
#ifndef SIMULATE_RUN_PIPELINE_H
#define SIMULATE_RUN_PIPELINE_H

#include "stretch.h"

typedef struct Pipeline Pipeline;

/* The causes of the top-down method. */
typedef enum {
    CAUSE_RETIRING,
    CAUSE_FRONT_END,
    CAUSE_SPECULATION,
    CAUSE_CORE,
    CAUSE_MEMORY,
    CAUSE_COUNT,
} Cause;

/* What a visit has cost, in weighted Time; for CAUSE_RETIRING, its weighted executions. */
typedef struct {
    double by[CAUSE_COUNT];
} VisitTally;

/* Where stalls go: to the Tallies, and to these. */
typedef struct {
    double weight;
    VisitTally *visits;
    Arena *arena; /* for the Tallies */
} Ledger;

/* It borrows the machine, and keeps small tables in the arena. The caller frees it. */
Pipeline *pipeline_new(const Machine *machine, Arena *arena);

/* Runs steps after those that ran before, and returns the Time of those that count. *touches moves
 * on past theirs. With no ledger, nothing is charged. */
Time pipeline_run(Pipeline *pipeline, const Execution *steps, size_t count, const Touch **touches,
                  const Ledger *ledger);
/* Waits for the ops that are still in flight. */
void pipeline_drain(Pipeline *pipeline, const Ledger *ledger);

static inline Cause cause_of(StallKind stall)
{
    if (stall >= STALL_FRONT_END)
        return stall == STALL_FRONT_END ? CAUSE_FRONT_END : CAUSE_SPECULATION;
    return stall >= STALL_PORT ? CAUSE_CORE : CAUSE_MEMORY;
}

#endif
