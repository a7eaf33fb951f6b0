/* The ways around a loop, from the likeliest down. */
#ifndef DISASM_PATHS_H
#define DISASM_PATHS_H

#include "loops.h"

enum { PATH_LIMIT = 64 };

/* The edges from the loop's header back to it. */
typedef struct {
    const uint32_t *edges;
    size_t count;
    double cost; /* minus the logarithm of its probability */
} Path;

/* Start from {.listing, .cfg, .loops}. It serves for each loop of that function in turn. */
typedef struct {
    Listing *listing;
    const Cfg *cfg;
    const Loops *loops;
    Path paths[PATH_LIMIT]; /* valid until the next search */
    size_t count;
    uint64_t total; /* how many there are, up to INT64_MAX */

    /* The rest is the search's own. */
    struct Onward *onward; /* by block */
    double *costs;         /* by edge */
    struct Detour *detours;
    size_t ndetours, detours_capacity;
    uint32_t header, stamp;
    Arena arena;
} Paths;

/* The odds of an edge, which is in `header`'s loop, against the others out of its block: a
 * positive number that is 1 where nothing is known. */
double edge_odds(Listing *listing, const Cfg *cfg, uint32_t header, const Edge *edge);

/* Finds up to `limit` paths. They avoid the loops that this one holds, unless `enters_loops` lets
 * them run through those without going round. */
void paths_find(Paths *paths, uint32_t header, bool enters_loops, size_t limit);
void paths_free(Paths *paths);

/* The steps that run in one trip along a path, with those of the small functions that it calls.
 * Start from {0}; the caller frees the steps. */
typedef struct {
    Step *steps;
    size_t count, capacity;
    bool omits_callee;
    bool guesses_in_callee; /* one had several paths */
} Trip;

/* Replaces the trip. It starts at the block that comes first in the function. */
void trip_follow(Trip *trip, Listing *listing, const Cfg *cfg, const Path *path);

#endif
