/* The report of measurements. A sweep is the points of one CPU in one mode. */
#ifndef RENDER_SWEEP_H
#define RENDER_SWEEP_H

#include "cmd/render/html/page/html.h"

/* The columns of a table of points, in its order. */
#define POINT_FIELDS(X)                                                                            \
    X(P_CPU, "cpu")                                                                                \
    X(P_MODE, "mode")                                                                              \
    X(P_TRIPLE, "triple")                                                                          \
    X(P_OPCODE, "opcode")                                                                          \
    X(P_INSTRUCTIONS, "instructions")                                                              \
    X(P_CONFIG, "config")                                                                          \
    X(P_ASM, "asm")                                                                                \
    X(P_VALUE, "value")                                                                            \
    X(P_MEASUREMENTS, "measurements")                                                              \
    X(P_ERROR, "error")                                                                            \
    X(P_CLUSTER, "cluster")                                                                        \
    X(P_STABLE, "stable")                                                                          \
    X(P_PREDICTED, "predicted")                                                                    \
    X(P_CLASS, "class")                                                                            \
    X(P_CLASS_ID, "class_id")                                                                      \
    X(P_EXPECTED, "expected")                                                                      \
    X(P_EXPECTED_MEASUREMENTS, "expected_measurements")                                            \
    X(P_VERDICT, "verdict")                                                                        \
    X(P_REASON, "reason")                                                                          \
    X(P_DIFFERS, "differs")                                                                        \
    X(P_CLASS_VERDICT, "class_verdict")                                                            \
    X(P_CLASS_DISTANCE, "class_distance")                                                          \
    X(P_PATCHED, "patched")                                                                        \
    X(P_FINDING, "finding")                                                                        \
    X(P_CAUSE, "cause")                                                                            \
    X(P_FINDING_SCORE, "finding_score")                                                            \
    X(P_SCORE, "class_score")                                                                      \
    X(P_TOLERANCE, "tolerance")                                                                    \
    X(P_ARTEFACT, "artefact")                                                                      \
    X(P_FIX, "fix")                                                                                \
    X(P_NO_FIX, "no_fix")                                                                          \
    X(P_GROUP, "group")                                                                            \
    X(P_LABEL, "class_label")                                                                      \
    X(P_SET_ASIDE, "class_set_aside")                                                              \
    X(P_USAGE, "usage")                                                                            \
    X(P_CLASS_FIX, "class_fix")                                                                    \
    X(P_CHAIN, "chain")                                                                            \
    X(P_FILE, "file")                                                                              \
    X(P_INFO, "info")                                                                              \
    X(P_PROBE, "probe")                                                                            \
    X(P_AMOUNT, "amount")                                                                          \
    X(P_CASE, "case")                                                                              \
    X(P_HELPERS, "helpers")                                                                        \
    X(P_HELPER_LATENCY, "helper_latency")                                                          \
    X(P_PREDICTED_UOPS, "predicted_uops")                                                          \
    X(P_PREDICTED_PORTS, "predicted_ports")                                                        \
    X(P_VALID, "model_valid")                                                                      \
    X(P_VARIANT, "variant")                                                                        \
    X(P_UOPS, "model_uops")                                                                        \
    X(P_LATENCIES, "model_latencies")                                                              \
    X(P_RTHROUGHPUT, "model_rthroughput")                                                          \
    X(P_RESOURCES, "model_resources")                                                              \
    X(P_PRESSURE, "model_pressure")

#define AS_FIELD(constant, name) constant,
typedef enum { POINT_FIELDS(AS_FIELD) P_COUNT } PointField;

/* In the order of the report. Those up to VERDICT_OK come from a comparison with the model. */
typedef enum {
    VERDICT_MISMATCH,
    VERDICT_SET_ASIDE,
    VERDICT_OK,
    VERDICT_UNKNOWN,
    VERDICT_FAILED,
    VERDICT_NONE,
    VERDICT_COUNT
} Verdict;

typedef struct {
    const char **field; /* by PointField */
    double value, expected, usage;
    Verdict verdict;
    const char *card, *label; /* of its class, if it was judged */
} SweepPoint;

typedef struct PointSet PointSet;

typedef struct {
    PointSet *list;
    size_t count;
} PointSets;

/* Some points, never none, in the stream's order. */
struct PointSet {
    SweepPoint **points;
    size_t count;
    Sample values;
    const SweepPoint *lead; /* stands for the set: the point whose opcode real code uses most */
    Verdict standing;       /* by which sets are sorted first; that of schedcheck's group */
    double rank;            /* and then by this, rising */
    double key;             /* for sorting */
    const char *id;         /* of its card, if it has one */
    /* Of a class or a finding, by rank. The points of a row share their verdict and the model's
     * figures, so that all that it shows is true of each. */
    PointSets rows;
    PointSets entries; /* of a class: one, unless a patch gives some of its opcodes their own */
};

/* Ports that were found without counters have no value. */
typedef enum { FIGURES_NONE, FIGURES_MEASURED, FIGURES_PATCHED } Figures;

typedef struct {
    const char *id, *cpu, *mode;
    PointSet all;
    size_t counts[VERDICT_COUNT];       /* of the points */
    PointSets classes;                  /* by rank */
    PointSets standing[VERDICT_OK + 1]; /* the same, by their standing */
    PointSets probes;                   /* in the mode structure, which has nothing else */
    PointSets clusters, unstable, unclustered, unknown, failed;
    bool clustered;  /* if not, every point that has no class is unclustered; if so, the noise is */
    bool by_port;    /* points have several measurements */
    bool ranked;     /* schedcheck ranked the groups; if not, they go by their distance */
    bool packed;     /* all but the first cards of each kind are compressed */
    Figures figures; /* the most that any point has */
} Sweep;

typedef struct {
    Sweep *list;
    size_t count;
    PointSets findings; /* of all the sweeps, by rank */
} Sweeps;

/* gather.c: sorts points into sweeps, classes and clusters. They are in the stream's arena. */
Sweeps sweeps_gather(Stream *stream, Map *ids);
/* A field of the set's first point. */
const char *set_field(const PointSet *set, PointField field);
/* The one that says why a point failed or was not judged. */
PointField message_field(const SweepPoint *point);

/* snippets.c */
#define ASSEMBLY_BOX "<label class=reveal><input type=checkbox> assembly</label>"
void html_snippets(const PointSet *set, bool values);
/* A snippet's opcodes, and the operands that it times. */
void html_label(const SweepPoint *point);
/* The first `most` of the different texts in a field, and how many more there are. */
void html_distinct(const PointSet *set, PointField field, const char *separator, size_t most);
void html_verdict(Verdict verdict);
void html_verdict_cell(Verdict verdict);
/* The least and the greatest value, or one of them if they look the same. */
Phrase range_of(const PointSet *set);

/* cards.c: of classes, or of clusters if the sweep has no classes. */
void html_cards(const Sweep *sweep, PointSets sets);
/* The model's value, and perhaps that after the fix. */
void html_model_cells(const SweepPoint *point, Figures figures);
/* In brief: the change that is proposed for a row, or why there is none. */
void html_remedy(const PointSet *row);

/* counters.c: a set's measurements key by key, against the model's. */
void html_counters(const PointSet *set);

/* plots.c */
void html_model_plot(const Sweep *sweep);
void html_cluster_plot(const Sweep *sweep);
void html_probe_plot(const PointSet *probe);
/* What a sweep's values are, such as "latency". */
const char *sweep_quantity(const Sweep *sweep);
/* " in cycles", or "". */
const char *sweep_unit(const Sweep *sweep);

/* lists.c */
void html_findings(const Sweeps *sweeps);
void html_class_table(const Sweep *sweep, PointSets classes);
void html_cluster_table(const Sweep *sweep);
void html_unstable_table(const Sweep *sweep, PointSets sets);
void html_unclustered_table(const Sweep *sweep, PointSets sets);
void html_message_groups(const Sweep *sweep, PointSets groups);

/* probes.c */
void html_probes(const Sweep *sweep);

/* section.c */
void html_sweeps(const Sweeps *sweeps);

#endif
