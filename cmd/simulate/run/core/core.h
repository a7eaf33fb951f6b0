/* The caches and predictors that one thread has to itself. They see every block that it runs. */
#ifndef SIMULATE_RUN_CORE_H
#define SIMULATE_RUN_CORE_H

#include "branches.h"
#include "misses.h"

#include "cmd/simulate/run/stream/batch.h"

typedef struct ThreadCore ThreadCore;

/* What the cores of a CPU have in common. */
typedef struct {
    Uncore uncore;
    Misses costs; /* only its constants are used */
    Lowering lowering;
    Code **codes; /* by block */
    size_t ncodes;
    Branches *branches; /* apart from the rest, which another thread writes */
    Turnover code;
    const ThreadCore *running;
} Chip;

struct ThreadCore {
    Chip *chip;
    Caches caches;
    BranchUnit *branch_unit;
    Tags uop_cache;
    Code *last; /* NULL if no branch leads from it to the next block */
};

ThreadCore *core_new(Chip *chip);
void core_free(ThreadCore *core);
/* No branch leads to the next block. */
void core_interrupt(ThreadCore *core);

/* Misses go into the Tallies if the batch counts. With `visits` and the branch unit's `steps`, one
 * of each for each block, the batch is added to the stretch. */
void core_watch(ThreadCore *core, const Batch *batch, bool counts, const uint32_t *visits,
                const uint8_t *steps, Stretch *stretch);

#endif
