/* Queues between the stages let the slowest set the pace, at which the engine is then fed. They are
 * short, so on a long path each stretch has its own pace. */
#include "passes.h"

#include <math.h>

enum {
    CREDIT = 192,      /* of one cycle; the stages' fractions divide it */
    QUEUED_CYCLES = 4, /* how far the front end may run ahead */
    STRETCH = 256,     /* instructions, and on to the next taken branch */
};

/* Spreads cycles over the dispatch slots of some ops, unless dispatch is slower anyway. */
static void spread(Plan *plan, Span ops, double cycles)
{
    const double credit = round(cycles * CREDIT), slots = (double)slots_of(plan, ops);
    int64_t slot = 0, paid = 0;

    if (slots == 0 || cycles * plan->machine->dispatch_width <= slots)
        return;
    plan->fetch_rate = CREDIT;
    plan->fetch_cap = MAX(plan->fetch_cap, CREDIT * QUEUED_CYCLES);
    for (size_t i = ops.first; i < ops.end; i++) {
        slot += plan->ops[i].slots;
        const int64_t due = (int64_t)(credit * (double)slot / slots);
        plan->ops[i].fetch_cost = (int)(due - paid);
        plan->fetch_cap = MAX(plan->fetch_cap, CREDIT + plan->ops[i].fetch_cost);
        paid = due;
    }
}

/* Zen dispatches fewer vector instructions in a cycle than others, which shows where they need no
 * port. A switch between SSE and AVX code stops the renamer altogether. */
static void add_rename_stages(const Effects *effects, const Plan *plan, Span span, Stages *stages)
{
    double cycles = 0, stopped = 0;

    for (size_t i = span.first; i < span.end; i++) {
        if (trait_of(plan, i, TRAIT_RENAME_WIDTH))
            cycles += 1.0 / trait_of(plan, i, TRAIT_RENAME_WIDTH);
        stopped += effects->notes[i].switches * effects->params[PARAM_UPPER_SWITCH];
    }
    if (stopped > 0)
        stages_add(stages, BOUND_UPPER_SWITCH, stopped);
    if (cycles > 0)
        stages_add(stages, BOUND_RENAME, cycles);
}

static void pace_span(Effects *effects, Plan *plan, Span span)
{
    Stages stages = {0};
    const Accesses accesses = add_cache_stages(effects, plan, span, &stages);
    const double fetch = add_front_end_stages(effects, plan, span, &stages);

    add_fitted_rules(effects, plan, span, accesses, fetch, &stages);
    double slowest = stages.fitted;
    effects->stages.fitted += stages.fitted;
    effects->stages.waits += stages.waits;
    add_rename_stages(effects, plan, span, &stages);
    for (const Stage *stage = stages.list; stage < stages.list + stages.count; stage++) {
        stages_add(&effects->stages, stage->bound, stage->cycles);
        slowest = fmax(slowest, stage->cycles);
    }
    spread(plan, ops_of(effects, plan, span), slowest);
}

void set_pace(Effects *effects, Plan *plan)
{
    const size_t count = plan->ninstructions;

    effects->stages = (Stages){0};
    plan->fetch_rate = plan->fetch_cap = 0;
    for (size_t i = 0; i < plan->nops; i++)
        plan->ops[i].fetch_cost = 0;
    for (Span span = {0, 0}; span.end < count; span.first = span.end) {
        span.end = count - span.first < 2 * (size_t)STRETCH
                       ? count
                       : end_of_run(effects, span.first + STRETCH, count);
        pace_span(effects, plan, span);
    }
}
