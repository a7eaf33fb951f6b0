/* A slow run of a path, with a trap before each access and in place of each branch. It fills memory
 * as the path first touches it, and shows how many trips a loop makes, which way its branches would
 * go, and how much memory it uses. The traps keep it on the path whatever the branches say. */
#ifndef MEASURE_REHEARSAL_H
#define MEASURE_REHEARSAL_H

#include "../run/trial.h"
#include "start.h"

/* What stays in a first-level cache of 32 KiB and a TLB of 64 entries, beside the harness. */
enum { LINE_BUDGET = 352, PAGE_BUDGET = 48 };

typedef struct Rehearsal Rehearsal;

typedef enum { REHEARSED, REHEARSAL_TOO_LARGE, REHEARSAL_FAILED } RehearsalStatus;

/* Makes all data zero and untouched. The roles are borrowed. */
Rehearsal *rehearsal_open(const Roles *roles);
void rehearsal_close(Rehearsal *rehearsal);

/* Sets the trial's registers, pokes and iterations. For REHEARSAL_TOO_LARGE, the iterations are
 * those that fitted. Unless it is REHEARSED, the cause is appended to `why`. */
RehearsalStatus rehearse(Rehearsal *rehearsal, const Start *start, Trial *trial, Buf *why);
/* The conditions that would have kept this branch on the path in every rehearsal: a bit each. */
unsigned rehearsed_conditions(const Rehearsal *rehearsal, size_t step);

#endif
