/* The state of a run, which the two pipelines change and the period finder and the watch read.
 * Ops are numbered in program order from 0; those from head up to tail are in flight. */
#ifndef SIMULATE_CORE_H
#define SIMULATE_CORE_H

#include "engine.h"
#include "order.h"
#include "program.h"

/* A place in a ready queue, which is sorted by rank. */
typedef struct Node {
    int64_t rank;
    struct Node *next, *previous; /* outside a queue, previous is the node itself */
} Node;

/* One execution of an op. */
typedef struct {
    Node node; /* first, so that a Node leads to its Slot; node.next also chains sleepers */
    const Step *step;
    struct Queue *queue;
    Cycle ready;        /* as far as the producers that have issued tell */
    Cycle issued, done; /* NEVER until it issues */
    struct Waiter *waiters;
    Batch *batch; /* if STEP_ORDERED */
    int missing;  /* the producers and batches that have not issued */
    bool opens_batch;
    Cycle floor; /* what its registers allowed, as known at dispatch */
} Slot;

/* A consumer, in the list of the op or batch that it waits for. */
typedef struct Waiter {
    struct Waiter *next;
    Slot *slot;
    int delay; /* for a batch: whether the data is needed */
} Waiter;

/* The ready ops that have one usage, so that only its first has to be offered to the ports. */
typedef struct Queue {
    Node line; /* the two ends of a circular list */
    const Usage *usage;
} Queue;

enum { WHEEL_SIZE = 64 };

/* Why dispatch stops; several can hold at once. */
typedef enum {
    STALL_REGISTERS,
    STALL_ROB,
    STALL_SCHEDULER,
    STALL_LOAD_QUEUE,
    STALL_STORE_QUEUE,
    STALL_GROUP,
    STALL_HAZARD, /* a target's own rule; no model here has one */
    STALL_COUNT,
} Stall;

typedef struct Period Period;

typedef struct {
    const Plan *plan;
    const Program *program;
    Period *period;
    Watch *watch;
    bool plain;

    Cycle now;
    int64_t head, tail, total;
    int64_t nissued;
    int64_t visits;    /* the cycles that were not skipped */
    int64_t next_look; /* period_look() is due when tail reaches it */
    const Step *step;  /* of op number tail */
    Slot *slots;       /* a ring, which also remembers ops that have retired */
    int64_t slot_mask;
    Tokens room;
    int carry;       /* the slots of the last op that spill into later cycles */
    int64_t credit;  /* see Plan.fetch_rate */
    Cycle written;   /* in order: the write-back that later ones may not precede */
    Cycle *finishes; /* when each of the first iterations was over */
    size_t nfinishes, finishes_wanted;

    /* The micro-op queue holds the ops from tail up to fetched. */
    int64_t fetched;
    const Step *fetch_step;
    int queue_room;

    /* Out of order: an op waits in its producers' lists, then sleeps in the wheel, then queues. */
    Waiter *spare_waiters;
    Arena waiters;
    uint64_t sleepers; /* a bit for each list of the wheel that is not empty */
    Node *wheel[WHEEL_SIZE];
    Queue *queues;  /* by Usage.id */
    Queue **active; /* those that are not empty */
    size_t nactive;

    Ports ports;
    Order order;
    size_t slots_room, queues_room, active_room, finishes_room;
} Core;

static inline Slot *slot_at(const Core *core, int64_t number)
{
    return &core->slots[number & core->slot_mask];
}

/* The number of an op in flight. */
static inline int64_t slot_number(const Core *core, const Slot *slot)
{
    return core->head + ((slot - core->slots - core->head) & core->slot_mask);
}

static inline Cycle earlier(Cycle a, Cycle b)
{
    return a < b ? a : b;
}

static inline Cycle later(Cycle a, Cycle b)
{
    return a > b ? a : b;
}

/* When a link to op number `from`, which has issued, lets a consumer go that arrives now.
 * As in llvm-mca, a negative read advance counts from the consumer's arrival if the producer has
 * executed but not retired, and from the producer's end once it has. */
static inline Cycle link_release(const Core *core, const Link *link, int64_t from)
{
    const Slot *producer = slot_at(core, from);

    if (!link->late || producer->done > core->now)
        return producer->issued + link->delay;
    if (from < core->head || core->plan->machine->in_order)
        return producer->done + link->late;
    return core->now + link->delay - producer->step->latency;
}

/* The cycle in which the front end will have the credit for an op. */
static inline Cycle credit_due(const Core *core, const Step *step)
{
    const int rate = core->plan->fetch_rate;
    return core->now + (step->credit - core->credit + rate - 1) / rate;
}

static inline void core_advance(Core *core, Cycle to)
{
    const Plan *plan = core->plan;

    if (plan->fetch_rate)
        core->credit = earlier(core->credit + (to - core->now) * plan->fetch_rate, plan->fetch_cap);
    core->now = to;
    core->visits++;
}

static inline void core_note_finish(Core *core, const Step *step)
{
    if (step->flags & STEP_LAST && core->nfinishes < core->finishes_wanted)
        core->finishes[core->nfinishes++] = core->now;
}

/* Each runs until the last op has retired, leaving `now` at that cycle, or until period_look()
 * calls a halt. */
void out_of_order_run(Core *core);
void in_order_run(Core *core);

#endif
