/* A plan laid out for the pipelines: a step for each op of each pass, chained so that the last
 * pass loops (in several copies, where latencies have fractions), with all that can be worked out
 * beforehand. Start from {0}; the engine frees its arrays. */
#ifndef SIMULATE_PROGRAM_H
#define SIMULATE_PROGRAM_H

#include "cmd/simulate/plan/plan.h"

/* On the ops and cycles that one run may visit one by one. */
#define WORK_LIMIT INT64_C(2000000000)

/* Entries that an op holds from dispatch to retirement, as 16-bit lanes, so that one subtraction
 * tests four of them. A lane of free entries has its top bit set, and loses it on an overdraft. */
typedef struct {
    uint64_t words[2];
} Entries;

enum { ENTRY_ROB, ENTRY_LOAD, ENTRY_STORE, ENTRY_FILE, ENTRY_MAX = 0x7fff };
#define ENTRY_GUARDS UINT64_C(0x8000800080008000)

static inline bool entries_cover(Entries room, Entries need)
{
    return ((room.words[0] - need.words[0]) & (room.words[1] - need.words[1]) & ENTRY_GUARDS) ==
           ENTRY_GUARDS;
}

static inline int entries_lane(Entries entries, int lane)
{
    return (int)(entries.words[lane / 4] >> (lane % 4 * 16) & ENTRY_MAX);
}

/* The edges from one producer, as one; or a store's wait for an older load or store to issue. */
typedef struct {
    uint32_t back; /* the producer was dispatched this many ops earlier */
    int delay;
    int users; /* how many reads and writes wait: they raise the producer's priority */
    int late;  /* as in Edge */
} Link;

enum {
    STEP_LAST = 1 << 16,       /* of its iteration */
    STEP_ELIMINATED = 1 << 17, /* at renaming */
    STEP_IMMEDIATE = 1 << 18,  /* if it is ready at dispatch, it issues there and then */
    STEP_ORDERED = 1 << 19,  /* its order among loads and stores is kept as in mca_memory_order.h */
    STEP_ASSIGNED = 1 << 20, /* it counts among the ops that wait for its port */
    STEP_TAKES_BUS = 1 << 21, /* and needs that port's bus in the cycle of its result */
};

typedef struct Step {
    const struct Step *next;
    const Usage *usage;
    const Link *links;
    uint32_t nlinks;
    uint32_t flags; /* OP_* and STEP_* */
    Entries needs, takes;
    uint64_t gate; /* the buffers that must have room at dispatch */
    int slots;
    int opening; /* the dispatch slots that must be left in the cycle */
    int latency;
    int fetch_cost;
    int credit;        /* that the front end must have for it */
    int reach;         /* the cycles from its issue during which it can still hold something up */
    int first_write;   /* the cycles from its issue to its first result */
    uint32_t usage_id; /* beside the rest, to save a load */
    uint32_t op, pass;
} Step;

typedef struct {
    Step *steps;
    Link *links;
    size_t nsteps, nlinks;
    /* The edges into op i are those of the plan at incoming[starts[i]] up to starts[i + 1]. */
    uint32_t *incoming, *starts;
    Entries room;        /* of the empty machine */
    uint64_t rotating;   /* the groups that some op picks a member from */
    uint64_t symmetric;  /* those of them for which any member will do */
    int64_t window;      /* the most ops that can be in flight */
    int64_t rob_entries; /* of an iteration */
    uint32_t furthest;   /* the largest Link.back */
    uint32_t lingering;  /* the same, among links that can outlast their producer */
    bool late;           /* some link is */
    bool assigns;        /* some step is STEP_ASSIGNED */
    size_t steps_room, links_room, incoming_room, starts_room;
} Program;

void program_compile(Program *program, const Plan *plan);
/* Writes all that the pipelines read of a program. Returns how many words, or 0 if they do not fit.
 */
size_t program_describe(const Program *program, const Plan *plan, uint64_t *words, size_t room);

/* Whether an edge holds in a pass, and how many ops lie from its producer to its consumer. */
static inline bool edge_holds(const Edge *edge, uint32_t pass)
{
    return edge->pass == 0 || edge->pass == pass + 1;
}

static inline int64_t edge_span(const Plan *plan, const Edge *edge)
{
    return (int64_t)edge->distance * (int64_t)plan->nops + edge->to - edge->from;
}

#endif
