/* What the trustworthy points say of each opcode. An Evidence owns all of it. */
#ifndef SCHEDCHECK_EVIDENCE_H
#define SCHEDCHECK_EVIDENCE_H

#include "cmd/schedcheck/judge/judge.h"

/* What a patch row can set. */
typedef enum { FIELD_LATENCY, FIELD_UOPS, FIELD_RESOURCES, FIELD_COUNT } Field;

typedef struct {
    size_t count;
    double mean, squares, min, max; /* squares: of the deviations, summed */
} Sample;

/* Of one opcode in one class. */
typedef struct Samples {
    const ClassEntry *entry;
    const Opcode *opcode;
    bool variant;
    struct Samples *next; /* of the same class */

    Sample values[MODE_COUNT];
    const Counters *counters;         /* NULL without uops points */
    Sample *ports;                    /* per key */
    double *counts;                   /* their means */
    const char *unusable[MODE_COUNT]; /* why a mode's points cannot be used, or NULL */

    /* propose_patch() fills in the rest. */
    Costs patched;
    const char *fix[FIELD_COUNT];    /* the row that changes the field, in words, or NULL */
    const char *no_fix[FIELD_COUNT]; /* why there is none, if the model does not fit */
} Samples;

typedef struct {
    Tolerance tolerance;
    size_t min_points; /* per opcode and mode */
    Samples **classes; /* by ClassEntry.number: the first of a list, or NULL */
    size_t nclasses;
    Map opcodes;
    Arena arena;
} Evidence;

/* Needs judged points. */
void evidence_gather(Evidence *evidence, const Points *points);
void evidence_free(Evidence *evidence);
/* For a point whose class is known. */
Samples *evidence_find(const Evidence *evidence, const Point *point);

/* Why a judged point says nothing of its class, or NULL. */
const char *point_objection(const Point *point, Tolerance tolerance);

static inline bool samples_have(const Samples *samples, Mode mode)
{
    return samples->values[mode].count && !samples->unusable[mode];
}

static inline bool samples_have_ports(const Samples *samples)
{
    return samples->counters && !samples->unusable[MODE_UOPS];
}

/* Whether several points agree closely. */
bool sample_repeats(const Sample *sample, Tolerance tolerance);
/* How far a value may lie from the mean and still explain it. */
double sample_slack(const Sample *sample, Tolerance tolerance);
double ports_slack(const Samples *samples, Tolerance tolerance);

#endif
