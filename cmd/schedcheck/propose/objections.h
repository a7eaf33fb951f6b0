/* Why a point may say nothing of its class: its snippet times something else than it seems to. */
#ifndef SCHEDCHECK_OBJECTIONS_H
#define SCHEDCHECK_OBJECTIONS_H

#include "cmd/schedcheck/judge/judge.h"

/* The reason, or NULL. `latency` is the best that is known of the opcode's, which tells whether a
 * throughput snippet waited. */
const char *point_objection(const Point *point, Tolerance tolerance, double latency);

/* Whether a latency is just what the model gives for the operands that the chain runs through. */
bool fits_own_chain(const Point *point, Tolerance tolerance);

#endif
