/* The numbers in the names of a function's loops. */
#ifndef DISASM_NUMBERING_H
#define DISASM_NUMBERING_H

#include "loops.h"

/* The loop is called loopN, or outerN. */
typedef struct {
    uint32_t header, number;
    bool is_outer;
} LoopName;

/* Names each loop of a completed body, in the order of the names. `steps` are the function's as
 * they were listed. The caller frees the result. */
LoopName *loops_name(const Cfg *cfg, const Loops *loops, const Step *steps, size_t *count);

#endif
