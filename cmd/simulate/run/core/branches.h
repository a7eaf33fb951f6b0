/* What becomes of the branch at the end of each block: the predictor and the target buffers. This
 * shares no memory with the caches or the pipeline, so it can run on another thread than they do.
 */
#ifndef SIMULATE_RUN_BRANCHES_H
#define SIMULATE_RUN_BRANCHES_H

#include "predictor.h"
#include "tags.h"

#include "cmd/simulate/run/stream/batch.h"

typedef struct {
    uint64_t start, end;     /* as in the block, as is the exit */
    uint64_t targeted_until; /* in the misses of a Turnover */
    uint64_t last_target, mispredicts;
    Habit habit;
    uint8_t exit;
} Branch;

typedef struct BranchUnit BranchUnit;

/* What the units of a CPU have in common. Start from {0}. */
typedef struct {
    Branch *all; /* by block */
    size_t count;
    Turnover targets;
    const BranchUnit *running;
} Branches;

/* That of one thread. It borrows the Branches. */
BranchUnit *branch_unit_new(Branches *branches, const int params[PARAM_COUNT]);
void branch_unit_free(BranchUnit *unit);
/* No branch leads to the next block. */
void branch_unit_interrupt(BranchUnit *unit);
/* Gives the STEP_* for the way into each block, and counts mispredictions if the batch counts. */
void branch_unit_follow(BranchUnit *unit, const Batch *batch, bool counts, uint8_t *steps);

#endif
