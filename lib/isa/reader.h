/* From an instruction's bytes to its opcode and operands, with all the tables that this takes. */
#ifndef LIB_READER_H
#define LIB_READER_H

#include "lib/isa/decode/decode.h"
#include "lib/isa/facts.h"

typedef struct {
    const Decoder *decoder;
    void *state; /* the decoder's */
    Isa *isa;
    Facts *facts;
    Decoded decoded; /* of the instruction read last: its size, flow and text */
} InsnReader;

/* For both, `arch` is as arch_of_triple() gives it. */
const Decoder *decoder_of_arch(const char *arch);
void insn_reader_open(InsnReader *reader, const char *arch);
void insn_reader_close(InsnReader *reader);
/* False if the code does not start with an instruction. */
bool insn_read(InsnReader *reader, const Code *code, Insn *insn);

#endif
