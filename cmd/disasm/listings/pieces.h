/* Lays a listing's bytes out at their addresses, and decodes them as those of a binary. */
#ifndef DISASM_LISTINGS_PIECES_H
#define DISASM_LISTINGS_PIECES_H

#include "cmd/disasm/input.h"
#include "parse.h"

/* Each entry has its bytes, in the order of memory, or an error, or it is data or a marker. */
void put_pieces(const Request *request, const Disassembly *disassembly, const Target *target,
                Rows *rows);

#endif
