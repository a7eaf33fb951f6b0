/* Macro-fusion: a comparison and the branch after it become one micro-op, on the branch's port. */
#include "passes.h"

void fuse_branches(Effects *effects, Plan *plan)
{
    for (size_t i = 1; i < plan->ninstructions; i++) {
        if (!(trait_of(plan, i - 1, TRAIT_FUSES_WITH) & trait_of(plan, i, TRAIT_CONDITION)))
            continue;
        Op *first = &plan->ops[effects->notes[i - 1].main_op];
        Op *branch = &plan->ops[effects->notes[i].main_op];
        if (first + 1 != branch || first->flags & (OP_LOAD | OP_STORE | OP_ZERO))
            continue;
        first->usage = branch->usage;
        branch->usage = plan->no_port;
        branch->flags |= OP_FUSED;
        branch->uops = branch->slots = branch->latency = 0;
        effects->notes[i].decoded = 0;
    }
}
