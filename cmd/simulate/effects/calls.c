/* A call whose callee is not in the region. The figure is then the region's own work, a lower
 * bound, so no chain may seem to run through the registers in which the callee returns results.
 * Code that reads any other register afterwards relies on the callee to keep it. */
#include "passes.h"

void apply_calls(Plan *plan)
{
    static const Param results[] = {PARAM_INTEGER_RESULT, PARAM_VECTOR_RESULT};

    for (size_t i = 0; i < plan->nops; i++) {
        for (size_t j = 0; is_opaque_call(&plan->instructions[i]) && j < COUNT(results); j++) {
            const RegId reg = (RegId)plan->machine->params[results[j]];
            if (reg)
                plan_add_write(plan, &plan->ops[i],
                               (RegWrite){.reg = reg, .operand = -1, .clears_super = true});
        }
    }
}
