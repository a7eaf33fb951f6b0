/* What describe.c shares with the describer of each architecture. */
#ifndef MEASURE_DESCRIBE_H
#define MEASURE_DESCRIBE_H

#include "host.h"

typedef struct {
    Describer *describer;
    Insn insn; /* as the bytes give it */
    /* Where each operand that a linker would fill should point; 0 for the others. */
    uint64_t symbols[OPERAND_LIMIT];
    Step *step;
} Description;

/* Whether the opcode matches one of the shell patterns, which are separated by spaces. */
bool opcode_is(const Description *description, const char *patterns);
/* The number of an operand's register, or NO_REGISTER. */
uint8_t register_at(const Description *description, size_t operand);

/* The number of the register of that name, or NO_REGISTER for one that is not tracked. */
uint8_t host_register_number(const char *name);
/* Whether the operand is only a part of an address, which is not among the step's reads. */
bool host_is_address(const Description *description, size_t operand);
/* Adds what the tables do not say to a step whose flow, reads and writes are set. */
const char *host_describe(Description *description);

#endif
