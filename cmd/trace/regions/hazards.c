#include "regions.h"

#include "lib/order.h"

#include <stdlib.h>

enum { LEAST_STEPS = 24, LINE = 64, LEAST_STRIDE = 16, HISTORY_LIMIT = 32 };
/* In a longer pattern, one odd outcome is within most_misses. */
enum { LONGEST_PERIOD = 12 };
/* In instructions, where a core leaves them to microcode. */
enum { SUBNORMAL_COST = 150 };

static const double most_misses = 0.08;

/* Each predicts that a branch does what it did the last two times that it had the same history:
 * its own outcomes, or those of all branches. A real predictor has more history and more time to
 * learn, so a branch counts as predictable if any of these does well. */
static const struct {
    bool is_own;
    size_t length;
} predictors[] = {{true, 0},  {true, 2},  {true, 4},  {true, 6},   {true, 10},
                  {true, 16}, {true, 32}, {false, 4}, {false, 12}, {false, 32}};

typedef struct {
    uint32_t outcomes[HISTORY_LIMIT]; /* the latest first */
    size_t count;
} History;

typedef struct {
    History own;
    size_t burst;
    size_t tries[COUNT(predictors)], misses[COUNT(predictors)];
    size_t histories[COUNT(predictors)]; /* how many different ones each has met */
} Branch;

typedef struct {
    uint32_t outcome, confidence;
} Prediction;

typedef struct {
    Branch **branches; /* by instruction */
    History all;
    Map predictions;
    Arena arena;
} Predictor;

static void remember(History *history, uint32_t outcome)
{
    memmove(history->outcomes + 1, history->outcomes, sizeof history->outcomes - sizeof outcome);
    history->outcomes[0] = outcome;
    history->count++;
}

static void predict(Predictor *predictor, uint32_t instruction, size_t which, uint32_t outcome)
{
    Branch *branch = predictor->branches[instruction];
    const History *history = predictors[which].is_own ? &branch->own : &predictor->all;
    const uint64_t key[] = {
        instruction, which,
        hash_bytes(history->outcomes, predictors[which].length * sizeof outcome)};

    if (history->count < predictors[which].length)
        return;

    const size_t known = predictor->predictions.count;
    Prediction *prediction =
        map_object(&predictor->predictions, VALUE_KEY(key), sizeof *prediction);

    if (predictor->predictions.count > known) {
        prediction->outcome = outcome;
        branch->histories[which]++;
        return;
    }
    branch->tries[which]++;
    branch->misses[which] += prediction->outcome != outcome;
    if (prediction->outcome == outcome)
        prediction->confidence = 1;
    else if (prediction->confidence-- == 0)
        *prediction = (Prediction){outcome, 0};
}

static void predict_burst(Predictor *predictor, const Recording *recording, size_t number)
{
    const Burst *burst = &recording->bursts[number];

    predictor->all.count = 0;
    for (size_t i = burst->first; i + 1 < burst->end; i++) {
        const Instruction *at = executed_at(recording, i);
        const uint32_t n = recording->executed[i].instruction;
        const uint32_t outcome = recording->executed[i + 1].instruction;

        if (at->flow != FLOW_BRANCH &&
            !(at->is_indirect && (at->flow == FLOW_JUMP || at->flow == FLOW_CALL)))
            continue;
        if (!predictor->branches[n])
            predictor->branches[n] = arena_alloc(&predictor->arena, 1, sizeof(Branch));

        Branch *branch = predictor->branches[n];

        if (branch->burst != number)
            branch->own.count = 0;
        branch->burst = number;
        for (size_t which = 0; which < COUNT(predictors); which++)
            predict(predictor, n, which, outcome);
        remember(&branch->own, outcome);
        remember(&predictor->all, outcome);
    }
}

/* Short bursts can hide a pattern from every predictor. But one that repeats after N outcomes has
 * at most N histories of any length, wherever the bursts start. */
static bool has_no_short_period(const Branch *branch)
{
    for (size_t i = 0; i < COUNT(predictors); i++)
        if (predictors[i].is_own && branch->histories[i] > LONGEST_PERIOD)
            return true;
    return false;
}

/* A long history may recur only where the branch is easy, so it must serve a third of the time. */
static bool is_unpredictable(const Branch *branch)
{
    for (size_t i = 0; i < COUNT(predictors); i++)
        if (3 * branch->tries[i] >= branch->tries[0] &&
            (double)branch->misses[i] <= most_misses * (double)branch->tries[i])
            return false;
    return branch->tries[0] >= LEAST_STEPS && has_no_short_period(branch);
}

static void find_unpredictable(const Recording *recording, Hazard *hazards)
{
    Predictor predictor = {.branches = xcalloc(recording->ninstructions + 1, sizeof(Branch *))};

    for (size_t i = 0; i < recording->nbursts; i++)
        predict_burst(&predictor, recording, i);
    for (size_t i = 0; i < recording->ninstructions; i++)
        hazards[i].is_unpredictable =
            predictor.branches[i] && is_unpredictable(predictor.branches[i]);
    free(predictor.branches);
    map_free(&predictor.predictions);
    arena_free(&predictor.arena);
}

/* The addresses that one instruction used in one thread: each thread has a cache to itself. */
typedef struct {
    int64_t *addresses;
    int64_t *steps; /* from one address to the next, within a burst */
    size_t count, nsteps;
    const Burst *burst; /* of the last */
} Accesses;

static int ascending(const void *first, const void *second)
{
    return COMPARE(*(const int64_t *)first, *(const int64_t *)second);
}

static size_t steps_within(const Accesses *accesses, int64_t least, int64_t most)
{
    size_t count = 0;

    for (size_t i = 0; i < accesses->nsteps; i++)
        count += accesses->steps[i] >= least && accesses->steps[i] <= most;
    return count;
}

/* The length that most steps have, or 0. */
static int64_t usual_stride(Accesses *accesses)
{
    qsort(accesses->steps, accesses->nsteps, sizeof *accesses->steps, ascending);

    const int64_t median = accesses->steps[accesses->nsteps / 2];

    return 2 * steps_within(accesses, median, median) > accesses->nsteps ? median : 0;
}

/* Reading on through memory is what prefetchers are for, so the accesses must take long steps and
 * keep reaching new lines. Their range is twice that of their middle half, without the gaps between
 * stack, heap and mappings. */
static void judge_accesses(Accesses *accesses, uint64_t cache_size, Hazard *hazard)
{
    const int64_t stride = usual_stride(accesses), *sorted = accesses->addresses;
    const size_t count = accesses->count;
    uint64_t lines = 1, spread = 0, widest = 0;

    qsort(accesses->addresses, count, sizeof *sorted, ascending);
    for (size_t i = 1; i < count; i++) {
        const uint64_t gap = (uint64_t)sorted[i] - (uint64_t)sorted[i - 1];

        lines += sorted[i] / LINE != sorted[i - 1] / LINE;
        if (i > count / 4 && i <= count - count / 4) {
            spread += 2 * gap;
            widest = MAX(widest, 2 * gap);
        }
    }
    if (2 * steps_within(accesses, 1 - LEAST_STRIDE, LEAST_STRIDE - 1) > accesses->nsteps ||
        lines * (LINE / LEAST_STRIDE) < count * 9 / 10 || spread - widest <= cache_size)
        return;
    hazard->stride = stride;
    hazard->spread = stride == 0 ? spread - widest : 0;
}

static void add_access(Accesses *accesses, const Burst *burst, uint64_t address)
{
    if (accesses->burst && accesses->burst->thread != burst->thread)
        return;
    if (accesses->burst == burst)
        PUSH(accesses->steps, accesses->nsteps,
             (int64_t)(address - (uint64_t)accesses->addresses[accesses->count - 1]));
    accesses->burst = burst;
    PUSH(accesses->addresses, accesses->count, (int64_t)address);
}

static void find_far_accesses(const Recording *recording, uint64_t cache_size, Hazard *hazards)
{
    OWNED Accesses *all = xcalloc(recording->ninstructions + 1, sizeof *all);

    for (size_t b = 0; b < recording->nbursts; b++) {
        const Burst *burst = &recording->bursts[b];

        for (size_t i = burst->first; i < burst->end; i++)
            if (recording->executed[i].data != 0)
                add_access(&all[recording->executed[i].instruction], burst,
                           recording->executed[i].data);
    }
    for (size_t i = 0; i < recording->ninstructions; i++) {
        if (all[i].nsteps >= LEAST_STEPS)
            judge_accesses(&all[i], cache_size, &hazards[i]);
        free(all[i].addresses);
        free(all[i].steps);
    }
}

Hazard *hazards_find(const Recording *recording, uint64_t cache_size)
{
    Hazard *hazards = xcalloc(recording->ninstructions + 1, sizeof *hazards);

    find_unpredictable(recording, hazards);
    find_far_accesses(recording, cache_size, hazards);
    for (size_t i = 0; i < recording->ninstructions; i++)
        hazards[i].reads_subnormals = recording->instructions[i].subnormals * SUBNORMAL_COST >
                                      recording->instructions[i].steps;
    return hazards;
}
