/* From an instruction as a stream gives it to what a model says of it. */
#ifndef SIMULATE_ROW_H
#define SIMULATE_ROW_H

#include "cmd/simulate/plan/plan.h"

#include "lib/isa/extensions.h"

/* What a row says of its instruction that only the views use. No string is NULL. */
typedef struct Annotation {
    const char *function, *source, *callers, *share, *hazard, *file_address;
} Annotation;

/* No string is NULL. */
typedef struct {
    const char *notation, *prefixes, *hints, *text, *bytes;
    const char *error; /* why it could not be read */
    const Annotation *annotation;
    int64_t index;
    uint64_t address, target;
    int alignment;
    Taken taken;
    bool has_target;
} InstructionRow;

/* The instruction borrows the row's strings. With `extensions`, it must be one that the CPU has.
 * On failure it appends the cause to `why`. */
bool row_resolve(const InstructionRow *row, const Machine *machine, Extensions *extensions,
                 Instruction *instruction, Buf *why);

#endif
