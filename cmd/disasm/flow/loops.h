/* Finds the innermost loops of one function from its control flow. */
#ifndef DISASM_LOOPS_H
#define DISASM_LOOPS_H

#include "cmd/disasm/code/listing.h"

/* members are the indices of a loop's steps, in order of address; they last for the call. */
typedef void LoopHandler(void *context, const size_t *members, size_t count);

/* Calls found for each loop, in order of address. */
void loops_find(const Step *steps, size_t count, LoopHandler *found, void *context);

#endif
