/* Prepares a core for each run, and puts the outcome together. */
#include "engine.h"

#include "observer.h"
#include "period.h"

#include <stdlib.h>

enum { KEY_WORDS = 320, MEMO_BYTES = 4 << 20 }; /* longer programs seldom recur */

struct Engine {
    Program program;
    Period period;
    Core core;
    /* The outcomes of short programs. Half the basic blocks of real code differ from an earlier one
     * only in registers and constants, and so compile to the same steps. */
    Map memo;
    size_t memo_bytes;
};

Engine *engine_new(void)
{
    return xcalloc(1, sizeof(Engine));
}

void engine_free(Engine *engine)
{
    Core *core = &engine->core;

    free(core->rob.slots);
    free(core->scheduler.queues);
    free(core->scheduler.active);
    free(core->retired.finishes);
    free(core->ports.holds);
    free(core->order.ring);
    arena_free(&core->scheduler.waiters);
    map_free(&engine->memo);
    free(engine->period.snapshots);
    free(engine->period.words);
    free(engine->program.steps);
    free(engine->program.links);
    free(engine->program.incoming);
    free(engine->program.starts);
    free(engine);
}

/* A slot is filled in when its op is dispatched, so a short run touches little of the ring. */
static void reset_slots(Core *core)
{
    const int64_t wanted = later(RECENT_OPS, core->program->furthest) + core->program->window;
    const size_t size = power_of_two((uint64_t)wanted + 1);

    if (size > core->rob.slots_room) {
        free(core->rob.slots);
        core->rob.slots = xcalloc(core->rob.slots_room = size, sizeof(Slot));
    }
    core->rob.mask = (int64_t)size - 1;
}

static void reset_queue(Core *core, const Usage *usage)
{
    Queue *queue = &core->scheduler.queues[usage->id];

    *queue = (Queue){{INT64_MIN, &queue->line, &queue->line}, usage};
}

static void reset_scheduler(Core *core)
{
    const size_t nusages = core->plan->machine->usages.count;

    RESERVE(core->scheduler.queues, core->scheduler.queues_room, nusages);
    RESERVE(core->scheduler.active, core->scheduler.active_room, nusages + 1);
    core->scheduler.nactive = 0;
    if (core->program->assigns)
        core->assignment = (Assignment){0};
    core->assignment.bus_waited = false;
    for (size_t i = 0; i < core->program->nsteps; i++) {
        const Usage *usage = core->program->steps[i].usage;

        reset_queue(core, usage);
        for (uint64_t rest = usage->options; rest; rest &= rest - 1)
            reset_queue(core, usage->narrowed[lowest_bit(rest)]);
    }
    for (; core->scheduler.sleepers; core->scheduler.sleepers &= core->scheduler.sleepers - 1)
        core->scheduler.wheel[lowest_bit(core->scheduler.sleepers)] = NULL;
    /* The last run may have been halted, with waiters in use. */
    if (core->scheduler.nissued < core->rob.tail) {
        core->scheduler.spare_waiters = NULL;
        arena_reset(&core->scheduler.waiters);
    }
}

/* Runs some iterations; with none, as many as the steady state takes. */
static void play(Core *core, int64_t iterations, Observer *observer)
{
    const Machine *machine = core->plan->machine;
    const Program *program = core->program;

    reset_scheduler(core);
    core->observer = observer;
    core->now = core->retired.written = 0;
    core->rob.head = core->rob.tail = core->front.fetched = core->scheduler.nissued = core->visits =
        0;
    core->total = iterations ? iterations * (int64_t)core->plan->nops : NEVER;
    core->dispatch.step = core->front.fetch_step = program->steps;
    core->dispatch.room = program->room;
    core->dispatch.carry = 0;
    core->front.credit = earlier(core->plan->fetch_rate, core->plan->fetch_cap);
    core->front.queue_room = machine->params[PARAM_UOP_QUEUE];
    reset_slots(core);
    ports_reset(&core->ports, machine, program->rotating & ~(observer ? 0 : program->symmetric),
                observer != NULL);
    order_reset(&core->order, program->window, machine->params[PARAM_MAY_ALIAS]);
    period_reset(core, !iterations);
    if (observer)
        observer_begin(core, iterations);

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
        /* The bottleneck analysis listens to every cycle. */
        const bool plain =
            run->plain || (run->observer && run->observer->wants & OBSERVE_BOTTLENECK);

        if (plain && is_too_long(core, run->iterations))
            return (Outcome){.gave_up = true};
        core->plain = plain;
        play(core, run->iterations, run->observer);
        outcome.cycles = core->now + 1 + period->skipped;
        outcome.gave_up = period->gave_up;
    }
    /* An observer sees more of the state, so it may find the period later than a run without one.
     */
    if (run->steady && !outcome.gave_up) {
        core->plain = run->plain;
        if (!run->iterations || run->observer || !period->steady_known)
            play(core, 0, NULL);
        outcome.steady = period->steady;
        outcome.estimated = period->estimated;
        outcome.gave_up = period->gave_up;
    }
    return outcome;
}

Outcome engine_run(Engine *engine, const Plan *plan, const Run *run)
{
    uint64_t key[KEY_WORDS];

    program_compile(&engine->program, plan);
    const size_t words = run->observer || run->plain
                             ? 0
                             : program_describe(&engine->program, plan, key + 2, KEY_WORDS - 2);
    if (!words)
        return run_program(engine, plan, run);
    if (engine->memo_bytes > MEMO_BYTES) {
        map_free(&engine->memo);
        engine->memo_bytes = 0;
    }
    key[0] = (uintptr_t)plan->machine;
    key[1] = (uint64_t)run->iterations << 1 | run->steady;
    const size_t known = engine->memo.count, length = (words + 2) * sizeof *key;
    Outcome *outcome = map_object(&engine->memo, key, length, sizeof *outcome);

    if (engine->memo.count > known) {
        *outcome = run_program(engine, plan, run);
        engine->memo_bytes += length;
    }
    return *outcome;
}
