#include "simulation.h"

#include <math.h>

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
    for (const Rows *view = run->views; view < run->views + run->nviews; view++) {
        const SheetType *type = view->sheet->type;
        const Run *first = region->runs;
        size_t nth = 0;
        for (const Rows *before = run->views; before < view; before++)
            nth += before->sheet->type == type;
        while (!nth_view(first, type, nth).count)
            first++;
        if (first == run && (type->kind == SHEET_ADVICE) == advice)
            write_row(region, type, nth);
    }
}

void html_panels(const Region *region)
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
