/* A stream of points, read into memory and matched with the models. A Points owns all of it. */
#ifndef FIT_POINTS_H
#define FIT_POINTS_H

#include "snippet.h"

#include <math.h>

typedef enum { MODE_LATENCY, MODE_THROUGHPUT, MODE_UOPS, MODE_STRUCTURE, MODE_COUNT } Mode;
extern const char *const mode_names[MODE_COUNT];

/* In the order of ranking. */
typedef enum { VERDICT_MISMATCH, VERDICT_OK, VERDICT_UNKNOWN, VERDICT_ERROR } Verdict;
extern const char *const verdict_names[VERDICT_ERROR + 1];

typedef enum { KEEP_ALL, KEEP_REGISTER, KEEP_MEMORY } SnippetFilter;

/* A value matches if it is within either. */
typedef struct {
    double absolute; /* cycles or micro-ops */
    double relative; /* a fraction of the expected value */
    bool given;      /* by the user, so that it holds for every point */
} Tolerance;

/* Its texts are interned. */
typedef struct {
    Snippet snippet;
    Probe probe;
    Mode mode;
    Verdict verdict;
    const char *reason;     /* for VERDICT_UNKNOWN and VERDICT_ERROR */
    const char *cluster;    /* "" without that column */
    const char *identified; /* the instructions that its bytes show, if its own were of no use */
    const char *topic;      /* see point_topic() */
    const char *file;
    size_t row_size; /* in `rows` */
    bool unstable;
    bool called_serial;       /* llvm-exegesis says that it could not avoid a dependency */
    double value;             /* NaN for a uops point that did not count micro-ops */
    double spread;            /* of the timings that the value sums up; NaN for a single one */
    const Counters *counters; /* in uops mode; NULL in the others */
    const double *counts;
    const char *inferred; /* its measurements, if they come from blocked.h; else NULL */
    double alone;         /* the cycles of the opcode without those blockers */
    double predicted;     /* by simulate, or NaN */
    const char *bound;    /* of that prediction */

    /* From judge_points(). */
    Tolerance tolerance;
    double expected; /* for `value` */
    double distance; /* from the model, over all counters */
    double net;      /* the value without the helpers, as point_figure() would have it */
    bool chainless;  /* a probe for a dependency that neither the model nor the CPU has */
    const char *artefact;

    /* From estimate_from_points(). */
    struct Subject *subject;
    const char *objection; /* why it says nothing of its class, or NULL */
    bool confirms;         /* in spite of that, it bears the model out */

    /* From schedcheck. Of a mismatch, one of `fix` and `no_fix` is set. */
    const char *fix, *no_fix;
    struct Change *change; /* the last row of `fix` */
    double patched;        /* what the patch makes of `expected`; NaN if that stays */
    struct Group *group;
    double usage;
} Point;

typedef struct {
    const char *cpu; /* overrides the rows', or NULL */
    SnippetFilter keep;
    bool keeps_rows; /* of its one table, for points_next_row() */
    /* If it is set, it sees each row first, and keeps it from the points by returning true. */
    bool (*take)(void *context, const PointRow *row);
    void *context;
    Catalog catalog;

    Point *points;
    size_t count;
    /* The fields of their rows, each with its NUL. A row's centroid is known only when all are
     * read, and with their snippets they are many times the size of what judging takes, so they
     * wait in a temporary file. */
    FILE *rows;
    /* From estimate_from_points(): the judged points, and their subjects. Both are by model, class
     * and opcode, whatever the order of the input. */
    Point **judged;
    struct Subject *subjects;
    size_t njudged, nsubjects;
    size_t nprobes; /* of the structure, that got a verdict */
    size_t nunknown;
    Place first_unknown;
    const char *first_reason;
    Map words;
    Arena arena;
} Points;

/* Reads a table. A point that can be judged gets VERDICT_OK for now. */
void points_read(Points *points, Input *input);
/* The fields of each point's row, in the order of the points. They lie in `text`. */
void points_next_row(const Points *points, const Point *point, Buf *text, char *fields[]);
void points_free(Points *points);
/* A copy that lasts, and is the same pointer for the same text. */
const char *points_intern(Points *points, const char *text);

/* Against its class. A probe of the structure has none, and is no part of a fit. */
static inline bool point_is_judged(const Point *point)
{
    return point->verdict <= VERDICT_OK && point->mode != MODE_STRUCTURE;
}

/* Whether it has this mode, and gives the opcode's figure for the usual operands. */
static inline bool point_is_believed(const Point *point, Mode mode)
{
    return point->mode == mode && !point->objection && point->probe.variety == USUAL;
}

static inline bool point_is_repeated(const Point *point)
{
    return !isnan(point->spread);
}

#endif
