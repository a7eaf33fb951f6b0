/* From an instruction as a stream gives it to what a model says of it. */
#ifndef SIMULATE_ROW_H
#define SIMULATE_ROW_H

#include "cmd/simulate/plan/plan.h"

/* No string is NULL. */
typedef struct {
    const char *notation, *prefixes, *hints, *text, *bytes;
    const char *error; /* why it could not be read */
    int64_t index;
    uint64_t address, target;
    bool has_target;
} InstructionRow;

/* The instruction borrows the row's strings. On failure it appends the cause to `why`. */
bool row_resolve(const InstructionRow *row, const Machine *machine, Instruction *instruction,
                 Buf *why);

#endif
