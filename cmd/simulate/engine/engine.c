/* Prepares a core for each run, and puts the outcome together. */
#include "memo.h"
#include "period.h"
#include "watch.h"

#include <stdlib.h>
#include <string.h>

struct Engine {
    Program program;
    Period period;
    Core core;
    Memo memo;
};

Engine *engine_new(void)
{
    return xcalloc(1, sizeof(Engine));
}

void engine_free(Engine *engine)
{
    Core *core = &engine->core;

    free(core->slots);
    free(core->queues);
    free(core->active);
    free(core->finishes);
    free(core->ports.holds);
    free(core->order.ring);
    arena_free(&core->waiters);
    memo_free(&engine->memo);
    period_free(&engine->period);
    program_free(&engine->program);
    free(engine);
}

/* A slot is filled in when its op is dispatched, so a short run touches little of the ring. */
static void reset_slots(Core *core)
{
    const int64_t wanted = later(RECENT_OPS, core->program->furthest) + core->program->window;
    int64_t size = RECENT_OPS;

    while (size <= wanted)
        size *= 2;
    if ((size_t)size > core->slots_room) {
        free(core->slots);
        core->slots_room = (size_t)size;
        core->slots = xcalloc(core->slots_room, sizeof *core->slots);
    }
    core->slot_mask = size - 1;
}

static void reset_scheduler(Core *core)
{
    const size_t nusages = core->plan->machine->usages.count;

    RESERVE(core->queues, core->queues_room, nusages);
    core->active = reserve(core->active, &core->active_room, nusages + 1, sizeof(Queue *));
    core->nactive = 0;
    for (size_t i = 0; i < core->program->nsteps; i++) {
        const Usage *usage = core->program->steps[i].usage;
        Queue *queue = &core->queues[usage->id];

        *queue = (Queue){{INT64_MIN, &queue->line, &queue->line}, usage};
    }
    for (; core->sleepers; core->sleepers &= core->sleepers - 1)
        core->wheel[lowest_bit(core->sleepers)] = NULL;
    if (core->nissued < core->tail) { /* the last run was halted, with waiters in use */
        core->spare_waiters = NULL;
        arena_reset(&core->waiters);
    }
}

/* Runs some iterations; with none, as many as the steady state takes. */
static void play(Core *core, int64_t iterations, Watch *watch)
{
    const Machine *machine = core->plan->machine;
    const Program *program = core->program;

    reset_scheduler(core);
    core->watch = watch;
    core->now = core->written = 0;
    core->head = core->tail = core->fetched = core->nissued = core->visits = 0;
    core->total = iterations ? iterations * (int64_t)core->plan->nops : NEVER;
    core->step = core->fetch_step = program->steps;
    core->room = program->room;
    core->carry = 0;
    core->credit = earlier(core->plan->fetch_rate, core->plan->fetch_cap);
    core->queue_room = machine->overrides.uop_queue;
    reset_slots(core);
    ports_reset(&core->ports, machine, program->rotating & ~(watch ? 0 : program->alone),
                watch != NULL);
    order_reset(&core->order, program->window, machine->overrides.alias);
    period_reset(core, !iterations);
    if (watch)
        watch_begin(core, iterations);

    if (machine->in_order)
        in_order_run(core);
    else
        out_of_order_run(core);
}

/* Whether a run without shortcuts would pass WORK_LIMIT, which one with them tells at once. */
static bool is_too_long(Core *core, int64_t iterations)
{
    const int64_t ops = iterations * (int64_t)core->plan->nops;

    if (ops > WORK_LIMIT)
        return true;
    core->plain = false;
    play(core, iterations, NULL);
    return core->period->gave_up || ops + core->now + core->period->skipped > WORK_LIMIT;
}

static Outcome run_program(Engine *engine, const Plan *plan, const Run *run)
{
    Core *core = &engine->core;
    const Period *period = &engine->period;
    Outcome outcome = {0};

    core->plan = plan;
    core->program = &engine->program;
    core->period = &engine->period;
    if (run->iterations) {
        const bool plain = run->plain || (run->watch && watch_needs_every_cycle(run->watch));

        if (plain && is_too_long(core, run->iterations))
            return (Outcome){.gave_up = true};
        core->plain = plain;
        play(core, run->iterations, run->watch);
        outcome.cycles = core->now + 1 + period->skipped;
        outcome.gave_up = period->gave_up;
    }
    /* A watch sees more of the state, so it may find the period later than a run without one. */
    if (run->steady && !outcome.gave_up) {
        core->plain = run->plain;
        if (!run->iterations || run->watch || !period->steady_known)
            play(core, 0, NULL);
        outcome.steady = period->steady;
        outcome.estimated = period->estimated;
        outcome.gave_up = period->gave_up;
    }
    return outcome;
}

Outcome engine_run(Engine *engine, const Plan *plan, const Run *run)
{
    bool known;

    program_compile(&engine->program, plan);
    Outcome *kept = memo_place(&engine->memo, plan, &engine->program, run, &known);
    if (!kept)
        return run_program(engine, plan, run);
    if (!known)
        *kept = run_program(engine, plan, run);
    return *kept;
}
