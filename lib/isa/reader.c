#include "lib/isa/reader.h"

const Decoder *decoder_of_arch(const char *arch)
{
    return !strcmp(arch, "x86_64")    ? &x86_decoder
           : !strcmp(arch, "aarch64") ? &aarch64_decoder
                                      : &riscv_decoder;
}

void insn_reader_open(InsnReader *reader, const char *arch)
{
    const Decoder *decoder = decoder_of_arch(arch);

    *reader = (InsnReader){.decoder = decoder, .state = decoder->open(NULL), .isa = isa_open(arch)};
    reader->facts = facts_open(reader->isa);
}

void insn_reader_close(InsnReader *reader)
{
    reader->decoder->close(reader->state);
    facts_close(reader->facts);
    isa_close(reader->isa);
    decoded_free(&reader->decoded);
}

bool insn_read(InsnReader *reader, const Code *code, Insn *insn)
{
    const Decoded *decoded = &reader->decoded;
    SCOPED(buf_free) Buf why = {0};

    return reader->decoder->decode(reader->state, code, &reader->decoded) &&
           insn_parse(reader->isa, buf_text(&decoded->instruction), buf_text(&decoded->prefixes),
                      insn, &why);
}
