#include "simulation.h"

/* With nothing but a summary, more loops than this get only their rows in the overview. */
enum { SUMMARY_SECTIONS = 20 };
/* These keep a page to a few megabytes, however large the program. */
enum { DETAIL_ROWS = 10000, OVERVIEW_ROWS = 5000 };
static const double least_share = 0.1; /* percent, where a profile is too long to show all */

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
        html_panels(loop->paths);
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
            html_panels(path);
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
