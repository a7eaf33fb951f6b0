/* What an iteration asks for, and what it gets done. */
#include "analyst.h"

#include <math.h>

static double lanes_of(const Machine *machine, const int *traits)
{
    const double granules = machine->params[PARAM_VECTOR_BITS] / 128.0;

    return traits[TRAIT_SCALABLE_LANES] ? traits[TRAIT_SCALABLE_LANES] * granules
                                        : MAX(1, traits[TRAIT_LANES]);
}

void totals_add(Totals *totals, const Plan *plan)
{
    for (size_t i = 0; i < plan->ninstructions; i++) {
        const int *traits = plan->instructions[i].resolved.traits;
        const double lanes = lanes_of(plan->machine, traits);

        totals->flops += traits[TRAIT_FLOPS] * lanes;
        totals->lanes = MAX(lanes, totals->lanes);
    }
    for (const Op *op = plan->ops; op < plan->ops + plan->nops; op++) {
        totals->uops += op->uops;
        totals->slots += op->flags & OP_FUSED ? 0 : op->slots;
        for (size_t i = 0; i < op->usage->nclaims; i++)
            totals->cycles[op->usage->claims[i].resource] += op->usage->claims[i].cycles;
    }
}

double block_rthroughput(const Totals *totals, const Machine *machine)
{
    double most = (double)totals->slots / machine->dispatch_width;

    for (int r = 0; r < machine->nports; r++)
        if (totals->cycles[r])
            most = fmax(most, (double)totals->cycles[r] / machine->ports[r].units);
    return most;
}

Work work_of(Analyst *analyst)
{
    const Plan *plan = analyst->plan;
    const Effects *effects = analyst->effects;
    Work work = {0};

    /* Under -L no effects have followed the addresses, so a loop is planned again for that. */
    if (!effects &&
        (analyst->run_as == RUN_LOOP || plan->instructions[plan->ninstructions - 1].has_target)) {
        trial_begin(analyst);
        effects = trial_plan(analyst, VARIANT_WITH_EFFECTS);
    }
    for (size_t i = 0; effects && i < plan->ninstructions; i++) {
        if (!effects->notes[i].strides || !effects->notes[i].stride)
            continue;
        work.bytes = fmax(work.bytes, fabs((double)effects->notes[i].stride));
        work.accessed += trait_of(plan, i, TRAIT_WIDTH) ? (double)access_width(plan, i) : NAN;
    }
    return (Work){work.bytes > 0 ? work.bytes : NAN, work.accessed > 0 ? work.accessed : NAN};
}
