/* The rows that follow from points which name their operands: early results, late reads, idioms
 * and false dependencies. */
#ifndef SCHEDCHECK_OPERANDS_H
#define SCHEDCHECK_OPERANDS_H

#include "evidence.h"
#include "proposal.h"

/* Needs the opcode's longest latency settled. It sets the fix or no_fix of those points. */
void settle_operands(Points *points, const ClassEntry *entry, const Samples *samples,
                     Proposal *proposal);

#endif
