#include "points.h"

#include "blocked.h"
#include "lib/fit/probes.h"
#include "lib/model/resource.h"
#include "lib/scratch.h"
#include "lib/text.h"

#include <errno.h>
#include <stdlib.h>
#include <strings.h>

const char *const mode_names[MODE_COUNT] = {"latency", "inverse_throughput", "uops", "structure"};
const char *const verdict_names[] = {"mismatch", "ok", "unknown", "error"};

typedef struct {
    Points *points;
    const Tsv *in;
    bool from_table;
    PointRow row;
    SnippetDecoder decoder;
    Blocked blocked;
    Buf why, names, list;
} Reader;

const char *points_intern(Points *points, const char *text)
{
    return map_add(&points->words, TEXT_KEY(text))->key;
}

static void check_columns(Reader *reader)
{
    const Tsv *in = reader->in;

    if (reader->from_table && !reader->points->cpu && tsv_find(in, "cpu") < 0)
        die_at(in->at, "a table of opcodes needs -m, to say which CPU it is of");
    if (tsv_find(in, "kind") >= 0 && tsv_find(in, "field") >= 0)
        die_at(in->at, "this is a patch, not points; give it with -p");
    tsv_need(in, "mode", "yaml2tsv");
    tsv_need(in, "instructions", "yaml2tsv");
    tsv_need(in, "value", "yaml2tsv");
    if (!reader->points->cpu)
        tsv_need(in, "cpu", "yaml2tsv");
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
static void read_counts(Reader *reader, Point *point, const char *measurements)
{
    double counts[COUNTER_LIMIT];
    size_t count = 0;

    buf_clear(&reader->names);
    buf_clear(&reader->list);
    buf_puts(&reader->list, measurements);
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
    const PointRow *row = &reader->row;

    while (point->mode < MODE_COUNT && strcasecmp(row->mode, mode_names[point->mode]) != 0)
        point->mode++;
    if (point->mode != MODE_UOPS)
        point->inferred = NULL;
    if (reader->in->malformed)
        reject(reader, point, VERDICT_ERROR, "the stream was cut off in this row");
    else if (*row->error)
        reject(reader, point, VERDICT_ERROR, row->error);
    else if (point->mode == MODE_COUNT)
        reject(reader, point, VERDICT_UNKNOWN,
               "the mode is not latency, inverse_throughput, uops or structure");
    else if (point->mode == MODE_UOPS && !point->inferred)
        read_counts(reader, point,
                    reader->in->fields[tsv_need(reader->in, "measurements", "yaml2tsv")]);
    else if (*row->value)
        read_number(reader, point, row->value, point->inferred ? &point->alone : &point->value);
    else
        reject(reader, point, VERDICT_ERROR, "the point has no measurement");
}

/* NaN for an empty field. */
static double read_optional(const Tsv *in, const char *text, const char *what)
{
    double number = NAN;

    if (!*text || (parse_real(text, &number) && isfinite(number)))
        return number;
    fail_at(in->at, "the %s \"%s\" is not a number", what, text);
    return NAN;
}

static void read_context(Reader *reader, Point *point)
{
    const PointRow *row = &reader->row;
    Points *points = reader->points;

    point->cluster = points_intern(points, row->cluster);
    point->unstable = !strcmp(row->stable, "0");
    point->called_serial = strstr(row->info, "instruction is serial");
    point->bound = points_intern(points, row->predicted_bound);
    point->predicted = read_optional(reader->in, row->predicted, "prediction");
    /* Whoever made a table has settled on its figures. */
    point->spread = reader->from_table ? 0 : read_optional(reader->in, row->spread, "spread");
    point->file = points_intern(points, row->file);
    point->topic = points_intern(points, point_topic(row, &reader->list));
}

/* By the point's instructions, or by its bytes if those are of another LLVM. */
static void identify(Reader *reader, Model *model, Point *point)
{
    const PointRow *row = &reader->row;
    Catalog *catalog = &reader->points->catalog;
    Snippet *snippet = &point->snippet;
    Buf *why = &reader->why;

    *snippet = snippet_resolve(catalog, model, row->instructions, row->opcode, why);
    if (snippet->bare && snippet->variant && !reader->from_table) {
        buf_printf(why, "the class of %s depends on its operands, which the point lacks",
                   snippet->opcode->name);
        snippet->entry = NULL;
    }
    if (why->length && point->verdict == VERDICT_OK &&
        snippet_decode(&reader->decoder, isa_name(model->isa), row, &reader->list)) {
        buf_clear(why);
        point->identified = points_intern(reader->points, buf_text(&reader->list));
        *snippet = snippet_resolve(catalog, model, point->identified, "", why);
    }
    if (!why->length && point->mode != MODE_UOPS)
        point->probe = probe_read(row, catalog, snippet, why);
}

/* A counter that the model lacks costs only that counter, as long as another is left. */
static void match_counters(Reader *reader, const Model *model, Point *point)
{
    const Counters *counters =
        catalog_counters(&reader->points->catalog, model, buf_text(&reader->names));

    if (counters->can_judge)
        point->counters = counters;
    else
        buf_puts(&reader->why, counters->complaint ? counters->complaint
                                                   : "the model describes none of the counters");
}

/* LLVM's models have no caches and no front end, so a probe is compared with the shipped core. */
static void expect_of_probe(const Reader *reader, const Model *core, Point *point)
{
    const double amount = read_optional(reader->in, reader->row.amount, "amount");
    const double cycles = probe_cycles(core->params, reader->row.probe, amount);

    point->expected = isfinite(cycles) ? cycles : point->predicted;
}

static void match_model(Reader *reader, Point *point)
{
    Catalog *catalog = &reader->points->catalog;
    const char *cpu = reader->points->cpu ? reader->points->cpu : reader->row.cpu;
    Buf *why = &reader->why;

    buf_clear(why);
    const bool shipped = point->mode == MODE_STRUCTURE || point->inferred;
    Model *model = catalog_model(catalog, cpu, reader->row.triple, shipped, why);
    if (model && point->inferred && !model_has_own_ports(model))
        model = catalog_model(catalog, cpu, reader->row.triple, false, why);
    if (model && point->mode == MODE_STRUCTURE)
        expect_of_probe(reader, model, point);
    else if (model)
        identify(reader, model, point);
    if (point->verdict != VERDICT_OK)
        return;

    const ClassEntry *entry = point->snippet.entry;
    if (entry && !why->length) {
        if (!entry->class->valid && !catalog->core)
            buf_printf(why, "%s has no entry for %s", cpu, point->snippet.opcode->name);
        else if (point->mode == MODE_LATENCY && entry->cost.latency < 0 && !catalog->core)
            buf_printf(why, "%s has no latency for %s", cpu, point->snippet.opcode->name);
        else if (point->mode == MODE_UOPS && !point->inferred)
            match_counters(reader, model, point);
    }
    if (why->length)
        reject(reader, point, VERDICT_UNKNOWN, buf_text(why));
}

/* A snippet whose opcode is unknown could be of either kind, so it stays. */
static bool is_wanted(SnippetFilter keep, const Snippet *snippet)
{
    return keep == KEEP_ALL || !snippet->opcode || snippet->memory == (keep == KEEP_MEMORY);
}

/* Until the end of the table, `inferred` holds the CPU under which the point's other rows stand. */
static void infer_counts(Reader *reader, Point *point)
{
    const char *cpu = point->inferred;
    SCOPED(buf_free) Buf measurements = {0};

    if (point->verdict == VERDICT_OK)
        blocked_counts(&reader->blocked, point->snippet.entry->model, cpu,
                       point->snippet.opcode->name, point->alone, &measurements);
    point->inferred = points_intern(reader->points, buf_text(&measurements));
    point->cluster = points_intern(reader->points, "");
    point->unstable = false;
    if (!measurements.length)
        reject(reader, point, VERDICT_ERROR, "no blockers were timed that outlast the opcode");
    else
        read_counts(reader, point, point->inferred);
    if (point->verdict != VERDICT_OK)
        return;
    buf_clear(&reader->why);
    match_counters(reader, point->snippet.entry->model, point);
    if (reader->why.length)
        reject(reader, point, VERDICT_UNKNOWN, reader->why.data);
}

static _Noreturn void give_up_rows(void)
{
    die("cannot keep the rows in a temporary file; see TMPDIR: %s", strerror(errno));
}

/* Returns the size of the row. */
static size_t keep_row(FILE *rows, const Tsv *in)
{
    size_t total = 0;

    for (size_t i = 0; i < in->ncolumns; i++) {
        const size_t size = strlen(in->fields[i]) + 1;
        if (!fwrite(in->fields[i], size, 1, rows))
            give_up_rows();
        total += size;
    }
    return total;
}

void points_next_row(const Points *points, const Point *point, Buf *text, char *fields[])
{
    RESERVE(text->data, text->capacity, point->row_size);
    if (!fread(text->data, point->row_size, 1, points->rows))
        give_up_rows();
    for (size_t at = 0; at < point->row_size; at += strlen(text->data + at) + 1)
        *fields++ = text->data + at;
}

static void add_point(Reader *reader)
{
    Points *points = reader->points;
    Point point = {
        .verdict = VERDICT_OK, .value = NAN, .expected = NAN, .distance = NAN, .patched = NAN};

    if (*reader->row.blocked)
        point.inferred = points_intern(points, reader->row.cpu);
    read_measurement(reader, &point);
    read_context(reader, &point);
    match_model(reader, &point);
    if (!is_wanted(points->keep, &point.snippet))
        return;
    if (point.verdict == VERDICT_UNKNOWN && !points->nunknown++) {
        points->first_unknown = reader->in->at;
        points->first_reason = point.reason;
    }
    if (points->rows)
        point.row_size = keep_row(points->rows, reader->in);
    PUSH(points->points, points->count, point);
    progress(points->count, "points");
}

static bool is_taken(Reader *reader)
{
    const Points *points = reader->points;

    return blocked_take(&reader->blocked, &reader->row) ||
           (points->take && points->take(points->context, &reader->row));
}

void points_read(Points *points, Input *input)
{
    static char rows_buffer[256 * 1024]; /* no program keeps the rows of two streams at once */
    const Tsv *in = &input->rows;
    Reader reader = {.points = points, .in = in, .from_table = input->of_opcodes};
    const size_t first = points->count;

    if (points->keeps_rows) {
        points->rows = open_nameless();
        setvbuf(points->rows, rows_buffer, _IOFBF, sizeof rows_buffer);
    }
    input->rows.keeps_malformed = true; /* a report must learn that the stream was cut off */
    check_columns(&reader);
    for (point_row_open(&reader.row, in); input_row(input);) {
        point_row_load(&reader.row, in);
        if (in->malformed ? in->ends_mid_line : !is_taken(&reader))
            add_point(&reader);
    }
    for (size_t i = first; i < points->count; i++)
        if (points->points[i].inferred)
            infer_counts(&reader, &points->points[i]);
    if (points->rows && fseek(points->rows, 0, SEEK_SET) != 0)
        give_up_rows();
    blocked_free(&reader.blocked);
    snippet_decoder_free(&reader.decoder);
    buf_free(&reader.why);
    buf_free(&reader.names);
    buf_free(&reader.list);
}

void points_free(Points *points)
{
    if (points->rows)
        fclose(points->rows);
    catalog_free(&points->catalog);
    free(points->points);
    free(points->subjects);
    map_free(&points->words);
    arena_free(&points->arena);
}
