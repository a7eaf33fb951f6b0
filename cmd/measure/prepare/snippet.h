/* Times the snippet of a point. Each function gives the cycles of one pass through it, or returns
 * false and appends the cause to `why`. */
#ifndef MEASURE_SNIPPET_H
#define MEASURE_SNIPPET_H

#include "plan.h"

enum { SNIPPET_LIMIT = 65536 /* bytes */ };

/* `count` is how many instructions the point lists, or 0. */
bool time_snippet(Describer *describer, Timer *timer, Bytes snippet, size_t count, Figure *figure,
                  Buf *why);
/* For the mode `structure`; it is in probe.c. */
bool time_structure(Describer *describer, Timer *timer, Bytes snippet, const char *setup,
                    Figure *figure, Buf *why);

#endif
