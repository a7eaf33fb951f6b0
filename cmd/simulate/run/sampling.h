/* Which stretches of a run are timed. The first ones all are; after that, one of every 2, then of
 * every 4 and so on, each with that weight. The choice within a group is random but always the
 * same, so that it cannot fall into step with a loop.
 *
 * A stretch of rank r is the one that stands for its group of 2^r. So those of a higher rank are an
 * even sample of those of a lower one. */
#ifndef SIMULATE_RUN_SAMPLING_H
#define SIMULATE_RUN_SAMPLING_H

#include "stream/hash.h"

enum {
    STRETCH_INSTRUCTIONS = 4096,
    WARM_UP_INSTRUCTIONS = 512, /* at its start; about what a window holds */
    WHOLE_STRETCHES = 2048,
    SPARSEST_RANK = 7,
    RANK_LIMIT = 62,
};

static inline int rank_of_stretch(uint64_t number)
{
    int rank = 0;

    while (rank < RANK_LIMIT &&
           (number >> rank & 1) == scramble((number >> (rank + 1)) * 64 + (uint64_t)rank + 1) >> 63)
        rank++;
    return rank;
}

/* The least rank that is timed at that point of a run. */
static inline int rank_needed(uint64_t number)
{
    int rank = 0;

    while (rank < SPARSEST_RANK && number >> rank >= WHOLE_STRETCHES)
        rank++;
    return rank;
}

#endif
