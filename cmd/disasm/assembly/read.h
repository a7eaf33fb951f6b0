/* Assembly text to regions. */
#ifndef DISASM_ASSEMBLY_READ_H
#define DISASM_ASSEMBLY_READ_H

#include "cmd/disasm/input.h"

/* `text` ends in a NUL and holds no other. `shares` is NULL, or has a profile's percentage for
 * each line, by its number. */
void read_assembly(const Request *request, const char *text, const double *shares, Rows *rows);

#endif
