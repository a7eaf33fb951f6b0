/* Compares points with what the model expects. */
#ifndef SCHEDCHECK_JUDGE_H
#define SCHEDCHECK_JUDGE_H

#include "cmd/schedcheck/points/points.h"

/* A value matches if it is within either. */
typedef struct {
    double absolute; /* cycles or micro-ops */
    double relative; /* a fraction of the expected value */
    bool given;      /* by the user, so that it holds for every point */
} Tolerance;

/* Measured against expected: one figure, or one per counter in uops mode. */
typedef struct {
    size_t count;
    const char *names[COUNTER_LIMIT];
    double measured[COUNTER_LIMIT], expected[COUNTER_LIMIT];
} Comparison;

/* Unless the user has chosen, a value from many timings is held to a tighter one. */
Tolerance point_tolerance(const Point *point, Tolerance tolerance);
bool tolerates(Tolerance tolerance, double measured, double expected);

void compare_point(const Point *point, Comparison *comparison);
/* The same for other values, such as the centroid of several points that are `like` one. */
void compare_values(const Point *like, double value, double expected, const double *counts,
                    Comparison *comparison);
/* Euclidean, as in llvm-exegesis. */
double comparison_distance(const Comparison *comparison);
/* Also lists the names at fault in `differs`, unless that is NULL. */
Verdict comparison_verdict(const Comparison *comparison, Tolerance tolerance, Buf *differs);

/* Sets each point's verdict, expected value and artefact. */
void judge_points(Points *points, Tolerance tolerance);

#endif
