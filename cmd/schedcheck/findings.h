/* The stages of a check, and all that they produce. Findings own every part. */
#ifndef SCHEDCHECK_FINDINGS_H
#define SCHEDCHECK_FINDINGS_H

#include "cmd/schedcheck/propose/propose.h"
#include "cmd/schedcheck/review/compare.h"
#include "cmd/schedcheck/review/rank.h"

typedef struct {
    Tolerance tolerance;
    size_t min_points; /* per opcode and mode, for a row of the patch */
    Usage usage;

    Input in;
    Points points;
    Groups groups;
    Proposal proposal;
    Changes changes;
} Findings;

/* Reads `in` to its end, with the settings that the findings and their points have been given. */
void findings_make(Findings *findings);
void findings_free(Findings *findings);

#endif
