/* Listens to a run and counts what the views ask for. The pipelines call it only if there is one.
 * Start from {0} with `wants` and the limits set; what it holds lasts until the next run. */
#ifndef SIMULATE_OBSERVER_H
#define SIMULATE_OBSERVER_H

#include "mca_bottleneck.h"

enum {
    OBSERVE_COUNTS = 1 << 0,    /* stalls, histograms, queues and the ROB */
    OBSERVE_PRESSURE = 1 << 1,  /* COUNTER_PRESSURE */
    OBSERVE_REGISTERS = 1 << 2, /* the counters by register file */
    OBSERVE_STAMPS = 1 << 3,
    OBSERVE_BOTTLENECK = 1 << 4,
    OBSERVE_ANY = (1 << 5) - 1,
};

/* The things that add up over a run, each a row of counts. */
typedef enum {
    COUNTER_STALLS,     /* cycles, by Stall */
    COUNTER_DISPATCHED, /* cycles, by the micro-ops dispatched in them */
    COUNTER_ISSUED,     /* the same for those issued */
    COUNTER_RETIRED,    /* the same for ops retired */
    COUNTER_QUEUED,     /* entries times cycles, by resource */
    COUNTER_ROB,        /* the same, in one count */
    COUNTER_PRESSURE,   /* busy cycles, by instruction and then by pipe */
    COUNTER_MAPPINGS,   /* by register file, as are the rest */
    COUNTER_MOVES,
    COUNTER_ELIMINATED,
    COUNTER_ZERO_MOVES,
    COUNTER_COUNT,
} CounterKind;

typedef struct {
    int64_t *counts, *marked; /* marked: as they were when a period began */
    size_t size, counts_room, marked_room;
} Counter;

/* The cycles at which an instruction passed each stage; over its ops, the first or the last. */
typedef struct {
    Cycle dispatched, ready, issued, executed, retired;
} Stamps;

/* How many entries of something are in use, and the most that were. */
typedef struct {
    int64_t now, peak;
} Occupancy;

/* A load or store queue, whose entries llvm-mca counts from dispatch until execution ends. */
typedef struct {
    Cycle *ends; /* of the ops in it that have issued */
    size_t count, room;
} Departures;

struct Observer {
    unsigned wants;        /* OBSERVE_* */
    int64_t stamp_limit;   /* iterations; 0: all */
    Cycle timeline_cycles; /* that the timeline shows; 0: all */

    Counter counters[COUNTER_COUNT];
    Occupancy queues[RESOURCE_LIMIT], rob, mappings[FILE_LIMIT], eliminated[FILE_LIMIT];
    Stamps *stamps;  /* by iteration, then by instruction */
    int64_t stamped; /* iterations */
    Bottleneck *bottleneck;

    /* Of the present cycle. */
    int64_t dispatched, issued, retired;
    unsigned stalls; /* a bit for each Stall */
    Departures loads, stores;
    size_t stamps_room;
};

/* On the rows that stamps are kept for. */
enum { STAMP_LIMIT = 2000000 };

static inline int64_t observer_count(const Observer *observer, CounterKind kind, size_t index)
{
    return index < observer->counters[kind].size ? observer->counters[kind].counts[index] : 0;
}

/* The iterations of a run that get stamps. */
static inline int64_t observer_stamped(const Observer *observer, int64_t iterations)
{
    return observer->stamp_limit ? earlier(observer->stamp_limit, iterations) : iterations;
}

void observer_free(Observer *observer);

/* The events of a run, in the order of a cycle. */
void observer_begin(const Core *core, int64_t iterations);
void observer_retire(const Core *core, int64_t number);
void observer_issue(const Core *core, const Slot *slot);
/* Slots of an earlier op are dispatched. */
void observer_spill(const Core *core, int slots);
void observer_dispatch(const Core *core, const Slot *slot);
/* The next op finds no room. */
void observer_stall(const Core *core);
/* The cycle is over, and in the count - 1 after it nothing changes. */
void observer_cycles(const Core *core, Cycle count);

/* Starts to count over one period, unless stamps are still due. */
bool observer_begin_period(const Core *core);
/* At the end of that period: adds what it added, this many more times. */
void observer_repeat_period(Observer *observer, int64_t times);

#endif
