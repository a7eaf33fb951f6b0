/* Cuts the bursts into whole trips of loops, and merges those that took the same path. */
#ifndef TRACE_TRIPS_H
#define TRACE_TRIPS_H

#include "cmd/trace/record/recording.h"

/* Instructions by their numbers in the recording. The first is the loop's header. */
typedef struct {
    uint32_t *instructions;
    size_t length;
    size_t trips; /* that took it */
} TracedPath;

/* Owns all that it points to. */
typedef struct {
    TracedPath *paths;
    size_t npaths, capacity;
    /* By instruction: how often it ran in bursts where it was in no trip at all. */
    uint32_t *strays;
    Arena arena;
} Trips;

Trips trips_cut(const Recording *recording);
void trips_free(Trips *trips);

#endif
