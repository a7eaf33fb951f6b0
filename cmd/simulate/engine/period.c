#include "period.h"

#include "watch.h"

#include <stdlib.h>
#include <string.h>

enum {
    USUAL_BUDGET = 100,      /* iterations: the default run then settles the steady state too */
    LEAST_BUDGET = 8,        /* for long regions */
    BUDGET_OPS = 20000,      /* which are those that would pass this many ops */
    RETIRED_ITERATIONS = 32, /* that a short region gets beyond those that fill the ROB */
    CANDIDATE_LIMIT = 32,    /* older marks that are tried against a new one */
    LASTING_SHARE = 8,       /* the run grows by one part in this between lasting marks */
    PATIENCE_OPS = 1 << 21,  /* for a period to show in a run that would pass WORK_LIMIT */
    LONG_LATENCY = 64,
    BURSTS = 16,                          /* that a region with such a latency gets */
    FIXED_WORDS = 8 + 2 * RESOURCE_LIMIT, /* what describe() writes at most, but for holds */
    PROGRESS_OPS = 1 << 16,
};

/* Behind such an op, a whole reorder buffer of iterations retires in one burst. -1 if none. */
static int64_t first_long_op(const Plan *plan)
{
    for (size_t i = 0; i < plan->nops; i++)
        if (plan->ops[i].latency >= LONG_LATENCY)
            return (int64_t)i;
    return -1;
}

/* The iterations after which a steady state is estimated if no period has shown. */
static int64_t period_budget(const Core *core)
{
    const int64_t usual =
        earlier(later(BUDGET_OPS / (int64_t)core->plan->nops, LEAST_BUDGET), USUAL_BUDGET);
    const int64_t in_flight = core->plan->machine->rob_size / later(core->program->rob_entries, 1);
    const int64_t bursts = core->period->long_op >= 0 ? BURSTS * in_flight : 0;

    return later(later(usual, bursts), in_flight + earlier(usual, RETIRED_ITERATIONS));
}

void period_reset(Core *core, bool only_steady)
{
    Period *period = core->period;

    period->long_op = first_long_op(core->plan);
    const int64_t iterations = period_budget(core);
    period->ops = period->cycles = period->skipped = period->reported = period->most_in_flight = 0;
    period->steady_known = period->estimated = period->gave_up = period->measuring = false;
    period->budget = iterations * (int64_t)core->plan->nops;
    period->only_steady = only_steady;
    period->nmarks = period->nwords = 0;
    period->next_lasting = RECENT_OPS / 2;
    core->next_look = (int64_t)core->plan->nops;
    core->nfinishes = 0;
    core->finishes_wanted = (size_t)iterations;
    RESERVE(core->finishes, core->finishes_room, core->finishes_wanted);
}

/* An op as of cycle `now`: if it had issued, for how long it could still hold others up. */
static inline uint64_t slot_state(const Core *core, const Slot *slot, Cycle now)
{
    const Step *step = slot->step;
    const bool opens = step->flags & STEP_ORDERED && slot->opens_batch;

    if (slot->issued <= now)
        return (uint64_t)later(later(slot->issued + step->reach, slot->done) - now, 0) << 2 | opens;
    return (uint64_t)(core->program->late ? later(slot->floor - now, 0) : 0) << 2 | 2 | opens;
}

/* States that wait for long ops differ in little else, so this spares comparing all their slots. */
static uint64_t hash_long_ops(const Core *core)
{
    const int64_t nops = (int64_t)core->plan->nops, op = core->period->long_op;
    uint64_t hash = 0;

    if (op < 0)
        return 0;
    for (int64_t number = core->head + (op + nops - core->head % nops) % nops; number < core->tail;
         number += nops)
        hash = hash * 1000003 + slot_state(core, slot_at(core, number), core->now);
    return hash;
}

/* Writes the state that the slots do not imply, and that hash, relative to the present.
 * Returns its end. */
static uint64_t *describe(const Core *core, uint64_t *word)
{
    const Ports *ports = &core->ports;

    *word++ = (uint64_t)(core->step - core->program->steps) << 32 | (uint32_t)core->carry;
    *word++ = (uint64_t)(core->tail - core->head) << 32 | (uint64_t)(core->tail - core->nissued);
    *word++ = (uint64_t)later(core->fetched - core->tail, 0) << 32 |
              (uint64_t)later(core->written - core->now, 0);
    *word++ = (uint64_t)core->credit;
    *word++ = ports->full;
    *word++ = hash_long_ops(core);
    for (uint64_t rest = ports->rotating; rest; rest &= rest - 1) {
        *word++ = ports->turns[lowest_bit(rest)].left;
        *word++ = ports->turns[lowest_bit(rest)].spent;
    }
    for (const Hold *hold = ports->holds; hold < ports->holds + ports->nholds; hold++)
        *word++ = (uint64_t)(hold->until - core->now) << 16 | (uint64_t)hold->resource << 8 |
                  (ports->watched ? hold->unit : 0);
    return word;
}

/* Writes the ops in flight, and those before them that still matter. Returns how many words. */
static size_t describe_slots(const Core *core, size_t at)
{
    Period *period = core->period;
    size_t count = 0;

    for (int64_t number = later(core->head - core->program->lingering, 0); number < core->tail;
         number++) {
        const Slot *slot = slot_at(core, number);
        const uint64_t state = slot_state(core, slot, core->now);

        if (number < core->head && state <= 1)
            continue;
        RESERVE(period->words, period->words_room, at + count + 2);
        period->words[at + count++] =
            (uint64_t)(core->tail - number) << 32 | (uint64_t)(slot->step - core->program->steps);
        period->words[at + count++] = state;
    }
    return count;
}

static bool same_words(const Period *period, size_t a, size_t b, size_t count)
{
    return !memcmp(&period->words[a], &period->words[b], count * sizeof *period->words);
}

/* Whether those ops are as the ring says that they were at a mark. */
static bool same_slots(const Core *core, const Mark *mark)
{
    const int64_t shift = core->tail - mark->tail, first = core->head - core->program->lingering;

    if (first < shift || core->tail - (first - shift) > core->slot_mask)
        return false;
    for (int64_t number = core->tail; number-- > first;) {
        const Slot *slot = slot_at(core, number), *old = slot_at(core, number - shift);

        if (slot->step != old->step ||
            slot_state(core, slot, core->now) != slot_state(core, old, mark->now))
            return false;
    }
    return true;
}

/* The present state, in words that are not yet taken. */
static Mark make_mark(const Core *core)
{
    Period *period = core->period;
    Mark mark = {.tail = core->tail, .now = core->now, .first_word = (uint32_t)period->nwords};

    RESERVE(period->words, period->words_room, period->nwords + FIXED_WORDS + core->ports.nholds);
    uint64_t *words = &period->words[period->nwords];
    mark.nwords = (uint32_t)(describe(core, words) - words);
    for (size_t i = 0; i < mark.nwords; i++)
        mark.hash = (mark.hash << 7 | mark.hash >> 57) + words[i];
    mark.hash *= UINT64_C(0x9e3779b97f4a7c15);

    /* Buckets are never cleared: one is empty unless it names a mark that belongs in it. */
    const int last = period->buckets[mark.hash >> 56];
    const bool empty =
        (size_t)last >= period->nmarks || period->marks[last].hash >> 56 != mark.hash >> 56;
    mark.older = empty ? -1 : last;
    return mark;
}

static void make_lasting(const Core *core, Mark *mark)
{
    if (!mark->lasting)
        mark->nslot_words = (uint32_t)describe_slots(core, mark->first_word + mark->nwords);
    mark->lasting = true;
}

static bool same_state(const Core *core, Mark *mark, const Mark *old)
{
    if (old->hash != mark->hash || old->nwords != mark->nwords ||
        !same_words(core->period, old->first_word, mark->first_word, mark->nwords))
        return false;
    if (!old->lasting)
        return same_slots(core, old);
    make_lasting(core, mark);
    return old->nslot_words == mark->nslot_words &&
           same_words(core->period, old->first_word + old->nwords, mark->first_word + mark->nwords,
                      mark->nslot_words);
}

/* Returns an earlier mark of the present state. Failing that, it may mark it, and returns NULL. */
static const Mark *find_mark(const Core *core)
{
    Period *period = core->period;
    Mark mark = make_mark(core);

    for (int at = mark.older, tries = 0; at >= 0 && tries < CANDIDATE_LIMIT; tries++) {
        if (same_state(core, &mark, &period->marks[at]))
            return &period->marks[at];
        at = period->marks[at].older;
    }
    if (core->tail >= period->next_lasting) {
        period->next_lasting = core->tail + core->tail / LASTING_SHARE;
        make_lasting(core, &mark);
    } else if (core->tail < RECENT_OPS) {
        mark.lasting = false;
        mark.nslot_words = 0;
    } else {
        return NULL;
    }
    RESERVE(period->marks, period->marks_room, period->nmarks + 1);
    period->buckets[mark.hash >> 56] = (uint16_t)period->nmarks;
    period->marks[period->nmarks++] = mark;
    period->nwords += mark.nwords + mark.nslot_words;
    return NULL;
}

static bool repeats_after(const Cycle *finishes, size_t count, size_t step)
{
    for (size_t i = step + 1; i < count; i++)
        if (finishes[i] - finishes[i - step] != finishes[step] - finishes[0])
            return false;
    return true;
}

/* Iterations often finish in a rhythm long before the queues have settled. Failing that, the slope
 * of the line that fits them best. The first half is left out as warm-up. */
static double estimate_steady(const Core *core)
{
    const size_t count = core->nfinishes - core->nfinishes / 2;
    const Cycle *finishes = core->finishes + core->nfinishes / 2;
    double moment = 0, spread = 0;

    if (count < 2)
        return (double)core->now / (double)core->finishes_wanted;
    for (size_t step = 1; step <= count / 2; step++)
        if (repeats_after(finishes, count, step) && finishes[step] > finishes[0])
            return (double)(finishes[step] - finishes[0]) / (double)step;
    for (size_t i = 0; i < count; i++) {
        const double x = (double)i - (double)(count - 1) / 2;
        moment += x * (double)(finishes[i] - finishes[0]);
        spread += x * x;
    }
    return moment / spread;
}

static void search(Core *core)
{
    Period *period = core->period;

    if (!period->steady_known && core->tail >= period->budget) {
        period->steady = estimate_steady(core);
        period->steady_known = period->estimated = true;
    }
    /* A state with more ops in flight than ever is new, and seldom the last of its kind. */
    if (core->tail - core->head > period->most_in_flight && core->tail < RECENT_OPS / 2) {
        period->most_in_flight = core->tail - core->head;
        return;
    }
    const Mark *mark = core->tail < core->total && !period->ops ? find_mark(core) : NULL;
    if (!mark)
        return;
    period->ops = core->tail - mark->tail;
    period->cycles = core->now - mark->now;
    if (!period->steady_known)
        period->steady = (double)period->cycles * (double)core->plan->nops / (double)period->ops;
    period->steady_known = true;
}

/* Takes whole periods off the rest of the run. A watch first has to count what one of them adds. */
static void skip_periods(Core *core)
{
    Period *period = core->period;

    if (core->watch && !period->measuring) {
        if (watch_begin_period(core)) {
            period->measuring = true;
            core->next_look = core->tail + period->ops;
        }
        return;
    }
    const int64_t periods = later(core->total - core->tail - 1, 0) / period->ops;
    core->total -= periods * period->ops;
    period->skipped = periods * period->cycles;
    core->next_look = NEVER;
    if (core->watch)
        watch_repeat_period(core->watch, periods);
}

/* Whether the run has passed WORK_LIMIT, or would for want of a period. */
static bool is_hopeless(const Core *core)
{
    const Period *period = core->period;

    if (core->tail + core->visits > WORK_LIMIT)
        return true;
    return !period->only_steady && !period->ops && core->total > WORK_LIMIT &&
           core->tail > later(PATIENCE_OPS, period->budget);
}

bool period_look(Core *core)
{
    Period *period = core->period;
    const int64_t nops = (int64_t)core->plan->nops;

    core->next_look = core->tail - core->step->op + nops;
    search(core);
    if (period->only_steady && period->steady_known)
        return false;
    if (period->ops && !core->plain)
        skip_periods(core);
    if (core->tail + core->visits - period->reported >= PROGRESS_OPS) {
        period->reported = core->tail + core->visits;
        period->gave_up = is_hopeless(core);
        progress((unsigned long)(core->tail / PROGRESS_OPS * PROGRESS_OPS), "instructions");
    }
    return !period->gave_up;
}

void period_free(Period *period)
{
    free(period->marks);
    free(period->words);
}
