/* Times trials in sandboxed children, and waits for the core to be quiet. */
#ifndef MEASURE_TIMER_H
#define MEASURE_TIMER_H

#include "sampler.h"
#include "sandbox.h"

/* ---- trial.c: code that is ready to run, with its registers and memory ---- */

enum { POKE_LIMIT = 64, POKE_WIDTH = 64 };

/* Bytes that are written before every run, such as a counter in memory or the end of a string. */
typedef struct {
    uint64_t address;
    size_t width;
    uint8_t bytes[POKE_WIDTH];
    uint8_t hidden[POKE_WIDTH]; /* what trials of other lengths need there */
} Poke;

typedef struct {
    _Alignas(64) Registers registers;
    const uint8_t *code;
    size_t iterations;
    bool needs_warming; /* it uses 512-bit units */
    /* Each page of it is touched before a timing. A child's first access stops the pipeline to mark
     * the page as used, and no prefetch crosses into it until then. */
    Bytes memory;
    double warm_seconds; /* it runs for so long before a timing, to fill caches and predictors */
    size_t npokes;
    Poke pokes[POKE_LIMIT];
} Trial;

/* Copies of the body, in a loop that the first argument counts. */
const uint8_t *write_counted_loop(unsigned slot, Bytes body, size_t count);

/* Only in a sandbox. False as host_run() is. */
bool trial_repeat(const Trial *trial, size_t times);

/* ---- timer.c ---- */

typedef struct Timer Timer;

typedef struct {
    const char *failure; /* why there is no figure, or NULL */
    bool crashed;        /* `failure` is what the code did, as a Fault has it */
    bool too_long;
    Figure figure;
} Timing;

/* `patience` is how many seconds to wait for a quiet core before giving up on one piece of code. */
Timer *timer_open(double patience);
/* Warns if figures were given before the core showed how fast it can be. */
void timer_close(Timer *timer);
/* The kind of core that it times on, or NULL if that has no name. */
const char *timer_cpu(const Timer *timer);

typedef struct {
    size_t samples;                   /* of each length in a round */
    size_t least_rounds, most_rounds; /* the least are enough if they agree */
    /* If a run takes more cycles, the timing fails as `too_long`, and its figure is a rough count
     * of them: a long run seldom fits in a quiet spell. */
    double cycle_limit;
    /* How long, in all, to wait for a throttled core to reach its pace. With 0, throttling is
     * ignored, as for points: waiting would starve a sweep, and two sweeps agree without it. */
    double choosy_seconds;
} Effort;

/* The trials are one piece of code at falling lengths. */
Timing timer_time(Timer *timer, const Trial trials[], size_t ntrials, Effort effort);

#endif
