/* llvm-mca's bottleneck analysis: in the cycles in which the scheduler fills up, what do its ops
 * wait for? It listens to every cycle of a run, through the observer. */
#ifndef SIMULATE_BOTTLENECK_H
#define SIMULATE_BOTTLENECK_H

#include "core.h"

typedef enum { WAIT_RESOURCE, WAIT_REGISTER, WAIT_MEMORY, WAIT_COUNT } Wait;

/* One that an instruction caused another. */
typedef struct {
    uint32_t from, to; /* instructions; it crosses into the next iteration unless from < to */
    uint32_t wait;     /* a Wait */
    uint32_t on;       /* the resource or register */
} Delay;

typedef struct {
    Delay delay;
    int64_t cost, times;
} DelayTotal;

typedef struct {
    DelayTotal *links; /* the caller frees them */
    size_t length;
    int iteration; /* in which it starts: 0, or 1 for the middle one */
} Chain;

typedef struct Bottleneck {
    bool stalled;                      /* dispatch ever was; if not, there is no bottleneck */
    int64_t pressure, data;            /* cycles with any wait, and with one for a value */
    int64_t waits[WAIT_COUNT];         /* cycles */
    int64_t resources[RESOURCE_LIMIT]; /* cycles */
    Map delays;                        /* a DelayTotal for each Delay */

    struct Waiting *waiting; /* a ring beside the slots */
    struct PipeUser *users;
    int64_t mask, last; /* delays are gathered until op number `last` issues */
    int64_t surplus;    /* micro-ops dispatched less those issued, in this cycle */
    int64_t first_new;  /* the first op of this cycle */
    uint64_t busy;      /* the resources that kept ready ops waiting in it */
    bool queue_full;    /* the last op that was offered to the scheduler found no room there */
    bool closed;
} Bottleneck;

Bottleneck *bottleneck_new(const Core *core, int64_t iterations);
/* NULL is fine. */
void bottleneck_free(Bottleneck *bottleneck);

/* The events of a cycle, in order. At the second, nothing more can issue. */
void bottleneck_issue(Bottleneck *bottleneck, const Core *core, const Slot *slot);
void bottleneck_ready(Bottleneck *bottleneck, const Core *core);
void bottleneck_dispatch(Bottleneck *bottleneck, const Core *core, const Slot *slot);
void bottleneck_predecessors(Bottleneck *bottleneck, const Core *core, const Slot *slot,
                             const Predecessor *predecessors, size_t count);
void bottleneck_cycle(Bottleneck *bottleneck, const Core *core, unsigned stalls);

/* The costliest chain through three iterations, without the delays that were rare. */
Chain delays_chain(const Map *delays, size_t ninstructions, int64_t iterations);

#endif
