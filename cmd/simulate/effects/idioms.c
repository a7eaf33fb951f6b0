/* What the renamer settles by itself, and the false dependencies that it adds. */
#include "passes.h"

/* Such a move is there to clear the upper bits, which takes a port. */
static bool moves_in_place(const Plan *plan, const Op *op)
{
    return op->nreads == 1 && op->nwrites == 1 && !plan->reads[op->first_read].ignored &&
           is_within(plan->machine, plan->writes[op->first_write].reg,
                     plan->reads[op->first_read].reg);
}

void make_free(Plan *plan, Op *op)
{
    op->usage = plan->no_port;
    op->latency = 0;
    for (size_t i = op->first_write; i < op->first_write + op->nwrites; i++) {
        plan->writes[i].latency = 0;
        plan->writes[i].ticks = 0;
    }
}

static void eliminate(Plan *plan, Op *op)
{
    make_free(plan, op);
    op->uops = op->slots = MAX(1, plan->instructions[op->instruction].resolved.class->passes);
    op->flags &= ~(uint32_t)(OP_MOVE | OP_LOAD | OP_STORE);
    op->flags |= OP_ZERO; /* it takes no physical register either */
}

/* A merge takes the last cycle, so the old value is needed that late. */
static void wait_for_old_result(Plan *plan, Op *op, bool merges)
{
    if (!op->nwrites || plan->writes[op->first_write].operand < 0)
        return;
    RegRead read = {.reg = plan->writes[op->first_write].reg, .operand = 0, .is_false = !merges};
    if (merges)
        read.advance = MAX(0, op->latency - 1);
    plan_add_read(plan, op, read);
}

void apply_idioms(Plan *plan)
{
    for (size_t i = 0; i < plan->nops; i++) {
        if (trait_of(plan, i, TRAIT_ELIMINATED) && !moves_in_place(plan, &plan->ops[i]))
            eliminate(plan, &plan->ops[i]);
        if (plan->machine->params[PARAM_DISPATCH_SPLITS])
            plan->ops[i].flags |= OP_SPLITS;
        if (trait_of(plan, i, TRAIT_PREFETCH))
            plan->ops[i].flags &= ~(uint32_t)OP_STORE;
        if (trait_of(plan, i, TRAIT_READS_RESULT))
            wait_for_old_result(plan, &plan->ops[i],
                                trait_of(plan, i, TRAIT_READS_RESULT) == RESULT_MERGED);
    }
}
