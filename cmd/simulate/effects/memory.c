/* The timing of loads and stores: forwarding, atomic instructions and pointer chasing. */
#include "passes.h"

enum { LATE_OPS = 256 }; /* in a longer region no one chain of addresses sets the pace */

/* The instructions from the store to the load, which do not depend on where the body is cut. */
static int64_t apart(const Plan *plan, const Forward *forward)
{
    return (int64_t)forward->distance * (int64_t)plan->ninstructions + forward->load -
           forward->store;
}

/* A store that is further back than the reorder buffer reaches is in the cache by then. */
static bool stalls(const Plan *plan, const Forward *forward)
{
    return forward->partial && plan->machine->params[PARAM_FORWARDING_STALL] &&
           apart(plan, forward) <= plan->machine->rob_size;
}

static bool is_renamed(const Plan *plan, const Forward *forward)
{
    const int renaming = MIN(trait_of(plan, forward->store, TRAIT_MEMORY_RENAMING),
                             trait_of(plan, forward->load, TRAIT_MEMORY_RENAMING));

    if (apart(plan, forward) > (int64_t)plan->ninstructions)
        return false;
    if (renaming == RENAMING_PREDICTED)
        return forward->aligned && !forward->partial;
    return renaming == RENAMING_EXACT && forward->exact;
}

/* From the store's issue to the load's result. Both must be able to forward quickly. */
static int forwarding_ticks(const Plan *plan, const Forward *forward, const Op *load)
{
    const int ticks = MAX(trait_of(plan, forward->store, TRAIT_FORWARDING),
                          trait_of(plan, forward->load, TRAIT_FORWARDING));

    /* A load that had to wait for the store's address is made again before it stalls. */
    if (stalls(plan, forward))
        return (plan->machine->params[PARAM_FORWARDING_STALL] +
                (forward->indexed ? load->latency : 0)) *
               TICKS;
    if (is_renamed(plan, forward))
        return 0;
    return ticks ? ticks : load->latency * TICKS;
}

/* The cycles for a load that comes when the data is there already; 0 if they are no fewer. */
static int late_cycles(const Plan *plan, const Forward *forward)
{
    const int by_load = trait_of(plan, forward->load, TRAIT_LATE_FORWARDING);
    const int by_store = trait_of(plan, forward->store, TRAIT_LATE_FORWARDING);

    return by_load && by_store && !forward->partial ? MAX(by_load, by_store) : 0;
}

static void hasten(Plan *plan, Op *load, int cycles)
{
    load->latency -= cycles;
    for (size_t i = load->first_write; i < load->first_write + load->nwrites; i++)
        plan->writes[i].latency = MAX(0, plan->writes[i].latency - cycles);
}

/* A load cannot issue before its store, so one that is served faster than by the cache gets the
 * shorter latency. All other order among loads and stores is dropped. */
void forward_stores(const Effects *effects, Plan *plan)
{
    if (!effects->params[PARAM_MEMORY_DEPENDENCIES] || plan->machine->params[PARAM_MAY_ALIAS])
        return;
    for (size_t i = 0; i < plan->nops; i++)
        if (plan->ops[i].flags & (OP_LOAD | OP_STORE) &&
            !(plan->ops[i].flags & (OP_LOAD_BARRIER | OP_STORE_BARRIER)))
            plan->ops[i].flags |= OP_UNORDERED;
    for (size_t i = 0; i < effects->nforwards; i++) {
        const Forward *forward = &effects->forwards[i];
        Op *load = &plan->ops[effects->notes[forward->load].first_op];
        const int gain = load->latency - forwarding_ticks(plan, forward, load) / TICKS;

        hasten(plan, load, MAX(0, gain));
    }
}

/* The cycles per iteration that the chains of registers before each op take, from a few iterations
 * with unlimited ports. Edges are in the order of their consumers until memory adds its own. */
static void find_register_paces(const Plan *plan, int paces[LATE_OPS])
{
    enum { ITERATIONS = 4 };
    int starts[ITERATIONS][LATE_OPS] = {0};

    for (uint32_t n = 0; n < ITERATIONS; n++)
        for (const Edge *edge = plan->edges; edge < plan->edges + plan->nedges; edge++)
            if (edge->kind != EDGE_MEMORY && edge->distance <= n && edge_lasts(plan, edge))
                starts[n][edge->to] =
                    MAX(starts[n][edge->to], starts[n - edge->distance][edge->from] + edge->delay);
    for (size_t i = 0; i < plan->nops; i++)
        paces[i] = starts[ITERATIONS - 1][i] - starts[ITERATIONS - 2][i];
}

/* A load whose address keeps it from coming early need not be tried again, and is served sooner. */
static void serve_late_loads(const Effects *effects, Plan *plan, bool late[LATE_OPS])
{
    int paces[LATE_OPS];
    bool found = false;

    for (size_t i = 0; i < effects->nforwards; i++) {
        const Forward *forward = &effects->forwards[i];
        const uint32_t load = effects->notes[forward->load].first_op;
        const int cycles = late_cycles(plan, forward), gain = plan->ops[load].latency - cycles;

        if (!cycles || late[load])
            continue;
        if (!found)
            find_register_paces(plan, paces);
        found = true;
        if (!(late[load] = paces[load] >= cycles) || gain <= 0)
            continue;
        hasten(plan, &plan->ops[load], gain);
        for (Edge *edge = plan->edges; edge < plan->edges + plan->nedges; edge++)
            edge->delay -= edge->from == load ? MIN(gain, edge->delay) : 0;
    }
}

static void add_memory_edge(Plan *plan, uint32_t from, uint32_t to, uint32_t distance, int ticks)
{
    Edge edge = {.from = from, .to = to, .distance = distance, .kind = EDGE_MEMORY};

    edge_set_ticks(&edge, ticks);
    plan_add_edge(plan, edge);
}

/* Instructions that run one at a time, whatever their addresses. A load that stalls does, since it
 * waits for the stores before it to reach the cache. */
typedef enum { SERIAL_STALLS, SERIAL_ATOMICS } Serial;

/* The cycles after an instruction starts until the next of the kind can; 0 if it is not of it. */
static int serial_cycles(const Effects *effects, const Plan *plan, size_t instruction, Serial kind)
{
    if (kind == SERIAL_ATOMICS)
        return trait_of(plan, instruction, TRAIT_ATOMIC);
    return effects->notes[instruction].stalls ? effects->params[PARAM_FORWARDING_STALL] : 0;
}

/* Chains the first ops of those instructions that cannot overlap, across iterations too. */
static void serialise(const Effects *effects, Plan *plan, Serial kind)
{
    size_t previous = plan->ninstructions;

    while (previous > 0 && !serial_cycles(effects, plan, previous - 1, kind))
        previous--;
    if (previous-- == 0)
        return;
    for (size_t i = 0; i < plan->ninstructions; i++) {
        if (!serial_cycles(effects, plan, i, kind))
            continue;
        add_memory_edge(plan, effects->notes[previous].first_op, effects->notes[i].first_op,
                        previous >= i, serial_cycles(effects, plan, previous, kind) * TICKS);
        previous = i;
    }
}

void link_memory_accesses(const Effects *effects, Plan *plan)
{
    bool late[LATE_OPS] = {0};

    if (plan->nops <= LATE_OPS)
        serve_late_loads(effects, plan, late);
    for (size_t i = 0; i < effects->nforwards; i++) {
        const Forward *forward = &effects->forwards[i];
        const uint32_t load = effects->notes[forward->load].first_op;
        const uint32_t store = effects->notes[forward->store].last_op;
        int ticks = load < LATE_OPS && late[load]
                        ? late_cycles(plan, forward) * TICKS
                        : forwarding_ticks(plan, forward, &plan->ops[load]);

        /* An instruction with no store of its own in the model stores when it ends. */
        if ((plan->ops[store].flags & (OP_LOAD | OP_STORE)) != OP_STORE)
            ticks += plan->ops[store].latency * TICKS;
        add_memory_edge(plan, store, load, forward->distance,
                        ticks - plan->ops[load].latency * TICKS);
        if (!stalls(plan, forward))
            continue;
        /* A stall holds up the stores after it, and with them only the loads that need those. */
        const int64_t trips = divide_up(apart(plan, forward), (int64_t)plan->ninstructions);
        if (trips > 1)
            add_memory_edge(plan, load, load, (uint32_t)trips,
                            effects->params[PARAM_FORWARDING_STALL] * TICKS);
        else
            effects->notes[forward->load].stalls = true;
    }
    serialise(effects, plan, SERIAL_STALLS);
    serialise(effects, plan, SERIAL_ATOMICS);
}

/* A load whose base comes straight from another load starts its look-up before the addition. */
void shorten_pointer_chases(const Effects *effects, Plan *plan)
{
    for (size_t i = 0; i < plan->nedges; i++) {
        Edge *edge = &plan->edges[i];
        const uint32_t from = plan->ops[edge->from].instruction;
        const uint32_t to = plan->ops[edge->to].instruction;

        if (edge->kind == EDGE_REGISTER && edge->delay > 0 &&
            trait_of(plan, from, TRAIT_POINTER_CHASE) & CHASE_GIVES &&
            trait_of(plan, to, TRAIT_POINTER_CHASE) & CHASE_TAKES &&
            edge->to == effects->notes[to].first_op && plan->ops[edge->to].flags & OP_LOAD)
            edge->delay--;
    }
}
