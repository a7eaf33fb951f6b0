/* Why a region takes as long as it does. Each limit is the cycles per iteration that one thing
 * would need if nothing else held the region back. Bounds start from {0}, own their graph, and are
 * used for region after region; the names belong to the machine. */
#ifndef SIMULATE_BOUNDS_H
#define SIMULATE_BOUNDS_H

#include "cmd/simulate/effects/effects.h"
#include "recurrence.h"

typedef struct {
    const char *name;
    double cycles;
    Bound bound;
    int resource; /* of a port */
} Limit;

enum { LIMIT_LIMIT = RESOURCE_LIMIT + BOUND_COUNT + 5 };
#define NOTABLE_EXCESS 1.02     /* times the cycles of a limit */
#define ARC_OF_ORDER UINT32_MAX /* the label of an arc that is not an edge of the plan */

typedef struct {
    Limit binding, lifted; /* what sets the pace, and what would without it; the names may be "" */
    double steady;         /* as simulated, but no less than a limit */
    bool fitted;           /* a fitted rule makes it slower than its limits */
    Limit limits[LIMIT_LIMIT]; /* of two equal ones the first is named, unless it is a counter */
    size_t nlimits;
    uint64_t claimed;            /* the resources that ops ask for */
    int64_t own[RESOURCE_LIMIT]; /* for those, the cycles that they ask for */
    DependencyGraph graph;       /* see arc_of() */
} Bounds;

static inline bool is_recurrence(Limit limit)
{
    return limit.bound == BOUND_REGISTERS || limit.bound == BOUND_MEMORY;
}

/* Whether the limit is a chain from one iteration to the next. */
static inline bool is_chain(Limit limit)
{
    return is_recurrence(limit) || limit.bound == BOUND_IN_ORDER;
}

/* An arc's label is its place in Plan.edges, and its delay is in TICKS. */
static inline Arc arc_of(const Plan *plan, uint32_t number)
{
    const Edge *edge = &plan->edges[number];

    return (Arc){edge->from, edge->to, edge->distance, edge_ticks(edge), number};
}

/* In the steady state. */
static inline bool op_is_eliminated(const Plan *plan, const Op *op)
{
    return op->eliminated >> (plan->passes - 1) & 1;
}

/* The pace of an endless loop whose simulated one is `steady`. Sooner or later some stall fills the
 * scheduler if that can be filled, and a chain that is then slower than all else keeps it full. */
double pace_when_full(Bounds *bounds, Plan *plan, double steady);
/* If the simulated pace shows that a slow scheduler was full, makes the edges hold what that costs.
 */
void settle_wakeups(Bounds *bounds, Plan *plan, double steady);
/* `steady`: the simulated cycles per iteration. */
void bounds_compute(const Stages *stages, const Plan *plan, double steady, Bounds *bounds);

/* The binding limit, or where that only stands for what no limit explains, the slowest that does.
 */
Limit bounds_slowest(const Bounds *bounds);
/* The places of the limits, slowest first. */
void bounds_sort(const Bounds *bounds, size_t order[LIMIT_LIMIT]);
/* What sets the pace once one limit is lifted. It reuses bounds->graph. */
Limit bounds_lift(Bounds *bounds, const Plan *plan, size_t which);
/* Leaves the slowest recurrence in the graph, or for a single pass its longest chain.
 * `in_order` adds the order of issue to it. */
Limit find_recurrence(DependencyGraph *graph, const Plan *plan, bool in_order);
/* Cuts the recurrence that the graph holds, and leaves the next there. */
Limit next_recurrence(DependencyGraph *graph, const Plan *plan);

/* The cycles of the limit that each instruction accounts for, in an array that the caller frees.
 * They add up to the limit's cycles, or are all 0 where no instruction is to blame. */
double *blame_for(const Plan *plan, Limit limit);

#endif
