#include "cmd/schedcheck/model/pressure.h"
#include "fit.h"

#include <math.h>
#include <string.h>

typedef struct {
    int cycles[RESOURCE_LIMIT];
    double error;
} Trial;

static const double TIE = 1e-9;
/* In cycles. A longer wait is for a unit such as a divider, and must not block the loads. */
static const double LONGEST_GUESS = 2;

static bool is_free(uint64_t fixed, size_t resource)
{
    return !(fixed >> resource & 1);
}

static int clamp_cycles(double cycles)
{
    return (int)fmin(fmax(cycles, 1), CYCLE_LIMIT);
}

/* The busiest resource that the class names and that may change, or -1. */
static int find_bottleneck(const Model *model, const int cycles[RESOURCE_LIMIT], uint64_t fixed)
{
    int bottleneck = -1;
    double busiest = 0;

    for (size_t i = 0; i < model->nresources; i++) {
        const double load = cycles[i] > 0 ? resource_load(model, cycles, i) : 0;
        if (load > busiest + TIE && is_free(fixed, i)) {
            busiest = load;
            bottleneck = (int)i;
        }
    }
    return bottleneck;
}

/* Shortens what is busier than the limit; if a group above them still is, everything. */
static void relieve(const Model *model, double limit, uint64_t fixed, int cycles[RESOURCE_LIMIT])
{
    int before[RESOURCE_LIMIT];

    memcpy(before, cycles, sizeof before);
    for (size_t i = 0; i < model->nresources; i++) {
        const double load = before[i] > 0 ? resource_load(model, before, i) : 0;
        if (load > limit && is_free(fixed, i))
            cycles[i] = clamp_cycles(floor(before[i] * limit / load));
    }
    const double excess = rthroughput_of_cycles(model, cycles) / limit;
    for (size_t i = 0; excess > 1 && i < model->nresources; i++)
        if (cycles[i] > 0 && is_free(fixed, i))
            cycles[i] = clamp_cycles(floor(cycles[i] / excess));
}

static Trial try_resizing(const Model *model, const Trial *base, size_t resource, double target)
{
    Trial trial = *base;

    trial.cycles[resource] = 0;
    const double missing = target - resource_load(model, trial.cycles, resource);
    trial.cycles[resource] = clamp_cycles(round(missing * model->resources[resource].units));
    trial.error = fabs(rthroughput_of_cycles(model, trial.cycles) - target);
    return trial;
}

static Trial try_moving(const Model *model, const Trial *base, size_t from, size_t to,
                        double target)
{
    Trial trial = *base;

    trial.cycles[to] = trial.cycles[from];
    trial.cycles[from] = 0;
    trial.error = fabs(rthroughput_of_cycles(model, trial.cycles) - target);
    return trial;
}

/* Whether `to` has more or fewer of the same ports. A group with a buffer stands for a scheduler,
 * not for the ports of an operation, unless the model's own writes name it. */
static bool is_alternative(const ClassEntry *entry, size_t from, size_t to)
{
    const Model *model = entry->model;
    const uint64_t old = resource_span(model, from), new = resource_span(model, to);

    return old != new && ((old & new) == old || (old & new) == new) &&
           !(model->resources[to].members && model->resources[to].buffer > 0 &&
             !entry->records->mentions[to]);
}

/* Models name the groups of one kind of operation alike, which settles a choice between ports. */
static size_t common_start(const Model *model, size_t a, size_t b)
{
    const char *left = model->resources[a].name, *right = model->resources[b].name;
    size_t length = 0;

    while (left[length] && left[length] == right[length])
        length++;
    return length;
}

void fit_throughput(const ClassEntry *entry, double target, double slack, uint64_t fixed,
                    int cycles[RESOURCE_LIMIT])
{
    const Model *model = entry->model;
    const int found = find_bottleneck(model, cycles, fixed);
    Trial base;

    if (found < 0)
        return;
    const size_t bottleneck = (size_t)found;
    memcpy(base.cycles, cycles, sizeof base.cycles);
    relieve(model, target + slack, fixed, base.cycles);
    Trial best = try_resizing(model, &base, bottleneck, target);

    /* Other ports are a guess, and offer so many values that one may fit by chance. */
    const bool search = best.error > slack;
    /* A timing that beats the model may still be slowed, so no other resource is held longer. */
    const bool slower = target > rthroughput_of_cycles(model, cycles) && target < LONGEST_GUESS;
    double bar = slack / 2;
    size_t likeness = SIZE_MAX;
    for (size_t to = 0; search && to < model->nresources; to++) {
        const bool resize = cycles[to] > 0;
        if (!is_free(fixed, to) || !(resize ? slower && best.error > NEAR_ENOUGH * target
                                            : is_alternative(entry, bottleneck, to)))
            continue;
        const Trial trial = resize ? try_resizing(model, &base, to, target)
                                   : try_moving(model, &base, bottleneck, to, target);
        const size_t shared = common_start(model, bottleneck, to);
        if (trial.error < bar - TIE || (trial.error < bar + TIE && shared > likeness)) {
            best = trial;
            bar = trial.error;
            likeness = shared;
        }
    }
    memcpy(cycles, best.cycles, sizeof best.cycles);
}
