/* Runs the system's assembler, without a shell and on files that have no name. */
#ifndef DISASM_ASSEMBLER_H
#define DISASM_ASSEMBLER_H

#include "statements.h"

/* The object file, which the caller closes, or NULL after a report. Statements that the
 * assembler refuses get an error, which is reported, and the object is made without them. */
FILE *assemble(Assembly *assembly, const char *isa);

#endif
