/* Accumulator forwarding: a multiply-add takes the sum from another one late, so a chain of them is
 * faster than their latency. */
#include "passes.h"

/* Whether the op reads the register as its accumulator, and as nothing else. */
static bool only_accumulates(const Plan *plan, const Op *op, RegId reg)
{
    const int accumulator = trait_of(plan, op->instruction, TRAIT_ACCUMULATOR);

    for (size_t i = op->first_read; i < op->first_read + op->nreads; i++)
        if (plan->reads[i].reg == reg && plan->reads[i].operand != accumulator)
            return false;
    return accumulator > 0;
}

void forward_accumulators(Plan *plan)
{
    for (Edge *edge = plan->edges; edge < plan->edges + plan->nedges; edge++) {
        const int cycles =
            trait_of(plan, plan->ops[edge->from].instruction, TRAIT_ACCUMULATOR_LATENCY);

        if (cycles && edge->kind == EDGE_REGISTER &&
            only_accumulates(plan, &plan->ops[edge->to], edge->reg))
            edge_set_ticks(edge, min_int(edge_ticks(edge), cycles * TICKS));
    }
}
