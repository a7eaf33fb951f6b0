/* Finds the point from which a run repeats itself. That gives the steady state, and lets whole
 * periods be counted instead of simulated. The state is compared in full, so both are exact.
 *
 * Say that a loop has 5 ops. In cycle 40, with 100 ops dispatched, the ops in flight, the busy
 * ports and the round robins are as they were in cycle 37, with 90. The period is then 10 ops in 3
 * cycles, or 1.5 cycles an iteration. Of a run of 500 ops, 39 periods are skipped, which adds 117
 * cycles, and the last 10 ops are simulated so that the pipeline drains as it would have. */
#ifndef SIMULATE_PERIOD_H
#define SIMULATE_PERIOD_H

#include "core.h"

enum {
    SNAPSHOT_BUCKETS = 256,
    RECENT_OPS = 1 << 14, /* how much of a run's start the ring of slots must remember */
};

/* The machine at the end of a cycle. Early in a run every iteration gets a snapshot, whose ops in
 * flight the ring of slots remembers. A lasting snapshot describes those itself; there is one
 * whenever the run has grown by a fraction, so a period of any length is found in little memory. */
typedef struct {
    uint64_t hash;
    int64_t tail;
    Cycle now;
    uint32_t first_word, nwords;
    uint32_t nslot_words; /* after those words, if it is lasting */
    bool lasting;
    int older; /* the snapshot before it in its bucket, or -1 */
} Snapshot;

/* Start from {0}. */
struct Period {
    int64_t ops;   /* the period, or 0 until it is known */
    Cycle cycles;  /* that it takes */
    Cycle skipped; /* the cycles of the periods that were counted */
    bool steady_known, estimated, gave_up;
    double steady;

    int64_t budget;   /* the op by which the steady state is settled, with or without a period */
    bool only_steady; /* halt then */
    bool measuring;   /* the observer is counting over one period */
    int64_t reported; /* the op at which progress was last shown */
    int64_t long_op;  /* the first op of the plan with a long latency, or -1 */
    int64_t most_in_flight;
    int64_t next_lasting; /* the op from which a snapshot is lasting again */
    Snapshot *snapshots;
    uint64_t *words;
    size_t nsnapshots, nwords, snapshots_room, words_room;
    uint16_t buckets[SNAPSHOT_BUCKETS];
};

/* For a core that is about to run. */
void period_reset(Core *core, bool only_steady);
/* Call it at the end of a cycle in which tail has reached next_look. It may lower `total`.
 * Returns whether the run should go on. */
bool period_look(Core *core);

#endif
