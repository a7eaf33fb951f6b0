/* What the model expects of the points of snippets(1), which time one pair of operands each. */
#ifndef SCHEDCHECK_PROBES_H
#define SCHEDCHECK_PROBES_H

#include "cmd/schedcheck/points/points.h"

/* A link of a chain takes a cycle at least, so copies that run faster than this are independent. */
static const double SHORTEST_LINK = 0.75;

/* Sets their `expected`, `chainless` and `helper_error`. */
void expect_of_probes(Points *points);

/* The cycles from the probe's source to its result, without the helpers. */
double probe_latency(const Point *point);

#endif
