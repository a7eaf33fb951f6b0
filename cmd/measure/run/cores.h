/* Which cores to time on: of those that we may use, the ones of the biggest kind. */
#ifndef MEASURE_CORES_H
#define MEASURE_CORES_H

#include <stddef.h>

typedef struct {
    size_t *numbers;
    size_t count, current;
} Cores;

/* Pins this process, and so its children, to one of them. */
void cores_open(Cores *cores);
/* Pins it to the next, whose other thread may be idle. */
void cores_move_on(Cores *cores);
void cores_close(Cores *cores);

#endif
