#include "system.h"

#include "sampling.h"

#include <math.h>
#include <stdlib.h>

enum { PACE_STRETCHES = 4 };

void system_open(System *system, const Cpu *cpu, const Setting *setting)
{
    int *param = &cpu->model->params[setting ? setting->param : 0];
    const int was = *param;

    *param = setting ? setting->value : was;
    system->machine = machine_open(cpu->model, false);
    *param = was;
    system->cpu = cpu;
    system->chip.branches = xcalloc(1, sizeof(Branches));
    uncore_open(&system->chip.uncore, system->machine->params);
    misses_open(&system->chip.costs, system->machine->params);
    lowering_open(&system->chip.lowering, system->machine, cpu->analyst->extensions);
    system->pipeline = pipeline_new(system->machine, &system->chip.lowering.arena);
}

static void stretch_free(Stretch *stretch)
{
    free(stretch->steps);
    free(stretch->touches);
}

void system_close(System *system)
{
    for (size_t i = 0; i < system->ncores; i++)
        system_end_thread(system, i);
    for (size_t i = 0; i < system->nkept; i++)
        stretch_free(&system->kept[i]);
    stretch_free(&system->stretch);
    free(system->pipeline);
    lowering_close(&system->chip.lowering);
    uncore_close(&system->chip.uncore);
    machine_free(system->machine);
    free((void *)system->chip.codes);
    free(system->chip.branches->all);
    free(system->chip.branches);
    free((void *)system->cores);
    free(system->visits);
}

void system_lower(System *system, const Image *image)
{
    Chip *chip = &system->chip;

    while (chip->ncodes < image->nblocks) {
        Block *block = image->blocks[chip->ncodes];

        PUSH(chip->codes, chip->ncodes, lower_block(&chip->lowering, block));
        PUSH(chip->branches->all, chip->branches->count,
             (Branch){.start = block->start, .end = block->end, .exit = block->exit});
    }
}

ThreadCore *system_core(System *system, size_t thread)
{
    while (system->ncores <= thread)
        PUSH(system->cores, system->ncores, NULL);
    if (!system->cores[thread])
        system->cores[thread] = core_new(&system->chip);
    return system->cores[thread];
}

void system_end_thread(System *system, size_t thread)
{
    if (thread < system->ncores && system->cores[thread]) {
        core_free(system->cores[thread]);
        system->cores[thread] = NULL;
    }
}

/* Returns the Time of the steps after the warm-up, which a stretch needs unless it follows on. */
static Time run_stretch(Pipeline *pipeline, const Stretch *stretch, bool follows,
                        const Ledger *ledger)
{
    const size_t warm_up = follows ? 0 : stretch->warm_up;
    const Touch *touches = stretch->touches;

    pipeline_run(pipeline, stretch->steps, warm_up, &touches, NULL);
    return pipeline_run(pipeline, stretch->steps + warm_up, stretch->nsteps - warm_up, &touches,
                        ledger);
}

/* `room` is NULL or an earlier copy. */
static void *copy_into(void *room, const void *array, size_t count, size_t size)
{
    return memcpy(xrealloc(room, count, size), array, count * size);
}

static void keep(System *system, const Stretch *stretch)
{
    while (system->nkept == KEPT_LIMIT) {
        system->kept_rank++;
        system->nkept = 0;
        for (Stretch *old = system->kept; old < system->kept + KEPT_LIMIT; old++) {
            if (old->rank >= system->kept_rank)
                system->kept[system->nkept++] = *old;
            else
                stretch_free(old);
        }
    }
    if (stretch->rank >= system->kept_rank) {
        Stretch *copy = &system->kept[system->nkept++];

        *copy = *stretch;
        copy->steps = copy_into(NULL, stretch->steps, stretch->nsteps, sizeof(Execution));
        copy->touches = copy_into(NULL, stretch->touches, stretch->ntouches, sizeof(Touch));
    }
}

void system_time_stretch(System *system, size_t nvisits, double weight, bool last)
{
    Stretch *stretch = &system->stretch;
    const bool follows = stretch->number == system->next;

    while (system->nvisits < nvisits)
        PUSH(system->visits, system->nvisits, (VisitTally){0});
    if (!stretch->nsteps)
        return;
    const double lengthening =
        follows ? 1 : (double)STRETCH_INSTRUCTIONS / (STRETCH_INSTRUCTIONS - WARM_UP_INSTRUCTIONS);
    const Ledger ledger = {weight * lengthening, system->visits, &system->chip.lowering.arena};

    const Time time = run_stretch(system->pipeline, stretch, follows, &ledger);
    system->pace +=
        ((double)time / CYCLE / STRETCH_INSTRUCTIONS * lengthening - system->pace) / PACE_STRETCHES;
    if (last)
        pipeline_drain(system->pipeline, &ledger);
    keep(system, stretch);
    system->next = stretch->number + 1;
    stretch->nsteps = stretch->ntouches = stretch->warm_up = 0;
}

/* Both return whether anything changed. */
static bool change_steps(const Change *change, Stretch *stretch)
{
    bool changed = false;

    for (Execution *step = stretch->steps; step < stretch->steps + stretch->nsteps; step++) {
        if (!(step->flags & change->steps) && !(change->fetches && step->fetch))
            continue;
        if (change->line && !is_on_line(step->from, step->from->block->nsites - 1U, change->line))
            continue;
        step->flags &= (uint8_t)~change->steps;
        step->fetch = change->fetches ? 0 : step->fetch;
        changed = true;
    }
    return changed;
}

static bool change_touches(const Change *change, Stretch *stretch)
{
    const int prefetch = change->streams ? FOUND_STREAM : 0;
    Touch *touch = stretch->touches;
    double due = 0; /* misses that are to stay */
    bool changed = false;

    for (const Execution *step = stretch->steps; step < stretch->steps + stretch->nsteps; step++) {
        for (const Touch *end = touch + step->ntouches; touch < end; touch++) {
            if (!(touch->found & change->found) ||
                (change->line &&
                 !is_on_line(step->code, step->code->uops[touch->uop].site, change->line)))
                continue;
            const int level = MIN(touch->found & FOUND_LEVEL, (int)change->level);
            const int rest = (touch->found & FOUND_LINE & ~FOUND_LEVEL) | prefetch;

            due += level ? change->kept : 0;
            touch->found = (Found)(due >= 1 ? level | rest : touch->found & ~change->found);
            due -= floor(due);
            changed = true;
        }
    }
    return changed;
}

/* Times a kept stretch, or a copy of it, from an empty pipeline. */
static Time time_again(System *system, size_t i, const Stretch *stretch)
{
    const bool follows = stretch->number == (i ? system->kept[i - 1].number + 1 : 0);

    pipeline_drain(system->pipeline, NULL);
    return run_stretch(system->pipeline, stretch, follows, NULL);
}

/* A stretch that is not changed need not run again. */
double system_saving(System *system, const Change *change, double cycles)
{
    OWNED void *room = NULL;
    double total = 0, saving = 0;

    for (size_t i = 0; i < system->nkept; i++) {
        if (!system->kept[i].time)
            system->kept[i].time = time_again(system, i, &system->kept[i]);
        total += (double)system->kept[i].time;
    }
    for (size_t i = 0; i < system->nkept; i++) {
        Stretch copy = system->kept[i];

        if (change->found)
            copy.touches = room = copy_into(room, copy.touches, copy.ntouches, sizeof(Touch));
        else
            copy.steps = room = copy_into(room, copy.steps, copy.nsteps, sizeof(Execution));
        if (change->found ? change_touches(change, &copy) : change_steps(change, &copy))
            saving += (double)(copy.time - time_again(system, i, &copy));
    }
    return total > 0 ? fmax(0, saving) / total * cycles : 0;
}
