/* All that differs between architectures, decoding aside: one target_*.c file each. */
#ifndef DISASM_TARGET_H
#define DISASM_TARGET_H

#include "cmd/disasm/assembly/source.h"
#include "cmd/disasm/decode/decode.h"

#include <stdio.h>

enum { MARKER_SIZE = 8 };

struct Target {
    const char *name;
    const Decoder *decoder;
    unsigned elf_machine;
    bool byte_aligned; /* instructions are strings of bytes, not words with bit fields */
    bool sets_hints;   /* some instructions change how those after them run */

    /* Lists of flags are separated by spaces. GNU as gets each in turn until it takes one. */
    const char *gnu_as, *package;
    const char *gnu_flags[3];
    const char *llvm_triple, *llvm_mc_flags, *clang_flags;
    const char *llvm_mc_isa; /* what those flags add, since llvm-mc records none in the object */

    bool hash_is_comment; /* anywhere in a line, not just at its start */
    const char *branches; /* mnemonics whose last operand may be a label, as for word_in() */
    const char *exits;    /* mnemonics after which the code does not run on */
    /* Directives for the top of the assembler's input, on one line. May be NULL. */
    void (*write_preamble)(const Source *source, const char *isa, FILE *out);
    /* Writes a statement so that GNU as and LLVM both read it. NULL leaves it as it is. */
    void (*write_statement)(const Statement *statement, FILE *out);

    /* IACA's and OSACA's markers, as they are assembled. */
    uint8_t begin_marker[MARKER_SIZE], end_marker[MARKER_SIZE];
};

extern const Target target_x86_64, target_aarch64, target_riscv64;

/* Each gives NULL if there is no such target. */
const Target *target_of_triple(const char *triple);
const Target *target_of_elf(unsigned machine);
const Target *target_of_host(void);

#endif
