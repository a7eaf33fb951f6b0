/* The outcomes of short programs. Half the basic blocks of real code differ from an earlier one
 * only in registers and constants, and so compile to the same steps. Start from {0}. */
#ifndef SIMULATE_MEMO_H
#define SIMULATE_MEMO_H

#include "engine.h"
#include "program.h"

typedef struct {
    Map outcomes;
    Arena arena;
    size_t bytes; /* of the keys; at a limit the memo starts afresh */
} Memo;

/* Where the outcome of this run is kept, until the next call; unless *known, the caller fills it
 * in. NULL for a run that is not worth keeping, or must really take place. */
Outcome *memo_place(Memo *memo, const Plan *plan, const Program *program, const Run *run,
                    bool *known);
void memo_free(Memo *memo);

#endif
