#include "mca_bottleneck.h"

#include <stdlib.h>

/* A cycle of waiting under pressure weighs this much more than a cycle of latency. */
enum { PRESSURE_WEIGHT = 2 };

/* What is known of an op in the scheduler. */
typedef struct Waiting {
    Cycle dispatched;
    uint64_t blockers; /* the resources that last kept it from issuing */
    int64_t waits[WAIT_COUNT];
    Predecessor predecessors[PREDECESSOR_LIMIT];
    size_t npredecessors;
} Waiting;

/* The last op that a unit was given to. */
typedef struct PipeUser {
    int64_t number;
    int cycles;
} PipeUser;

Bottleneck *bottleneck_new(const Core *core, int64_t iterations)
{
    Bottleneck *bottleneck = xcalloc(1, sizeof *bottleneck);
    const int64_t size = (int64_t)power_of_two((uint64_t)core->program->window);
    bottleneck->mask = size - 1;
    bottleneck->waiting = xcalloc((size_t)size, sizeof(Waiting));
    bottleneck->users = xcalloc((size_t)core->plan->machine->npipes + 1, sizeof(PipeUser));
    bottleneck->last = iterations * (int64_t)core->plan->nops - 1;
    return bottleneck;
}

void bottleneck_free(Bottleneck *bottleneck)
{
    if (!bottleneck)
        return;
    map_free(&bottleneck->delays);
    free(bottleneck->waiting);
    free(bottleneck->users);
    free(bottleneck);
}

static Waiting *waiting_at(const Bottleneck *bottleneck, int64_t number)
{
    return &bottleneck->waiting[number & bottleneck->mask];
}

static int scheduled_uops(const Core *core, const Slot *slot)
{
    return slot->step->flags & STEP_ELIMINATED ? 0 : core->plan->ops[slot->step->op].uops;
}

void bottleneck_dispatch(Bottleneck *bottleneck, const Core *core, const Slot *slot)
{
    *waiting_at(bottleneck, core->rob.tail - 1) = (Waiting){.dispatched = core->now};
    bottleneck->surplus += scheduled_uops(core, slot);
    bottleneck->queue_full = false;
}

void bottleneck_predecessors(Bottleneck *bottleneck, const Core *core, const Slot *slot,
                             const Predecessor *predecessors, size_t count)
{
    Waiting *op = waiting_at(bottleneck, slot_number(core, slot));

    memcpy(op->predecessors, predecessors, count * sizeof *predecessors);
    op->npredecessors = count;
}

static uint32_t instruction_at(const Core *core, int64_t number)
{
    return core->plan->ops[(size_t)number % core->plan->nops].instruction;
}

/* Whether two ops are parts of one execution of an instruction, which cannot wait for itself. */
static bool are_siblings(const Core *core, int64_t a, int64_t b)
{
    const int64_t nops = (int64_t)core->plan->nops;

    return a / nops == b / nops && instruction_at(core, a) == instruction_at(core, b);
}

static void add_delay(Bottleneck *bottleneck, Delay delay, int64_t cost)
{
    DelayTotal *total = map_object(&bottleneck->delays, VALUE_KEY(delay), sizeof *total);

    *total = (DelayTotal){delay, total->cost + cost, total->times + 1};
}

/* Ops that held a unit which this one waited for, and are still executing. */
static void blame_resources(Bottleneck *bottleneck, const Core *core, int64_t number)
{
    const Machine *machine = core->plan->machine;
    const Waiting *op = waiting_at(bottleneck, number);

    for (uint64_t rest = op->blockers & machine->kinds; rest; rest &= rest - 1) {
        const Port *port = &machine->ports[lowest_bit(rest)];

        for (int unit = 0; unit < port->units; unit++) {
            const PipeUser *user = &bottleneck->users[port->first_pipe + unit];
            if (!user->cycles || user->number < core->rob.head ||
                slot_at(core, user->number)->done <= core->now ||
                (user->number != number && are_siblings(core, user->number, number)))
                continue;
            add_delay(bottleneck,
                      (Delay){instruction_at(core, user->number), instruction_at(core, number),
                              WAIT_RESOURCE, (uint32_t)lowest_bit(rest)},
                      user->cycles + PRESSURE_WEIGHT * op->waits[WAIT_RESOURCE]);
        }
    }
}

/* A wait for one producer: when it ends, and how long it was. */
typedef struct {
    const Edge *edge;
    Cycle end, cycles;
} Lag;

static Lag lag_of(const Core *core, const Edge *edge, int64_t number, Cycle dispatched)
{
    const int64_t from = number - edge_span(core->plan, edge);

    if (from < 0 || core->rob.tail - from > core->rob.mask)
        return (Lag){edge, 0, 0};
    const Cycle issued = slot_at(core, from)->issued;
    const Cycle end =
        issued + (edge->kind == EDGE_MERGE ? core->plan->writes[edge->write].latency : edge->delay);
    /* llvm-mca leaves out the wait for the producer to issue, though that is what marks a chain. */
    return (Lag){edge, end,
                 end - (core->plan->machine->as_llvm ? later(issued, dispatched) : dispatched)};
}

/* The source that came last. llvm-mca takes the last operand that had to wait at all instead, or
 * else a merging write. */
static Lag critical_lag(const Core *core, int64_t number, Cycle dispatched)
{
    const Step *step = slot_at(core, number)->step;
    const Program *program = core->program;
    Lag best = {0};

    for (size_t i = program->starts[step->op]; i < program->starts[step->op + 1]; i++) {
        const Edge *edge = &core->plan->edges[program->incoming[i]];
        if (!edge_holds(edge, step->pass) ||
            (!edge->distance && are_siblings(core, edge->from, edge->to)))
            continue;
        const Lag lag = lag_of(core, edge, number, dispatched);
        const bool rival = best.edge && best.edge->kind == EDGE_REGISTER;
        const bool wins = core->plan->machine->as_llvm
                              ? !rival || (edge->kind != EDGE_MERGE &&
                                           (best.edge->reg != edge->reg || lag.end > best.end))
                              : !best.edge || lag.end > best.end;

        if (lag.cycles > 0 && wins)
            best = lag;
    }
    return best;
}

static void blame_producer(Bottleneck *bottleneck, const Core *core, int64_t number)
{
    const Plan *plan = core->plan;
    const Waiting *op = waiting_at(bottleneck, number);
    const Lag lag = critical_lag(core, number, op->dispatched);

    if (!lag.edge)
        return;
    const bool memory = lag.edge->kind == EDGE_MEMORY;
    add_delay(bottleneck,
              (Delay){plan->ops[lag.edge->from].instruction, instruction_at(core, number),
                      memory ? WAIT_MEMORY : WAIT_REGISTER,
                      memory ? 0 : plan->writes[lag.edge->write].reg},
              lag.cycles + PRESSURE_WEIGHT * op->waits[WAIT_REGISTER]);
}

/* The group whose data comes last, or NULL. */
static const MemoryGroup *last_data(const Waiting *op)
{
    const MemoryGroup *last = NULL;

    for (const Predecessor *p = op->predecessors; p < op->predecessors + op->npredecessors; p++)
        if (p->data && (!last || p->group->done > last->done))
            last = p->group;
    return last;
}

static void blame_memory(Bottleneck *bottleneck, const Core *core, int64_t number)
{
    const Waiting *op = waiting_at(bottleneck, number);
    const MemoryGroup *group = last_data(op);

    if (!group)
        return;
    /* What counts is the wait that is left once every predecessor has issued. */
    Cycle cycles = group->done - slot_at(core, number)->group->opened;
    for (size_t i = 0; i < op->npredecessors; i++)
        cycles = earlier(cycles, group->done - op->predecessors[i].group->issued);
    if (cycles > 0)
        add_delay(bottleneck,
                  (Delay){instruction_at(core, group->slowest), instruction_at(core, number),
                          WAIT_MEMORY, 0},
                  cycles + PRESSURE_WEIGHT * op->waits[WAIT_MEMORY]);
}

void bottleneck_issue(Bottleneck *bottleneck, const Core *core, const Slot *slot)
{
    const int64_t number = slot_number(core, slot);

    bottleneck->surplus -= scheduled_uops(core, slot);
    if (core->plan->machine->in_order)
        return;
    if (!bottleneck->closed) {
        blame_resources(bottleneck, core, number);
        blame_producer(bottleneck, core, number);
        blame_memory(bottleneck, core, number);
    }
    bottleneck->closed |= number == bottleneck->last;
    for (const Grant *grant = core->ports.grants; grant < core->ports.grants + core->ports.ngrants;
         grant++)
        bottleneck->users[grant->pipe] = (PipeUser){number, grant->cycles};
}

void bottleneck_ready(Bottleneck *bottleneck, const Core *core)
{
    bottleneck->first_new = core->rob.tail;
    for (size_t i = 0; i < core->scheduler.nactive; i++) {
        const Queue *queue = core->scheduler.active[i];
        const uint64_t blockers = ports_blockers(&core->ports, queue->usage);

        bottleneck->busy |= blockers;
        for (const Node *node = queue->line.next; node != &queue->line; node = node->next)
            waiting_at(bottleneck, slot_number(core, (const Slot *)node))->blockers = blockers;
    }
}

/* Bits by Wait: the values that an op still lacks, though its producers have all issued. */
static unsigned pending_values(const Core *core, const Waiting *op, int64_t number)
{
    const Slot *slot = slot_at(core, number);
    const Step *step = slot->step;
    const MemoryGroup *group = last_data(op);
    Cycle registers = slot->floor;

    for (const Link *link = step->links; link < step->links + step->nlinks; link++)
        if (link->back <= number && slot_at(core, number - link->back)->issued > op->dispatched)
            registers = later(registers, slot_at(core, number - link->back)->issued + link->delay);
    return (registers > core->now ? 1U << WAIT_REGISTER : 0) |
           (group && group->done > core->now ? 1U << WAIT_MEMORY : 0);
}

static unsigned waits_in_scheduler(Bottleneck *bottleneck, const Core *core)
{
    const Machine *machine = core->plan->machine;
    unsigned all = 0;

    for (uint64_t rest = bottleneck->busy; rest; rest &= rest - 1)
        for (uint64_t part = machine->ports[lowest_bit(rest)].members; part; part &= part - 1)
            bottleneck->resources[lowest_bit(part)]++;
    for (int64_t number = core->rob.head; number < bottleneck->first_new; number++) {
        const Slot *slot = slot_at(core, number);
        Waiting *op = waiting_at(bottleneck, number);
        unsigned waits = 0;

        if (slot->issued != NEVER || slot->missing)
            continue;
        if (slot->ready <= core->now)
            waits = 1U << WAIT_RESOURCE;
        else if (ports_accept(&core->ports, slot->step->usage))
            waits = pending_values(core, op, number);
        for (int wait = 0; wait < WAIT_COUNT; wait++)
            op->waits[wait] += waits >> wait & 1;
        all |= waits;
    }
    return all;
}

void bottleneck_cycle(Bottleneck *bottleneck, const Core *core, unsigned stalls)
{
    unsigned waits = 0;

    bottleneck->stalled |= stalls != 0;
    if (stalls)
        bottleneck->queue_full = stalls & ~(1U << STALL_REGISTERS | 1U << STALL_ROB);
    if (core->plan->machine->in_order)
        waits = (stalls >> STALL_REGISTERS & 1) << WAIT_REGISTER | (stalls >> STALL_GROUP & 1)
                                                                       << WAIT_RESOURCE;
    else if (bottleneck->queue_full || bottleneck->surplus > 0)
        waits = waits_in_scheduler(bottleneck, core);

    bottleneck->pressure += waits != 0;
    bottleneck->data += (waits & ~(1U << WAIT_RESOURCE)) != 0;
    for (int wait = 0; wait < WAIT_COUNT; wait++)
        bottleneck->waits[wait] += waits >> wait & 1;
    bottleneck->surplus = 0;
    bottleneck->busy = 0;
}
