/* The steps that run in one trip along a path, with those of the small functions that it calls. */
#ifndef DISASM_TRIP_H
#define DISASM_TRIP_H

#include "paths.h"

/* Start from {0}; the caller frees the steps. */
typedef struct {
    Step *steps;
    size_t count, capacity;
    bool omits_callee;
    bool guesses_in_callee; /* one had several paths */
} Trip;

/* Replaces the trip. It starts at the block that comes first in the function. */
void trip_follow(Trip *trip, Listing *listing, const Cfg *cfg, const Path *path);

#endif
