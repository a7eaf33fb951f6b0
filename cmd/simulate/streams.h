/* The two kinds of input: regions of instructions, and points. */
#ifndef SIMULATE_STREAMS_H
#define SIMULATE_STREAMS_H

#include "simulator.h"

/* The reports that had an error or skipped instructions, for warnings at the end. Start from {0}.
 */
typedef struct {
    size_t count;
    Place at;
    Buf first;
    size_t skipped; /* instructions */
    Buf skips;      /* as in Report */
} Failures;

void failures_add(Failures *failures, const Report *report, Place at);
/* Adds those of later reports, and frees them. */
void failures_join(Failures *failures, Failures *later);
/* Also frees them. `noun` is what a report was about. */
void failures_warn(Failures *failures, const char *noun);

/* Prints the views of each region on each CPU. */
void simulate_regions(Simulator *simulator, Tsv *in);

bool is_stream_of_points(const Tsv *in);
/* Passes the points through, with a prediction in the unit of their `value`. */
void predict_points(Simulator *simulator, Tsv *in);

#endif
