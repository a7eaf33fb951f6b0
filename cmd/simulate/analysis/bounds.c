#include "bounds.h"

#include <math.h>

/* A limit explains a simulated pace that is at most this much slower. A recurrence gets more room,
 * because each of its steps may have to wait for a port. */
#define EXPLAINED 1.15
#define EXPLAINED_BY_RECURRENCE 1.5
#define EQUAL 1e-9

static const Limit no_limit = {"", 0, BOUND_WINDOW, 0};

static Limit limit_of(Bound bound, double cycles)
{
    return (Limit){bound_words[bound].name, cycles, bound, 0};
}

static void add_limit(Bounds *bounds, Limit limit)
{
    if (limit.cycles > 0)
        bounds->limits[bounds->nlimits++] = limit;
}

static Limit slowest_recurrence(DependencyGraph *graph, const Plan *plan)
{
    const double ticks =
        (plan->single_pass ? graph_longest_path : graph_slowest_cycle)(graph, plan->nops);
    Limit limit = limit_of(BOUND_REGISTERS, ticks / TICKS);

    for (size_t i = 0; i < graph->length; i++) {
        const uint32_t edge = graph->arcs[graph->cycle[i]].label;
        if (edge == ARC_OF_ORDER)
            return limit_of(BOUND_IN_ORDER, limit.cycles);
        if (plan->edges[edge].kind == EDGE_MEMORY)
            limit = limit_of(BOUND_MEMORY, limit.cycles);
    }
    return limit;
}

static bool holds_write_back(const Op *op)
{
    return op->latency > 0 && !(op->flags & OP_RETIRE_EARLY);
}

/* Ops issue in order, and most also write their results in order. */
static void add_order(DependencyGraph *graph, const Plan *plan)
{
    const uint32_t nops = (uint32_t)plan->nops;
    uint32_t writer = nops;

    for (uint32_t i = 0; i < nops; i++)
        writer = holds_write_back(&plan->ops[i]) ? i : writer;
    for (uint32_t i = 0; i < nops; i++) {
        const Op *op = &plan->ops[i];
        const int wait = writer == nops || op->flags & OP_RETIRE_EARLY
                             ? 0
                             : plan->ops[writer].latency - op_first_result(plan, op);

        graph_add(graph, (Arc){(i ? i : nops) - 1, i, i == 0, 0, ARC_OF_ORDER});
        if (wait > 0)
            graph_add(graph, (Arc){writer, i, writer >= i, wait * TICKS, ARC_OF_ORDER});
        writer = holds_write_back(op) ? i : writer;
    }
}

Limit find_recurrence(DependencyGraph *graph, const Plan *plan, bool in_order)
{
    graph->narcs = 0;
    for (uint32_t i = 0; i < plan->nedges; i++)
        if (edge_lasts(plan, &plan->edges[i]))
            graph_add(graph, arc_of(plan, i));
    if (in_order)
        add_order(graph, plan);
    return slowest_recurrence(graph, plan);
}

Limit next_recurrence(DependencyGraph *graph, const Plan *plan)
{
    if (plan->single_pass)
        graph->narcs = 0; /* the next longest path would be nearly the same one */
    else
        graph_cut_cycle(graph);
    return slowest_recurrence(graph, plan);
}

static void total_claims(Bounds *bounds, const Plan *plan)
{
    bounds->claimed = 0;
    for (size_t i = 0; i < plan->nops; i++) {
        const Op *op = &plan->ops[i];
        if (op_is_eliminated(plan, op))
            continue;
        for (size_t j = 0; j < op->usage->nclaims; j++) {
            const Claim *claim = &op->usage->claims[j];
            if (!(bounds->claimed & bit_at(claim->resource)))
                bounds->own[claim->resource] = 0;
            bounds->claimed |= bit_at(claim->resource);
            bounds->own[claim->resource] += claim->cycles;
        }
    }
}

/* A resource serves the claims that can go nowhere else, but for those that `lifted` may take. */
static Limit port_limit(const Bounds *bounds, const Machine *machine, int resource, uint64_t lifted)
{
    const Port *port = &machine->ports[resource];
    int64_t cycles = 0;

    for (uint64_t rest = bounds->claimed; rest; rest &= rest - 1) {
        const uint64_t members = machine->ports[lowest_bit(rest)].members;
        if (!(members & ~port->members) && !(members & lifted))
            cycles += bounds->own[lowest_bit(rest)];
    }
    return (Limit){port->name, cycles ? (double)cycles / port->units : 0, BOUND_PORT, resource};
}

/* A model may have several names for one group of ports, and charges them all alike. */
static void use_labels(Bounds *bounds, const Machine *machine)
{
    for (int r = 0; r < machine->nports; r++) {
        if (!(machine->model->resources[r].roles & ROLE_LABEL))
            continue;
        for (Limit *limit = bounds->limits; limit < bounds->limits + bounds->nlimits; limit++)
            if (limit->bound == BOUND_PORT &&
                machine->ports[limit->resource].members == machine->ports[r].members)
                *limit = (Limit){machine->ports[r].name, limit->cycles, BOUND_PORT, r};
    }
}

/* A group that no op asks for is a limit only if it is fuller than each that they do. */
static void add_port_limits(Bounds *bounds, const Machine *machine)
{
    double fullest = 0;
    bool overlap = false;
    uint64_t seen = 0;

    for (uint64_t rest = bounds->claimed; rest; rest &= rest - 1) {
        const Port *port = &machine->ports[lowest_bit(rest)];
        const Limit limit = port_limit(bounds, machine, lowest_bit(rest), 0);
        add_limit(bounds, limit);
        fullest = MAX(limit.cycles, fullest);
        overlap |= (seen & port->members) != 0;
        seen |= port->members;
    }
    for (int r = 0; overlap && r < machine->nports; r++) {
        if ((bounds->claimed | machine->kinds) & bit_at(r) || machine->ports[r].members & ~seen)
            continue;
        const Limit limit = port_limit(bounds, machine, r, 0);
        if (limit.cycles > fullest + EQUAL)
            add_limit(bounds, limit);
    }
}

/* Dispatches an iteration with `*left` slots free in the first cycle; returns the cycles begun. */
static int64_t pack_iteration(const Plan *plan, int width, int *left)
{
    int64_t cycles = 0;

    for (const Op *op = plan->ops; op < plan->ops + plan->nops; op++) {
        if (op->flags & OP_FUSED)
            continue;
        if (*left < op_opening(op, width))
            cycles++, *left = width;
        *left -= op->slots;
        if (op->flags & OP_END_GROUP && *left > 0)
            *left = 0;
        for (; *left < 0; *left += width)
            cycles++;
    }
    return cycles;
}

/* An op waits for a cycle that has room for all of it, so wide ones leave slots unused. The pattern
 * repeats once two iterations start with as many slots left. */
static double packed_cycles(const Plan *plan, int width, double unpacked)
{
    enum { TRIES = 32 };
    int left[TRIES] = {0};
    int64_t cycles[TRIES] = {0};

    for (int n = 1; n < TRIES; n++) {
        left[n] = left[n - 1];
        cycles[n] = cycles[n - 1] + pack_iteration(plan, width, &left[n]);
        for (int first = 0; first < n; first++)
            if (left[first] == left[n])
                return (double)(cycles[n] - cycles[first]) / (n - first);
    }
    return unpacked;
}

static double dispatch_cycles(const Plan *plan)
{
    const Machine *machine = plan->machine;
    const int width = machine->in_order ? machine->issue_width : machine->dispatch_width;
    double slots = 0;
    bool gaps = false;

    for (const Op *op = plan->ops; op < plan->ops + plan->nops; op++) {
        slots += op->slots;
        gaps |= op->slots > 1 || op->flags & (OP_BEGIN_GROUP | OP_END_GROUP);
    }
    return gaps && !machine->in_order ? packed_cycles(plan, width, slots / width) : slots / width;
}

static bool supplies_code(Bound bound)
{
    return bound == BOUND_PREDECODE || bound == BOUND_UOP_CACHE || bound == BOUND_LOOP_BUFFER;
}

static void add_width_limits(Bounds *bounds, const Stages *stages, const Plan *plan)
{
    Limit *supply = NULL;

    add_limit(bounds, limit_of(BOUND_DISPATCH, dispatch_cycles(plan)));
    for (const Stage *stage = stages->list; stage < stages->list + stages->count; stage++) {
        /* A long path always crosses some lines. That is the cost of fetching it, not its cause. */
        if (stage->bound == BOUND_ALIGNMENT && supply &&
            stage->cycles < supply->cycles * EXPLAINED) {
            supply->cycles = stage->cycles;
            continue;
        }
        if (supplies_code(stage->bound) && stage->cycles > 0)
            supply = &bounds->limits[bounds->nlimits];
        add_limit(bounds, limit_of(stage->bound, stage->cycles));
    }
}

/* Nearly every loop has a counter, so a recurrence of one cycle says less than an equal limit.
 * Alignment is the exception: moving the code would gain nothing then. */
static bool outranks(Limit limit, Limit earlier)
{
    const bool wins_tie =
        is_recurrence(earlier) && earlier.cycles < 1 + EQUAL && limit.bound != BOUND_ALIGNMENT;
    return limit.cycles > earlier.cycles + (wins_tie ? -EQUAL : EQUAL);
}

static size_t largest_limit(const Bounds *bounds)
{
    size_t largest = 0;
    for (size_t i = 1; i < bounds->nlimits; i++)
        if (outranks(bounds->limits[i], bounds->limits[largest]))
            largest = i;
    return largest;
}

/* A call stays in the window, or holds up an in-order core, while its callee is taken to run. */
static bool waits_for_calls(const Plan *plan, double cycles)
{
    double waiting = 0;

    for (const Op *op = plan->ops; op < plan->ops + plan->nops; op++)
        if (plan->machine->times_calls && is_opaque_call(&plan->instructions[op->instruction]))
            waiting += op->latency;
    return 2 * waiting > cycles;
}

/* Stalls of an in-order core count when they are more than a recurrence's own. What no limit
 * explains is put down to them too, or on other cores to the window that they schedule from. */
static void add_remainder(Bounds *bounds, const Plan *plan, double recurrence, double fitted)
{
    const bool in_order = plan->machine->in_order;
    double explained = bounds->limits[largest_limit(bounds)].cycles;
    Limit rest = limit_of(in_order ? BOUND_IN_ORDER : BOUND_WINDOW, 0);

    if (in_order) {
        const double stalls = find_recurrence(&bounds->graph, plan, true).cycles;
        rest.cycles = stalls > recurrence + EQUAL ? stalls : 0;
        explained = MAX(stalls, explained);
    }
    explained = fmax(explained, fitted);
    const double room = !in_order && recurrence >= explained ? EXPLAINED_BY_RECURRENCE : EXPLAINED;
    if (bounds->steady > explained * room || rest.cycles >= explained)
        rest.cycles = bounds->steady;
    if (rest.cycles > 0 && waits_for_calls(plan, rest.cycles))
        rest = (Limit){bound_words[BOUND_CALLS].name, rest.cycles,
                       in_order ? BOUND_IN_ORDER : BOUND_CALLS, 0};
    add_limit(bounds, rest);
}

/* An in-order core still stalls on the dependencies that are left. */
static Limit lift_recurrence(DependencyGraph *graph, const Plan *plan)
{
    find_recurrence(graph, plan, false);
    const Limit next = next_recurrence(graph, plan);
    if (!plan->machine->in_order)
        return next;
    add_order(graph, plan);
    const Limit stalls = slowest_recurrence(graph, plan);
    return stalls.cycles > next.cycles + EQUAL ? stalls : next;
}

Limit bounds_lift(Bounds *bounds, const Plan *plan, size_t which)
{
    const Limit lifted = bounds->limits[which];
    const Machine *machine = plan->machine;
    Limit slowest = no_limit;

    for (size_t i = 0; i < bounds->nlimits; i++) {
        Limit limit = bounds->limits[i];
        if (i == which && is_recurrence(limit))
            limit = lift_recurrence(&bounds->graph, plan);
        else if (i == which || (limit.bound == BOUND_IN_ORDER && is_recurrence(lifted)))
            continue;
        else if (limit.bound == BOUND_PORT && lifted.bound == BOUND_PORT)
            limit = port_limit(bounds, machine, limit.resource,
                               machine->ports[lifted.resource].members);
        if (limit.cycles > 0 && outranks(limit, slowest))
            slowest = limit;
    }
    slowest.cycles = MIN(bounds->steady, slowest.cycles);
    return slowest;
}

static double late_pace(Bounds *bounds, Plan *plan, double steady)
{
    if (!delay_wakeups(plan, 1))
        return steady;
    const double chain = find_recurrence(&bounds->graph, plan, false).cycles;

    delay_wakeups(plan, -1);
    return chain > steady * NOTABLE_EXCESS ? chain : steady;
}

double pace_when_full(Bounds *bounds, Plan *plan, double steady)
{
    return plan->machine->slow_wakeup && can_fill_slow_scheduler(plan)
               ? late_pace(bounds, plan, steady)
               : steady;
}

void settle_wakeups(Bounds *bounds, Plan *plan, double steady)
{
    if (late_pace(bounds, plan, steady) > steady || !delay_wakeups(plan, 1))
        return;
    for (size_t i = 0; i < plan->nops; i++)
        plan->ops[i].flags &= ~(uint32_t)OP_WAKES_LATE;
}

void bounds_compute(const Stages *stages, const Plan *plan, double steady, Bounds *bounds)
{
    const Limit recurrence = find_recurrence(&bounds->graph, plan, false);

    bounds->nlimits = 0;
    bounds->limits[0] = no_limit; /* the largest of none */
    add_limit(bounds, recurrence);
    total_claims(bounds, plan);
    add_port_limits(bounds, plan->machine);
    use_labels(bounds, plan->machine);
    add_width_limits(bounds, stages, plan);
    /* A run that ends before its queues have filled seems faster than any limit allows. */
    const double least = bounds->limits[largest_limit(bounds)].cycles;
    const double fitted = stages->fitted, most = fmax(least, fitted);
    bounds->steady = !plan->machine->in_order && most > steady + EQUAL ? most : steady;
    add_remainder(bounds, plan, recurrence.cycles, fitted);

    const size_t largest = largest_limit(bounds);
    bounds->binding = bounds->limits[largest];
    bounds->fitted = fitted > bounds->binding.cycles * NOTABLE_EXCESS;
    bounds->lifted = bounds_lift(bounds, plan, largest);
}

void bounds_sort(const Bounds *bounds, size_t order[LIMIT_LIMIT])
{
    for (size_t i = 0; i < bounds->nlimits; i++) {
        size_t at = i;
        for (; at && bounds->limits[order[at - 1]].cycles < bounds->limits[i].cycles; at--)
            order[at] = order[at - 1];
        order[at] = i;
    }
}

Limit bounds_slowest(const Bounds *bounds)
{
    return bounds->binding.bound == BOUND_WINDOW && *bounds->lifted.name ? bounds->lifted
                                                                         : bounds->binding;
}
