/* The gate on whole runs. A Run is what simulate says of one on one CPU, and several runs of a
 * program add up in it. */
#ifndef CYCLEDIFF_RUNS_H
#define CYCLEDIFF_RUNS_H

#include "cmd/cyclediff/common.h"

#include <limits.h>

/* X(constant, column, what a change in it is blamed on). The five causes, RETIRING to MEMORY, add
 * up to the cycles. The parts of the last two follow. */
#define COSTS(X)                                                                                   \
    X(CYCLES, "cycles", "")                                                                        \
    X(SYSTEM_CALLS, "system_calls", "system calls")                                                \
    X(PAGES, "pages", "pages of memory")                                                           \
    X(INSTRUCTIONS, "instructions", "")                                                            \
    X(BRANCHES, "branches", "")                                                                    \
    X(RETIRING, "retiring", "issuing micro-ops")                                                   \
    X(FRONT_END, "front_end", "fetching and decoding")                                             \
    X(BAD_SPECULATION, "bad_speculation", "mispredicted branches")                                 \
    X(CORE, "core", "execution")                                                                   \
    X(MEMORY, "memory", "memory")                                                                  \
    X(PORT_BOUND, "port_bound", "busy execution ports")                                            \
    X(CHAIN_BOUND, "chain_bound", "dependency chains")                                             \
    X(L1_BOUND, "l1_bound", "L1's latency, forwarding or locks")                                   \
    X(L2_BOUND, "l2_bound", "L1 misses")                                                           \
    X(L3_BOUND, "l3_bound", "L2 misses")                                                           \
    X(DRAM_BOUND, "dram_bound", "L3 misses")                                                       \
    X(TLB_BOUND, "tlb_bound", "TLB misses")                                                        \
    X(STORE_BOUND, "store_bound", "stores")

#define AS_COST(constant, ...) constant,
typedef enum { COSTS(AS_COST) COST_COUNT } Cost;
extern const char *const cost_columns[COST_COUNT];

enum { SPREAD_COUNT = PAGES + 1 }; /* the costs that a verdict rests on */
extern const char *const spread_columns[SPREAD_COUNT];

/* The program, a function or a line. Names are demangled, and no string is NULL. */
typedef struct Part {
    double costs[COST_COUNT]; /* the mean of the runs, after runs_finish() */
    const char *function, *source, *own_function, *own_source;
    struct Part *lines, *next; /* of a function, and the next of those */
} Part;

typedef struct {
    Part total;
    double least[SPREAD_COUNT], most[SPREAD_COUNT], spread[SPREAD_COUNT];
    const char *ended, *counted, *model;
    size_t count;
    Map functions, lines; /* to Part, by name and by "name\tsource" */
} Run;

/* Start from {0}. */
typedef struct {
    Map cpus; /* to Run */
    Arena arena;
    Buf name, key;
    char folder[PATH_MAX]; /* the current one, or "" */
} Runs;

/* Reads the current table if it has the total, functions or lines, and says whether it did.
 * A run that was cut off or is empty is fatal. */
bool runs_add_table(Runs *runs, Tsv *in);
/* Call it after the last table. A CPU without a total is fatal. */
void runs_finish(Runs *runs, const char *file);
void runs_free(Runs *runs);

/* The change of a function, of a line or of the total. */
typedef struct {
    const Part *old, *new; /* a side that lacks it has one without costs */
    const Part *named;     /* the new one, if there is one */
    double delta;          /* of the cost that was asked for */
} Change;

typedef struct {
    Change *changes; /* the greatest first; free() it */
    size_t count;
} Changes;

/* How the functions' `cost` changed. One that was only renamed counts as one function. */
Changes function_changes(const Run *old, const Run *new, Cost cost);
/* The function's line that has most of its change. Without lines, it is that change. */
Change line_change(const Change *function, Cost cost);

/* The one of the five causes that explains most of the change in cycles, and in `part`, what it is
 * mostly made of. */
Cost cause_of(const Change *change, Cost *part);

/* What a later comparison needs of a run, small enough to commit, and sorted by name. */
void write_baseline(const Runs *runs);

/* Writes a verdict for each CPU, and then the functions that changed most. Returns whether the gate
 * fails. Runs that cannot be compared are fatal. */
bool compare_runs(const Options *options, const Runs *old, const Runs *new);

#endif
