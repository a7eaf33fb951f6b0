#include "report.h"

#include "simulation/simulation.h"
#include "sweep/sweep.h"
#include "whole/whole.h"

#define AS_NAME(constant, name) name,
const char *const point_columns[] = {POINT_FIELDS(AS_NAME) NULL};

static void begin_page(const Sweeps *sweeps, const Runs *runs, Wholes wholes, Rows first)
{
    if (wholes.count)
        html_begin("Whole run", row_text(wholes.list->total.list, "recording"));
    else if (sweeps->count)
        html_begin("Measurements", sweeps->list->cpu);
    else if (runs->nloops)
        html_begin(runs->profiled ? "Profile" : "Simulation",
                   runs->nloops == 1 ? runs->loops->whole.runs->title : "");
    else if (first.sheet->type->kind == SHEET_POINTS && first.count)
        html_begin("Predictions", "");
    else
        html_begin(first.sheet->type->title, "");
}

/* What is neither a sweep nor a simulation. */
static void write_other(Rows table, Map *ids)
{
    const SheetType *type = table.sheet->type;

    if (!table.count && (type->kind == SHEET_POINTS || type->kind >= SHEET_SUMMARY))
        html("<section><h2>%s <small>0 rows</small></h2></section>\n", type->title);
    if (type->kind >= SHEET_WHOLE || (type->kind == SHEET_POINTS && !only_predicted(table)))
        return;
    Sections sections = sections_of_table(table);
    for (size_t i = 0; i < sections.count; i++) {
        sections.list[i].id = html_id(ids, "table", sections.list[i].id);
        html_section(sections.list[i]);
    }
}

void html_report(Stream *stream)
{
    SCOPED(map_free) Map ids = {0};
    const Sweeps sweeps = sweeps_gather(stream, &ids);
    const Wholes wholes = wholes_gather(stream);
    Runs runs = runs_gather(stream);
    Answer damage = answer_stream(&stream->in);

    for (size_t i = 0; i < stream->count; i++)
        check_points(&damage, stream->tables[i]);
    begin_page(&sweeps, &runs, wholes, stream->tables[0]);
    html_answer(damage, false);
    html_wholes(wholes, &ids);
    html_sweeps(&sweeps);
    html_runs(&runs, &ids, stream);
    for (size_t i = 0; i < stream->count; i++)
        write_other(stream->tables[i], &ids);
    html_end();
}
