/* The stack engine. It sums the steps of pushes and pops in the front end, which plan.c has taken
 * out of the stack pointer's chain, and inserts a micro-op that adds the sum when it is needed. */
#include "passes.h"

/* The implicit use by a push or a pop does not count. */
static bool reads_pointer(const Plan *plan, const Op *op, RegId pointer, bool steps)
{
    for (size_t i = op->first_read; i < op->first_read + op->nreads; i++)
        if (!(steps && plan->reads[i].operand < 0) &&
            is_within(plan->machine, pointer, plan->reads[i].reg))
            return true;
    return false;
}

static bool writes_pointer(const Plan *plan, const Op *op, RegId pointer)
{
    for (size_t i = op->first_write; i < op->first_write + op->nwrites; i++)
        if (!plan->writes[i].stack && is_within(plan->machine, pointer, plan->writes[i].reg))
            return true;
    return false;
}

/* Returns the sum that is pending after an iteration. */
static int64_t walk_stack(Effects *effects, const Plan *plan, int64_t pending)
{
    const RegId pointer = (RegId)effects->params[PARAM_STACK_POINTER];

    for (size_t i = 0; i < plan->nops; i++) {
        const Op *op = &plan->ops[i];
        const int step = trait_of(plan, i, TRAIT_STACK_STEP);

        effects->notes[i].syncs_stack = pending && reads_pointer(plan, op, pointer, step != 0);
        if (effects->notes[i].syncs_stack)
            pending = 0;
        pending += is_opaque_call(&plan->instructions[i]) ? 0 : step; /* its callee returns */
        if (pending && writes_pointer(plan, op, pointer))
            pending = 0;
    }
    return pending;
}

void find_stack_syncs(Effects *effects, const Plan *plan)
{
    if (!effects->stack_sync || !effects->params[PARAM_STACK_POINTER])
        return;
    const int64_t carried = walk_stack(effects, plan, 0);
    if (carried)
        walk_stack(effects, plan, carried);
}

void add_stack_sync(const Effects *effects, Plan *plan, uint32_t instruction)
{
    const RegId pointer = (RegId)effects->params[PARAM_STACK_POINTER];
    Op op = {.usage = effects->stack_sync, .instruction = instruction};

    op.uops = op.slots = op.latency = 1;
    add_implicit_read(plan, &op, pointer);
    add_implicit_write(plan, &op, pointer);
    plan_add_op(plan, &op);
}
