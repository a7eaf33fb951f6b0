/* Which instructions a limit is due to. */
#ifndef SIMULATE_BLAME_H
#define SIMULATE_BLAME_H

#include "bounds.h"

/* The cycles of the limit that each instruction accounts for, in an array that the caller frees.
 * They add up to the limit's cycles, or are all 0 where no instruction is to blame. */
double *blame_for(const Plan *plan, Limit limit);

/* Whether the limit is a chain from one iteration to the next. */
static inline bool is_chain(Limit limit)
{
    return is_recurrence(limit) || limit.bound == BOUND_IN_ORDER;
}

#endif
