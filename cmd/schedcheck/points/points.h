/* A stream of points, read into memory and matched with the models. A Points owns all of it. */
#ifndef SCHEDCHECK_POINTS_H
#define SCHEDCHECK_POINTS_H

#include "cmd/schedcheck/model/catalog.h"
#include "lib/tsv.h"
#include "spool.h"

typedef enum { MODE_LATENCY, MODE_THROUGHPUT, MODE_UOPS, MODE_COUNT } Mode;
extern const char *const mode_names[MODE_COUNT];

/* In the order of ranking. */
typedef enum { VERDICT_MISMATCH, VERDICT_OK, VERDICT_UNKNOWN, VERDICT_ERROR } Verdict;

typedef enum { KEEP_ALL, KEEP_REGISTER, KEEP_MEMORY } SnippetFilter;

/* What the instructions of a snippet tell, without simulating them. */
typedef struct {
    const Opcode *opcode;    /* the first one; NULL if it is unknown */
    const ClassEntry *entry; /* NULL if the class cannot be resolved */
    unsigned length;
    bool variant;
    bool mixed;  /* it has instructions of several opcodes */
    bool memory; /* one of them loads or stores */
    /* The model's cycles from one copy of the first instruction to the next, through an operand
     * and through a register that all copies share; 0 without such a dependency. */
    double explicit_chain, implicit_chain;
} Snippet;

typedef struct {
    Snippet snippet;
    Mode mode;
    Verdict verdict;
    const char *reason;  /* for VERDICT_UNKNOWN and VERDICT_ERROR */
    const char *cluster; /* interned; "" without that column */
    bool unstable;
    bool called_serial;       /* llvm-exegesis says that it could not avoid a dependency */
    double value;             /* NaN for a uops point that did not count micro-ops */
    const Counters *counters; /* in uops mode; NULL in the others */
    const double *counts;
    double predicted;  /* by simulate, or NaN */
    const char *bound; /* of that prediction; interned */

    /* judge_points() fills in the rest. */
    double expected; /* for `value` */
    const char *artefact;
    struct Group *group;
} Point;

typedef struct {
    const char *cpu; /* overrides the rows', or NULL */
    SnippetFilter keep;
    Spool *rows; /* takes each point's row, unless it is NULL */
    Catalog catalog;

    Point *points;
    size_t count, capacity;
    size_t nunknown;
    Place first_unknown;
    const char *first_reason;
    Map words;
    Arena arena;
} Points;

/* A point that can be judged gets VERDICT_OK for now. */
void points_read(Points *points, Tsv *in);
void points_free(Points *points);
/* A copy that lasts, and is the same pointer for the same text. */
const char *points_intern(Points *points, const char *text);

static inline bool point_is_judged(const Point *point)
{
    return point->verdict == VERDICT_OK || point->verdict == VERDICT_MISMATCH;
}

/* Resolves the first of `instructions`, or the bare `opcode` if there are none, and checks the
 * others. It appends the cause of a failure to `why`. */
Snippet snippet_resolve(Catalog *catalog, Model *model, const char *instructions,
                        const char *opcode, Buf *why);

#endif
