/* Points that should take about as long as each other: the forms of one instruction that differ
 * only in a mask or in the width of their integers, timed in the same way. */
#ifndef MEASURE_SIBLINGS_H
#define MEASURE_SIBLINGS_H

#include "lib/map.h"

/* Returns the place of the lowest value in the point's family. `families` owns those, and `how`
 * is all that says how the point was timed. */
const double *siblings_add(Map *families, const char *opcode, const char *how, double value);
/* A disturbance makes code slower, so only a value well above the lowest is in doubt. */
bool is_in_doubt(double value, double least);

#endif
