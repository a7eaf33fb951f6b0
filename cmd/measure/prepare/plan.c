#include "plan.h"

#include "lib/order.h"

#include <math.h>
#include <stdlib.h>

enum {
    MOST_TRIPS = 512,
    /* A shorter loop makes up to so many times the trips, so that a mispredicted exit counts
       little. */
    SHORT_LOOP = 32,
    SHORT_FACTOR = 4,
    FEWEST_TRIPS = 4,
    EXITS_TRIED = 4,
    TIMINGS_TRIED = 4,
    TRAP_BUDGET = 3000,        /* for one rehearsal: each costs microseconds */
    COPIED_INSTRUCTIONS = 768, /* they fit every micro-op cache */
};

static size_t first_length(const Plan *plan)
{
    const Path *path = plan->path;
    size_t traps = 1, trips = path->is_loop ? MOST_TRIPS : COPIED_INSTRUCTIONS / path->count;

    for (size_t i = 0; i < path->count; i++)
        traps += has_trap(&path->steps[i]);
    trips = MIN(trips, TRAP_BUDGET / traps);
    if (path->is_loop && path->count < SHORT_LOOP)
        trips *= path->count * SHORT_FACTOR < SHORT_LOOP ? SHORT_FACTOR : SHORT_LOOP / path->count;
    if (plan->exit_kind == EXIT_SHRINK)
        trips = 62;
    return MAX(trips, FEWEST_TRIPS);
}

/* The lengths fall evenly to a quarter of the longest. */
static bool rehearse_lengths(Plan *plan, Buf *why)
{
    rehearsal_open(plan);
    plan->ntrials = 0;
    for (size_t i = 0; i < LENGTH_LIMIT; i++) {
        Trial *trial = &plan->trials[plan->ntrials];

        if (!rehearse(plan, plan->longest * (LENGTH_LIMIT - i) / LENGTH_LIMIT, trial, why))
            return false;
        plan->ntrials += i == 0 || trial->iterations < trial[-1].iterations;
    }
    return (plan->ntrials > 1 && plan->trials[0].iterations >= FEWEST_TRIPS) ||
           blame(why, &plan->path->steps[plan->exit],
                 "ends the loop after trips whose number cannot be chosen");
}

/* A loop's lengths share its code, as its calls in a program do. A core that renames memory would
 * do so in one copy and not in the next, and the slope would mix two paces. */
static bool lay_out_lengths(Plan *plan, Buf *why)
{
    for (unsigned i = 0; i < plan->ntrials; i++) {
        if (i > 0 && plan->path->is_loop)
            plan->trials[i].code = plan->trials[0].code;
        else if (!layout_write(plan, SLOT_FIRST_LENGTH + i, &plan->trials[i], why))
            return false;
    }
    return true;
}

/* A loop may have fewer trips in it than we would like: its bound may be a constant. */
static bool write_trials(Plan *plan, Buf *why)
{
    plan->longest = first_length(plan);
    for (buf_clear(why); !rehearse_lengths(plan, why); buf_clear(why)) {
        const size_t fewer = plan->fitted < plan->longest ? plan->fitted : plan->longest / 2;

        if (plan->longest == FEWEST_TRIPS)
            return false;
        plan->longest = MAX(fewer, FEWEST_TRIPS);
    }
    return lay_out_lengths(plan, why);
}

/* If no exit serves, the cause is that of the best. */
bool plan_prepare(Plan *plan, Path *path, Buf *why)
{
    SCOPED(buf_free) Buf later = {0};

    *plan = (Plan){.path = path};
    if (!path_follow(path, why))
        return false;
    values_find(plan);
    buf_puts(why, "the loop is endless: no branch leaves it on anything that changes");
    for (size_t rank = 0; rank < EXITS_TRIED && roles_find(plan, rank); rank++) {
        if (write_trials(plan, rank == 0 ? why : &later)) {
            buf_clear(why);
            return true;
        }
    }
    return false;
}

bool plan_holds(Plan *plan, Buf *why)
{
    const size_t count = plan->path->count;
    int before[STEP_LIMIT];
    Trial trial;

    for (size_t i = 0; i < count; i++)
        before[i] = steered_condition(plan, i);
    bool holds = rehearse(plan, plan->longest, &trial, why) &&
                 trial.iterations == plan->trials[0].iterations;
    for (size_t i = 0; i < count; i++)
        holds &= steered_condition(plan, i) == before[i];
    buf_clear(why);
    return holds || REFUSE(why, "the loop changes the memory that steers it, so its runs differ");
}

void plan_discard(Plan *plan)
{
    rehearsal_close(plan);
    free(plan->variables);
    free(plan->streams);
    arena_free(&plan->arena);
}

/* Well below what any core can do. */
static double least_cycles(const Path *path)
{
    enum { MOST_INSTRUCTIONS = 20, MOST_BRANCHES = 3 }; /* in a cycle */

    return fmax((double)path->count / MOST_INSTRUCTIONS, path->is_loop ? 1.0 / MOST_BRANCHES : 0);
}

bool time_path(Path *path, Timer *timer, Effort effort, Figure *figure, Buf *why)
{
    SCOPED(plan_discard) Plan plan;

    if (!plan_prepare(&plan, path, why))
        return false;
    /* A disturbance of the shorter runs can flatten the slope too, but hardly every time. */
    for (int tries = 0; tries < TIMINGS_TRIED; tries++) {
        const Timing timing = timer_time(timer, plan.trials, plan.ntrials, effort);

        if (timing.failure)
            return REFUSE(why, "%s%s", timing.crashed ? "after some runs the code " : "",
                          timing.failure);
        *figure = timing.figure;
        if (figure->cycles >= least_cycles(path))
            return plan_holds(&plan, why);
    }
    return REFUSE(why, "more trips took no more time, so the runs did not end where they should");
}
