/* Writes a path's code for timing. A loop keeps its bytes, their distances, and their place in a
 * page. Code without a closing branch is written as copies. */
#ifndef MEASURE_LAYOUT_H
#define MEASURE_LAYOUT_H

#include "rehearsal.h"

/* Sets the trial's code, in that slot. False, with the cause in `why`, if it cannot. */
bool layout_write(const Roles *roles, const Rehearsal *rehearsal, unsigned slot, Trial *trial,
                  Buf *why);

/* Where the data sends an inner branch off the path, it is given a condition that keeps to it: one
 * of the bits of `keeping`. -1 if there is none. */
int steered_condition(const Step *step, unsigned keeping);

#endif
