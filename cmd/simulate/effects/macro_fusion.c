/* Macro-fusion: two instructions in a row become one micro-op, with the latency of the first. It
 * runs on the first one's port, or on that of a branch. */
#include "passes.h"

static bool uses_result(const Plan *plan, const Op *first, const Op *second)
{
    for (size_t i = second->first_read; first->nwrites && i < second->first_read + second->nreads;
         i++)
        if (plan->reads[i].reg == plan->writes[first->first_write].reg)
            return true;
    return false;
}

void fuse_pairs(Effects *effects, Plan *plan)
{
    for (size_t i = 1; i < plan->ninstructions; i++) {
        const int kinds =
            trait_of(plan, i - 1, TRAIT_FUSES_WITH) & trait_of(plan, i, TRAIT_CONDITION);
        if (!kinds || !effects->notes[i - 1].decoded)
            continue;
        Op *first = &plan->ops[effects->notes[i - 1].main_op];
        Op *second = &plan->ops[effects->notes[i].main_op];
        if (first + 1 != second || first->flags & (OP_LOAD | OP_STORE | OP_ZERO) ||
            !(kinds & CONDITIONS_ON_FLAGS || uses_result(plan, first, second)))
            continue;
        if (plan->instructions[i].insn.opcode->flags & OPCODE_BRANCH)
            first->usage = second->usage;
        make_free(plan, second);
        second->flags |= OP_FUSED;
        second->uops = second->slots = 0;
        effects->notes[i].decoded = 0;
    }
}
