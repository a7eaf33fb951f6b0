#include "pipeline.h"

#include "calendar.h"
#include "misses.h"
#include "wrong_path.h"

enum {
    RING = 1024,      /* entries; no queue is longer */
    GRANULE_BITS = 2, /* stores are looked up by 4 bytes */
    GRANULES = 2048,
    NEIGHBOURS = 16, /* narrower stores to one granule that are looked past */
    LOAD_HABITS = 1024,
    QUEUED_CYCLES = 10,    /* by which decoded micro-ops can be ahead of dispatch */
    PREDICTED_CYCLES = 16, /* by which the predictor, and with it the prefetch of code, can be */
    WAKE_UP = 2 * CYCLE,   /* an op that waits no longer hardly fills the scheduler */
};

/* A queue that is filled and emptied in order: when each entry is free again. */
typedef struct {
    uint32_t count, size;
    Time free[RING];
} Queue;

/* Who is charged for a stall. */
typedef struct {
    Tally *tally; /* NULL for code that does not count */
    uint32_t visit;
    StallKind stall;
} Culprit;

/* An op that keeps all younger ones from retiring until some time. */
typedef struct {
    Time until;
    Culprit culprit;
} Blocker;

/* The part of a miss's delay that has held nothing up yet. An op that is late because of it passes
 * the blame back to the load. */
typedef struct {
    Time ready; /* it holds for a register while that is ready then */
    Time owed;
    Culprit culprit;
} Debt;

/* What is worked out for an op beside its time. */
typedef struct {
    Time early; /* its issue or its load's end on a wrong path, if that was sooner */
    Debt debt;
} Aside;

typedef struct {
    uint64_t address, end;
    Time issue, early, retired, written;
    const Uop *uop;
    Culprit culprit;
    uint16_t neighbour; /* the store before it to its first granule */
} Store;

struct Pipeline {
    const int *params;
    const Ledger *ledger;
    bool in_order;
    Time slot, retire_slot, fetch_turn, load_turn;
    Time dispatch, retired;  /* of the last op */
    Time fetched, predicted; /* where the two halves of the front end have got to */
    Time arrived;            /* the last code that missed */
    Time resolved;           /* the last branch */
    Time alone_until, loads_free, stalls_free;
    bool decoding;
    uint32_t last_visit;
    uint32_t first_blocker, nblockers, nstores, store_queue;
    int stores_left; /* that the cycle of the last store has room for */
    Time *ready;     /* by register */
    Debt *debts;     /* the same */
    Time debts_end;
    WrongPath wrong_path;
    Queue window, results, waiting, loads;
    Blocker blockers[RING];
    Store stores[RING];
    uint16_t writers[GRANULES];      /* the last store to an address */
    uint16_t distances[LOAD_HABITS]; /* by load: the last two to its writer, in stores */
    Calendar calendar;
    Misses misses;
};

static uint32_t queue_size(int wanted, int otherwise)
{
    const int size = wanted > 0 ? wanted : otherwise;

    return size > 0 && size < RING ? (uint32_t)size : RING - 1;
}

Pipeline *pipeline_new(const Machine *machine, Arena *arena)
{
    Pipeline *pipeline = xcalloc(1, sizeof *pipeline);
    const int *params = pipeline->params = machine->params;

    pipeline->in_order = machine->in_order;
    pipeline->slot = CYCLE / machine->dispatch_width;
    pipeline->retire_slot = machine->retire_width ? CYCLE / machine->retire_width : 0;
    pipeline->fetch_turn = CYCLE / MAX(1, params[PARAM_UOP_CACHE_PIPES]);
    pipeline->load_turn = params[PARAM_CACHE_LOADS] ? CYCLE / params[PARAM_CACHE_LOADS] : 0;
    pipeline->ready = arena_alloc(arena, machine->nregisters + 1, sizeof(Time));
    pipeline->window.size = queue_size(machine->in_order ? 0 : machine->rob_size, 0);
    pipeline->results.size = queue_size(params[PARAM_RESULTS_IN_FLIGHT], 0);
    pipeline->waiting.size = queue_size(params[PARAM_WAITING_OPS], 0);
    pipeline->loads.size = queue_size(params[PARAM_LOADS_IN_FLIGHT], machine->load_queue);
    pipeline->store_queue = queue_size(params[PARAM_STORES_IN_FLIGHT], machine->store_queue);
    pipeline->debts = arena_alloc(arena, machine->nregisters + 1, sizeof(Debt));
    pipeline->wrong_path = (WrongPath){
        .reach = machine->in_order ? 0 : MIN(pipeline->window.size, pipeline->results.size),
        .slot = pipeline->slot,
        .registers = arena_alloc(arena, machine->nregisters + 1, sizeof(struct Early))};
    misses_open(&pipeline->misses, params);
    return pipeline;
}

static inline Time queue_opens(const Queue *queue)
{
    return queue->free[(queue->count - queue->size) % RING];
}

/* With no entries, the next one overwrites the time. Those after the first keep an older time. */
static inline void queue_add(Queue *queue, uint32_t entries, Time free)
{
    queue->free[queue->count % RING] = free;
    queue->count += entries;
}

static inline Culprit culprit_of(const Execution *step, size_t site, StallKind stall)
{
    return (Culprit){step->flags & STEP_COUNTS ? step->code->tallies + site : NULL, step->visit,
                     stall};
}

/* Dispatch waits until a later time. */
static inline void charge(Pipeline *pipeline, Culprit culprit, Time until)
{
    const Ledger *ledger = pipeline->ledger;

    if (ledger && culprit.tally) {
        const double time = (double)(until - pipeline->dispatch) * ledger->weight;

        if (!culprit.tally->stalls)
            culprit.tally->stalls = arena_alloc(ledger->arena, STALL_KINDS, sizeof(double));
        culprit.tally->stalls[culprit.stall] += time;
        ledger->visits[culprit.visit].by[cause_of(culprit.stall)] += time;
    }
    pipeline->dispatch = until;
}

static inline void add_blocker(Pipeline *pipeline, Time until, Culprit culprit)
{
    pipeline->blockers[pipeline->nblockers % RING] = (Blocker){until, culprit};
    pipeline->nblockers += until > pipeline->retired;
    pipeline->retired = max_time(pipeline->retired, until);
}

/* Dispatch waits for the oldest ops, each in its turn, and then for `other`. */
static void wait_for_blockers(Pipeline *pipeline, Time until, Culprit other)
{
    if (!pipeline->ledger) {
        pipeline->dispatch = max_time(pipeline->dispatch, until);
        return;
    }
    if (pipeline->nblockers - pipeline->first_blocker >= RING)
        pipeline->first_blocker = pipeline->nblockers - RING + 1;
    for (; pipeline->first_blocker != pipeline->nblockers; pipeline->first_blocker++) {
        const Blocker *oldest = &pipeline->blockers[pipeline->first_blocker % RING];
        const StallKind stall = oldest->culprit.stall;
        const bool misses = stall > STALL_L1 && stall <= STALL_TLB;

        if (oldest->until > pipeline->dispatch)
            charge(pipeline, misses || other.stall != STALL_SPECULATION ? oldest->culprit : other,
                   min_time(oldest->until, until));
        if (oldest->until >= until)
            return;
    }
    charge(pipeline, other, until);
}

static inline Time next_turn(const Pipeline *pipeline, Time time)
{
    return (time + pipeline->fetch_turn - 1) / pipeline->fetch_turn * pipeline->fetch_turn;
}

/* The front end goes to a branch's target, at once or after the wrong path. */
static void follow_branch(Pipeline *pipeline, const Execution *step)
{
    const int *params = pipeline->params;

    if (step->flags & STEP_MISPREDICTED) {
        const Time back = max_time(pipeline->dispatch, pipeline->resolved) +
                          (Time)params[PARAM_MISPREDICT_PENALTY] * CYCLE;
        const Execution branch = {
            .code = step->from, .visit = pipeline->last_visit, .flags = step->flags};

        wait_for_blockers(pipeline, back,
                          culprit_of(&branch, step->from->block->nsites - 1U, STALL_SPECULATION));
        pipeline->fetched = pipeline->predicted = back;
        return;
    }
    Time bubble = step->from->bubble;
    if (step->flags & STEP_NEW_TARGET)
        bubble +=
            (Time)MAX(params[PARAM_SLOW_TARGET_CYCLES], params[PARAM_NEW_TARGET_CYCLES]) * CYCLE;
    else if (step->flags & STEP_SLOW_TARGET)
        bubble += (Time)params[PARAM_SLOW_TARGET_CYCLES] * CYCLE;
    pipeline->predicted += pipeline->fetch_turn + bubble;
    pipeline->fetched =
        max_time(next_turn(pipeline, pipeline->fetched) + step->from->bubble, pipeline->predicted);
    /* Only the decoders find a branch that the predictor does not know. */
    if (step->flags & STEP_NO_TARGET)
        pipeline->predicted = pipeline->fetched += (Time)params[PARAM_TARGET_MISS_CYCLES] * CYCLE;
}

/* Code is asked for as soon as it is predicted, so a miss is hidden while the predictor is ahead.
 */
static void fetch_code(Pipeline *pipeline, const Execution *step)
{
    const Code *code = step->code;
    const bool decodes = step->flags & STEP_DECODED;

    if (step->fetch) {
        const Misses *misses = &pipeline->misses;
        const int level = step->fetch & FOUND_LEVEL;
        const Time lines = (Time)((code->end - 1) / LINE_BYTES - code->start / LINE_BYTES + 1);

        pipeline->arrived = max_time(pipeline->arrived + lines * misses->fetching[level],
                                     pipeline->predicted + translation_time(misses, step->fetch) +
                                         misses->latency[level]);
        pipeline->fetched = max_time(pipeline->fetched, pipeline->arrived);
    }
    if (decodes) {
        pipeline->fetched += code->decoding;
        if (!pipeline->decoding)
            pipeline->fetched += (Time)pipeline->params[PARAM_DECODER_SWITCH] * CYCLE;
    } else {
        pipeline->fetched += code->first_line;
        if (code->other_lines)
            pipeline->fetched = next_turn(pipeline, pipeline->fetched) + code->other_lines;
    }
    pipeline->decoding = decodes;
}

static void run_front_end(Pipeline *pipeline, const Execution *step)
{
    const Code *code = step->code;
    StallKind stall = STALL_FRONT_END;

    pipeline->fetched =
        max_time(pipeline->fetched, pipeline->dispatch - (Time)QUEUED_CYCLES * CYCLE);
    pipeline->predicted =
        max_time(pipeline->predicted, pipeline->fetched - (Time)PREDICTED_CYCLES * CYCLE);
    if (step->from == code && code->pace && !step->fetch &&
        (step->flags & ~(STEP_COUNTS | STEP_DECODED)) == STEP_TAKEN) {
        pipeline->fetched += code->pace;
        stall = (StallKind)code->pace_stall;
    } else {
        if (step->flags & (STEP_TAKEN | STEP_MISPREDICTED))
            follow_branch(pipeline, step);
        fetch_code(pipeline, step);
    }
    /* The block's last op is dispatched no sooner than it is delivered. */
    const Time start = pipeline->fetched - code->slots * pipeline->slot;
    if (start > pipeline->dispatch)
        charge(pipeline, culprit_of(step, 0, stall), start);
}

/* The last store in flight that holds a part of what the load reads, or NULL. */
static inline const Store *writer_for(const Pipeline *pipeline, const Touch *load, Time issue)
{
    const uint64_t end = load->address + load->width;
    const Store *last = NULL;

    for (uint64_t at = load->address >> GRANULE_BITS; at <= (end - 1) >> GRANULE_BITS; at++) {
        const Store *store = &pipeline->stores[pipeline->writers[at % GRANULES]];

        for (int left = NEIGHBOURS; left && store->written > issue; left--) {
            if (store->address < end && store->end > load->address) {
                last = last && last->written >= store->written ? last : store;
                break;
            }
            if (store->address >> GRANULE_BITS != at)
                break;
            store = &pipeline->stores[store->neighbour];
        }
    }
    return last;
}

/* A core that predicts the store can rename only a load whose store is always as far back. */
static bool is_renamed(Pipeline *pipeline, const Store *store, const Uop *uop, uint64_t place)
{
    if (uop->renaming != RENAMED_BY_HABIT)
        return uop->renaming && uop->renaming == store->uop->renaming;

    uint16_t *const last = &pipeline->distances[place % LOAD_HABITS];
    const uint8_t distance = (uint8_t)(pipeline->nstores - (store - pipeline->stores));
    const bool steady = *last == (distance << 8 | distance);

    *last = (uint16_t)(*last << 8 | distance);
    return steady && store->uop->renaming;
}

/* When a load that issues then would have to, to get what a store in flight holds for it. Loads
 * that the store cannot serve wait for it to retire, and take turns (both timed on a Zen 5). */
static Time forward(Pipeline *pipeline, const Store *store, const Uop *uop, const Touch *load,
                    uint64_t place, Time issue)
{
    const Time data = store->issue - uop->latency;

    if (store->address > load->address || store->end < load->address + load->width) {
        const Time stall = (Time)pipeline->params[PARAM_FORWARDING_STALL] * CYCLE;
        const Time retired = store->retired - store->uop->latency - uop->latency;

        if (!stall)
            return max_time(issue, data);
        pipeline->stalls_free = max_time(pipeline->stalls_free, retired) + stall;
        return max_time(issue, pipeline->stalls_free);
    }
    if (store->address == load->address && is_renamed(pipeline, store, uop, place))
        return max_time(pipeline->dispatch - uop->latency, data);
    const Time latency = max_time(uop->forwarding, store->uop->forwarding);
    return max_time(issue, latency ? data + latency : store->issue);
}

/* Returns when the op goes on as if it had hit. */
static Time load(Pipeline *pipeline, const Execution *step, const Uop *uop, const Touch *touch,
                 Time issue, Aside *aside)
{
    const Store *writer = writer_for(pipeline, touch, issue);
    const bool second = touch->flags & TOUCH_SECOND_LINE, again = aside->early < issue;

    pipeline->loads_free = max_time(pipeline->loads_free, pipeline->dispatch);
    issue = max_time(issue, pipeline->loads_free);
    pipeline->loads_free += second && !pipeline->load_turn ? CYCLE : pipeline->load_turn;
    const Time asked = again ? aside->early : issue;
    Arrival arrival =
        misses_await(&pipeline->misses, touch, min_time(pipeline->dispatch, asked), asked);
    if (again)
        aside->early = writer ? max_time(asked, writer->early) : arrival.ready;
    arrival.ready = max_time(arrival.ready, issue);
    if (touch->flags & TOUCH_PREFETCHES) {
        /* It is done once it has a miss buffer. */
        arrival.ready =
            max_time(issue, pipeline->misses.buffers_free - pipeline->misses.latency[LEVEL_MEMORY]);
        arrival.translated = 0;
    } else if (writer) {
        const uint64_t place = step->code->start + uop->site;

        arrival = (Arrival){0, forward(pipeline, writer, uop, touch, place, issue), STALL_L1};
    } else if (second) {
        arrival.ready += (Time)pipeline->params[PARAM_SPLIT_LATENCY] * CYCLE;
    }
    if (!again)
        aside->early = arrival.ready;
    if (arrival.stall || arrival.translated)
        aside->debt =
            (Debt){0, min_time(arrival.ready, pipeline->retired - uop->latency) - issue,
                   culprit_of(step, uop->site, arrival.stall ? arrival.stall : STALL_TLB)};
    if (arrival.translated)
        add_blocker(pipeline, arrival.translated + (arrival.stall ? 0 : uop->latency),
                    culprit_of(step, uop->site, STALL_TLB));
    add_blocker(pipeline, arrival.ready + uop->latency, culprit_of(step, uop->site, arrival.stall));
    queue_add(&pipeline->loads, 1, pipeline->retired);
    return arrival.ready;
}

/* Stores are written in order, and share a cycle only within a line. */
static Time writing_time(Pipeline *pipeline, const Touch *touch, const Store *before)
{
    const int *params = pipeline->params;
    const int path = params[PARAM_CACHE_STORE_BYTES], line = params[PARAM_STORE_LINE];
    const uint64_t boundary = (uint64_t)params[PARAM_STORE_BOUNDARY];
    Time time = 0;

    if (touch->flags & TOUCH_SECOND_LINE)
        return touch->address % 4096 ? CYCLE : (Time)params[PARAM_PAGE_SPLIT_CYCLES] * CYCLE;
    if (!params[PARAM_CACHE_STORES])
        return 0;
    if (line && (touch->address ^ before->address) >= (uint64_t)line)
        pipeline->stores_left = 0;
    pipeline->stores_left -= path && touch->width > path ? touch->width / path : 1;
    for (; pipeline->stores_left < 0; time += CYCLE)
        pipeline->stores_left += params[PARAM_CACHE_STORES];
    if (boundary && (touch->address ^ (touch->address + touch->width - 1)) >= boundary)
        time += CYCLE;
    return time;
}

/* The line is asked for at issue, and written once the store has retired. A full queue holds up the
 * op after the one that filled it. */
static void store(Pipeline *pipeline, const Execution *step, const Uop *uop, const Touch *touch,
                  Time issue, Time early)
{
    const Store *before = &pipeline->stores[(pipeline->nstores - 1) % RING];
    const Arrival arrival = misses_await(&pipeline->misses, touch, pipeline->dispatch, issue);
    const uint16_t at = pipeline->nstores++ % RING;
    const uint64_t end = touch->address + touch->width;

    if (arrival.translated)
        add_blocker(pipeline, arrival.translated, culprit_of(step, uop->site, STALL_TLB));
    const Time retired = max_time(pipeline->retired, issue + uop->latency);
    pipeline->stores[at] = (Store){
        .address = touch->address,
        .end = end,
        .issue = issue,
        .early = early,
        .retired = retired,
        .written = max_time(
            max_time(retired + (Time)pipeline->params[PARAM_LOAD_LATENCY] * CYCLE, arrival.ready),
            before->written + writing_time(pipeline, touch, before)),
        .uop = uop,
        .culprit = culprit_of(step, uop->site, STALL_STORE),
        .neighbour = pipeline->writers[(touch->address >> GRANULE_BITS) % GRANULES],
    };
    for (uint64_t granule = touch->address >> GRANULE_BITS; granule <= (end - 1) >> GRANULE_BITS;
         granule++)
        pipeline->writers[granule % GRANULES] = at;

    const Store *oldest = &pipeline->stores[(pipeline->nstores - pipeline->store_queue) % RING];
    if (oldest->retired > pipeline->dispatch)
        wait_for_blockers(pipeline, oldest->retired, oldest->culprit);
    if (oldest->written > pipeline->dispatch)
        charge(pipeline, oldest->culprit, oldest->written);
}

/* The debt of the source that the op waited for. */
static Debt inherited_debt(const Pipeline *pipeline, const Uop *uop, Time ready)
{
    for (int i = 0; i < SOURCE_LIMIT; i++) {
        const Debt *debt = &pipeline->debts[uop->sources[i]];

        if (debt->ready + uop->waits[i] == ready && debt->ready == pipeline->ready[uop->sources[i]])
            return *debt;
    }
    return (Debt){0};
}

/* Charges the load for as long as the op holds others up, and leaves the rest with its results. */
static void pass_debt_on(Pipeline *pipeline, const Uop *uop, Debt debt)
{
    const Time paid = min_time(debt.owed, max_time(0, pipeline->resolved - pipeline->retired));

    add_blocker(pipeline, pipeline->retired + paid, debt.culprit);
    for (int i = 0; i < RESULT_LIMIT; i++)
        pipeline->debts[uop->results[i]] =
            (Debt){pipeline->ready[uop->results[i]], debt.owed - paid, debt.culprit};
    pipeline->debts_end = max_time(pipeline->debts_end, pipeline->resolved);
}

/* Returns the touches that are left. */
static inline const Touch *run_uop(Pipeline *pipeline, const Execution *step, size_t index,
                                   const Touch *touch, const Touch *end)
{
    const Uop *uop = &step->code->uops[index];
    Time *const registers = pipeline->ready;
    Time ready = 0;

#pragma GCC unroll 4
    for (int i = 0; i < SOURCE_LIMIT; i++)
        ready = max_time(ready, registers[uop->sources[i]] + uop->waits[i]);
    const Time opens =
        max_time(max_time(queue_opens(&pipeline->window), queue_opens(&pipeline->results)),
                 max_time(queue_opens(&pipeline->waiting), queue_opens(&pipeline->loads)));
    const Time dispatch = pipeline->in_order ? max_time(opens, ready) : opens;
    if (dispatch > pipeline->dispatch)
        wait_for_blockers(pipeline, dispatch, culprit_of(step, uop->site, STALL_PORT));

    ready = max_time(ready, pipeline->dispatch);
    if (uop->alone) {
        ready = max_time(ready, pipeline->alone_until);
        pipeline->alone_until = ready + uop->alone;
    }
    const Time issue = calendar_issue(&pipeline->calendar, uop, ready);
    queue_add(&pipeline->waiting, uop->ndemands && issue > pipeline->dispatch + WAKE_UP, issue);
    if (pipeline->in_order && issue > pipeline->dispatch)
        charge(pipeline, culprit_of(step, uop->site, STALL_PORT), issue);
    pipeline->retired += uop->slots * pipeline->retire_slot;

    const bool guessed = wrong_path_reaches(&pipeline->wrong_path);
    Aside aside = {.early = guessed ? wrong_path_issue(&pipeline->wrong_path, step->code, uop,
                                                       registers, issue)
                                    : issue};
    if (pipeline->debts_end > pipeline->dispatch)
        aside.debt = inherited_debt(pipeline, uop, ready);

    Time start = issue;
    for (const Touch *first = touch; touch < end && touch->uop <= index; touch++) {
        if (touch->flags & TOUCH_STORES)
            store(pipeline, step, uop, touch, start, aside.early);
        else
            start = max_time(touch == first ? INT64_MIN : start,
                             load(pipeline, step, uop, touch, issue, &aside));
    }
#pragma GCC unroll 4
    for (int i = 0; i < RESULT_LIMIT; i++)
        registers[uop->results[i]] = start + uop->latencies[i];
    pipeline->resolved = start + uop->latency;
    if (guessed)
        wrong_path_finish(&pipeline->wrong_path, uop, registers, max_time(0, start - aside.early));
    if (aside.debt.owed > 0 && pipeline->ledger)
        pass_debt_on(pipeline, uop, aside.debt);
    add_blocker(pipeline, pipeline->resolved,
                culprit_of(step, uop->site, issue > ready ? STALL_PORT : STALL_CHAIN));
    queue_add(&pipeline->window, uop->slots, pipeline->retired);
    queue_add(&pipeline->results, uop->allocates, pipeline->retired);
    pipeline->dispatch += uop->slots * pipeline->slot;
    return touch;
}

Time pipeline_run(Pipeline *pipeline, const Execution *steps, size_t count, const Touch **touches,
                  const Ledger *ledger)
{
    const Touch *touch = *touches;
    Time time = 0;

    pipeline->ledger = ledger;
    for (const Execution *step = steps; step < steps + count; step++) {
        const Touch *const end = touch + step->ntouches;
        const Time began = pipeline->dispatch;

        if (step->flags & STEP_MISPREDICTED)
            wrong_path_guess(&pipeline->wrong_path, step, steps + count, pipeline->ready, began,
                             pipeline->resolved);
        run_front_end(pipeline, step);
        for (size_t i = 0; i < step->code->nuops; i++)
            touch = run_uop(pipeline, step, i, touch, end);
        if (pipeline->dispatch < began + step->code->least_time)
            charge(pipeline, culprit_of(step, 0, STALL_PORT), began + step->code->least_time);
        pipeline->last_visit = step->visit;
        if (!(step->flags & STEP_COUNTS))
            continue;
        time += pipeline->dispatch - began;
        if (ledger) {
            step->code->samples += step->code->samples < UINT32_MAX;
            step->code->weight += ledger->weight;
            ledger->visits[step->visit].by[CAUSE_RETIRING] += ledger->weight;
        }
    }
    *touches = touch;
    return time;
}

void pipeline_drain(Pipeline *pipeline, const Ledger *ledger)
{
    pipeline->ledger = ledger;
    pipeline->wrong_path.oldest = pipeline->wrong_path.count;
    if (pipeline->retired > pipeline->dispatch)
        wait_for_blockers(pipeline, pipeline->retired, (Culprit){0});
}
