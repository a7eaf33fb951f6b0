/* The first-level data cache, where it takes fewer loads or stores than the ports can send it. */
#include "passes.h"

/* An access that is wider than the path to the cache goes in pieces. */
static int count_pieces(const Plan *plan, const Op *op, int path_bytes)
{
    const int width = trait_of(plan, op->instruction, TRAIT_WIDTH);
    return path_bytes && width > path_bytes ? (width + path_bytes - 1) / path_bytes : 1;
}

static double load_cycles(const Effects *effects, const Plan *plan)
{
    double pieces = 0;

    for (const Op *op = plan->ops; op < plan->ops + plan->nops; op++)
        if (op->flags & OP_LOAD)
            pieces += count_pieces(plan, op, effects->params[PARAM_CACHE_LOAD_BYTES]);
    return pieces / effects->params[PARAM_CACHE_LOADS];
}

/* Stores are written in order, and share a cycle only within a line. `left`: the pieces that the
 * cycle of the last store has room for. */
static int64_t write_stores(const Effects *effects, const Plan *plan, int *left)
{
    const int *params = effects->params;
    int64_t cycles = 0;

    for (const Op *op = plan->ops; op < plan->ops + plan->nops; op++) {
        if (!(op->flags & OP_STORE))
            continue;
        if (params[PARAM_STORE_LINE] && !effects->notes[op->instruction].near_last_store)
            *left = 0;
        *left -= count_pieces(plan, op, params[PARAM_CACHE_STORE_BYTES]);
        for (; *left < 0; cycles++)
            *left += params[PARAM_CACHE_STORES];
    }
    return cycles;
}

/* The pattern repeats within as many iterations as a cycle takes stores. */
static double store_cycles(const Effects *effects, const Plan *plan)
{
    const int period = effects->params[PARAM_CACHE_STORES];
    int64_t cycles = 0;
    int left = 0;

    write_stores(effects, plan, &left);
    for (int i = 0; i < period; i++)
        cycles += write_stores(effects, plan, &left);
    return (double)cycles / period;
}

void add_cache_stages(Effects *effects, const Plan *plan)
{
    if (effects->params[PARAM_CACHE_LOADS])
        add_stage(effects, BOUND_CACHE_LOADS, load_cycles(effects, plan));
    if (effects->params[PARAM_CACHE_STORES])
        add_stage(effects, BOUND_CACHE_STORES, store_cycles(effects, plan));
}
