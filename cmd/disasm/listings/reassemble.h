/* Listings that have no bytes get them from the assembler. */
#ifndef DISASM_LISTINGS_REASSEMBLE_H
#define DISASM_LISTINGS_REASSEMBLE_H

#include "parse.h"

/* Gives each entry bytes that fit its place, or an error. False after a failure. */
bool reassemble(Disassembly *disassembly, const Target *target, const char *isa, const char *file);

#endif
