/* The two kinds of input: regions of instructions, and points. */
#ifndef SIMULATE_STREAMS_H
#define SIMULATE_STREAMS_H

#include "simulator.h"

/* Prints the views of each region on each CPU. */
void simulate_regions(Simulator *simulator, Tsv *in);

bool is_stream_of_points(const Tsv *in);
/* Passes the points through, with a prediction in the unit of their `value`. */
void predict_points(Simulator *simulator, Tsv *in);

#endif
