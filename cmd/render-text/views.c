#include "text.h"

enum { SIDE_BY_SIDE = 4 }; /* CPUs */

static void draw_view(Terminal *term, Rows rows, const Run *run)
{
    const SheetKind kind = rows.sheet->type->kind;
    const long end = kind == SHEET_TIMELINE ? timeline_end(rows) : 0;
    Pressure grid;

    term_block(term, rows.sheet->type->title);
    if (kind == SHEET_SUMMARY && rows.count <= SIDE_BY_SIDE) {
        text_transposed(term, rows);
    } else if (kind == SHEET_PRESSURE && pressure_grid(&grid, rows)) {
        text_pressure(term, &grid, run);
        arena_free(&grid.arena);
    } else if (end) {
        text_timeline(term, rows, end, run);
    } else {
        text_table(term, rows, run);
    }
}

/* Draws the text, if there is any, as a block of its own, and empties it. */
static void draw_line(Terminal *term, Buf *line)
{
    if (line->length)
        term_block(term, buf_text(line));
    buf_clear(line);
}

static void draw_run(Terminal *term, const Runs *runs, const Run *run)
{
    Buf line = {0};

    if (runs->count > 1) {
        buf_printf(&line, "== %s%s%s ==", run->region, *run->cpu ? " on " : "", run->cpu);
        draw_line(term, &line);
        answer_run(&line, run);
        draw_line(term, &line);
    }
    for (size_t i = 0; i < run->nviews; i++)
        if (runs->count == 1 || run->views[i].sheet != runs->summary.sheet)
            draw_view(term, run->views[i], run);
    buf_free(&line);
}

void text_runs(Terminal *term, const Sheet *sheets, size_t nsheets)
{
    Runs runs;
    Buf line = {0};

    runs_gather(&runs, sheets, nsheets);
    answer_all(&line, &runs);
    draw_line(term, &line);
    if (runs.count > 1 && runs.summary.count) {
        term_block(term, runs.summary.sheet->type->title);
        if (runs.nregions == 1 && runs.summary.count <= SIDE_BY_SIDE)
            text_transposed(term, runs.summary);
        else
            text_table(term, runs.summary, NULL);
    }
    for (size_t i = 0; i < runs.count && (runs.count == 1 || runs.has_details); i++)
        draw_run(term, &runs, &runs.list[i]);
    for (size_t i = 0; i < nsheets; i++) {
        if (!sheets[i].nrows) {
            buf_printf(&line, "%s: none", sheets[i].type->title);
            draw_line(term, &line);
        }
    }
    buf_free(&line);
    runs_free(&runs);
}
