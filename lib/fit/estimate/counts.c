/* From the counts of a uops point back to cycles on a model's resources. Counts do not say which
 * groups of ports gave them, so this is a local search: from the model's entry, and from an entry
 * without the ports that were counted. */
#include "estimate.h"

#include "lib/model/resource.h"

enum { STEP_LIMIT = 200 };
enum { FEW = 6 }; /* a step moves up to so many cycles of a use, or all of them */

/* In squared cycles: what a changed resource costs. Noise does not pay for one, and of two equal
 * fits the one nearer to the model wins. */
static const double CHANGE_COST = 0.002;

typedef struct {
    const Point *like;
    const double *counts;
    double prior[RESOURCE_LIMIT];
    uint64_t open; /* the resources that the search may change */
} Search;

typedef struct {
    Ports ports;
    double cost;
} Guess;

static bool counts_cycles(const Counter *counter)
{
    return counter->kind == COUNTS_CYCLES || counter->kind == COUNTS_CONFINED;
}

double counts_misfit(const Model *model, const Ports *ports, const Counters *counters,
                     const double counts[])
{
    double expected[COUNTER_LIMIT], squares = 0;

    counters_expect(counters, model, ports, expected);
    for (size_t i = 0; i < counters->count; i++)
        if (counts_cycles(&counters->list[i]))
            squares += (counts[i] - expected[i]) * (counts[i] - expected[i]);
    return sqrt(squares);
}

uint64_t counted_resources(const Model *model, const Counters *counters)
{
    uint64_t ports = 0, counted = 0;

    for (size_t i = 0; i < counters->count; i++)
        if (counts_cycles(&counters->list[i]))
            ports |= ports_behind(model, counters->list[i].resources);
    for (size_t i = 0; i < model->nresources; i++)
        counted |= (uint64_t) !(resource_span(model, i) & ~ports) << i;
    return counted;
}

/* Takes the ports if they are better than `best`. */
static bool offer(const Search *search, const Ports *ports, Guess *best)
{
    const ClassEntry *entry = search->like->snippet.entry;
    const double misfit =
        counts_misfit(entry->model, ports, search->like->counters, search->counts);
    double cost = misfit * misfit;

    /* Blockers see few sets of ports. The time alone tells the sets inside those apart. */
    if (search->like->inferred && ports->count)
        cost += 4 * CHANGE_COST *
                fabs(log(ports_throughput(&entry->facts->ports, ports) / search->like->alone));

    for (const Use *use = ports->uses; use < ports->uses + ports->count; use++) {
        const double prior = search->prior[use->resource];
        cost += CHANGE_COST * (prior == 0 ? 2 : prior == use->cycles ? -1 : 0);
    }
    if (cost >= best->cost - CHANGE_COST / 100)
        return false;
    *best = (Guess){*ports, cost};
    return true;
}

/* Takes cycles from one resource and gives some to another; either part may be 0. */
static bool try_move(const Search *search, Ports ports, Use taken, Use given, Guess *best)
{
    ports_add(&ports, taken.resource, -taken.cycles);
    ports_add(&ports, given.resource, given.cycles);
    return offer(search, &ports, best);
}

static bool improve(const Search *search, Guess *best)
{
    const Ports now = best->ports;
    bool better = false;

    for (uint64_t targets = search->open; targets;) {
        const uint8_t to = (uint8_t)take_resource(&targets);
        for (int cycles = 1; cycles <= 64; cycles *= 4)
            better |= try_move(search, now, (Use){0}, (Use){to, cycles}, best);
        for (const Use *use = now.uses; use < now.uses + now.count; use++) {
            const int all = search->open >> use->resource & 1 ? (int)use->cycles : 0;
            for (int cycles = 1; cycles <= all;
                 cycles = cycles < FEW ? cycles + 1 : all + (cycles == all))
                better |= try_move(search, now, (Use){use->resource, cycles},
                                   (Use){to, to != use->resource ? cycles : 0}, best);
        }
    }
    return better;
}

static Guess climb(const Search *search, const Ports *start)
{
    Guess guess = {*start, INFINITY};

    offer(search, start, &guess);
    for (int step = 0; step < STEP_LIMIT && improve(search, &guess); step++)
        continue;
    return guess;
}

Ports ports_for_counts(const Point *like, const Ports *prior, const double counts[])
{
    const Model *model = like->snippet.entry->model;
    Search search = {like, counts, {0}, counted_resources(model, like->counters)};
    Ports bare = *prior;

    for (const Use *use = prior->uses; use < prior->uses + prior->count; use++) {
        search.prior[use->resource] = use->cycles;
        if (search.open >> use->resource & 1)
            ports_add(&bare, use->resource, -use->cycles);
    }
    /* Of groups with the same members, only the one that the class names, or else the first. */
    for (size_t i = 0; i < model->nresources; i++)
        for (size_t j = 0; j < model->nresources; j++)
            if (search.prior[i] == 0 && (j < i || search.prior[j] > 0) &&
                resource_span(model, i) == resource_span(model, j))
                search.open &= ~(UINT64_C(1) << i);

    const Guess near = climb(&search, prior), afresh = climb(&search, &bare);
    return afresh.cost < near.cost - CHANGE_COST / 100 ? afresh.ports : near.ports;
}
