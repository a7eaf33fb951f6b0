/* Windows symbols hold characters that assemblers for ELF refuse, as in __real@3ff8000000000000
 * and ?f@@YAXXZ. The assembler sees those in hex. */
#ifndef DISASM_SYMBOLS_H
#define DISASM_SYMBOLS_H

#include "cmd/disasm/code/image.h"

#include "lib/mem.h"

/* A statement's text with such symbols replaced: the text itself, or that of the buffer. */
const char *symbols_encode(Buf *out, const char *text);
/* Gives the span fixups that have the real names. */
void symbols_decode(Span *span, Arena *arena);

#endif
