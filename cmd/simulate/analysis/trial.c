/* Runs changed copies of a region, on its CPU or on a variant of it. */
#include "analyst.h"

#include <math.h>

void plan_region(Plan *plan, Effects *effects, const Instruction *instructions, size_t count,
                 RunAs run_as)
{
    plan_build(plan, effects->machine, instructions, count);
    if (!plan->machine->as_llvm)
        effects_rewrite(effects, plan, run_as);
    plan_link(plan);
    if (!plan->machine->as_llvm)
        effects_link(effects, plan);
}

/* A new unit is like the member that the fewest other groups share. */
static int most_specialised_member(const Machine *machine, int resource)
{
    int best = resource, fewest = RESOURCE_LIMIT + 1;

    for (uint64_t rest = machine->ports[resource].members; rest; rest &= rest - 1) {
        int groups = 0;
        for (int r = 0; r < machine->nports; r++)
            groups += (machine->ports[r].members & bit_at(lowest_bit(rest))) != 0;
        if (groups < fewest)
            best = lowest_bit(rest), fewest = groups;
    }
    return best;
}

static int deepened(int entries)
{
    enum { TIMES = 4 };
    return entries > 0 ? MIN(entries * TIMES, BUFFER_LIMIT) : entries;
}

/* The copy of the model shares the original's classes, which name resources only by number. */
static Effects *open_variant(Analyst *analyst, int which)
{
    const Machine *machine = analyst->machine;
    Model *model = arena_copy(&analyst->arena, machine->model, sizeof *model);

    if (which < RESOURCE_LIMIT) {
        unsigned *units = &model->resources[most_specialised_member(machine, which)].units;
        *units += *units < UNIT_LIMIT;
    } else if (which == VARIANT_WIDER_DISPATCH) {
        model->params[PARAM_DISPATCH_SLOTS] = machine->dispatch_width + 1;
    } else if (which == VARIANT_DEEPER_QUEUES) {
        model->params[PARAM_REORDER_BUFFER] = deepened(machine->rob_size);
        for (size_t r = 0; r < model->nresources; r++)
            model->resources[r].buffer = deepened(model->resources[r].buffer);
    } else if (which == VARIANT_WITH_EFFECTS) {
        model->params[PARAM_MEMORY_DEPENDENCIES] = 1;
    }
    return effects_new(machine_open(model, machine->as_llvm && which != VARIANT_WITH_EFFECTS));
}

void trial_add(Trial *trial, const Instruction *instruction)
{
    RESERVE(trial->instructions, trial->room, trial->count + 1);
    trial->instructions[trial->count++] = *instruction;
}

void trial_begin(Analyst *analyst)
{
    analyst->trial.count = 0;
    for (size_t i = 0; i < analyst->plan->ninstructions; i++)
        trial_add(&analyst->trial, &analyst->plan->instructions[i]);
}

const Effects *trial_plan(Analyst *analyst, int variant)
{
    Trial *trial = &analyst->trial;
    Effects **effects = &analyst->variants[variant];

    if (!*effects)
        *effects = open_variant(analyst, variant);
    trial->plan = &trial->own;
    plan_region(trial->plan, *effects, trial->instructions, trial->count, analyst->run_as);
    trial->stages = (*effects)->stages;
    return *effects;
}

Plan *trial_copy(Analyst *analyst)
{
    Trial *trial = &analyst->trial;

    arena_reset(&trial->arena);
    Plan *plan = trial->plan = arena_copy(&trial->arena, analyst->plan, sizeof *plan);
    plan->ops = arena_copy(&trial->arena, plan->ops, plan->nops * sizeof(Op));
    plan->writes = arena_copy(&trial->arena, plan->writes, plan->nwrites * sizeof(RegWrite));
    plan->edges = arena_copy(&trial->arena, plan->edges, plan->nedges * sizeof(Edge));
    plan->single_pass = false;
    trial->stages = analyst->effects ? analyst->effects->stages : (Stages){0};
    return plan;
}

double trial_run(Analyst *analyst)
{
    Trial *trial = &analyst->trial;
    const bool once = analyst->plan->single_pass;
    const Outcome outcome =
        engine_run(analyst->engine, trial->plan, &(Run){.iterations = once, .steady = !once});

    if (outcome.gave_up)
        return NAN;
    if (once)
        return (double)outcome.cycles;
    const double steady = pace_when_full(&trial->bounds, trial->plan, outcome.steady);

    if (!outcome.estimated)
        return steady;
    bounds_compute(&trial->stages, trial->plan, steady, &trial->bounds);
    return trial->bounds.steady;
}

void trial_shift(Analyst *analyst, int shift)
{
    Effects moved = *analyst->effects;

    moved.placement.shift = shift;
    set_pace(&moved, trial_copy(analyst));
    analyst->trial.stages = moved.stages;
}

void remove_latency(Plan *plan, const bool *ops)
{
    for (Edge *edge = plan->edges; edge < plan->edges + plan->nedges; edge++) {
        if (ops[edge->from]) {
            edge_set_ticks(edge, 0);
            edge->late = 0;
        }
    }
    for (size_t i = 0; i < plan->nops; i++) {
        Op *op = &plan->ops[i];

        if (!ops[i])
            continue;
        op->latency = MIN(op->latency, op->usage->nclaims > 0);
        for (size_t w = op->first_write; w < op->first_write + op->nwrites; w++)
            plan->writes[w].latency = op->latency;
    }
}
