/* The table that ranks loops, paths or CPUs. */
#include "section.h"

#include <math.h>

enum { EXTRA_LIMIT = 64, LEAST_ROWS = 5 };

static const char *without_article(const char *words)
{
    return words + (past_prefix(words, "the ") ? 4 : past_prefix(words, "a ") ? 2 : 0);
}

static void set_figures(const Row *row, const Run *run)
{
    /* The summary of a sum of paths is that of one of them. */
    const Row *summary = run->npaths ? NULL : run->summary;
    const double measured = row_number(summary, "measured");
    const double exact = run->at_least ? NAN : run->cycles;

    row_set_number(row, "share", run->share);
    row_set_number(row, "cycles_per_iteration", exact);
    if (run->at_least && !isnan(run->cycles))
        row_set(row, "cycles_per_iteration", arena_printf(row->sheet->arena, "≥%.2f", run->cycles));
    row_set(row, "keywords", run->at_least ? "" : run->bound);
    row_set(row, "measured", row_text(summary, "measured"));
    row_set_number(row, "gap", 100 * (exact - measured) / measured);
    row_set_number(row, "per_byte", exact / row_number(summary, "bytes_per_iteration"));
    row_set_number(row, "per_flop", exact / row_number(summary, "flops_per_iteration"));
    row_set(row, "limit", without_article(run->limit));
    row_set(row, "assumes", run->assumes);
    row_set(row, "error", row_text(summary, "error"));
}

/* Columns that the user added to the summary follow the overview's own. */
static void add_extra_columns(Rows rows, const Sheet *summary)
{
    const size_t most = rows.sheet->ncolumns + EXTRA_LIMIT;

    for (size_t i = 0; i < summary->ncolumns && rows.sheet->ncolumns < most; i++)
        if (!has_word(summary->type->hidden, summary->names[i]) &&
            !has_word(summary->type->order, summary->names[i]))
            add_column(rows, summary->names[i]);
}

static Rows overview(Arena *arena, const Region *regions, size_t count, bool paths)
{
    Rows rows = rows_of_type(arena, "overview");
    bool one_cpu = true;
    size_t places = 0;

    add_columns(rows, "region place cpu share trips cycles_per_iteration measured gap per_byte "
                      "per_flop limit assumes error");
    const size_t own = rows.sheet->ncolumns;
    if (regions->runs->summary)
        add_extra_columns(rows, regions->runs->summary->sheet);
    for (const Region *region = regions; region < regions + count; region++) {
        one_cpu = one_cpu && region->count == 1 && !strcmp(region->runs->cpu, regions->runs->cpu);
        places += *region->runs->place != '\0';
    }
    /* A stripped program has lines only in its libraries, which is not worth a column. */
    const bool placed = !paths && 4 * places > count;
    for (const Region *region = regions; region < regions + count; region++) {
        for (const Run *run = region->runs; run < region->runs + region->count; run++) {
            const Row *row = add_row(&rows);
            set_figures(row, run);
            if (count > 1 || !paths) {
                row_set(row, "region", isnan(number_of(run->region)) ? run->name : run->region);
                row_set(row, "place", placed ? run->place : "");
                row_set_number(row, "trips", paths ? 100 * run->weight : NAN);
                row_set(row, "link", region->link ? region->link : "");
            }
            row_set(row, "cpu", one_cpu ? "" : run->cpu);
            for (size_t i = own; i < rows.sheet->ncolumns; i++)
                row->cells[i] = row_text(run->summary, rows.sheet->names[i]);
        }
    }
    return rows;
}

/* In a profile the hot rows matter, and a few at least; otherwise all. */
static size_t fold_of(Rows overview)
{
    size_t fold = overview.count;

    while (*row_text(overview.list, "share") && fold > LEAST_ROWS &&
           !(row_number(&overview.list[fold - 1], "share") >= COLD_BELOW))
        fold--;
    return fold;
}

Section section_of_loop(Arena *arena, const Loop *loop)
{
    const Rows rows = overview(arena, loop->paths, loop->npaths, true);

    if (loop->npaths == 1)
        return (Section){NULL, "Overview", answer_region(loop->paths), rows, .fold = rows.count};
    size_t fold = fold_of(rows), passed = 0;
    for (const Region *path = loop->paths; path < loop->paths + loop->npaths; path++) {
        passed += path->count;
        fold = path->commonest && passed > fold ? passed : fold;
    }
    return (Section){NULL, "Its paths", answer_loop(loop), rows, .fold = fold};
}

Section section_of_loops(Arena *arena, const Runs *runs)
{
    Region *regions = arena_alloc(arena, runs->nloops, sizeof *regions);

    for (size_t i = 0; i < runs->nloops; i++)
        regions[i] = runs->loops[i].whole;
    const Rows rows = overview(arena, regions, runs->nloops, false);
    return (Section){"index", "Overview", answer_all(runs), rows, .fold = fold_of(rows)};
}
