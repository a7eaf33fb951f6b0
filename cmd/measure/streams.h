/* The two kinds of stream that measure reads. Each function writes the whole output. */
#ifndef MEASURE_STREAMS_H
#define MEASURE_STREAMS_H

#include "lib/tsv.h"
#include "run/timer.h"

void measure_regions(Tsv *in, Timer *timer);
void measure_points(Tsv *in, Timer *timer);

/* Rows are written between these two, so that an interrupt leaves whole records. */
void begin_record(void);
void end_record(void);

#endif
