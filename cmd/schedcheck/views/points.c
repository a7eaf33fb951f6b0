/* The input's rows, with the judgement of each. */
#include "cmd/schedcheck/findings.h"
#include "lib/text.h"

#include <stdlib.h>

enum { CELL_LIMIT = 40 }; /* at least as many as fill_row() adds */

/* A row's own cells with their columns, and the room for those that are made for it. */
typedef struct {
    size_t count;
    const char *names[CELL_LIMIT], *cells[CELL_LIMIT];
    char numbers[CELL_LIMIT][NUMBER_SIZE];
    Buf expectations, differs, tolerance, chain, resources;
} Cells;

/* NULL and NaN give an empty cell. */
static void add_text(Cells *row, const char *name, const char *text)
{
    row->names[row->count] = name;
    row->cells[row->count++] = text ? text : "";
}

static void add_number(Cells *row, const char *name, double value, int decimals)
{
    add_text(row, name, isnan(value) ? "" : format_real(row->numbers[row->count], value, decimals));
}

/* Empties the list for the next row; its text stays until something is added. */
static void add_list(Cells *row, const char *name, Buf *list)
{
    add_text(row, name, buf_text(list));
    buf_clear(list);
}

static void spell_tolerance(Tolerance tolerance, Buf *text)
{
    char number[NUMBER_SIZE];

    buf_puts(text, format_real(number, tolerance.absolute, 2 * DECIMALS));
    if (tolerance.relative > 0)
        buf_printf(text, " or %s%%", format_real(number, 100 * tolerance.relative, DECIMALS));
}

static void spell_resources(const Point *point, Buf *text)
{
    const ClassEntry *entry = point->snippet.entry;
    Cost cost = entry->cost;

    if (point->verdict == VERDICT_MISMATCH)
        cost.ports = ports_for_counts(point, &cost.ports, point->counts);
    records_name_resources(&entry->facts->records, entry->model, entry->class, &cost.ports);
    field_spell(FIELD_RESOURCES, entry->model, entry->class, &cost, text);
}

static void spell_lists(Cells *row, const Point *point)
{
    const Snippet *snippet = &point->snippet;
    Comparison comparison;

    spell_tolerance(point->tolerance, &row->tolerance);
    if (snippet->entry && point->mode == MODE_LATENCY)
        chain_spell(snippet->entry->model->isa, snippet->opcode, snippet->chain, &row->chain);
    if (!point_is_judged(point))
        return;
    if (point->counters)
        spell_resources(point, &row->resources);
    compare_point(point, &comparison);
    for (size_t i = 0; i < comparison.count; i++)
        list_add_pair(&row->expectations, comparison.names[i], comparison.expected[i]);
    if (point->verdict != VERDICT_OK)
        comparison_verdict(&comparison, point->tolerance, &row->differs);
}

static void fill_row(Cells *row, const Points *points, const Point *point)
{
    const ClassEntry *entry = point->snippet.entry;
    const Group *group = point->group;
    const bool valid = entry && entry->class->valid, wrong = point->verdict == VERDICT_MISMATCH;
    const Cause *cause = wrong && point->change ? point->change->cause : NULL;
    const double expected = point->verdict <= VERDICT_OK ? point->expected : NAN;

    spell_lists(row, point);
    row->count = 0;
    add_text(row, "class", entry ? entry->class->name : "");
    add_number(row, "expected", expected, DECIMALS);
    add_number(row, "delta", point->value - expected, DECIMALS);
    add_text(row, "verdict", verdict_names[point->verdict]);
    add_number(row, "distance", point->distance, DECIMALS);
    add_text(row, "reason", point->reason);
    add_text(row, "class_verdict", group ? verdict_names[group->verdict] : "");
    add_number(row, "class_distance", group ? group->distance : NAN, DECIMALS);
    add_number(row, "class_id", entry ? (double)entry->class->id : NAN, 0);
    add_list(row, "tolerance", &row->tolerance);
    add_text(row, "variant", !entry ? "" : point->snippet.variant ? "1" : "0");
    add_text(row, "model_valid", !entry ? "" : valid ? "1" : "0");
    add_number(row, "model_uops", valid ? (double)entry->cost.ports.uops : NAN, 0);
    add_text(row, "model_latencies", entry ? entry->latencies : "");
    add_number(row, "model_rthroughput", valid ? entry->rthroughput : NAN, DECIMALS);
    add_text(row, "model_resources", entry ? entry->resources : "");
    add_text(row, "model_pressure", entry ? entry->pressure : "");
    add_list(row, "expected_measurements", &row->expectations);
    add_list(row, "differs", &row->differs);
    add_text(row, "class_differs", group ? group->differs : "");
    add_text(row, "artefact", point->artefact);
    add_text(row, "fix", wrong ? point->fix : "");
    add_text(row, "no_fix", wrong ? point->no_fix : "");
    if (points->cpu)
        add_text(row, "cpu", points->cpu);
    add_number(row, "group", group ? (double)group->rank : NAN, 0);
    add_text(row, "class_label", entry ? entry->label : "");
    add_text(row, "class_set_aside", group ? group->set_aside : "");
    add_text(row, "class_fix", group ? buf_text(&group->fixes) : "");
    add_number(row, "usage", entry ? point->usage : NAN, 2);
    add_number(row, "class_usage", group ? group->usage : NAN, 2);
    add_number(row, "class_score", group ? group->score : NAN, DECIMALS);
    add_list(row, "chain", &row->chain);
    add_text(row, "identified", point->identified);
    add_number(row, "patched", group ? point->patched : NAN, DECIMALS);
    add_number(row, "class_patched", group ? group->patched : NAN, DECIMALS);
    add_number(row, "finding", cause ? (double)cause->rank : NAN, 0);
    add_text(row, "cause", cause ? cause->title : "");
    add_number(row, "finding_score", cause ? cause->score : NAN, DECIMALS);
    add_list(row, "measured_resources", &row->resources);
}

/* The row of an opcode alone stands for all that time it among blockers, as an ordinary uops point.
 */
static void put_counts(const Tsv *in, const Point *point, char *fields[])
{
    static const char *const spent[] = {"value", "snippet_value", "blocked", "cluster", "stable"};

    for (size_t i = 0; i < COUNT(spent); i++)
        if (tsv_find(in, spent[i]) >= 0)
            fields[tsv_find(in, spent[i])] = "";
    if (tsv_find(in, "measurements") >= 0)
        fields[tsv_find(in, "measurements")] = (char *)point->inferred;
}

void show_points(const Findings *findings)
{
    const Points *points = &findings->points;
    const Tsv *in = &findings->in.rows;
    OWNED char **fields = xcalloc(in->ncolumns, sizeof *fields);
    SCOPED(buf_free) Buf text = {0};
    TsvFilter filter;
    Cells row = {0};

    fill_row(&row, points, &(Point){.verdict = VERDICT_ERROR}); /* any point gives the names */
    tsv_filter_open(&filter, in, row.names, row.count);
    for (size_t n = 0; n < points->count; n++) {
        const Point *point = &points->points[n];
        points_next_row(points, point, &text, fields);
        if (point->inferred)
            put_counts(in, point, fields);
        fill_row(&row, points, point);
        tsv_filter_row(&filter, fields, row.cells);
    }
    tsv_filter_close(&filter);
    buf_free(&row.expectations);
    buf_free(&row.differs);
    buf_free(&row.tolerance);
    buf_free(&row.chain);
    buf_free(&row.resources);
}
