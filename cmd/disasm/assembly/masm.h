/* MASM, as MSVC writes it in its listings and as people write it without macros. */
#ifndef DISASM_MASM_H
#define DISASM_MASM_H

#include "lib/mem.h"

/* Appends the text in GNU as's Intel syntax, line for line. */
void masm_translate(Buf *out, const char *text);

#endif
