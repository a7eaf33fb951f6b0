#include "stages.h"

#include "lib/isa/patterns.h"
#include "lib/model/resource.h"

static size_t width_of(const Subject *subject)
{
    return subject->name.bits == 512 ? 2 : subject->name.bits == 256;
}

/* What needs no port runs as fast as the core dispatches, unless the front end holds it back. So
 * among many such snippets, the fastest shows how wide the core is at least. */
static int find_dispatch_width(const Subject subjects[], size_t count)
{
    enum { QUORUM = 8 };
    const ClassEntry *entry = subject_entry(subjects);
    const int present = entry->model->params[PARAM_DISPATCH_WIDTH];
    double fastest = 1;
    size_t witnesses = 0;

    for (const Subject *subject = subjects; subject < subjects + count; subject++) {
        for (EACH_POINT(point, subject)) {
            if (!point_is_repeated(point) || !point->probe.kind)
                continue;
            witnesses += point->value < 1 && !subject->prior.ports.count;
            fastest = fmin(fastest, point->value);
        }
    }
    return witnesses >= QUORUM && entry->facts->ports.llvm
               ? (int)ceil(0.97 / fmax(fastest, 0.98 / present))
               : present;
}

void habits_learn(Habits *habits, const Subject subjects[], size_t count)
{
    size_t own = 0;

    *habits = (Habits){.model = subject_entry(subjects)->model};
    for (; own < count && subject_entry(&subjects[own])->model == habits->model; own++)
        for (uint64_t rest = ports_used(&subjects[own].prior.ports); rest;)
            habits->shares[width_of(&subjects[own])][take_resource(&rest)] += 1 / (double)count;
    habits->dispatch_width = find_dispatch_width(subjects, own);
}

/* The means of the believed uops points. Counts under other names than the first one's cannot be
 * averaged with those. */
typedef struct {
    const Point *like; /* the first; NULL without such points */
    double means[COUNTER_LIMIT], slack;
    Sample uops;
    bool unstable;
} Counts;

static Counts gather_counts(const Subject *subject)
{
    Sample samples[COUNTER_LIMIT] = {{0}};
    Counts counts = {0};

    for (EACH_POINT(point, subject)) {
        if (!point_is_believed(point, MODE_UOPS))
            continue;
        if (!isnan(point->value))
            sample_add(&counts.uops, point, point->value);
        counts.like = counts.like ? counts.like : point;
        for (size_t i = 0; point->counters == counts.like->counters && i < point->counters->count;
             i++)
            sample_add(&samples[i], point,
                       counter_is_judged(&point->counters->list[i]) ? point->counts[i] : 0);
    }
    for (size_t i = 0; counts.like && i < counts.like->counters->count; i++) {
        const double absolute = samples[i].tolerance.absolute, own = sample_slack(&samples[i]);
        counts.means[i] = samples[i].mean;
        counts.unstable |= sample_is_unstable(&samples[i]);
        /* The tolerance, and what the long counts need beyond it. */
        counts.slack = hypot(i ? counts.slack : absolute + 1e-9, own > absolute + 1e-6 ? own : 0);
    }
    return counts;
}

static bool fit_counts(const Model *model, const Counts *counts, Ports *ports)
{
    const Sample *uops = &counts->uops;
    const Point *like = counts->like;

    if (uops->count && fabs(uops->mean - ports->uops) > sample_slack(uops) &&
        fabs(uops->mean - round(uops->mean)) <= fmax(sample_slack(uops), NEAR_ENOUGH * uops->mean))
        ports->uops = (int)lround(fmin(uops->mean, UOP_LIMIT));
    if (counts_misfit(model, ports, like->counters, counts->means) > counts->slack)
        *ports = ports_for_counts(like, ports, counts->means);
    /* Blockers miss a unit such as a divider, which the time alone shows. */
    if (like->inferred && like->snippet.entry->rthroughput <= (1 + 2 * NEAR_ENOUGH) * like->alone &&
        like->snippet.entry->rthroughput >= (1 - 2 * NEAR_ENOUGH) * like->alone &&
        cost_figure(like, MODE_THROUGHPUT, &(Cost){.ports = *ports}) <
            (1 - 2 * NEAR_ENOUGH) * like->alone)
        return false;
    return counts_misfit(model, ports, like->counters, counts->means) <= 2 * counts->slack;
}

/* A division that takes less than half of the model's time is no longer the microcode that the
 * model lists. It gets the least that can do the work: a port, and its way to memory.
 */
static void drop_microcode(const Subject *subject, const PortMap *map, Ports *ports)
{
    const Ports before = *ports;
    bool computes = false;

    if (2 * subject->fitted.latency > subject->prior.latency ||
        before.uops <= subject->fitted.latency)
        return;
    *ports = (Ports){0};
    for (const Use *use = before.uses; use < before.uses + before.count; use++) {
        const bool memory = map->memory >> use->resource & 1;
        if (memory || !computes)
            ports_add(ports, use->resource, 1);
        computes |= !memory;
    }
    ports->uops = (int)fmax(1, (double)ports->count);
}

/* It is the divider that holds a division up, even where the class has forgotten it. */
static void wait_for_divider(const Model *model, double cycles, Ports *ports)
{
    for (size_t r = 0; r < model->nresources; r++)
        if (name_matches(model->resources[r].name, "*[!P]Divider"))
            ports_add(ports, r, round(cycles) - ports_within(model, ports, r));
}

/* Takes back the cycles that a fit has added to loads or stores, and says whether there were any.
 * A timing that lies between two values of the other ports only shows that the slower is wrong. */
static bool keep_to_memory(const PortMap *map, const Ports *before, Ports *ports)
{
    const Ports fitted = *ports;

    for (const Use *old = before->uses; old < before->uses + before->count; old++)
        for (const Use *use = fitted.uses; use < fitted.uses + fitted.count; use++)
            if (map->memory >> use->resource & 1 && use->resource == old->resource &&
                use->cycles > old->cycles)
                ports_add(ports, use->resource, old->cycles - use->cycles);
    return !ports_equal(ports, &fitted);
}

/* `counted` are the resources that counters have settled. */
static bool fit_throughput(const Subject *subject, const Habits *habits, uint64_t counted,
                           Ports *ports)
{
    const PortMap *map = &subject_entry(subject)->facts->ports;
    const Sample *sample = &subject->samples[THROUGHPUT];
    const double slots = sample->mean * habits->dispatch_width;
    Cost cost = {.ports = *ports};

    if (sample->repeated && !counted && map->llvm) {
        if (is_integer_division(subject->opcode)) {
            drop_microcode(subject, map, &cost.ports);
            if (sample->mean - sample_slack(sample) > subject_figure(subject, THROUGHPUT, &cost))
                wait_for_divider(map->model, sample->mean, &cost.ports);
        }
        /* A core cannot make more micro-ops than it dispatches in that time. */
        if (cost.ports.uops > 1.08 * slots)
            cost.ports.uops = (int)fmax(1, floor(1.05 * slots));
    }
    const double present = subject_figure(subject, THROUGHPUT, &cost);
    if (fabs(present - sample->mean) > sample_slack(sample)) {
        /* What makes a computation slow must not block the loads. */
        const bool spare_memory = sample->mean > present && ports_compute(map, &cost.ports);
        const Ports before = cost.ports;
        cost.ports = ports_for_throughput(map, &before, sample->mean,
                                          counted | (spare_memory ? map->memory : 0),
                                          habits->shares[width_of(subject)]);
        if (map->llvm && ports_compute(map, &before) && keep_to_memory(map, &before, &cost.ports)) {
            *ports = cost.ports;
            return true;
        }
    }
    /* Under a cycle the front end can set any pace, so there slower ports must fit exactly. */
    const double near = sample->mean > present && sample->mean < 1 ? 0 : NEAR_ENOUGH;
    *ports = cost.ports;
    return !map->llvm || fabs(subject_figure(subject, THROUGHPUT, &cost) - sample->mean) <=
                             fmax(sample_slack(sample), near * sample->mean);
}

/* Counters settle the ports that they see; a throughput may then move only the others. */
void fit_ports(Subject *subject, const Habits *habits)
{
    const ClassEntry *entry = subject_entry(subject);
    const Counts counts = gather_counts(subject);
    Ports ports = subject->prior.ports;

    subject->dispatch_width = habits->dispatch_width;
    if (counts.unstable) {
        subject_doubt(subject, THROUGHPUT, "the opcode is unstable");
        return;
    }
    const uint64_t counted =
        counts.like ? counted_resources(entry->model, counts.like->counters) : 0;
    bool fits = !counts.like || fit_counts(entry->model, &counts, &ports);
    if (fits && subject->samples[THROUGHPUT].count)
        fits = fit_throughput(subject, habits, counted, &ports);
    records_name_resources(&entry->facts->records, entry->model, entry->class, &ports);
    if (fits)
        subject->fitted.ports = ports;
    else
        subject->unmended[THROUGHPUT] = "no whole cycles on the resources fit";
}
