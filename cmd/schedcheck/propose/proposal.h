/* The rows of a patch. A Proposal owns their texts. */
#ifndef SCHEDCHECK_PROPOSAL_H
#define SCHEDCHECK_PROPOSAL_H

#include "cmd/schedcheck/model/catalog.h"

typedef struct {
    const ClassEntry *entry;
    const Opcode *opcode; /* NULL: the whole class */
    bool narrowed;        /* it must name its class by number */
    const char *when;     /* a condition on the operands, or NULL */
    const char *field, *value, *old;
    size_t points;
    double measured; /* NaN for port counts */
    double spread;
} Change;

typedef struct {
    Change *changes; /* a class's rows come before those of its opcodes */
    size_t count, capacity;
    Arena arena;
} Proposal;

/* Copies the change and its texts. Returns it in words, which say `what` changes. */
const char *proposal_add(Proposal *proposal, Change change, const char *what);
/* As uopkit-patch(5) has it, with the evidence in further columns. `only` may pick one model.
 * Returns the number of rows. */
size_t proposal_write(const Proposal *proposal, const Model *only, FILE *file);
void proposal_free(Proposal *proposal);

#endif
