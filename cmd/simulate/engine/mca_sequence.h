/* The delays that instructions caused each other during a run, and the costliest chain of them. */
#ifndef SIMULATE_SEQUENCE_H
#define SIMULATE_SEQUENCE_H

#include "lib/map.h"

typedef struct {
    uint32_t from, to; /* instructions; it crosses into the next iteration unless from < to */
    uint32_t wait;     /* a Wait */
    uint32_t on;       /* the resource or register */
} Delay;

typedef struct {
    Delay delay;
    int64_t cost, times;
} DelayTotal;

/* Start from {0}. */
typedef struct {
    Map numbers;
    DelayTotal *totals; /* in the order in which they first occurred */
    size_t room;
} Delays;

void delays_add(Delays *delays, Delay delay, int64_t cost);
void delays_free(Delays *delays);

typedef struct {
    DelayTotal *links; /* the caller frees them */
    size_t length;
    int iteration; /* in which it starts: 0, or 1 for the middle one */
} Chain;

/* The costliest chain through three iterations, without the delays that were rare. */
Chain delays_chain(const Delays *delays, size_t ninstructions, int64_t iterations);

#endif
