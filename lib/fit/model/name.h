/* What LLVM's name for an opcode tells. VADDPSZ256rmkz is ADDPS on 256 bits in the form rmkz, and
 * SMAXv4i16 is SMAX on 64 bits with elements of 16. */
#ifndef FIT_NAME_H
#define FIT_NAME_H

#include "lib/isa/isa.h"

enum { NAME_SIZE = 64 };

typedef struct {
    char stem[NAME_SIZE / 2], form[NAME_SIZE / 2];
    int bits, element_bits; /* 0 if the name does not say */
    bool prefixed;          /* by the V of a VEX or EVEX encoding */
} Name;

Name name_parse(const char *opcode);

/* From 0 to 1: the share of two stems that is in their common start and end. */
double stem_likeness(const Name *a, const Name *b);

/* The same x86 instruction with one thing less: a mask, a broadcast or rounding, or its memory
 * operand. NULL if there is none. */
const Opcode *plainer_opcode(Isa *isa, const Opcode *opcode);

/* The next opcode in a scan of isa_opcode_table() that is no pseudo-instruction, or NULL. */
const Opcode *next_real_opcode(Isa *isa, Cursor *rows);

bool is_lea(const Opcode *opcode);
bool is_integer_division(const Opcode *opcode);

static inline uint32_t opcode_access(const Opcode *opcode)
{
    return opcode->flags & (OPCODE_LOAD | OPCODE_STORE);
}

#endif
