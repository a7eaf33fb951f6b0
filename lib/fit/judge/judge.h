/* Compares points with what the model expects. */
#ifndef FIT_JUDGE_H
#define FIT_JUDGE_H

#include "lib/fit/points/points.h"

/* A link of a chain takes a cycle at least, so copies that run faster than this are independent. */
static const double SHORTEST_LINK = 0.75;

/* Sorts the values, of which there is one at least. Of two in the middle it takes the greater. */
double median_of(double values[], size_t count);

/* Measured against expected: one figure, or one per counter in uops mode. */
typedef struct {
    size_t count;
    const char *names[COUNTER_LIMIT];
    double measured[COUNTER_LIMIT], expected[COUNTER_LIMIT];
} Comparison;

bool tolerates(Tolerance tolerance, double measured, double expected);

void compare_point(const Point *point, Comparison *comparison);
/* The same for other values, such as the centroid of several points that are `like` one. */
void compare_values(const Point *like, const Ports *ports, double value, double expected,
                    const double *counts, Comparison *comparison);
/* Euclidean, as in llvm-exegesis. */
double comparison_distance(const Comparison *comparison);
/* Also lists the names at fault in `differs`, unless that is NULL. */
Verdict comparison_verdict(const Comparison *comparison, Tolerance tolerance, Buf *differs);

/* What a mode would measure of the point's opcode if it had this cost: the longest latency, the
 * inverse throughput or the micro-ops. */
double cost_figure(const Point *point, Mode mode, const Cost *cost);
/* The same for the operands that the point times, and without its helpers. */
double point_figure(const Point *point, const Cost *cost);
/* How far that lies from what was measured; in uops mode, over all counters. */
double point_miss(const Point *point, const Cost *cost);

/* Sets each point's tolerance, verdict, expected and net value, and artefact. Unless the user has
 * chosen the tolerance, a value from many timings is held to a tighter one. */
void judge_points(Points *points, Tolerance tolerance);
/* Its part for the points of snippets(1): from `expected` to `chainless`, `helper_error` and `net`.
 */
void judge_probes(Points *points);

#endif
