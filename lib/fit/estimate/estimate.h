/* What judged points say of each opcode. */
#ifndef FIT_ESTIMATE_H
#define FIT_ESTIMATE_H

#include "lib/fit/judge/judge.h"

/* Models count whole cycles, so a new value is worth having if it is within this fraction. */
static const double NEAR_ENOUGH = 0.1;

typedef struct {
    size_t count;
    bool repeated;                  /* a point sums up many timings */
    double mean, squares, min, max; /* squares: of the deviations, summed */
    Tolerance tolerance;
} Sample;

/* An opcode in one class: what the model says of it, the points that time it, and the result. */
typedef struct Subject {
    const Opcode *opcode;
    const SchedClass *class;
    Cost prior, fitted;
    const struct Row *rows[FIELD_COUNT]; /* those that reach it, from rows_choose() */

    /* A subject without points is taken to the letter: only `fitted` itself suits it. */
    Point **points; /* by mode, then by chain */
    size_t npoints;
    size_t class_size; /* of a class's first subject: how many from here on share the class */
    Name name;
    bool eliminated;                  /* its latencies show that the core skips it at renaming */
    const struct Subject *next_kin;   /* in a ring of those with its mnemonic and way to memory */
    Sample samples[QUANTITIES];       /* of the points that are believed */
    const char *unmended[QUANTITIES]; /* why `fitted` does not explain those, or NULL */
    bool harmful[QUANTITIES];         /* that is because a change would do harm */
    bool outrun[QUANTITIES];          /* its kin are faster, so that a slow sample is in doubt */
    int dispatch_width;               /* of its core, as all points show it */
    char when[QUANTITIES][24];        /* a condition on the operands for which `fitted` holds */
} Subject;

/* For a `for` statement. NOLINTBEGIN(bugprone-macro-parentheses): `point` is declared */
#define EACH_POINT(point, subject)                                                                 \
    Point *point, **point##_at = (subject)->points;                                                \
    point##_at &&point##_at < (subject)->points + (subject)->npoints &&                            \
        ((point) = *point##_at, true);                                                             \
    point##_at++
/* NOLINTEND(bugprone-macro-parentheses) */

static inline const ClassEntry *subject_entry(const Subject *subject)
{
    return subject->points[0]->snippet.entry;
}

static inline Quantity point_quantity(const Point *point)
{
    return point->mode == MODE_LATENCY ? LATENCY : THROUGHPUT;
}

void sample_add(Sample *sample, const Point *point, double value);
/* Whether several points agree closely. */
bool sample_repeats(const Sample *sample);
bool sample_is_unstable(const Sample *sample);
/* How far a value may lie from the mean and still explain it. */
double sample_slack(const Sample *sample);

/* Sets the objection of each point of this quantity that has none. */
void subject_doubt(Subject *subject, Quantity quantity, const char *reason);
/* Gives the quantity back what the model says. */
void subject_revert(Subject *subject, Quantity quantity);
/* Whether `fitted` departs from the model in a field of the quantity. */
static inline bool subject_moved(const Subject *subject, Quantity quantity)
{
    return !costs_agree(quantity, &subject->fitted, &subject->prior);
}

/* The latency or the inverse throughput that the subject would have at this cost. */
static inline double subject_figure(const Subject *subject, Quantity quantity, const Cost *cost)
{
    return cost_figure(subject->points[0], quantity == LATENCY ? MODE_LATENCY : MODE_THROUGHPUT,
                       cost);
}

/* Sets each point's subject and objection, and fits each subject to the points that have none.
 * `min_points` is per opcode and mode. */
void estimate_from_points(Points *points, size_t min_points);

/* The whole cycles that come nearest to the counts, and of those the nearest to `prior`. Resources
 * that no counter sees are left alone. `like` is a point with those counters. */
Ports ports_for_counts(const Point *like, const Ports *prior, const double counts[]);
/* The Euclidean distance between the counts of cycles and those that the ports would give. */
double counts_misfit(const Model *model, const Ports *ports, const Counters *counters,
                     const double counts[]);
/* The resources whose every use would show in one of the counters. */
uint64_t counted_resources(const Model *model, const Counters *counters);

#endif
