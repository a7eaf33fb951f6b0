/* How likely control is to take each edge. */
#ifndef DISASM_LIKELIHOOD_H
#define DISASM_LIKELIHOOD_H

#include "loops.h"

/* The odds of an edge, which is in `header`'s loop, against the others out of its block: a
 * positive number that is 1 where nothing is known. */
double edge_odds(Listing *listing, const Cfg *cfg, uint32_t header, const Edge *edge);

#endif
