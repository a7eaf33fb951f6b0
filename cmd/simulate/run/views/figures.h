/* The columns that the views of a whole run share. */
#ifndef SIMULATE_RUN_FIGURES_H
#define SIMULATE_RUN_FIGURES_H

#include "cmd/simulate/run/system.h"

#define FIGURE_COLUMNS                                                                             \
    "instructions cycles retiring front_end bad_speculation core memory mispredicts l1_misses "    \
    "l2_misses l3_misses l1_bound l2_bound l3_bound dram_bound tlb_bound store_bound port_bound "  \
    "chain_bound branches system_calls assumes"

/* All are doubles, since a stack has only a share of a block's counts. */
typedef struct {
    double instructions, branches, system_calls;
    double mispredicts, misses[LEVEL_MEMORY];
    double retiring, stalls[STALL_KINDS]; /* cycles */
    double flawed[FLAW_UNMODELLED + 1];   /* executions of blocks, by their Flaw */
} Figures;

/* An instruction of a block. */
typedef struct {
    const Code *code;
    size_t site;
} CodeSite;

/* Adds those of the sites from `first` up to `end`. */
void figures_add_sites(Figures *figures, const System *system, const Code *code, size_t first,
                       size_t end);
void figures_add_code(Figures *figures, const System *system, const Code *code);
Figures system_figures(const System *system);
/* Adds a share of each figure, which goes by its cause. */
void figures_add_share(Figures *to, const Figures *from, const double shares[CAUSE_COUNT]);
double figures_cause(const Figures *figures, Cause cause);
double figures_cycles(const Figures *figures);
/* Whether instructions with that flaw ran often enough to matter. */
bool figures_rest_on(const Figures *figures, Flaw flaw);
/* `assumes` has the words that hold for the whole run. */
void figures_put(TsvOut *out, const Figures *figures, const char *assumes);

#endif
