/* Which instructions a limit is due to. */
#include "bounds.h"

static void weigh_chain(const Plan *plan, bool in_order, double *weights)
{
    SCOPED(graph_free) DependencyGraph graph = {0};

    find_recurrence(&graph, plan, in_order);
    for (size_t i = 0; i < graph.length; i++) {
        const Arc *arc = &graph.arcs[graph.cycle[i]];
        weights[plan->ops[arc->from].instruction] += arc->delay;
    }
}

static int port_cycles(const Plan *plan, const Op *op, int resource)
{
    const Port *ports = plan->machine->ports;
    int cycles = 0;

    for (size_t i = 0; !op_is_eliminated(plan, op) && i < op->usage->nclaims; i++)
        if (!(ports[op->usage->claims[i].resource].members & ~ports[resource].members))
            cycles += op->usage->claims[i].cycles;
    return cycles;
}

static double weigh_op(const Plan *plan, const Op *op, Limit limit)
{
    const Instruction *instruction = &plan->instructions[op->instruction];
    const bool last = op->instruction + 1 == plan->ninstructions;

    switch (limit.bound) {
    case BOUND_PORT:
        return port_cycles(plan, op, limit.resource);
    case BOUND_CACHE_LOADS:
        return (op->flags & OP_LOAD) != 0;
    case BOUND_CACHE_STORES:
        return (op->flags & OP_STORE) != 0;
    case BOUND_CACHE_SETS:
        return op->flags & OP_CONFLICTS && op->flags & (OP_LOAD | OP_STORE);
    case BOUND_TAKEN_BRANCH:
        return instruction->taken == TAKEN_YES || (last && instruction->taken == TAKEN_UNKNOWN);
    case BOUND_CALLS:
        return instruction->resolved.call;
    case BOUND_PREDECODE:
        return op->slots ? instruction->size : 0;
    case BOUND_WINDOW:
    case BOUND_ALIGNMENT:
        return 0;
    default:
        return op->slots;
    }
}

double *blame_for(const Plan *plan, Limit limit)
{
    double *blame = xcalloc(plan->ninstructions, sizeof *blame), total = 0;

    if (is_chain(limit))
        weigh_chain(plan, limit.bound == BOUND_IN_ORDER, blame);
    else
        for (const Op *op = plan->ops; op < plan->ops + plan->nops; op++)
            blame[op->instruction] += weigh_op(plan, op, limit);
    for (size_t i = 0; i < plan->ninstructions; i++)
        total += blame[i];
    for (size_t i = 0; total > 0 && i < plan->ninstructions; i++)
        blame[i] *= limit.cycles / total;
    return blame;
}
