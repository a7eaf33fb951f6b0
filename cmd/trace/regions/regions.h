/* What a recording says of a run: its hot regions, and their hazards. */
#ifndef TRACE_REGIONS_H
#define TRACE_REGIONS_H

#include "cmd/trace/record/recording.h"

typedef struct {
    const uint32_t *instructions; /* by their numbers; a path starts with its loop's header */
    size_t length;
    double *seconds; /* for each of them */
    double total;
    double place_total; /* of all the paths of its loop; or its own */
    /* For a path of a loop; else 0. */
    size_t trips, loop_trips, loop_paths;
    size_t number; /* within its loop, from 1 */
} HotRegion;

/* Owns all that it points to. */
typedef struct {
    HotRegion *regions;
    size_t count, capacity;
    /* By instruction. */
    uint32_t *strays; /* how often it ran in bursts where it was in no trip at all */
    double *left;     /* the seconds that no region has */
    Arena arena;
} HotRegions;

/* trips.c. Cuts the bursts into whole trips of loops, and gives each of their paths a region. */
HotRegions trips_cut(const Recording *recording);

/* regions.c */
/* Divides the samples among those paths, and then among stretches of the other code. Places that
 * have less than `least_seconds` are left out. The hottest comes first, and the paths of one loop
 * stand together. */
void regions_choose(const Recording *recording, HotRegions *hot, double least_seconds);
/* It copies the instructions. Valid until the next call. */
HotRegion *regions_add(HotRegions *hot, const uint32_t instructions[], size_t length);
void regions_free(HotRegions *hot);

/* hazards.c. What the bursts show that a model of the core leaves out: branches that a predictor
 * would miss, memory operands that range over more than a cache holds, and subnormal numbers. */
typedef struct {
    bool is_unpredictable, reads_subnormals;
    int64_t stride;  /* bytes from one access to the next; or else */
    uint64_t spread; /* about how many bytes they are scattered over */
} Hazard;

/* One for each instruction, which the caller frees. */
Hazard *hazards_find(const Recording *recording, uint64_t cache_size);

#endif
