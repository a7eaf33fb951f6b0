/* The summary of a very long region, in bounded memory. A core looks only a few hundred
 * instructions ahead, so the region is simulated in pieces. Each is run behind the end of the one
 * before, and takes the cycles by which it makes that longer. */
#ifndef SIMULATE_PIECES_H
#define SIMULATE_PIECES_H

#include "simulator.h"

enum { WHOLE_LIMIT = 1 << 15 }; /* instructions; more are worth cutting up */

/* Sets the report's outcome, bounds and totals, or else simulator->error. The plan that it leaves
 * is that of some piece. */
void simulate_in_pieces(Simulator *simulator, const Cpu *cpu, RunAs run_as, Report *report);

#endif
