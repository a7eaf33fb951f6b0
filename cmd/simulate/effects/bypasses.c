/* Latencies that depend on who takes the result. It comes late to a vector unit of the other
 * domain, integer or floating-point. A multiply-add takes the sum from another one late, so a chain
 * of them is faster than their latency. So is a chain of additions, where the adder feeds itself.
 */
#include "passes.h"

/* Of the value on an edge. Flags and addresses go other ways. */
static int domain_of(const Effects *effects, const Plan *plan, const Edge *edge)
{
    const uint32_t from = plan->ops[edge->from].instruction;

    if (edge->kind != EDGE_REGISTER || plan->writes[edge->write].operand < 0)
        return 0;
    return plan->ops[edge->from].usage == plan->no_port ? effects->notes[from].domain
                                                        : trait_of(plan, from, TRAIT_DOMAIN);
}

/* An eliminated move hands on its source, which an earlier move may get in the next iteration. */
void delay_between_domains(const Effects *effects, Plan *plan)
{
    Edge *const end = plan->edges + plan->nedges;
    bool any = false;

    for (size_t i = 0; i < plan->ninstructions; i++)
        any |= trait_of(plan, i, TRAIT_BYPASS) != 0;
    for (int pass = 0; any && pass < 2; pass++)
        for (const Edge *edge = plan->edges; edge < end; edge++)
            effects->notes[plan->ops[edge->to].instruction].domain =
                (uint8_t)domain_of(effects, plan, edge);
    for (Edge *edge = plan->edges; any && edge < end; edge++) {
        const uint32_t to = plan->ops[edge->to].instruction;
        const int source = domain_of(effects, plan, edge), own = trait_of(plan, to, TRAIT_DOMAIN);

        if (source && own && source != own && plan->ops[edge->to].usage != plan->no_port)
            edge_set_ticks(edge, edge_ticks(edge) + trait_of(plan, to, TRAIT_BYPASS));
    }
}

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
            edge_set_ticks(edge, MIN(edge_ticks(edge), cycles * TICKS));
    }
}

static int back_to_back(const Plan *plan, const Edge *edge, uint32_t op)
{
    return edge->kind == EDGE_REGISTER && edge->reg < plan->machine->first_pseudo
               ? trait_of(plan, plan->ops[op].instruction, TRAIT_BACK_TO_BACK)
               : 0;
}

/* An eliminated move gets the result early too, and gives the gain up unless it feeds an adder. */
void forward_back_to_back(const Effects *effects, Plan *plan)
{
    Edge *const end = plan->edges + plan->nedges;
    bool any = false;

    for (Edge *edge = plan->edges; edge < end; edge++) {
        const int cycles = back_to_back(plan, edge, edge->from);
        const Op *to = &plan->ops[edge->to];
        const bool moves =
            cycles && trait_of(plan, to->instruction, TRAIT_ELIMINATED) && !to->latency;

        if (!cycles || !(moves || back_to_back(plan, edge, edge->to)))
            continue;
        const int gain = MAX(0, edge_ticks(edge) - cycles * TICKS);
        edge_set_ticks(edge, edge_ticks(edge) - gain);
        if (moves)
            effects->notes[to->instruction].early_ticks = gain;
        any |= moves;
    }
    for (Edge *edge = plan->edges; any && edge < end; edge++)
        if (!back_to_back(plan, edge, edge->to))
            edge_set_ticks(edge, edge_ticks(edge) +
                                     effects->notes[plan->ops[edge->from].instruction].early_ticks);
}
