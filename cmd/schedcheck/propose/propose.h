/* The smallest patch that explains the credible points. */
#ifndef SCHEDCHECK_PROPOSE_H
#define SCHEDCHECK_PROPOSE_H

#include "cmd/schedcheck/judge/judge.h"
#include "proposal.h"

/* Needs judged points, and sets their objection, fix and no_fix. `min_points` is per opcode and
 * mode. */
void propose_patch(Points *points, Tolerance tolerance, size_t min_points, Proposal *proposal);

#endif
