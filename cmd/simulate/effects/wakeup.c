/* A scheduler whose oldest entries wake a cycle late while it is full, as AMD's table of Zen 5's
 * latencies describes. That shows only behind a result of one cycle. The engine knows when it is
 * full; a long chain fills it unless something else is slower. */
#include "passes.h"

void mark_slow_wakeups(Plan *plan)
{
    const uint64_t ports = plan->machine->slow_wakeup;

    for (Op *op = plan->ops; ports && op < plan->ops + plan->nops; op++)
        for (size_t i = 0; op_first_result(plan, op) == 1 && i < op->usage->nclaims; i++)
            op->flags |= op->usage->claims[i].members & ports ? OP_WAKES_LATE : 0;
}

bool can_fill_slow_scheduler(const Plan *plan)
{
    const Machine *machine = plan->machine;
    const Op *const end = plan->ops + plan->nops, *late = plan->ops;
    int64_t waiting = 0, slots = 0;

    while (late < end && !(late->flags & OP_WAKES_LATE && late->usage->queues))
        late++;
    if (late == end)
        return false;
    const int queue = lowest_bit(late->usage->queues);
    for (const Op *op = plan->ops; op < end; op++) {
        waiting += (int64_t)(op->usage->queues >> queue & 1);
        slots += op->slots;
    }
    return waiting * machine->rob_size >= slots * machine->ports[queue].buffer;
}

bool delay_wakeups(Plan *plan, int cycles)
{
    bool any = false;

    for (Edge *edge = plan->edges; plan->machine->slow_wakeup && edge < plan->edges + plan->nedges;
         edge++) {
        const bool late = plan->ops[edge->from].flags & OP_WAKES_LATE && edge->kind != EDGE_MEMORY;

        edge->delay += late ? cycles : 0;
        any |= late;
    }
    return any;
}
