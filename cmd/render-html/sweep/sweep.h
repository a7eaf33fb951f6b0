/* The report of measurements. A sweep is the points of one CPU in one mode. */
#ifndef RENDER_SWEEP_H
#define RENDER_SWEEP_H

#include "cmd/render-html/page/html.h"

/* The columns of a sheet of points, in its order. */
typedef enum {
    P_CPU,
    P_MODE,
    P_TRIPLE,
    P_OPCODE,
    P_INSTRUCTIONS,
    P_CONFIG,
    P_ASM,
    P_VALUE,
    P_MEASUREMENTS,
    P_ERROR,
    P_CLUSTER,
    P_STABLE,
    P_PREDICTED,
    P_CLASS,
    P_CLASS_ID,
    P_EXPECTED,
    P_EXPECTED_MEASUREMENTS,
    P_VERDICT,
    P_REASON,
    P_DIFFERS,
    P_CLASS_VERDICT,
    P_CLASS_DISTANCE,
    P_CLASS_DIFFERS,
    P_TOLERANCE,
    P_ARTEFACT,
    P_FIX,
    P_NO_FIX,
    P_VALID,
    P_VARIANT,
    P_UOPS,
    P_LATENCIES,
    P_RTHROUGHPUT,
    P_RESOURCES,
    P_PRESSURE,
    P_COUNT
} PointField;

typedef enum { POINT_MEASURED, POINT_OK, POINT_MISMATCH, POINT_UNKNOWN, POINT_FAILED } PointState;

/* How much a snippet matters when there is not room for the assembly of all. */
typedef enum { PRIORITY_FINDING, PRIORITY_AGREES, PRIORITY_FAILED, PRIORITY_COUNT } Priority;

typedef struct {
    const char **field; /* by PointField */
    double value, expected;
    PointState state;
    Priority priority;
    const char *card; /* the id of its class's, if it was judged */
} SweepPoint;

typedef struct {
    struct Tooltip *list;
    size_t count, capacity;
} Tooltips;

typedef struct PointSet PointSet;

typedef struct {
    PointSet *list;
    size_t count;
} PointSets;

/* Some points, never none, in the stream's order. A figure is NaN if no point has it. */
struct PointSet {
    SweepPoint **points;
    size_t count;
    double mean, min, max, expected;
    double distance; /* of the mean from the model */
    bool mismatch;
    const char *id;   /* of its card, if it has one */
    PointSets groups; /* of a class: its clusters, worst first */
};

typedef struct {
    const char *id, *cpu, *mode;
    PointSet all;
    PointSets classes; /* worst first */
    size_t nfindings;  /* the classes that mismatch */
    PointSets clusters, unstable, unclustered, unknown, failed;
    bool clustered; /* if not, every point that has no class is unclustered; if so, the noise is */
    bool by_port;   /* points have several measurements */
    Tooltips *tooltips;
} Sweep;

typedef struct {
    Sweep *list;
    size_t count;
    Tooltips tooltips;
    Arena arena;
} Sweeps;

/* gather.c: sorts points into sweeps, classes and clusters. They point into the sheets. */
extern const char *const point_columns[P_COUNT];
void sweeps_gather(Sweeps *sweeps, const Sheet *sheets, size_t nsheets, Map *ids);
/* A field of the set's first point. */
const char *set_field(const PointSet *set, PointField field);

/* tooltips.c */
/* The length of the first of some instructions; `next` is set to the second. */
size_t take_instruction(const char *text, const char **next);
/* Keeps the present place in the page for a point's title attribute. */
void tooltips_add(Tooltips *tooltips, const SweepPoint *point);
/* Sends the finished page to stdout, with as much of each title as fits in `limit` bytes. */
void tooltips_flush(Tooltips *tooltips, size_t limit);

/* snippets.c */
void html_snippets(const Sweep *sweep, const PointSet *set, bool values);
/* The first few opcodes. */
void html_opcodes(const PointSet *set);
void html_verdict(PointState state);

/* cards.c */
void html_class_card(const Sweep *sweep, const PointSet *class);
void html_cluster_card(const Sweep *sweep, const PointSet *cluster);
/* The first change that is proposed for a class, in brief. */
void html_first_fix(const PointSet *class);

/* counters.c: a set's measurements key by key, against the model's. */
void html_counters(const PointSet *set);

/* plots.c */
void html_model_plot(const Sweep *sweep);
void html_cluster_plot(const Sweep *sweep);
/* What a sweep's values are, such as "latency". */
const char *sweep_quantity(const Sweep *sweep);

/* lists.c */
void html_class_table(const Sweep *sweep);
void html_cluster_table(const Sweep *sweep);
void html_unstable_table(const Sweep *sweep);
void html_unclustered_table(const Sweep *sweep);
void html_message_groups(const Sweep *sweep, const PointSets *groups);

/* section.c */
void html_sweeps(const Sweeps *sweeps);

#endif
