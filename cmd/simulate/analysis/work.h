/* How much an iteration gets done. Unlike the count of iterations, it stays comparable when a
 * compiler unrolls or vectorises the loop. */
#ifndef SIMULATE_WORK_H
#define SIMULATE_WORK_H

#include "analyst.h"

/* Each is NaN where it is unknown or there is none. */
typedef struct {
    /* How far the fastest address stream advances. A sum over the streams would change when a
     * compiler gives a[i] and a[i + 1] a pointer each. */
    double bytes;
    double accessed; /* the bytes that those loads and stores move whose addresses advance */
} Work;

Work work_of(Analyst *analyst);

#endif
