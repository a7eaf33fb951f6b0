/* The report: for a simulation the answer, an overview and each region; then any other table. */
#include "text.h"

#include "cmd/render/report/whole/whole.h"

enum { PROFILE_ROWS = 200 }; /* of views, after which no more loops or paths are drawn */
enum { TITLE_LIMIT = 100, GAIN_INDENT = 7 };

static void draw_pressure(Terminal *term, const Pressure *grid, const Run *run)
{
    SCOPED(buf_free) Buf binding = {0};

    for (size_t i = GRID_KEYS; i < grid->rows.sheet->ncolumns; i++)
        if (grid->binds[i])
            buf_printf(&binding, "%s %s",
                       binding.length ? "" : "Sets the pace:", grid->rows.sheet->names[i]);
    text_table(term, grid->rows, run);
    term_paragraph(term, buf_text(&binding), GAP, ATTR_RED);
    term_notes(term, buf_text(&grid->legend));
}

static void draw_view(Terminal *term, Rows rows, const Run *run)
{
    const long end = timeline_end(rows);
    SCOPED(pressure_free) Pressure grid = {0};

    term_block(term, rows.sheet->type->title);
    if (pressure_grid(&grid, rows, run))
        draw_pressure(term, &grid, run);
    else if (end)
        text_timeline(term, rows, end, run);
    else
        text_table(term, rows, run);
    term_notes(term, rows.sheet->type->about);
    if (run->nblamed && has_word(rows.sheet->type->needs, "text"))
        term_notes(term, ">\tthis instruction is part of what sets the pace");
    term_answer(term, answer_view(rows), false);
}

static void draw_heading(Terminal *term, const Run *run, bool name_cpu)
{
    SCOPED(buf_free) Buf line = {0};

    buf_printf(&line,
               "== %s%s%s ==", text_width(run->title) <= TITLE_LIMIT ? run->title : run->name,
               name_cpu && *run->cpu ? " on " : "", name_cpu ? run->cpu : "");
    term_block(term, buf_text(&line));
}

static void draw_region(Terminal *term, const Runs *runs, const Region *region)
{
    for (const Run *run = region->runs; run < region->runs + region->count; run++) {
        if (runs->nruns > 1 || runs->ranked)
            draw_heading(term, run, true);
        term_answer(term, answer_run(run), true);
        for (size_t i = 0; i < run->nviews; i++)
            draw_view(term, run->views[i], run);
    }
}

static void draw_hint(Terminal *term, const char *text)
{
    term_block(term, NULL);
    term_paragraph(term, text, 0, ATTR_FAINT);
}

static void draw_runs(Terminal *term, Stream *stream, Runs *runs)
{
    const bool detailed = runs->has_details || runs->nloops == 1;
    const size_t left_out = choose_shown(runs, term->all ? 0 : COLD_BELOW,
                                         runs->profiled && !term->all ? PROFILE_ROWS : SIZE_MAX);

    if (runs->ranked)
        text_section(term, section_of_loops(&stream->arena, runs));
    for (int by_line = 0; by_line <= 1; by_line++)
        text_section(term, section_of_samples(stream, runs, by_line));
    for (const Loop *loop = runs->loops; loop < runs->loops + runs->nloops; loop++) {
        if (!loop->whole.shown)
            continue;
        if (loop->npaths > 1 && runs->ranked)
            draw_heading(term, loop->whole.runs, false);
        if (loop->npaths > 1 || (runs->nloops == 1 && runs->nruns > 1))
            text_section(term, section_of_loop(&stream->arena, loop));
        for (size_t i = 0; detailed && i < loop->npaths; i++)
            if (loop->paths[i].shown)
                draw_region(term, runs, &loop->paths[i]);
    }
    if (left_out && detailed)
        draw_hint(term, "Only the hottest code is shown in detail; -a shows all.");
}

/* Advice is too long for a table. */
static void draw_gains(Terminal *term, Section section)
{
    const Rows rows = section.rows;
    Arena *arena = rows.sheet->arena;
    const size_t shown = term->all ? rows.count : section.fold;

    term_block(term, section.title);
    for (const Row *row = rows.list; row < rows.list + shown; row++) {
        const char *place = row_text(row, "place"), *source = row_text(row, "source_text");
        term_clipped_cell(term,
                          arena_printf(arena, "%5s  %s: %s%s%s%s%s",
                                       percent(row_number(row, "saves")).text,
                                       row_text(row, "cause"), row_text(row, "function"),
                                       *place ? " at " : "", place, *source ? ":  " : "", source),
                          term->width, ATTR_CYAN);
        term_newline(term);
        char *advice = arena_strdup(arena, row_text(row, "advice"));
        for (const char *piece; (piece = next_word(&advice, "\n"));)
            term_paragraph(term, piece, GAIN_INDENT, ATTR_NONE);
    }
    term_notes(term, rows.sheet->type->about);
    text_left_out(term, rows.count - shown);
    term_answer(term, section.answer, false);
}

/* Of several CPUs, only the first gets a report of its own, and a shorter one. */
static void draw_wholes(Terminal *term, Wholes wholes)
{
    enum { MADE_ROWS = 100 };
    const Room room = {term->all ? SIZE_MAX : MADE_ROWS, wholes.count > 1 ? 2 : 1};

    if (wholes.count > 1) {
        text_section(term, section_of_cpus(wholes));
        text_section(term, section_of_cpu_functions(wholes, SIZE_MAX));
    }
    for (size_t i = 0; i < wholes.count && (term->all || !i); i++) {
        const Sections sections = sections_of_whole(&wholes.list[i], room);
        text_section(term, section_of_whole(&wholes.list[i]));
        for (size_t j = 0; j < sections.count; j++)
            (!j && sections.list->rows.count ? draw_gains : text_section)(term, sections.list[j]);
    }
    if (wholes.count > 1 && !term->all)
        draw_hint(term, "-a gives this report for every CPU.");
}

void text_report(Terminal *term, Stream *stream)
{
    const Wholes wholes = wholes_gather(stream);
    Runs runs = runs_gather(stream);

    draw_wholes(term, wholes);
    draw_runs(term, stream, &runs);
    for (size_t i = 0; i < stream->count; i++) {
        const Rows table = stream->tables[i];
        const SheetType *type = table.sheet->type;
        if (type->kind < SHEET_WHOLE) {
            const Sections sections = sections_of_table(table);
            for (size_t j = 0; j < sections.count; j++)
                text_section(term, sections.list[j]);
        } else if (!table.count && (type->kind != SHEET_WHOLE || !wholes.count)) {
            term_block(term, arena_printf(&stream->arena, "%s: none", type->title));
        }
    }
}
