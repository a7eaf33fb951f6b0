/* A point's snippet made ready for timing. A snippet is a function of set-up code and then its
 * instructions at least four times over, as llvm-exegesis and snippets write it. The trials keep
 * the set-up and have more copies of the instructions. */
#ifndef MEASURE_SNIPPET_H
#define MEASURE_SNIPPET_H

#include "../run/trial.h"

enum { SNIPPET_TRIALS = 2, SNIPPET_LIMIT = 65536 /* bytes */ };

/* `count` is how many instructions the point lists, or 0. `shrink`, up to 1, scales the number of
 * copies. Returns why it cannot be run, or NULL. */
const char *snippet_prepare(Describer *describer, const uint8_t *bytes, size_t size, size_t count,
                            double shrink, Trial trials[SNIPPET_TRIALS]);

#endif
