/* Compares points, and the centroids of their groups, with what the model expects. */
#ifndef SCHEDCHECK_JUDGE_H
#define SCHEDCHECK_JUDGE_H

#include "cmd/schedcheck/points/points.h"

/* A value matches if it is within either. */
typedef struct {
    double absolute; /* cycles or micro-ops */
    double relative; /* a fraction of the expected value */
} Tolerance;

/* Measured against expected: one figure, or one per counter in uops mode. */
typedef struct {
    size_t count;
    const char *const *names;
    double measured[COUNTER_LIMIT], expected[COUNTER_LIMIT];
} Comparison;

/* The points of one class, mode and cluster. */
typedef struct Group {
    size_t number; /* its place in Groups */
    const Point *first;
    size_t count;
    double mean, min, max, expected; /* of `value` */
    double *counts;                  /* the centroid, in uops mode */
    Verdict verdict;
    double distance;
    const char *differs;
} Group;

typedef struct {
    Map groups; /* of Group, in the order of their first points */
    Arena arena;
} Groups;

bool tolerates(Tolerance tolerance, double measured, double expected);

void compare_point(const Point *point, Comparison *comparison);
/* Euclidean, as in llvm-exegesis. */
double comparison_distance(const Comparison *comparison);
/* Also lists the names at fault in `differs`, unless that is NULL. */
Verdict comparison_verdict(const Comparison *comparison, Tolerance tolerance, Buf *differs);

/* Sets each point's verdict, expected value, artefact and group. */
void judge_points(Points *points, Tolerance tolerance, Groups *groups);
void groups_free(Groups *groups);

#endif
