#include "points.h"

#include "lib/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

const char *const mode_names[MODE_COUNT] = {"latency", "inverse_throughput", "uops"};

typedef struct {
    Points *points;
    Tsv *in;
    struct {
        int mode, cpu, triple, opcode, instructions, value, measurements, error, info;
        int cluster, stable, predicted, bound;
    } column;
    Buf why, names, list;
} Reader;

const char *points_intern(Points *points, const char *text)
{
    return map_add(&points->words, text, strlen(text))->key;
}

static void find_columns(Reader *reader)
{
    const Tsv *in = reader->in;

    reader->column.mode = tsv_need(in, "mode", "yaml2tsv");
    reader->column.instructions = tsv_need(in, "instructions", "yaml2tsv");
    reader->column.value = tsv_need(in, "value", "yaml2tsv");
    reader->column.cpu = reader->points->cpu ? -1 : tsv_need(in, "cpu", "yaml2tsv");
    reader->column.triple = tsv_find(in, "triple");
    reader->column.opcode = tsv_find(in, "opcode");
    reader->column.measurements = tsv_find(in, "measurements");
    reader->column.error = tsv_find(in, "error");
    reader->column.info = tsv_find(in, "info");
    reader->column.cluster = tsv_find(in, "cluster");
    reader->column.stable = tsv_find(in, "stable");
    reader->column.predicted = tsv_find(in, "predicted");
    reader->column.bound = tsv_find(in, "predicted_bound");
}

/* The first cause stays. Returns false, for the caller to pass on. */
static bool reject(Reader *reader, Point *point, Verdict verdict, const char *reason)
{
    if (point->verdict == VERDICT_OK) {
        point->verdict = verdict;
        point->reason = points_intern(reader->points, reason);
    }
    return false;
}

static bool read_number(Reader *reader, Point *point, const char *text, double *number)
{
    if (!parse_real(text, number)) {
        fail_at(reader->in->at, "the measurement \"%s\" is not a number", text);
        return reject(reader, point, VERDICT_ERROR, "the measurement is not a number");
    }
    if (!isfinite(*number))
        return reject(reader, point, VERDICT_ERROR, "the measurement is not finite");
    return *number >= 0 || reject(reader, point, VERDICT_ERROR, "the measurement is negative");
}

/* Leaves the counters' names in reader->names. */
static void read_counts(Reader *reader, Point *point)
{
    double counts[COUNTER_LIMIT];
    size_t count = 0;

    if (reader->column.measurements < 0)
        tsv_need(reader->in, "measurements", "yaml2tsv");
    buf_clear(&reader->names);
    buf_clear(&reader->list);
    buf_puts(&reader->list, tsv_get(reader->in, reader->column.measurements));
    for (char *pair, *rest = reader->list.data; rest && (pair = next_word(&rest, " ")); count++) {
        char *equals = strrchr(pair, '=');
        if (!equals || equals == pair || count == COUNTER_LIMIT) {
            fail_at(reader->in->at, "measurements must be at most %d of key=value, at \"%s\"",
                    COUNTER_LIMIT, pair);
            reject(reader, point, VERDICT_ERROR, "the measurements cannot be read");
            return;
        }
        *equals = '\0';
        if (!read_number(reader, point, equals + 1, &counts[count]))
            return;
        if (!strcmp(pair, "NumMicroOps"))
            point->value = counts[count];
        list_add_word(&reader->names, pair);
    }
    if (count)
        point->counts = arena_copy(&reader->points->arena, counts, count * sizeof *counts);
    else
        reject(reader, point, VERDICT_ERROR, "the point has no measurement");
}

static void read_measurement(Reader *reader, Point *point)
{
    const char *error = tsv_get(reader->in, reader->column.error);
    const char *mode = tsv_get(reader->in, reader->column.mode);
    const char *value = tsv_get(reader->in, reader->column.value);

    while (point->mode < MODE_COUNT && strcasecmp(mode, mode_names[point->mode]) != 0)
        point->mode++;
    if (*error)
        reject(reader, point, VERDICT_ERROR, error);
    else if (point->mode == MODE_COUNT)
        reject(reader, point, VERDICT_UNKNOWN,
               "the mode is not latency, inverse_throughput or uops");
    else if (point->mode == MODE_UOPS)
        read_counts(reader, point);
    else if (*value)
        read_number(reader, point, value, &point->value);
    else
        reject(reader, point, VERDICT_ERROR, "the point has no measurement");
}

static void read_context(Reader *reader, Point *point)
{
    const Tsv *in = reader->in;
    const char *predicted = tsv_get(in, reader->column.predicted);

    point->cluster = points_intern(reader->points, tsv_get(in, reader->column.cluster));
    point->unstable = !strcmp(tsv_get(in, reader->column.stable), "0");
    point->called_serial = strstr(tsv_get(in, reader->column.info), "instruction is serial");
    point->bound = points_intern(reader->points, tsv_get(in, reader->column.bound));
    if (*predicted && !(parse_real(predicted, &point->predicted) && isfinite(point->predicted))) {
        fail_at(in->at, "the prediction \"%s\" is not a number", predicted);
        point->predicted = NAN;
    }
}

static void match_model(Reader *reader, Point *point)
{
    const Tsv *in = reader->in;
    Catalog *catalog = &reader->points->catalog;
    const char *cpu = reader->points->cpu ? reader->points->cpu : tsv_get(in, reader->column.cpu);
    Buf *why = &reader->why;

    buf_clear(why);
    Model *model = catalog_model(catalog, cpu, tsv_get(in, reader->column.triple), why);
    if (model)
        point->snippet = snippet_resolve(catalog, model, tsv_get(in, reader->column.instructions),
                                         tsv_get(in, reader->column.opcode), why);
    if (point->verdict != VERDICT_OK)
        return;

    const ClassEntry *entry = point->snippet.entry;
    if (entry && !why->length) {
        if (!entry->class->valid)
            buf_printf(why, "%s has no entry for %s", cpu, point->snippet.opcode->name);
        else if (point->mode == MODE_LATENCY && entry->costs.latency < 0)
            buf_printf(why, "%s has no latency for %s", cpu, point->snippet.opcode->name);
        else if (point->mode == MODE_UOPS)
            point->counters = catalog_counters(catalog, model, buf_text(&reader->names), why);
    }
    if (why->length)
        reject(reader, point, VERDICT_UNKNOWN, buf_text(why));
}

/* A snippet whose opcode is unknown could be of either kind, so it stays. */
static bool is_wanted(SnippetFilter keep, const Snippet *snippet)
{
    return keep == KEEP_ALL || !snippet->opcode || snippet->memory == (keep == KEEP_MEMORY);
}

void points_read(Points *points, Tsv *in)
{
    Reader reader = {.points = points, .in = in};

    find_columns(&reader);
    while (tsv_row(in)) {
        Point point = {.verdict = VERDICT_OK, .value = NAN, .predicted = NAN, .expected = NAN};
        read_measurement(&reader, &point);
        read_context(&reader, &point);
        match_model(&reader, &point);
        if (!is_wanted(points->keep, &point.snippet))
            continue;
        if (point.verdict == VERDICT_UNKNOWN && !points->nunknown++) {
            points->first_unknown = in->at;
            points->first_reason = point.reason;
        }
        if (points->rows)
            spool_put(points->rows, in->fields);
        RESERVE(points->points, points->capacity, points->count + 1);
        points->points[points->count++] = point;
        progress(points->count, "points");
    }
    buf_free(&reader.why);
    buf_free(&reader.names);
    buf_free(&reader.list);
}

void points_free(Points *points)
{
    spool_close(points->rows);
    catalog_free(&points->catalog);
    free(points->points);
    map_free(&points->words);
    arena_free(&points->arena);
}
