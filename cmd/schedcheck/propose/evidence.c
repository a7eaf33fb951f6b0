#include "evidence.h"

#include "cmd/schedcheck/judge/probes.h"
#include "objections.h"

#include <stdlib.h>
#include <string.h>

/* Long timings are not trusted to be better than this, unless repeats bear them out. */
static const double RELATIVE_NOISE = 0.02;

static void sample_add(Sample *sample, double value, Tolerance tolerance)
{
    const double step = value - sample->mean;

    if (!sample->count || tolerance.absolute > sample->tolerance.absolute)
        sample->tolerance = tolerance;
    sample->min = sample->count ? fmin(sample->min, value) : value;
    sample->max = sample->count ? fmax(sample->max, value) : value;
    sample->mean += step / (double)++sample->count;
    sample->squares += step * (value - sample->mean);
}

static double deviation(const Sample *sample)
{
    return sample->count ? sqrt(sample->squares / (double)sample->count) : 0;
}

static double noise_allowance(const Sample *sample)
{
    return fmax(sample->tolerance.absolute,
                fmax(sample->tolerance.relative, RELATIVE_NOISE) * sample->mean);
}

bool sample_repeats(const Sample *sample)
{
    return sample->count > 1 && deviation(sample) <= sample->tolerance.absolute / 2;
}

double sample_slack(const Sample *sample)
{
    const Tolerance tolerance = sample->tolerance;

    return 1e-9 + (sample_repeats(sample)
                       ? fmax(tolerance.absolute, tolerance.relative * sample->mean)
                       : noise_allowance(sample));
}

/* The tolerance, and what the long counts need beyond it. */
double ports_slack(const Samples *samples)
{
    const double absolute = samples->ports[0].tolerance.absolute;
    double slack = absolute + 1e-9;

    for (size_t i = 0; i < samples->counters->count; i++) {
        const double own = sample_slack(&samples->ports[i]);
        if (samples->counters->list[i].kind == COUNTS_CYCLES && own > absolute + 1e-6)
            slack = hypot(slack, own);
    }
    return slack;
}

#define ORDER_BY(a, b)                                                                             \
    if ((a) != (b))                                                                                \
    return (a) < (b) ? -1 : 1

static int compare_classes(const ClassEntry *a, const ClassEntry *b)
{
    ORDER_BY(strcmp(a->model->cpu, b->model->cpu), 0);
    ORDER_BY(strcmp(isa_name(a->model->isa), isa_name(b->model->isa)), 0);
    ORDER_BY(a->class->id, b->class->id);
    ORDER_BY(a->class->split_off, b->class->split_off);
    ORDER_BY(a->costs.latency, b->costs.latency);
    ORDER_BY(a->costs.uops, b->costs.uops);
    return strcmp(a->text.resources, b->text.resources);
}

static int compare_counts(const Point *a, const Point *b)
{
    ORDER_BY(a->counters->count, b->counters->count);
    for (size_t i = 0; a->counters != b->counters && i < a->counters->count; i++)
        ORDER_BY(strcmp(a->counters->list[i].name, b->counters->list[i].name), 0);
    for (size_t i = 0; i < a->counters->count; i++)
        ORDER_BY(a->counts[i], b->counts[i]);
    return 0;
}

static int compare_points(const void *left, const void *right)
{
    const Point *a = *(const Point *const *)left, *b = *(const Point *const *)right;

    if (a->snippet.entry != b->snippet.entry)
        ORDER_BY(compare_classes(a->snippet.entry, b->snippet.entry), 0);
    if (a->snippet.opcode != b->snippet.opcode)
        ORDER_BY(strcmp(a->snippet.opcode->name, b->snippet.opcode->name), 0);
    ORDER_BY(a->mode, b->mode);
    if (a->mode == MODE_UOPS)
        return compare_counts(a, b);
    ORDER_BY(a->probe.kind, b->probe.kind);
    ORDER_BY(a->snippet.chain.reads, b->snippet.chain.reads);
    ORDER_BY(a->snippet.chain.results, b->snippet.chain.results);
    ORDER_BY(a->value, b->value);
    return 0;
}

void points_sort(Point *points[], size_t count)
{
    qsort((void *)points, count, sizeof *points, compare_points);
}

size_t evidence_open(Evidence *evidence, Point *points[], size_t count)
{
    const ClassEntry *entry = evidence->entry = points[0]->snippet.entry;
    size_t npoints = 0, nopcodes = 0;

    for (; npoints < count && points[npoints]->snippet.entry == entry; npoints++)
        nopcodes +=
            !npoints || points[npoints]->snippet.opcode != points[npoints - 1]->snippet.opcode;
    arena_reset(&evidence->arena);
    evidence->opcodes = arena_alloc(&evidence->arena, nopcodes, sizeof(Samples));
    evidence->count = 0;
    for (size_t i = 0; i < npoints; i++) {
        const Snippet *snippet = &points[i]->snippet;
        if (!i || snippet->opcode != points[i - 1]->snippet.opcode)
            evidence->opcodes[evidence->count++] = (Samples){.opcode = snippet->opcode,
                                                             .variant = snippet->variant,
                                                             .points = &points[i],
                                                             .patched = entry->costs};
        evidence->opcodes[evidence->count - 1].npoints++;
    }
    return npoints;
}

static void add_value(const Evidence *evidence, Sample *sample, const Point *point, double value)
{
    sample_add(sample, value, point_tolerance(point, evidence->tolerance));
    sample->repeated |= point_is_repeated(point);
}

static void add_counts(Evidence *evidence, Samples *samples, const Point *point)
{
    const size_t count = point->counters->count;

    if (!samples->counters) {
        samples->counters = point->counters;
        samples->ports = arena_alloc(&evidence->arena, count, sizeof *samples->ports);
        samples->counts = arena_alloc(&evidence->arena, count, sizeof *samples->counts);
    }
    /* Counts under other names cannot be averaged with these. */
    for (size_t i = 0; samples->counters == point->counters && i < count; i++) {
        const bool judged = counter_is_judged(&point->counters->list[i]);
        add_value(evidence, &samples->ports[i], point, judged ? point->counts[i] : 0);
        samples->counts[i] = samples->ports[i].mean;
    }
}

/* The longest latency of its class that a point implies, or NaN. One that the model explains in
 * another way than by its longest still speaks for the class as it is. */
static double implied_latency(const Point *point, Tolerance tolerance)
{
    const Snippet *snippet = &point->snippet;
    const double present = snippet->entry->costs.latency;

    if (point->mode != MODE_LATENCY)
        return NAN;
    if (point->probe.kind)
        return !point->objection && point->probe.kind == PROBE_PAIR &&
                       snippet->chain.reads & snippet->main_reads
                   ? probe_latency(point)
                   : NAN;
    if (snippet_is_mixed(snippet) || !(snippet->bare || snippet->chain.reads & snippet->main_reads))
        return NAN;
    if (!point->objection)
        return point->value;
    return (point->artefact ? point->verdict == VERDICT_OK : fits_own_chain(point, tolerance))
               ? present
               : NAN;
}

static bool same_chain(const Point *a, const Point *b)
{
    return a->mode == b->mode && a->probe.kind == b->probe.kind &&
           a->snippet.chain.reads == b->snippet.chain.reads &&
           a->snippet.chain.results == b->snippet.chain.results;
}

/* Adds the run of points from `first` on that time one chain. Returns where the next begins. */
static size_t add_chain(const Evidence *evidence, const Samples *samples, size_t first,
                        Sample *sample)
{
    size_t i = first;

    for (; i < samples->npoints && same_chain(samples->points[first], samples->points[i]); i++) {
        const double latency = implied_latency(samples->points[i], evidence->tolerance);
        if (!isnan(latency))
            add_value(evidence, sample, samples->points[i], latency);
    }
    return i;
}

/* An opcode's latency is that of its slowest chain. */
static void gather_latency(const Evidence *evidence, Samples *samples)
{
    double slowest = 0;

    for (size_t i = 0; i < samples->npoints;) {
        Sample chain = {0};
        i = add_chain(evidence, samples, i, &chain);
        slowest = fmax(slowest, chain.mean);
    }
    for (size_t i = 0, end; i < samples->npoints; i = end) {
        Sample chain = {0};
        end = add_chain(evidence, samples, i, &chain);
        if (chain.mean >= slowest - 2 * sample_slack(&chain))
            add_chain(evidence, samples, i, &samples->values[MODE_LATENCY]);
        else if (chain.count && !samples->points[i]->probe.kind)
            for (; i < end; i++)
                samples->points[i]->objection = "another of the opcode's operands is slower";
    }
}

/* A core that runs so many instructions a cycle cannot make more micro-ops of each than it
 * dispatches. That stands in for a count where timings come without counters. In a class
 * that has no resources, micro-ops are also the only way to make it slower. */
static void infer_uops(const Evidence *evidence, Samples *samples)
{
    const Sample *throughput = &samples->values[MODE_THROUGHPUT];
    double uops = evidence->entry->costs.uops;
    const double slots = throughput->mean * evidence->entry->model->params[PARAM_DISPATCH_WIDTH];

    if (!samples_have(samples, MODE_THROUGHPUT) || !throughput->repeated || samples->counters)
        return;
    samples->uops_inferred = true;
    samples->values[MODE_UOPS].repeated = true;
    if (!*evidence->entry->text.resources && throughput->mean >= 1)
        uops = round(slots);
    else if (uops > 1.08 * slots)
        uops = fmax(1, floor(1.05 * slots));
    sample_add(&samples->values[MODE_UOPS], uops, evidence->tolerance);
}

static void weigh(const Evidence *evidence, const Sample *sample, const char **unusable)
{
    if (*unusable || !sample->count)
        return;
    if (deviation(sample) > noise_allowance(sample) + 1e-9)
        *unusable = "the opcode is unstable";
    else if (sample->count < evidence->min_points)
        *unusable = "the opcode has too few points";
}

static void gather_opcode(Evidence *evidence, Samples *samples, Mode mode)
{
    size_t npoints = 0;
    bool called_unstable = false;

    for (size_t i = 0; i < samples->npoints; i++) {
        Point *point = samples->points[i];
        if (point->mode != mode)
            continue;
        npoints++;
        called_unstable |= point->unstable;
        point->objection = point_objection(point, evidence->tolerance, samples->patched.latency);
        if (!point->objection && mode != MODE_LATENCY && !isnan(point->value))
            add_value(evidence, &samples->values[mode], point, point->value);
        if (!point->objection && point->counters)
            add_counts(evidence, samples, point);
    }
    /* cluster(1) does not know which operands a point times, so its word counts only where the
     * points that it compared are not all here. */
    if (called_unstable && npoints == 1)
        samples->unusable[mode] = "the opcode is unstable";
    if (mode == MODE_LATENCY)
        gather_latency(evidence, samples);
    weigh(evidence, &samples->values[mode], &samples->unusable[mode]);
    for (size_t i = 0; mode == MODE_UOPS && samples->counters && i < samples->counters->count; i++)
        weigh(evidence, &samples->ports[i], &samples->unusable[mode]);
    if (mode == MODE_THROUGHPUT)
        infer_uops(evidence, samples);
}

void evidence_gather(Evidence *evidence, Mode mode)
{
    for (size_t i = 0; i < evidence->count; i++)
        gather_opcode(evidence, &evidence->opcodes[i], mode);
}
