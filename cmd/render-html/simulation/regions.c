/* The report of a simulation: an index, and a section for each region. */
#include "cmd/render-html/page/html.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* With nothing but a summary, more regions than this get only their rows in the index. */
enum { SUMMARY_SECTIONS = 20 };

static void write_notes(SheetKind kind)
{
    if (kind == SHEET_BOUNDS)
        html("<p class=note>Cycles per iteration that each limit alone would allow.</p>");
    else if (kind == SHEET_CRITICAL)
        html("<p class=note>Each step feeds the next, and the last feeds the first in a later "
             "iteration. <span class=key>◆</span> marks these instructions in every view.</p>");
    else if (kind == SHEET_WAITS)
        html("<p class=note>In cycles. Against the size of the buffer in which it waits: "
             "!&nbsp;half or more, !!&nbsp;all or more, ◇&nbsp;there is no buffer.</p>");
}

static void write_panel(Rows rows, const Run *run, bool name_cpu)
{
    const SheetKind kind = rows.sheet->type->kind;
    const long end = kind == SHEET_TIMELINE ? timeline_end(rows) : 0;
    Pressure grid;

    html("<section class=panel><h3>%s", rows.sheet->type->title);
    if (name_cpu)
        html(" <small>on %s</small>", run->cpu);
    html("</h3>");
    if (kind == SHEET_PRESSURE && pressure_grid(&grid, rows)) {
        html_heat_map(&grid, run);
        arena_free(&grid.arena);
    } else if (end) {
        html_timeline(rows, end, run);
    } else {
        html_view(rows, run, 0);
        write_notes(kind);
    }
    html("</section>\n");
}

static void write_tiles(Rows summary)
{
    char number[SHOWN_SIZE];
    size_t count;
    Column *columns = rows_columns(summary, true, &count);
    Buf label = {0};

    html("<dl class=tiles>");
    for (const Column *column = columns; column < columns + count; column++)
        if (!has_word("region cpu error bound lifted_cycles lifted_bound", column->name))
            html("<div><dt>%s<dd>%s</div>", column_label(summary.sheet, column->name, &label),
                 column_text(summary, 0, column, number));
    html("</dl>\n");
    buf_free(&label);
    free(columns);
}

/* One CPU's figures, with its bounds to the same scale as those of the others. */
static void write_cpu(const Run *run, double scale)
{
    const Rows summary = run_view(run, SHEET_SUMMARY), bounds = run_view(run, SHEET_BOUNDS);
    Buf sentence = {0};

    if (!summary.count && !bounds.count)
        return;
    html("<section class=\"panel cpu\"><h3>%s</h3>", run->cpu);
    answer_run(&sentence, run);
    html_sentence(&sentence, false);
    if (summary.count)
        write_tiles(summary);
    if (bounds.count)
        html_view(bounds, run, scale);
    html("</section>\n");
    buf_free(&sentence);
}

static void write_cpus(const Run *runs, size_t count)
{
    double scale = 0;

    for (size_t i = 0; i < count; i++) {
        const Rows bounds = run_view(&runs[i], SHEET_BOUNDS);
        for (size_t row = 0; row < bounds.count; row++)
            scale = fmax(scale, rows_number(bounds, row, "cycles"));
    }
    html("<div class=columns>");
    for (size_t i = 0; i < count; i++)
        write_cpu(&runs[i], scale);
    html("</div>\n");
}

/* View by view, so that a view of one CPU stands next to the same view of the next. */
static void write_views(const Run *runs, size_t count)
{
    size_t *next = xcalloc(count, sizeof *next);

    html("<div class=views>");
    for (;;) {
        const Run *first = NULL;
        for (size_t i = 0; i < count; i++)
            if (next[i] < runs[i].nviews &&
                (!first || runs[i].views[next[i]].sheet < first->views[next[first - runs]].sheet))
                first = &runs[i];
        if (!first)
            break;
        const Rows rows = first->views[next[first - runs]++];
        const SheetKind kind = rows.sheet->type->kind;
        const bool shown =
            kind == SHEET_SUMMARY ? rows.count == 1 : kind == SHEET_BOUNDS && count > 1;
        if (!shown || rows.sheet != run_view(first, kind).sheet)
            write_panel(rows, first, count > 1);
    }
    html("</div>\n");
    free(next);
}

static void write_region(const Run *runs, size_t count, const char *id, bool indexed)
{
    const Rows summary = run_view(runs, SHEET_SUMMARY);
    Buf sentence = {0};

    html("<section class=region id=\"%s\"><h2><a href=\"#%s\">%s</a>", id, id,
         *runs->region && strcmp(runs->region, "all") != 0 ? runs->region : "The code");
    if (count == 1 && *runs->cpu)
        html(" <small>on %s</small>", runs->cpu);
    if (indexed)
        html(" <a class=up href=\"#index\">↑ index</a>");
    html("</h2>\n");
    answer_region(&sentence, runs, count);
    html_sentence(&sentence, true);
    if (count > 1)
        write_cpus(runs, count);
    else if (summary.count)
        write_tiles(summary);
    write_views(runs, count);
    html("</section>\n");
    buf_free(&sentence);
}

static void write_index(const Runs *runs, const Map *links)
{
    Buf sentence = {0};

    html("<section id=index><h2>");
    html_count(runs->nregions, "region", "s");
    html("</h2>\n");
    answer_all(&sentence, runs);
    html_sentence(&sentence, true);
    if (runs->summary.sheet) {
        html_table(runs->summary, links);
    } else {
        html("<nav>");
        for (const MapEntry *link = links->entries; link < links->entries + links->count; link++)
            html("<a href=\"#%s\">%s</a> ", (const char *)link->value, link->key);
        html("</nav>");
    }
    html("</section>\n");
    buf_free(&sentence);
}

void html_runs(const Runs *runs, Map *ids)
{
    const bool sections = runs->has_details || runs->nregions <= SUMMARY_SECTIONS;
    Map links = {0};

    for (size_t i = 0; sections && i < runs->count; i++) {
        const char *region = runs->list[i].region;
        if (runs->list[i].first == i)
            map_add(&links, region, strlen(region))->value = (void *)html_id(ids, "region", region);
    }
    if (runs->nregions > 1)
        write_index(runs, &links);
    for (size_t i = 0, start = 0, end = 0; i < links.count; i++, start = end) {
        while (end < runs->count && runs->list[end].first == start)
            end++;
        write_region(runs->list + start, end - start, links.entries[i].value, runs->nregions > 1);
    }
    map_free(&links);
}
