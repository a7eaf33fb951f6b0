/*
 * A sample tells an address, but not which path it was on, or on whose behalf a function ran. The
 * bursts do, so an instruction's time is divided among the times that it was stepped.
 *
 * Not evenly, though: a loop that ran for a millisecond at the start may have as many steps as one
 * that ran for a minute, and both may call malloc. So each loop has a rate, the seconds that one of
 * its steps stands for. Dividing by the rates gives each loop its time, and that gives better
 * rates: this is expectation maximisation, and the instructions that a loop has to itself decide
 * it.
 */
#include "regions.h"

#include "lib/order.h"

#include <math.h>
#include <stdlib.h>

enum { PATH_LIMIT = 32, STRETCH_REACH = 128, ROUNDS = 30 };

static const double least_rate = 1e-15;

/* By instruction. */
typedef struct {
    double in_paths; /* its steps in the paths that are kept, each times its loop's rate */
    /* Of the loop that it heads. */
    size_t trips, paths;
    double loop_steps, loop_seconds, rate;
    /* For stretches. */
    size_t step, burst; /* where it was stepped furthest from a burst's ends */
    size_t margin;
    size_t stretch, visits; /* the last stretch that held it, from 1, and how often */
} Tally;

typedef struct {
    const Recording *recording;
    HotRegions *hot;
    Tally *tallies;
    double stray_rate; /* of the steps outside trips */
    size_t stretches;
} Chooser;

typedef struct {
    double seconds;
    uint32_t instruction;
} Seed;

static int by_place(const void *first, const void *second)
{
    const HotRegion *a = first, *b = second;

    ORDER_BY(b->place_total, a->place_total);
    ORDER_BY(a->instructions[0], b->instructions[0]);
    ORDER_BY(b->total, a->total);
    return COMPARE(b->trips, a->trips);
}

static double in_strays(const Chooser *chooser, size_t instruction)
{
    return chooser->stray_rate * chooser->hot->strays[instruction];
}

static void divide_by_rates(Chooser *chooser)
{
    const Instruction *instructions = chooser->recording->instructions;
    HotRegion *first = chooser->hot->regions, *end = first + chooser->hot->count;
    Tally *tallies = chooser->tallies;

    for (size_t i = 0; i < chooser->recording->ninstructions; i++) {
        tallies[i].in_paths = tallies[i].loop_steps = tallies[i].loop_seconds = 0;
        chooser->hot->left[i] = instructions[i].seconds;
    }
    for (const HotRegion *path = first; path < end; path++)
        for (size_t i = 0; i < path->length; i++)
            tallies[path->instructions[i]].in_paths +=
                tallies[path->instructions[0]].rate * (double)path->trips;
    for (HotRegion *path = first; path < end; path++) {
        Tally *loop = &tallies[path->instructions[0]];

        path->total = 0;
        for (size_t i = 0; i < path->length; i++) {
            const uint32_t n = path->instructions[i];

            path->seconds[i] = instructions[n].seconds * loop->rate * (double)path->trips /
                               (tallies[n].in_paths + in_strays(chooser, n));
            path->total += path->seconds[i];
            chooser->hot->left[n] -= path->seconds[i];
        }
        loop->loop_steps += (double)(path->trips * path->length);
        loop->loop_seconds += path->total;
    }
}

static void update_rates(Chooser *chooser)
{
    double steps = 1, seconds = 0;

    for (size_t i = 0; i < chooser->recording->ninstructions; i++) {
        Tally *tally = &chooser->tallies[i];

        if (tally->loop_steps > 0)
            tally->rate = least_rate + tally->loop_seconds / tally->loop_steps;
        steps += chooser->hot->strays[i];
        seconds += chooser->hot->strays[i] > 0 ? fmax(chooser->hot->left[i], 0) : 0;
    }
    chooser->stray_rate = least_rate + seconds / steps;
}

static void divide_among_paths(Chooser *chooser)
{
    HotRegion *first = chooser->hot->regions, *end = first + chooser->hot->count;
    const Tally *tallies = chooser->tallies;

    divide_by_rates(chooser);
    for (int round = 0; round < ROUNDS; round++) {
        update_rates(chooser);
        divide_by_rates(chooser);
    }
    for (HotRegion *path = first; path < end; path++)
        path->place_total = tallies[path->instructions[0]].loop_seconds;
    qsort(first, chooser->hot->count, sizeof *first, by_place);
    for (HotRegion *path = first; path < end; path++)
        path->number = path > first && path[-1].instructions[0] == path->instructions[0]
                           ? path[-1].number + 1
                           : 1;
}

/* The paths that are kept stand for the rare ones, on the instructions that they share. */
static void choose_paths(Chooser *chooser, double least_seconds)
{
    HotRegions *hot = chooser->hot;
    size_t kept = 0;

    for (const HotRegion *path = hot->regions; path < hot->regions + hot->count; path++) {
        Tally *loop = &chooser->tallies[path->instructions[0]];

        loop->trips += path->trips;
        loop->paths++;
        loop->rate = chooser->stray_rate = 1;
    }
    for (HotRegion *path = hot->regions; path < hot->regions + hot->count; path++) {
        path->loop_trips = chooser->tallies[path->instructions[0]].trips;
        path->loop_paths = chooser->tallies[path->instructions[0]].paths;
    }
    divide_among_paths(chooser);
    for (const HotRegion *path = hot->regions; path < hot->regions + hot->count; path++)
        if (path->place_total >= least_seconds && path->number <= PATH_LIMIT &&
            (path->number == 1 || path->total >= least_seconds / 4))
            hot->regions[kept++] = *path;
    hot->count = kept;
    divide_among_paths(chooser);
}

static void find_best_steps(Chooser *chooser)
{
    const Recording *recording = chooser->recording;

    for (size_t b = 0; b < recording->nbursts; b++) {
        const Burst *burst = &recording->bursts[b];

        for (size_t i = burst->first; i < burst->end; i++) {
            Tally *tally = &chooser->tallies[recording->executed[i].instruction];
            const size_t margin = MIN(i - burst->first + 1, burst->end - i);

            if (margin > tally->margin) {
                tally->margin = margin;
                tally->step = i;
                tally->burst = b;
            }
        }
    }
}

/* Whether a stretch may take in this step: no loop has most of its instruction. */
static bool is_stray(const Chooser *chooser, size_t step)
{
    const uint32_t n = chooser->recording->executed[step].instruction;

    return chooser->tallies[n].in_paths <= in_strays(chooser, n);
}

/* The steps around one of an instruction, with all the time that is left on them. */
static void try_stretch(Chooser *chooser, const Tally *seed, double least_seconds)
{
    const Executed *executed = chooser->recording->executed;
    const Burst *burst = &chooser->recording->bursts[seed->burst];
    size_t first = seed->step, end = first + 1;
    uint32_t stretch[2 * STRETCH_REACH];
    double *left = chooser->hot->left, total = 0;

    while (first > burst->first && seed->step - first < STRETCH_REACH &&
           is_stray(chooser, first - 1))
        first--;
    while (end < burst->end && end - seed->step < STRETCH_REACH && is_stray(chooser, end))
        end++;
    chooser->stretches++;
    for (size_t i = first; i < end; i++) {
        const uint32_t n = stretch[i - first] = executed[i].instruction;
        Tally *tally = &chooser->tallies[n];

        tally->visits = tally->stretch == chooser->stretches ? tally->visits + 1 : 1;
        tally->stretch = chooser->stretches;
        total += tally->visits == 1 ? left[n] : 0;
    }
    if (total < least_seconds)
        return;

    HotRegion *region = regions_add(chooser->hot, stretch, end - first);

    region->total = region->place_total = total;
    for (size_t i = 0; i < region->length; i++) {
        const uint32_t n = region->instructions[i];

        region->seconds[i] = left[n] / (double)chooser->tallies[n].visits--;
        left[n] -= region->seconds[i];
    }
}

static int by_seconds(const void *first, const void *second)
{
    const Seed *a = first, *b = second;

    ORDER_BY(b->seconds, a->seconds);
    return COMPARE(a->instruction, b->instruction);
}

static void choose_stretches(Chooser *chooser, double least_seconds)
{
    const size_t count = chooser->recording->ninstructions;
    const double *left = chooser->hot->left;
    OWNED Seed *seeds = xcalloc(count + 1, sizeof *seeds);

    find_best_steps(chooser);
    for (uint32_t i = 0; i < count; i++)
        seeds[i] = (Seed){left[i], i};
    qsort(seeds, count, sizeof *seeds, by_seconds);
    for (const Seed *seed = seeds; seed < seeds + count && seed->seconds > 0; seed++) {
        const Tally *tally = &chooser->tallies[seed->instruction];

        if (tally->margin > 0 && left[seed->instruction] > 0 && is_stray(chooser, tally->step))
            try_stretch(chooser, tally, least_seconds);
    }
}

void regions_choose(const Recording *recording, HotRegions *hot, double least_seconds)
{
    OWNED Tally *tallies = xcalloc(recording->ninstructions, sizeof *tallies);
    Chooser chooser = {recording, hot, .tallies = tallies};

    RESERVE(hot->regions, hot->capacity, 1);
    hot->left = arena_alloc(&hot->arena, recording->ninstructions, sizeof *hot->left);
    choose_paths(&chooser, least_seconds);
    choose_stretches(&chooser, least_seconds);
    qsort(hot->regions, hot->count, sizeof *hot->regions, by_place);
}

HotRegion *regions_add(HotRegions *hot, const uint32_t instructions[], size_t length)
{
    RESERVE(hot->regions, hot->capacity, hot->count + 1);
    hot->regions[hot->count] =
        (HotRegion){arena_copy(&hot->arena, instructions, length * sizeof *instructions), length,
                    .seconds = arena_alloc(&hot->arena, length, sizeof(double))};
    return &hot->regions[hot->count++];
}

void regions_free(HotRegions *hot)
{
    free(hot->regions);
    arena_free(&hot->arena);
    *hot = (HotRegions){0};
}
