/* The patterns on the command line. Each is tried, in any case, on a form's opcode and on its
 * mnemonic in each of the architecture's syntaxes. */
#ifndef SNIPPETS_SELECTION_H
#define SNIPPETS_SELECTION_H

#include "operands.h"

typedef struct {
    char *const *patterns; /* borrowed; with none, everything is selected */
    size_t count;
    struct Outcome *outcomes;
    Machine *machine;
    void *intel; /* a decoder for the second syntax */
} Selection;

void selection_open(Selection *selection, Machine *machine, char *const patterns[], size_t count);
/* `form` is NULL if the opcode has no snippets. True if it has, is wanted, and the CPU has it. */
bool selects(Selection *selection, const Opcode *opcode, const Form *form);
/* Reports each pattern that selected nothing, and why. */
void selection_close(Selection *selection);

#endif
