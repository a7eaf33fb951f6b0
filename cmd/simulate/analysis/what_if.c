/* What-ifs: the region again, with one thing taken away or added. */
#include "analyst.h"

#include <math.h>

enum { SUSPECT_LIMIT = 32, PORT_LIMIT = 4 }; /* the instructions and the ports that are tried */

enum { LONGEST_TRIAL = 4096 }; /* instructions, for the runs that the summary makes unasked */

static double without_latency(Analyst *analyst, size_t instruction)
{
    Plan *plan = trial_copy(analyst);
    OWNED bool *ops = xcalloc(plan->nops, sizeof *ops);

    for (size_t i = 0; i < plan->nops; i++)
        ops[i] = plan->ops[i].instruction == instruction;
    remove_latency(plan, ops);
    return trial_run(analyst);
}

static double without_instruction(Analyst *analyst, size_t instruction)
{
    Trial *trial = &analyst->trial;

    trial->count = 0;
    for (size_t i = 0; i < analyst->plan->ninstructions; i++)
        if (i != instruction)
            trial_add(trial, &analyst->plan->instructions[i]);
    trial_plan(analyst, VARIANT_NONE);
    return trial_run(analyst);
}

static double on_variant(Analyst *analyst, int variant)
{
    trial_begin(analyst);
    trial_plan(analyst, variant);
    return trial_run(analyst);
}

static double try_shift(Analyst *analyst, int shift)
{
    trial_shift(analyst, shift);
    return trial_run(analyst);
}

static void try_instruction(Analyst *analyst, size_t i, bool on_chain, Findings *findings)
{
    const Plan *plan = analyst->plan;
    const bool closes = i + 1 == plan->ninstructions && (!i || plan->instructions[i].has_target);
    const char *text = plan->instructions[i].text;

    if (on_chain)
        buf_printf(findings_add(findings, "latency", i, -1, without_latency(analyst, i)),
                   "if %s had no latency", text);
    if (!closes)
        buf_printf(findings_add(findings, "remove", i, -1, without_instruction(analyst, i)),
                   "without %s", text);
}

/* Those that are most to blame come first. */
static void try_instructions(Analyst *analyst, Findings *findings)
{
    const size_t count = analyst->plan->ninstructions;
    OWNED double *blame = blame_for(analyst->plan, bounds_slowest(analyst->bounds));
    OWNED double *chain = blame_for(analyst->plan, (Limit){.cycles = 1, .bound = BOUND_REGISTERS});

    for (size_t tried = 0; tried < count && tried < SUSPECT_LIMIT; tried++) {
        size_t worst = 0;
        for (size_t i = 1; i < count; i++)
            worst = blame[i] > blame[worst] ? i : worst;
        blame[worst] = -1;
        try_instruction(analyst, worst, chain[worst] > 0, findings);
    }
}

void find_what_ifs(Analyst *analyst, Findings *findings)
{
    const Bounds *bounds = analyst->bounds;
    size_t order[LIMIT_LIMIT], ports = 0;

    bounds_sort(bounds, order);
    for (size_t i = 0; i < bounds->nlimits; i++) {
        const Limit *limit = &bounds->limits[order[i]];
        if (limit->bound == BOUND_PORT && ports++ < PORT_LIMIT)
            buf_printf(findings_add(findings, "port", NO_INSTRUCTION, limit->resource,
                                    on_variant(analyst, limit->resource)),
                       "with one more port like %s", port_description(analyst, limit->resource));
    }
    buf_printf(findings_add(findings, "dispatch", NO_INSTRUCTION, -1,
                            on_variant(analyst, VARIANT_WIDER_DISPATCH)),
               "with a dispatch width of %d", analyst->plan->machine->dispatch_width + 1);
    try_instructions(analyst, findings);
}

/* A place needs a run of its own only if the front end might set the pace there. */
void find_alignment_range(Analyst *analyst, double *best, double *worst)
{
    *best = *worst = NAN;
    if (!analyst->effects)
        return;
    const Placement placement = analyst->effects->placement;
    const double now = analyst->cycles;

    if (!(placement.worst > placement.best) || analyst->plan->ninstructions > LONGEST_TRIAL)
        return;
    if ((placement.worst + analyst->effects->stages.waits) * NOTABLE_EXCESS < now)
        return;

    const double least = placement.shift == placement.best_shift
                             ? now
                             : fmin(now, try_shift(analyst, placement.best_shift));
    const double most = fmax(now, try_shift(analyst, placement.worst_shift));
    if (most > least * NOTABLE_EXCESS)
        *best = least, *worst = most;
}

/* Whether most of the excess goes when the ports, or else the dependencies, are taken away. */
static bool closes_gap(Analyst *analyst, double limit, bool ports)
{
    Plan *plan = trial_copy(analyst);

    for (size_t i = 0; ports && i < plan->nops; i++)
        plan->ops[i].usage = plan->no_port;
    if (!ports)
        plan->nedges = 0;
    return trial_run(analyst) < (limit + analyst->cycles) / 2;
}

const char *explain_excess(Analyst *analyst)
{
    const Limit limit = bounds_slowest(analyst->bounds);

    if (!(analyst->cycles > limit.cycles * NOTABLE_EXCESS) ||
        analyst->bounds->binding.bound == BOUND_CALLS ||
        analyst->plan->ninstructions > LONGEST_TRIAL)
        return "";
    if (analyst->bounds->fitted)
        return "loops like this were timed to be slower on this CPU, for a cause that is not known";
    if (analyst->plan->machine->in_order)
        return "an instruction that waits holds up all those after it";
    if (limit.bound != BOUND_PORT && closes_gap(analyst, limit.cycles, true))
        return "instructions that are ready wait for a busy port or a full scheduler";
    if (limit.bound == BOUND_PORT && closes_gap(analyst, limit.cycles, false))
        return "those ports are idle at times, while instructions wait for their operands";
    if (on_variant(analyst, VARIANT_DEEPER_QUEUES) < (limit.cycles + analyst->cycles) / 2)
        return "the core's queues fill up before it sees enough independent work";
    return limit.bound == BOUND_PORT
               ? "micro-ops that could run elsewhere take a port that others need"
               : "the stalls of its several limits do not fully overlap";
}
