#include "simulation.h"

#include <math.h>

/* With nothing but a summary, more loops than this get only their rows in the overview. */
enum { SUMMARY_SECTIONS = 20 };
/* These keep a page to a few megabytes, however large the program. */
enum { DETAIL_ROWS = 10000, OVERVIEW_ROWS = 5000 };
static const double least_share = 0.1; /* percent, where a profile is too long to show all */

static void write_view(Rows rows, const Run *run, double scale)
{
    const SheetKind kind = rows.sheet->type->kind;
    const long end = timeline_end(rows);
    SCOPED(pressure_free) Pressure grid = {0};

    html_answer(answer_view(rows), false);
    if (pressure_grid(&grid, rows, run))
        html_heat_map(&grid, rows.sheet->type->about, run);
    else if (end)
        html_timeline(rows, end, run);
    else
        html_view(rows, run, scale);
    if (kind == SHEET_WAITS)
        html_notes("", "!\thalf as many cycles as its buffer has entries\n!!\tas many, or "
                       "more\n◇\tit waits where there is no buffer");
    if (run->nblamed && kind == SHEET_LISTING)
        html_notes("", "◆\tthis instruction is part of what sets the pace, here and in every view");
}

/* The run's view of a type that has `skip` of that type before it; no rows if there is none. */
static Rows nth_view(const Run *run, const SheetType *type, size_t skip)
{
    for (size_t i = 0; i < run->nviews; i++)
        if (run->views[i].sheet->type == type && !skip--)
            return run->views[i];
    return (Rows){0};
}

/* One view on each CPU, with bars to one scale. A CPU that lacks it keeps its place in the row. */
static void write_row(const Region *region, const SheetType *type, size_t nth)
{
    double scale = 0;

    for (size_t i = 0; i < region->count; i++)
        if (nth_view(&region->runs[i], type, nth).count)
            scale = fmax(scale, bar_scale(nth_view(&region->runs[i], type, nth)));
    if (region->count > 1)
        html("<div class=\"columns %s\">", type->name);
    for (const Run *run = region->runs; run < region->runs + region->count; run++) {
        const Rows rows = nth_view(run, type, nth);
        html("<section class=\"panel %s\"><h3>%s", type->name, type->title);
        if (region->count > 1)
            html(" <small>on %s</small>", run->cpu);
        html("</h3>");
        if (rows.count)
            write_view(rows, run, scale);
        else
            html("<p class=note>None.</p>");
        html("</section>\n");
    }
    if (region->count > 1)
        html("</div>");
}

/* Writes the rows of the views that no earlier CPU has: either the advice, or the others. */
static void write_rows(const Region *region, const Run *run, bool advice)
{
    for (size_t i = 0; i < run->nviews; i++) {
        const SheetType *type = run->views[i].sheet->type;
        const Run *first = region->runs;
        size_t nth = 0;
        for (size_t before = 0; before < i; before++)
            nth += run->views[before].sheet->type == type;
        while (!nth_view(first, type, nth).count)
            first++;
        if (first == run && (type->kind == SHEET_ADVICE) == advice)
            write_row(region, type, nth);
    }
}

/* A region's views, with those of several CPUs side by side. */
static void write_panels(const Region *region)
{
    const Run *const end = region->runs + region->count;

    html("<div class=views>");
    if (region->count > 1) {
        html("<div class=columns>");
        for (const Run *run = region->runs; run < end; run++) {
            html("<section class=\"panel cpu\"><h3>%s</h3>", run->cpu);
            html_answer(answer_run(run), false);
            html("</section>\n");
        }
        html("</div>");
    }
    for (int advice = 1; advice >= 0; advice--)
        for (const Run *run = region->runs; run < end; run++)
            write_rows(region, run, advice);
    html("</div>\n");
}

static void write_heading(const Region *region, const char *up, const char *up_words)
{
    const Run *run = region->runs;

    html("<h2><a href=\"#%s\">%s</a>", region->link, run->name);
    if (*run->place)
        html(" <small>%s</small>", run->place);
    if (up)
        html(" <a class=up href=\"#%s\">↑ %s</a>", up, up_words);
    html("</h2>\n");
    if (strcmp(run->name, run->title) != 0)
        html("<p class=note><code>%s</code></p>\n", run->title);
}

static void write_loop(const Loop *loop, bool indexed, Arena *arena)
{
    html("<section class=region id=\"%s\">", loop->whole.link);
    write_heading(&loop->whole, indexed ? "index" : NULL, "overview");
    if (loop->npaths == 1) {
        html_answer(answer_region(loop->paths), true);
        write_panels(loop->paths);
    } else {
        const Section paths = section_of_loop(arena, loop);
        html_answer(paths.answer, true);
        html_table(paths.rows, paths.fold, false);
        for (const Region *path = loop->paths; path < loop->paths + loop->npaths; path++) {
            if (!path->shown)
                continue;
            html("<section class=path id=\"%s\">", path->link);
            write_heading(path, loop->whole.link, "paths");
            html_answer(answer_region(path), false);
            write_panels(path);
            html("</section>\n");
        }
    }
    html("</section>\n");
}

/* A loop of one path is that region; a loop of more has a link of its own besides theirs. */
static void name_links(Loop *loop, Map *ids)
{
    for (Region *path = loop->paths; path < loop->paths + loop->npaths; path++) {
        if (!path->shown)
            continue;
        path->link = html_id(ids, "region", path->runs->region);
        for (Run *run = path->runs; run < path->runs + path->count; run++)
            run->link = run == path->runs ? path->link : html_id(ids, path->link, run->cpu);
    }
    loop->whole.link = loop->npaths == 1
                           ? loop->paths->link
                           : html_id(ids, "loop", row_text(loop->paths->runs->summary, "loop"));
}

static void write_index(Stream *stream, const Runs *runs, size_t detailed)
{
    Section index = section_of_loops(&stream->arena, runs);
    const size_t rows = index.rows.count;
    Buf *out = &index.answer.cautions;

    if (detailed)
        buf_printf(out, "Only %s of %s are shown in detail. ", with_commas(detailed).text,
                   counted(runs->nregions, "region").text);
    if (!stream->all && rows > OVERVIEW_ROWS)
        buf_printf(out, "The overview has %s of %s. ",
                   with_commas(index.rows.count = OVERVIEW_ROWS).text, counted(rows, "row").text);
    if (detailed || index.rows.count < rows)
        buf_printf(out, "They are %s; render-html -a keeps all.\n",
                   runs->profiled ? "the hottest"
                                  : "the slowest, and those in which advice would save most");
    html_section(index);
}

void html_runs(Runs *runs, Map *ids, Stream *stream)
{
    const bool all = stream->all;
    const bool sections = runs->has_details || runs->nloops <= SUMMARY_SECTIONS;
    size_t left_out = choose_shown(runs, 0, !sections ? 0 : all ? SIZE_MAX : DETAIL_ROWS);

    if (!all && (sections ? left_out > 0 : runs->nruns > OVERVIEW_ROWS)) {
        rank_loops(runs);
        left_out = choose_shown(runs, least_share, sections ? DETAIL_ROWS : 0);
    }
    for (Loop *loop = runs->loops; loop < runs->loops + runs->nloops; loop++)
        if (loop->whole.shown)
            name_links(loop, ids);
    if (runs->ranked || (sections && left_out))
        write_index(stream, runs, left_out ? runs->nregions - left_out : 0);
    for (int by_line = 0; by_line <= 1; by_line++)
        html_section(section_of_samples(stream, runs, by_line));
    for (const Loop *loop = runs->loops; loop < runs->loops + runs->nloops; loop++)
        if (loop->whole.shown)
            write_loop(loop, runs->ranked, &stream->arena);
}
