/* The gate on loops. It reads two summaries from simulate, pairs their regions, and judges each
 * pair by the cycles that it takes for the same amount of work. */
#ifndef CYCLEDIFF_LOOPS_H
#define CYCLEDIFF_LOOPS_H

#include "cmd/cyclediff/common.h"

/* One region on one CPU. No string is NULL, and an amount that is unknown is 0. */
typedef struct Region {
    const char *name, *cpu, *bound, *error, *function;
    const char *loop;              /* that it is a path of; empty if it is no loop */
    double cycles;                 /* NaN if it was not simulated */
    double lanes;                  /* of its widest vector; at least 1 */
    double misaligned;             /* the cycles where the code lies worst */
    double bytes, accessed, flops; /* the work of an iteration */
    double instructions;           /* of an iteration */
    double paths;                  /* that its loop has */
    const char *file;              /* of the source, without its folder */
    long line;                     /* of the source */
    bool further_path;             /* than the loop's likeliest */
    bool outer;                    /* its loop holds another */
    bool calls;                    /* its cycles leave a callee out */
    bool hazard;                   /* it probably waits for what is not simulated */
    bool partial;                  /* its last instructions are missing */
    Place at;

    /* Set by match_regions(). */
    struct Region *partner; /* of a new region: the old one that it is compared with */
    bool paired;            /* of an old region: it is some region's partner */
    bool remainder;         /* it finishes what a wider loop leaves over, or sets one up */
} Region;

/* It starts from {0} and owns its rows. */
typedef struct {
    Region *regions;
    size_t count;
    bool has_work; /* it has the columns that count work */
    bool measured; /* set it first, to take the timed cycles instead of the predicted ones */
    const char *file;
    Map cpus;
    Arena arena;
} Summary;

/* Reads the current table if it is a summary, and says whether it was. */
bool summary_add_table(Summary *summary, Tsv *in);
/* Copies the regions of one CPU, and files them under `label`. Their text stays with `summary`. */
Summary summary_of_cpu(const Summary *summary, const char *cpu, const char *label);
void summary_free(Summary *summary);

/* Sets each region's partner, paired and remainder. */
void match_regions(Summary *old, Summary *new);

typedef enum {
    SAME,
    FASTER,
    SLOWER,
    INCOMPARABLE,
    REMAINDER, /* slower, but only a remainder loop */
    APPEARED,
    VANISHED,
    ERROR,
    VERDICT_COUNT,
} Verdict;

typedef struct {
    Verdict verdict;
    const char *unit;     /* "byte", "flop", "lane", "iteration", or "" if nothing was compared */
    double before, after; /* cycles per unit; NaN without one */
    const char *note;     /* why this unit or this verdict, or "" */
} Judgement;

/* Either region may be NULL. `has_work`: both summaries count work. The tolerance is in percent. */
Judgement judge(const Region *old, const Region *new, bool has_work, double tolerance);

/* Writes a row for each region, and returns whether the gate fails. */
bool compare_loops(const Options *options, Summary *old, Summary *new);

#endif
