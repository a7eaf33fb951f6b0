/* One side of a comparison: loops or whole runs. Start from {0}. */
#ifndef CYCLEDIFF_INPUT_H
#define CYCLEDIFF_INPUT_H

#include "loops/loops.h"
#include "runs/runs.h"

typedef struct {
    Summary loops;
    Runs runs;
} Input;

/* Other views in the files are passed over. It is fatal if they hold neither, or both. */
void input_read(Input *input, char *const paths[], int npaths);
void input_free(Input *input);

#endif
