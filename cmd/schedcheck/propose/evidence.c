#include "evidence.h"

#include <math.h>
#include <stdlib.h>

/* No instruction that a scheduler cares about takes more cycles or micro-ops than this. */
static const double PLAUSIBLE_LIMIT = 1000;
/* From here on, ten times the model is more likely a trap or a microcode assist than its cost. */
static const double SUSPECT_LIMIT = 100;
/* Long timings are not trusted to be better than this, unless repeats bear them out. */
static const double RELATIVE_NOISE = 0.02;

static void sample_add(Sample *sample, double value)
{
    const double step = value - sample->mean;

    sample->min = sample->count ? fmin(sample->min, value) : value;
    sample->max = sample->count ? fmax(sample->max, value) : value;
    sample->mean += step / (double)++sample->count;
    sample->squares += step * (value - sample->mean);
}

static double deviation(const Sample *sample)
{
    return sample->count ? sqrt(sample->squares / (double)sample->count) : 0;
}

static double noise_allowance(const Sample *sample, Tolerance tolerance)
{
    return fmax(tolerance.absolute, fmax(tolerance.relative, RELATIVE_NOISE) * sample->mean);
}

bool sample_repeats(const Sample *sample, Tolerance tolerance)
{
    return sample->count > 1 && deviation(sample) <= tolerance.absolute / 2;
}

double sample_slack(const Sample *sample, Tolerance tolerance)
{
    return 1e-9 + (sample_repeats(sample, tolerance)
                       ? fmax(tolerance.absolute, tolerance.relative * sample->mean)
                       : noise_allowance(sample, tolerance));
}

/* The tolerance, and what the long counts need beyond it. */
double ports_slack(const Samples *samples, Tolerance tolerance)
{
    double slack = tolerance.absolute + 1e-9;

    for (size_t i = 0; i < samples->counters->count; i++) {
        const double own = sample_slack(&samples->ports[i], tolerance);
        if (samples->counters->resources[i] != COUNTER_UOPS && own > tolerance.absolute + 1e-6)
            slack = hypot(slack, own);
    }
    return slack;
}

static bool is_implausible(const Point *point)
{
    const ClassEntry *entry = point->snippet.entry;
    const int width = entry->model->params[PARAM_DISPATCH_WIDTH];

    for (size_t i = 0; point->counters && i < point->counters->count; i++)
        if (point->counts[i] > PLAUSIBLE_LIMIT)
            return true;
    if (point->value > fmax(SUSPECT_LIMIT, 10 * fmax(point->expected, entry->costs.latency)))
        return true;
    /* Even an instruction that is fused or eliminated takes its turn at dispatch. */
    return point->value > PLAUSIBLE_LIMIT || point->value < 0.5 / width;
}

/* Whether a snippet takes just the time of its own chains of dependent copies. */
static bool fits_own_chain(const Point *point, Tolerance tolerance)
{
    const Snippet *snippet = &point->snippet;
    const double chain = fmax(snippet->implicit_chain, snippet->explicit_chain / snippet->length);

    return chain > 0 && (point->mode == MODE_LATENCY || chain > snippet->entry->rthroughput) &&
           tolerates(tolerance, point->value, chain);
}

const char *point_objection(const Point *point, Tolerance tolerance)
{
    if (point->artefact)
        return "an artefact of the snippet";
    if (point->snippet.mixed)
        return "the snippet also times other instructions";
    if (point->verdict == VERDICT_OK)
        return NULL;
    if (is_implausible(point))
        return "the value is implausible";
    if (point->mode == MODE_LATENCY && fits_own_chain(point, tolerance))
        return "the chain runs through an early result or a late operand";
    if (point->mode == MODE_THROUGHPUT &&
        (point->called_serial || fits_own_chain(point, tolerance)))
        return "the snippet may wait for its own results";
    return NULL;
}

Samples *evidence_find(const Evidence *evidence, const Point *point)
{
    const uintptr_t key[] = {(uintptr_t)point->snippet.entry, (uintptr_t)point->snippet.opcode};
    return map_find(&evidence->opcodes, key, sizeof key)->value;
}

static Samples *open_samples(Evidence *evidence, const Snippet *snippet)
{
    const uintptr_t key[] = {(uintptr_t)snippet->entry, (uintptr_t)snippet->opcode};
    MapEntry *slot = map_add(&evidence->opcodes, key, sizeof key);

    if (!slot->value) {
        const Samples blank = {.entry = snippet->entry,
                               .opcode = snippet->opcode,
                               .variant = snippet->variant,
                               .patched = snippet->entry->costs};
        slot->value = arena_copy(&evidence->arena, &blank, sizeof blank);
    }
    return slot->value;
}

static void add_counts(Evidence *evidence, Samples *samples, const Point *point)
{
    const size_t ncounters = point->counters->count;

    if (!samples->counters) {
        samples->counters = point->counters;
        samples->ports = arena_alloc(&evidence->arena, ncounters, sizeof *samples->ports);
        samples->counts = arena_alloc(&evidence->arena, ncounters, sizeof *samples->counts);
    }
    /* Counts under other names cannot be averaged with these. */
    for (size_t i = 0; samples->counters == point->counters && i < ncounters; i++) {
        sample_add(&samples->ports[i], point->counts[i]);
        samples->counts[i] = samples->ports[i].mean;
    }
}

/* A latency that the model explains in another way than by its longest still speaks for the entry,
 * and so keeps a change to the class away from its opcode. */
static bool confirms_latency(const Point *point, Tolerance tolerance)
{
    return point->mode == MODE_LATENCY && !point->snippet.mixed &&
           (point->artefact ? point->verdict == VERDICT_OK : fits_own_chain(point, tolerance));
}

static void add_point(Evidence *evidence, Samples *samples, const Point *point)
{
    if (point_objection(point, evidence->tolerance)) {
        if (confirms_latency(point, evidence->tolerance))
            sample_add(&samples->values[MODE_LATENCY], samples->entry->costs.latency);
        return;
    }
    if (point->unstable)
        samples->unusable[point->mode] = "the opcode is unstable";
    if (!isnan(point->value))
        sample_add(&samples->values[point->mode], point->value);
    if (point->counters)
        add_counts(evidence, samples, point);
}

static void weigh(const Evidence *evidence, const Sample *sample, const char **unusable)
{
    if (*unusable || !sample->count)
        return;
    if (deviation(sample) > noise_allowance(sample, evidence->tolerance) + 1e-9)
        *unusable = "the opcode is unstable";
    else if (sample->count < evidence->min_points)
        *unusable = "the opcode has too few points";
}

void evidence_gather(Evidence *evidence, const Points *points)
{
    evidence->nclasses = points->catalog.entries.count;
    evidence->classes = arena_alloc(&evidence->arena, evidence->nclasses, sizeof(Samples *));
    for (size_t i = 0; i < points->count; i++) {
        const Point *point = &points->points[i];
        Samples *samples = point->snippet.entry ? open_samples(evidence, &point->snippet) : NULL;
        if (samples && point_is_judged(point))
            add_point(evidence, samples, point);
    }
    for (size_t i = evidence->opcodes.count; i-- > 0;) {
        Samples *samples = evidence->opcodes.entries[i].value;
        for (size_t mode = 0; mode < MODE_COUNT; mode++)
            weigh(evidence, &samples->values[mode], &samples->unusable[mode]);
        for (size_t key = 0; samples->counters && key < samples->counters->count; key++)
            weigh(evidence, &samples->ports[key], &samples->unusable[MODE_UOPS]);
        samples->next = evidence->classes[samples->entry->number];
        evidence->classes[samples->entry->number] = samples;
    }
}

void evidence_free(Evidence *evidence)
{
    map_free(&evidence->opcodes);
    arena_free(&evidence->arena);
}
