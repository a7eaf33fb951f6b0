/* Comparing numbers. These macros work out their arguments twice. */
#ifndef LIB_ORDER_H
#define LIB_ORDER_H

#include <sys/param.h> /* MIN, MAX */

#define CLAMP(value, least, most) MIN(MAX(value, least), most)

/* For the functions that qsort() calls: -1, 0 or 1, and a step that returns if the two differ. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
#define ORDER_BY(a, b)                                                                             \
    if ((a) != (b))                                                                                \
    return (a) < (b) ? -1 : 1

#endif
