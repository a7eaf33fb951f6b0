/* The stages of a check, and all that they produce. Findings own every part. */
#ifndef SCHEDCHECK_FINDINGS_H
#define SCHEDCHECK_FINDINGS_H

#include "cmd/schedcheck/propose/propose.h"

typedef struct {
    Tsv in;
    Points points;
    Groups groups;
    Evidence evidence;
    Proposal proposal;
} Findings;

/* Reads `in` to its end, with the settings that `points` and `evidence` have been given. */
void findings_make(Findings *findings);
void findings_free(Findings *findings);

#endif
