/* The stages of a check, and all that they produce. Findings own every part. */
#ifndef SCHEDCHECK_FINDINGS_H
#define SCHEDCHECK_FINDINGS_H

#include "lib/fit/rows.h"

#define WIDTH_FINDING "the core dispatches %d micro-ops in a cycle, not %d"

typedef enum { ON_OPCODE, ON_CLASS, ON_PROCESSOR } Scope;
extern const char *const scope_names[ON_PROCESSOR + 1];

/* A row of the patch for LLVM's model, with its evidence. */
typedef struct Change {
    const Subject *subject; /* one that it reaches */
    Scope scope;
    Quantity quantity;
    const char *field, *value, *old, *when;
    const Cost *special; /* has the value, if the row has a condition and is on a field of a cost */
    const char *words;   /* all of that, for a reader */
    const char *trait;   /* what no write of LLVM's can express, such as an idiom; or NULL */
    Sample evidence;     /* the points that measure the value itself */
    size_t others;       /* and the number of those that it was worked out from */
    struct Cause *cause;
} Change;

/* A finding: the rows of the patch for one thing that is wrong with the model, which can be
 * reviewed by themselves. */
typedef struct Cause {
    size_t rank; /* from 1 */
    double score;
    const Change *lead; /* the row that matters most */
    const char *title;
    const char *fix; /* the rows that mend the point in the title */
    size_t npoints;  /* that it mends */
    size_t nrows;
    Buf classes, opcodes;
} Cause;

/* The points of one class, mode and cluster, judged together by their centroid. */
typedef struct Group {
    const Point *first;
    Sample values;
    double expected, patched; /* means; `patched` is NaN if the patch leaves it as it is */
    double *counts;           /* the centroid, in uops mode */
    Verdict verdict;
    double distance;
    const char *differs;
    size_t rank;           /* from 1 */
    const Cause *cause;    /* the finding that mends it, or NULL */
    const char *set_aside; /* why none of its mismatches is credible, or "" */
    size_t nfixed;         /* of its points */
    double usage, score;
    Buf opcodes, fixes;
} Group;

/* In the order of the table. */
typedef enum {
    OUTCOME_BROKE,
    OUTCOME_MENDED,
    OUTCOME_WORSE,
    OUTCOME_BETTER,
    OUTCOME_MOVED,
    OUTCOME_DOUBTFUL,
    OUTCOME_NEW,
    OUTCOME_GONE,
    OUTCOME_SAME,
    OUTCOME_COUNT
} Outcome;

/* The points of one topic in one run. */
typedef struct {
    size_t points, judged, matches;
    double value, expected, distance; /* means, of those that were judged */
    const char *cpu, *file;
} RunSummary;

/* Between the baseline and this run. Either the model or the sweep may have changed. */
typedef struct {
    const char *topic; /* see point_topic() */
    RunSummary old, new;
    const Point *point; /* a new one, trustworthy if any is; or NULL */
    Outcome outcome;
} Difference;

typedef struct {
    Tolerance tolerance;
    size_t min_points; /* per opcode and mode, for a row of the patch */
    size_t only;       /* the rank of the one finding whose rows are wanted, or 0 */
    Map usage;         /* in the user's code: opcode -> double */
    double total_usage;

    Input in;
    Points points;
    Map subjects; /* POINTERS(model, opcode) -> a Subject, if that was timed */
    Rows rows;
    Change **changes; /* a class's rows come before those of its opcodes */
    Cause **causes;   /* by rank */
    Group **groups; /* those of each finding in turn, then those set aside, then those that match */
    size_t nchanges, ncauses, ngroups;
    Map topics;               /* -> Difference */
    Difference **differences; /* by outcome, then by usage */
    size_t outcomes[OUTCOME_COUNT];
} Findings;

/* Reads `in` to its end, with the settings that the findings and their points have been given. */
void findings_make(Findings *findings);
void findings_discard(Findings *findings);

/* Its stages, in their order. This one sets each point's fix, no_fix, change and patched. */
void propose_patch(Findings *findings);
/* Sets each point's usage: the instructions in a million that have its opcode. */
void usage_apply(Findings *findings);
/* Sets each change's cause. */
void find_causes(Findings *findings);
/* Sets each judged point's group. */
void group_points(Findings *findings);

/* Adds the instructions of a stream from disasm, which then replace the counts that ship. */
void usage_read(Findings *findings, char *path);
/* How much a mended point matters: its opcode's use, times the model's relative error. */
double point_weight(const Point *point);
/* From 0 to 1: a fifth for one timing, a half for four, and 1 for a point that sums up many. */
double trust_in(const Point *like, size_t count);

/* Reads the points view of an earlier run. */
void baseline_read(Findings *findings, char *path);
void baseline_compare(Findings *findings);
/* Of most of its points; VERDICT_UNKNOWN if none was judged. */
Verdict run_verdict(const RunSummary *run);

/* Writes the rows that are wanted, as uopkit-patch(5) has them and with their evidence. For `only`
 * one model, it leaves out those with a condition. Returns their number. */
size_t write_patch(const Findings *findings, const Model *only, FILE *file);

/* The views. Each writes to stdout; that of the changes needs baseline_compare(). */
typedef void View(const Findings *findings);
View show_points, show_classes, show_findings, show_patch, show_omitted, show_changes,
    show_tablegen;

static inline bool is_wanted(const Findings *findings, const Change *change)
{
    return !findings->only || change->cause->rank == findings->only;
}

#endif
