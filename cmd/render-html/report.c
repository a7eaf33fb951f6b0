/* The whole page: sweeps, then simulations, then any other tables. */
#include "sweep/sweep.h"

static void begin_page(const Sweeps *sweeps, const Runs *runs, const Sheet *first)
{
    if (sweeps->count)
        html_begin("Measurements", sweeps->list->cpu);
    else if (runs->count)
        html_begin("Simulation", runs->nregions == 1 ? runs->list->region : "");
    else
        html_begin(first->type->title, "");
}

/* What is neither a sweep nor a simulation. */
static void write_other(const Sheet *sheet)
{
    const SheetKind kind = sheet->type->kind;

    if (sheet->nrows && (kind == SHEET_POINTS || kind >= SHEET_SUMMARY))
        return;
    html("<section><h2>%s <small>", sheet->type->title);
    html_count(sheet->nrows, "row", "s");
    html("</small></h2>\n");
    if (kind != SHEET_POINTS && kind < SHEET_SUMMARY)
        html_table(sheet_rows(sheet), NULL);
    html("</section>\n");
}

void html_page(const Sheet *sheets, size_t count, size_t limit)
{
    Map ids = {0};
    Sweeps sweeps;
    Runs runs;

    sweeps_gather(&sweeps, sheets, count, &ids);
    runs_gather(&runs, sheets, count);
    begin_page(&sweeps, &runs, sheets);
    html_sweeps(&sweeps);
    html_runs(&runs, &ids);
    for (size_t i = 0; i < count; i++)
        write_other(&sheets[i]);
    html_end();
    tooltips_flush(&sweeps.tooltips, limit);
    runs_free(&runs);
    arena_free(&sweeps.arena);
    map_free(&ids);
}
