#include "lib/text.h"
#include "views.h"

#include <math.h>

const char *const verdict_names[] = {"mismatch", "ok", "unknown", "error"};

#define POINT_COLUMNS(X)                                                                           \
    X(CLASS, "class")                                                                              \
    X(EXPECTED, "expected")                                                                        \
    X(DELTA, "delta")                                                                              \
    X(VERDICT, "verdict")                                                                          \
    X(DISTANCE, "distance")                                                                        \
    X(REASON, "reason")                                                                            \
    X(CLASS_VERDICT, "class_verdict")                                                              \
    X(CLASS_DISTANCE, "class_distance")                                                            \
    X(CLASS_ID, "class_id")                                                                        \
    X(TOLERANCE, "tolerance")                                                                      \
    X(VARIANT, "variant")                                                                          \
    X(MODEL_VALID, "model_valid")                                                                  \
    X(MODEL_UOPS, "model_uops")                                                                    \
    X(MODEL_LATENCIES, "model_latencies")                                                          \
    X(MODEL_RTHROUGHPUT, "model_rthroughput")                                                      \
    X(MODEL_RESOURCES, "model_resources")                                                          \
    X(MODEL_PRESSURE, "model_pressure")                                                            \
    X(EXPECTED_MEASUREMENTS, "expected_measurements")                                              \
    X(DIFFERS, "differs")                                                                          \
    X(CLASS_DIFFERS, "class_differs")                                                              \
    X(ARTEFACT, "artefact")                                                                        \
    X(FIX, "fix")                                                                                  \
    X(NO_FIX, "no_fix")                                                                            \
    X(CPU, "cpu") /* last, since it is written only under -m */

#define AS_NAME(constant, name) name,
enum { POINT_COLUMNS(AS_CONSTANT) COLUMN_COUNT };

/* A row's own cells, and the room for those that are made for it. */
typedef struct {
    const char *cells[COLUMN_COUNT];
    char expected[NUMBER_SIZE], delta[NUMBER_SIZE], distance[NUMBER_SIZE], centroid[NUMBER_SIZE];
    Buf expectations, differs, fix;
} Row;

static void fill_class(Row *row, const Snippet *snippet)
{
    const ClassEntry *entry = snippet->entry;

    row->cells[CLASS] = entry->class->name;
    row->cells[CLASS_ID] = entry->text.id;
    row->cells[VARIANT] = snippet->variant ? "1" : "0";
    row->cells[MODEL_VALID] = entry->class->valid ? "1" : "0";
    row->cells[MODEL_UOPS] = entry->text.uops;
    row->cells[MODEL_LATENCIES] = entry->text.latencies;
    row->cells[MODEL_RTHROUGHPUT] = entry->text.rthroughput;
    row->cells[MODEL_RESOURCES] = entry->text.resources;
    row->cells[MODEL_PRESSURE] = entry->text.pressure;
}

static void fill_judgement(Row *row, const Point *point, const Evidence *evidence)
{
    Comparison comparison;

    compare_point(point, &comparison);
    row->cells[EXPECTED] = format_real(row->expected, point->expected, DECIMALS);
    if (!isnan(point->value))
        row->cells[DELTA] = format_real(row->delta, point->value - point->expected, DECIMALS);
    row->cells[DISTANCE] = format_real(row->distance, comparison_distance(&comparison), DECIMALS);
    row->cells[CLASS_VERDICT] = verdict_names[point->group->verdict];
    row->cells[CLASS_DISTANCE] = format_real(row->centroid, point->group->distance, DECIMALS);
    row->cells[CLASS_DIFFERS] = point->group->differs;
    row->cells[ARTEFACT] = point->artefact ? point->artefact : "";

    buf_clear(&row->expectations);
    for (size_t i = 0; i < comparison.count; i++)
        list_add_pair(&row->expectations, comparison.names[i], comparison.expected[i]);
    row->cells[EXPECTED_MEASUREMENTS] = buf_text(&row->expectations);
    if (point->verdict == VERDICT_OK)
        return;

    buf_clear(&row->differs);
    comparison_verdict(&comparison, evidence->tolerance, &row->differs);
    row->cells[DIFFERS] = buf_text(&row->differs);
    buf_clear(&row->fix);
    const char *no_fix = explain_fix(evidence, point, &row->fix);
    row->cells[FIX] = buf_text(&row->fix);
    row->cells[NO_FIX] = no_fix ? no_fix : "";
}

static void describe_tolerance(Tolerance tolerance, Buf *text)
{
    char number[NUMBER_SIZE];

    buf_puts(text, format_real(number, tolerance.absolute, 2 * DECIMALS));
    if (tolerance.relative > 0)
        buf_printf(text, " or %s%%", format_real(number, 100 * tolerance.relative, DECIMALS));
}

void show_points(const Findings *findings)
{
    static const char *const names[] = {POINT_COLUMNS(AS_NAME)};
    const Points *points = &findings->points;
    TsvFilter filter;
    Row row = {0};
    Buf tolerance = {0};

    spool_rewind(points->rows);
    describe_tolerance(findings->evidence.tolerance, &tolerance);
    tsv_filter_open(&filter, &findings->in, names, points->cpu ? COLUMN_COUNT : CPU);
    for (size_t n = 0; n < points->count; n++) {
        const Point *point = &points->points[n];
        for (size_t i = 0; i < COLUMN_COUNT; i++)
            row.cells[i] = "";
        row.cells[CPU] = points->cpu;
        row.cells[VERDICT] = verdict_names[point->verdict];
        row.cells[TOLERANCE] = buf_text(&tolerance);
        if (point->snippet.entry)
            fill_class(&row, &point->snippet);
        if (point_is_judged(point))
            fill_judgement(&row, point, &findings->evidence);
        else
            row.cells[REASON] = point->reason;
        tsv_filter_row(&filter, spool_next(points->rows), row.cells);
    }
    tsv_filter_close(&filter);
    buf_free(&tolerance);
    buf_free(&row.expectations);
    buf_free(&row.differs);
    buf_free(&row.fix);
}
