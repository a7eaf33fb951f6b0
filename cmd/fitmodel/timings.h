/* The input: blocks of instructions with their cycles, or a table of opcodes with their figures. */
#ifndef FITMODEL_TIMINGS_H
#define FITMODEL_TIMINGS_H

#include "forms.h"

#include "lib/tsv.h"

typedef struct {
    Insn insn;
    Form *form;
    const char *notation, *prefixes, *bytes;
} Instruction;

typedef struct {
    Instruction *instructions;
    size_t count;
    double measured; /* cycles of one pass, while it repeats */
    Form *subject;   /* the opcode that it is made to time, or NULL */
    bool rough;      /* a point, whose random registers slow it a little by chance dependencies */
    bool serial;     /* a point of latency, which was made to wait and not to fill the ports */
    bool spent;      /* it has told what it can */
} Block;

/* It owns the blocks. Start from {0}. */
typedef struct {
    Block *items;
    size_t count, capacity;
    size_t nfigures; /* rows of a table of opcodes, which go straight to their forms */
    size_t nskipped; /* without a time, or with an instruction that the CPU lacks */
    Arena arena;
} Blocks;

/* Reads every table of the input. */
void timings_read(Tsv *in, const Forms *forms, Blocks *blocks);
void blocks_free(Blocks *blocks);

#endif
