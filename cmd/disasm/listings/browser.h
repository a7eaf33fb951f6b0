/* perf annotate's browser, and --stdio2, show labels in place of addresses. */
#ifndef DISASM_LISTINGS_BROWSER_H
#define DISASM_LISTINGS_BROWSER_H

#include "parse.h"

/* Appends its lines as assembly, line for line. Gives each line's share, by its number, in an
 * array that the caller frees. */
double *browser_translate(Buf *out, const Disassembly *disassembly, const Target *target);

#endif
