/* Listens to a run and counts what the views ask for. The pipelines call it only if there is one.
 * Start from {0} with `wants` and the limits set; what it holds lasts until the next run. */
#ifndef SIMULATE_WATCH_H
#define SIMULATE_WATCH_H

#include "core.h"

enum {
    WATCH_COUNTS = 1 << 0,    /* stalls, histograms, queues and the ROB */
    WATCH_PRESSURE = 1 << 1,  /* TALLY_PRESSURE */
    WATCH_REGISTERS = 1 << 2, /* the tallies by register file */
    WATCH_STAMPS = 1 << 3,
    WATCH_BOTTLENECK = 1 << 4,
    WATCH_ANY = (1 << 5) - 1,
};

/* The things that add up over a run, each a row of counts. */
typedef enum {
    TALLY_STALLS,     /* cycles, by Stall */
    TALLY_DISPATCHED, /* cycles, by the micro-ops dispatched in them */
    TALLY_ISSUED,     /* the same for those issued */
    TALLY_RETIRED,    /* the same for ops retired */
    TALLY_QUEUED,     /* entries times cycles, by resource */
    TALLY_ROB,        /* the same, in one count */
    TALLY_PRESSURE,   /* busy cycles, by instruction and then by pipe */
    TALLY_MAPPINGS,   /* by register file, as are the rest */
    TALLY_MOVES,
    TALLY_ELIMINATED,
    TALLY_ZERO_MOVES,
    TALLY_COUNT,
} TallyKind;

typedef struct {
    int64_t *counts, *marked; /* marked: as they were when a period began */
    size_t size, counts_room, marked_room;
} Tally;

/* The cycles at which an instruction passed each stage; over its ops, the first or the last. */
typedef struct {
    Cycle dispatched, ready, issued, executed, retired;
} Stamps;

/* How many entries of something are in use, and the most that were. */
typedef struct {
    int64_t now, peak;
} Gauge;

/* A load or store queue, whose entries llvm-mca counts from dispatch until execution ends. */
typedef struct {
    Cycle *ends; /* of the ops in it that have issued */
    size_t count, room;
} Leavers;

struct Watch {
    unsigned wants;        /* WATCH_* */
    int64_t stamp_limit;   /* iterations; 0: all */
    Cycle timeline_cycles; /* that the timeline shows; 0: all */

    Tally tallies[TALLY_COUNT];
    Gauge queues[RESOURCE_LIMIT], rob, mappings[FILE_LIMIT], eliminated[FILE_LIMIT];
    Stamps *stamps;  /* by iteration, then by instruction */
    int64_t stamped; /* iterations */
    struct Bottleneck *bottleneck;

    /* Of the present cycle. */
    int64_t dispatched, issued, retired;
    unsigned stalls; /* a bit for each Stall */
    Leavers loads, stores;
    size_t stamps_room;
};

/* On the rows that stamps are kept for. */
enum { STAMP_LIMIT = 2000000 };

static inline int64_t watch_count(const Watch *watch, TallyKind kind, size_t index)
{
    return index < watch->tallies[kind].size ? watch->tallies[kind].counts[index] : 0;
}

static inline bool watch_needs_every_cycle(const Watch *watch)
{
    return watch->wants & WATCH_BOTTLENECK;
}

/* The iterations of a run that get stamps. */
static inline int64_t watch_stamped(const Watch *watch, int64_t iterations)
{
    return watch->stamp_limit ? earlier(watch->stamp_limit, iterations) : iterations;
}

void watch_free(Watch *watch);

/* The events of a run, in the order of a cycle. */
void watch_begin(const Core *core, int64_t iterations);
void watch_retire(const Core *core, int64_t number);
void watch_issue(const Core *core, const Slot *slot);
/* Nothing more can issue. */
void watch_ready(const Core *core);
/* Slots of an earlier op are dispatched. */
void watch_spill(const Core *core, int slots);
void watch_dispatch(const Core *core, const Slot *slot);
void watch_precedents(const Core *core, const Slot *slot, const Precedent *precedents,
                      size_t count);
/* The next op finds no room; in order, it has to wait for this reason. */
void watch_stall(const Core *core);
void watch_hazard(const Core *core, Stall stall);
/* The cycle is over, and in the count - 1 after it nothing changes. */
void watch_cycles(const Core *core, Cycle count);

/* Starts to count over one period, unless stamps are still due. */
bool watch_begin_period(const Core *core);
/* At the end of that period: adds what it added, this many more times. */
void watch_repeat_period(Watch *watch, int64_t times);

#endif
