/* What time is read from: the core's cycle counter where we may open it, or else the clock. */
#ifndef MEASURE_CLOCK_H
#define MEASURE_CLOCK_H

#include <stdbool.h>
#include <stdint.h>

/* Whether there is a cycle counter that counts. */
bool counter_works(void);
/* Makes clock_read() count this thread's cycles. Returns the descriptor, or -1 with errno. */
int counter_open(void);

/* Cycles after counter_open(); otherwise nanoseconds. */
uint64_t clock_read(void);
double clock_seconds(void);

#endif
