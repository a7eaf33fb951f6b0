/* Queues between the stages let the slowest set the pace, at which the engine is then fed. */
#include "passes.h"

#include <math.h>

enum {
    CREDIT = 192,      /* of one cycle; the stages' fractions divide it */
    QUEUED_CYCLES = 4, /* how far the front end may run ahead */
};

/* Spreads an iteration's cycles over its dispatch slots. */
static void spread(Plan *plan, double cycles, int64_t slots)
{
    const double credit = round(cycles * CREDIT);
    int64_t slot = 0, paid = 0;

    plan->fetch_rate = CREDIT;
    plan->fetch_cap = CREDIT * QUEUED_CYCLES;
    for (size_t i = 0; i < plan->nops; i++) {
        slot += plan->ops[i].slots;
        const int64_t due = (int64_t)(credit * (double)slot / (double)slots);
        plan->ops[i].fetch_cost = (int)(due - paid);
        plan->fetch_cap = max_int(plan->fetch_cap, CREDIT + plan->ops[i].fetch_cost);
        paid = due;
    }
}

void set_pace(const Effects *effects, Plan *plan)
{
    double slowest = 0;
    int64_t slots = 0;

    for (size_t i = 0; i < effects->nstages; i++)
        slowest = fmax(slowest, effects->stages[i].cycles);
    for (size_t i = 0; i < plan->nops; i++)
        slots += plan->ops[i].slots;
    if (slots && slowest * effects->machine->dispatch_width > (double)slots)
        spread(plan, slowest, slots);
}
