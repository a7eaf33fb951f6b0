/* Each opcode votes for the value that fits its measurements. The class takes the value that needs
 * the fewest rows, and the opcodes that it does not suit are split off. */
#ifndef SCHEDCHECK_BALLOT_H
#define SCHEDCHECK_BALLOT_H

#include "field.h"
#include "proposal.h"

/* Adds the rows for one field of the class, and fills in each opcode's patched, fix and no_fix. */
void settle_field(Evidence *evidence, Field field, Proposal *proposal);

#endif
