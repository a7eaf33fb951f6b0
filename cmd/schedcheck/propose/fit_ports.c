/* Port counts do not say which groups of ports gave them, so this is a local search: from the
 * model's entry, and from a decomposition of the counts that ignores the entry. */
#include "cmd/schedcheck/model/pressure.h"
#include "fit.h"

#include <math.h>
#include <string.h>

enum { STEP_LIMIT = 200 };

/* In squared cycles: what a changed resource costs. Noise does not pay for one, and of two equal
 * fits the one nearer to the model wins. */
static const double CHANGE_COST = 0.002;

typedef struct {
    const Model *model;
    const Counters *counters;
    const double *counts;
    const int *original;
    uint64_t open; /* the resources that the search may change */
} Search;

typedef struct {
    int cycles[RESOURCE_LIMIT];
    double cost;
} Guess;

double ports_misfit(const Model *model, const Counters *counters, const double counts[],
                    const int cycles[RESOURCE_LIMIT])
{
    double pressure[RESOURCE_LIMIT], squares = 0;

    idealize_pressure(model, cycles, pressure);
    for (size_t i = 0; i < counters->count; i++) {
        const Counter *counter = &counters->list[i];
        const double gap =
            counter->kind == COUNTS_CYCLES ? counts[i] - counter_expects(counter, pressure, 0) : 0;
        squares += gap * gap;
    }
    return sqrt(squares);
}

/* The ports whose cycles a counter sees. */
static uint64_t counter_span(const Model *model, const Counter *counter)
{
    uint64_t ports = 0;

    for (uint64_t rest = counter->kind == COUNTS_CYCLES ? counter->resources : 0; rest;)
        ports |= resource_span(model, take_resource(&rest));
    return ports;
}

uint64_t counted_resources(const Model *model, const Counters *counters)
{
    uint64_t ports = 0, counted = 0;

    for (size_t i = 0; i < counters->count; i++)
        ports |= counter_span(model, &counters->list[i]);
    for (size_t i = 0; i < model->nresources; i++)
        counted |= (uint64_t) !(resource_span(model, i) & ~ports) << i;
    return counted;
}

/* Takes the guess if it is better than `best`. */
static bool offer(const Search *search, Guess *guess, Guess *best)
{
    const double misfit =
        ports_misfit(search->model, search->counters, search->counts, guess->cycles);

    guess->cost = misfit * misfit;
    for (size_t i = 0; i < search->model->nresources; i++)
        if (guess->cycles[i] != search->original[i])
            guess->cost += search->original[i] ? CHANGE_COST : 2 * CHANGE_COST;
    if (guess->cost >= best->cost - CHANGE_COST / 100)
        return false;
    *best = *guess;
    return true;
}

/* Takes cycles from one resource and gives some to another; -1 stands for none. */
static bool try_move(const Search *search, const Guess *now, int from, int taken, int to, int given,
                     Guess *best)
{
    Guess guess = *now;

    if (from >= 0)
        guess.cycles[from] -= taken;
    if (to >= 0)
        guess.cycles[to] += given;
    return (to < 0 || guess.cycles[to] <= CYCLE_LIMIT) && offer(search, &guess, best);
}

static bool improve(const Search *search, Guess *best)
{
    const Guess now = *best;
    bool better = false;

    for (uint64_t sources = search->open; sources;) {
        const int from = (int)take_resource(&sources), all = now.cycles[from];
        better |= try_move(search, &now, -1, 0, from, 1, best);
        if (all <= 0)
            continue;
        better |= try_move(search, &now, from, 1, -1, 0, best);
        better |= all > 1 && try_move(search, &now, from, all, -1, 0, best);
        for (uint64_t targets = search->open; targets;) {
            const int to = (int)take_resource(&targets);
            better |= try_move(search, &now, from, 1, to, 1, best);
            better |= all > 1 && try_move(search, &now, from, all, to, all, best);
        }
    }
    return better;
}

static void climb(const Search *search, Guess start, Guess *best)
{
    Guess guess = {.cost = INFINITY};

    offer(search, &start, &guess);
    for (int step = 0; step < STEP_LIMIT && improve(search, &guess); step++)
        continue;
    if (isfinite(guess.cost))
        offer(search, &guess, best);
}

/* A counter of several ports is shared out evenly, and the narrowest counter of a port decides. */
static void estimate_ports(const Search *search, double ports[RESOURCE_LIMIT])
{
    int widths[RESOURCE_LIMIT] = {0};

    for (size_t i = 0; i < search->counters->count; i++) {
        uint64_t span = counter_span(search->model, &search->counters->list[i]);
        for (const int width = __builtin_popcountll(span); span;) {
            const size_t port = take_resource(&span);
            if (!widths[port] || width < widths[port]) {
                widths[port] = width;
                ports[port] = search->counts[i] / width;
            }
        }
    }
}

/* Peels whole cycles off the counts, from the groups of `widest` ports down to single ports. */
static Guess decompose(const Search *search, int widest)
{
    double ports[RESOURCE_LIMIT] = {0};
    Guess guess;

    estimate_ports(search, ports);
    for (size_t i = 0; i < RESOURCE_LIMIT; i++)
        guess.cycles[i] = search->open >> i & 1 ? 0 : search->original[i];
    for (int width = widest; width > 0; width--) {
        for (uint64_t open = search->open; open;) {
            const size_t resource = take_resource(&open);
            const uint64_t span = resource_span(search->model, resource);
            double least = CYCLE_LIMIT;
            if (__builtin_popcountll(span) != width)
                continue;
            for (uint64_t rest = span; rest;)
                least = fmin(least, ports[take_resource(&rest)]);
            guess.cycles[resource] = (int)fmin(fmax(least * width + 0.4, 0), CYCLE_LIMIT);
            for (uint64_t rest = span; rest;)
                ports[take_resource(&rest)] -= (double)guess.cycles[resource] / width;
        }
    }
    return guess;
}

/* Of groups with the same members, only the one that the class names, or else the first. */
static uint64_t open_resources(const Model *model, const Counters *counters, const int cycles[])
{
    uint64_t open = counted_resources(model, counters);

    for (size_t i = 0; i < model->nresources; i++)
        for (size_t j = 0; j < model->nresources; j++)
            if (!cycles[i] && (j < i || cycles[j]) &&
                resource_span(model, i) == resource_span(model, j))
                open &= ~(UINT64_C(1) << i);
    return open;
}

void fit_ports(const Model *model, const Counters *counters, const double counts[],
               int cycles[RESOURCE_LIMIT])
{
    const Search search = {model, counters, counts, cycles,
                           open_resources(model, counters, cycles)};
    Guess best = {.cost = INFINITY}, last = {0};

    memcpy(best.cycles, cycles, sizeof best.cycles);
    climb(&search, best, &best);
    for (int widest = __builtin_popcountll(search.open); widest > 0; widest--) {
        const Guess start = decompose(&search, widest);
        if (memcmp(start.cycles, last.cycles, sizeof start.cycles) != 0)
            climb(&search, start, &best);
        last = start;
    }
    memcpy(cycles, best.cycles, sizeof best.cycles);
}
