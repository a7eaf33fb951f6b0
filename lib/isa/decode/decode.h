/* From bytes to LLVM's opcodes: what each architecture's decoder offers. */
#ifndef DISASM_DECODE_H
#define DISASM_DECODE_H

#include "lib/mem.h"

#include <stdint.h>

/* The linker will fill in the field at `offset`, so its operand is written s_NAME. */
typedef struct {
    size_t offset; /* from the start of the instruction; 0 where fields are not whole bytes */
    const char *symbol;
    int64_t addend;
} Relocation;

typedef struct {
    const uint8_t *bytes;
    size_t size; /* of all that is left, not of one instruction */
    uint64_t address;
    const Relocation *relocations; /* those that may fall in this instruction, in order */
    size_t nrelocations;
    bool brief; /* only the size, flow and target are wanted, so the buffers may stay empty */
} Code;

typedef enum {
    FLOW_NEXT,
    FLOW_NOP,
    FLOW_BRANCH, /* conditional */
    FLOW_JUMP,   /* without a target, it is indirect */
    FLOW_CALL,
    FLOW_RETURN,
    FLOW_TRAP, /* nothing follows it */
} Flow;

/* The caller owns the buffers, and reuses them; a decoder clears and fills them. */
typedef struct {
    size_t size; /* after a failure: how many bytes to skip */
    Buf instruction, text, prefixes;
    Buf hints; /* what this instruction sets for itself and those after it: "lmul=M1 sew=E32" */
    Flow flow;
    bool has_target;
    uint64_t target; /* as the bytes give it, whatever the relocations */
} Decoded;

static inline void decoded_free(Decoded *decoded)
{
    buf_free(&decoded->instruction);
    buf_free(&decoded->text);
    buf_free(&decoded->prefixes);
    buf_free(&decoded->hints);
}

/* For the decoders: printf would take most of the time of a whole run. */
static inline void put_digits(Buf *out, const char *before, uint64_t value, unsigned base)
{
    char digits[sizeof "18446744073709551615"], *first = digits + sizeof digits;
    do
        *--first = "0123456789abcdef"[value % base];
    while (value /= base);
    buf_puts(out, before);
    buf_add(out, first, (size_t)(digits + sizeof digits - first));
}

static inline void put_signed(Buf *out, int64_t value, const char *plus, const char *minus)
{
    put_digits(out, value < 0 ? minus : plus, value < 0 ? -(uint64_t)value : (uint64_t)value, 10);
}

typedef struct {
    /* `features` is an ISA string where the architecture has them, or NULL for the default. */
    void *(*open)(const char *features);
    bool (*decode)(void *decoder, const Code *code, Decoded *out);
    void (*close)(void *decoder);
} Decoder;

extern const Decoder x86_decoder, aarch64_decoder, riscv_decoder;

#endif
