/* What the trustworthy points of one class say of each of its opcodes. */
#ifndef SCHEDCHECK_EVIDENCE_H
#define SCHEDCHECK_EVIDENCE_H

#include "cmd/schedcheck/judge/judge.h"

/* What the opcodes of a class vote on. */
typedef enum { FIELD_LATENCY, FIELD_UOPS, FIELD_RESOURCES, FIELD_COUNT } Field;

typedef struct {
    size_t count;
    bool repeated;                  /* a point sums up many timings */
    double mean, squares, min, max; /* squares: of the deviations, summed */
    Tolerance tolerance;
} Sample;

/* Of one opcode in one class. */
typedef struct {
    const Opcode *opcode;
    bool variant;
    Point **points; /* by mode, then by chain */
    size_t npoints;

    Sample values[MODE_COUNT];
    const Counters *counters;         /* NULL without uops points */
    Sample *ports;                    /* per counter */
    double *counts;                   /* their means */
    bool uops_inferred;               /* from the throughput, and not counted */
    const char *unusable[MODE_COUNT]; /* why a mode's points cannot be used, or NULL */

    /* settle_field() fills in the rest. */
    Costs patched;
    const char *fix[FIELD_COUNT];    /* the row that changes the field, in words, or NULL */
    const char *no_fix[FIELD_COUNT]; /* why there is none, if the model does not fit */
} Samples;

typedef struct {
    Tolerance tolerance;
    size_t min_points; /* per opcode and mode */
    const ClassEntry *entry;
    Samples *opcodes; /* by name */
    size_t count;
    Arena arena;
} Evidence;

/* Sorts judged points by class, in an order that does not depend on the stream's. */
void points_sort(Point *points[], size_t count);
/* Starts on the class of the first of the sorted points. Returns how many of them it has. */
size_t evidence_open(Evidence *evidence, Point *points[], size_t count);
/* Sets the objections to a mode's points, and samples the rest. Throughputs come last, because
 * what is made of them depends on the latencies. */
void evidence_gather(Evidence *evidence, Mode mode);

static inline bool samples_have(const Samples *samples, Mode mode)
{
    return samples->values[mode].count && !samples->unusable[mode];
}

static inline bool samples_have_ports(const Samples *samples)
{
    return samples->counters && !samples->unusable[MODE_UOPS];
}

/* Whether several points agree closely. */
bool sample_repeats(const Sample *sample);
/* How far a value may lie from the mean and still explain it. */
double sample_slack(const Sample *sample);
double ports_slack(const Samples *samples);

#endif
