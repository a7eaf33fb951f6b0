#include "work.h"

#include <math.h>

/* Under -L no effects have followed the addresses, so a loop is planned again for that. */
static const Effects *with_strides(Analyst *analyst)
{
    const Plan *plan = analyst->plan;
    Trial *trial = &analyst->trial;

    if (analyst->effects ||
        (trial->run_as != RUN_LOOP && !plan->instructions[plan->ninstructions - 1].has_target))
        return analyst->effects;
    trial_begin(trial, plan);
    trial_plan(trial, VARIANT_WITH_EFFECTS);
    return trial->effects;
}

Work work_of(Analyst *analyst)
{
    const Plan *plan = analyst->plan;
    const Effects *effects = with_strides(analyst);
    Work work = {0};

    for (size_t i = 0; i < plan->ninstructions; i++) {
        const int *traits = plan->instructions[i].resolved.traits;
        int64_t stride;
        uint64_t stream;

        if (!effects || !effects_stride(effects, i, &stride, &stream) || !stride)
            continue;
        work.bytes = fmax(work.bytes, fabs((double)stride));
        work.accessed += traits[TRAIT_WIDTH] ? (double)effects_width(effects, plan, i) : NAN;
    }
    return (Work){work.bytes > 0 ? work.bytes : NAN, work.accessed > 0 ? work.accessed : NAN};
}
