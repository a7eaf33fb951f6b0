/* The smallest patch that explains the evidence. */
#ifndef SCHEDCHECK_PROPOSE_H
#define SCHEDCHECK_PROPOSE_H

#include "field.h"

/* A row of the patch. Its texts belong to the Evidence. */
typedef struct {
    const ClassEntry *entry;
    const Opcode *opcode; /* NULL: the whole class */
    bool narrowed;        /* it must name its class by number */
    Field field;
    const char *value, *old;
    size_t points;
    double measured; /* NaN for port counts */
    double spread;
} Change;

typedef struct {
    Change *changes; /* a class's rows come before those of its opcodes */
    size_t count, capacity;
} Proposal;

/* Also fills in each Samples's patched, fix and no_fix. */
void propose_patch(Evidence *evidence, Proposal *proposal);
void proposal_free(Proposal *proposal);

/* For a point that mismatches: appends the rows that mend it to `fix`, or returns why there
 * are none. */
const char *explain_fix(const Evidence *evidence, const Point *point, Buf *fix);

#endif
