/* A scheduler that is too slow to issue an op in the cycle after its producer, once it is full. A
 * chain that limits a loop always fills it. */
#include "passes.h"

enum { LEAST_TICKS = 2 * TICKS };

static bool wakes_slowly(const Effects *effects, const Op *op)
{
    for (size_t i = 0; i < op->usage->nclaims; i++)
        if (op->usage->claims[i].members & effects->slow_wakeup)
            return true;
    return false;
}

void slow_wakeups(const Effects *effects, Plan *plan)
{
    if (!effects->slow_wakeup || !effects->runs_long)
        return;
    for (Edge *edge = plan->edges; edge < plan->edges + plan->nedges; edge++) {
        if (edge->kind == EDGE_MEMORY || !wakes_slowly(effects, &plan->ops[edge->from]))
            continue;
        const RegWrite *write = &plan->writes[edge->write];
        const int lacking = LEAST_TICKS - write->latency * TICKS - write->ticks;

        edge_set_ticks(edge, edge_ticks(edge) + max_int(0, lacking));
    }
}
