/* Port pressure as a heat map, and the timeline as a picture. */
#include "simulation.h"

#include <math.h>

/* In pixels: the width that a timeline aims at, and the bounds on that of a cycle. */
enum { TIMELINE_WIDTH = 760, CYCLE_LEAST = 6, CYCLE_MOST = 20 };

/* The whole iteration has a scale of its own, or it would leave every instruction pale. */
static double heat_scale(Rows grid, bool whole)
{
    double most = 0;

    for (const Row *row = grid.list; row != rows_end(grid); row++)
        for (size_t i = GRID_KEYS; whole == !*row->cells[0] && i < grid.sheet->ncolumns; i++)
            most = fmax(most, number_of(row->cells[i]));
    return most;
}

void html_heat_map(Pressure *grid, const char *about, const Run *run)
{
    const Rows rows = grid->rows;
    const double scales[] = {heat_scale(rows, false), heat_scale(rows, true)};
    const size_t width = rows.sheet->ncolumns;
    char number[SHOWN_SIZE];

    html("<div class=\"scroll picture\" tabindex=0><table class=heat><thead><tr><th class=index>#"
         "<th class=instruction>instruction");
    for (size_t i = GRID_KEYS; i < width; i++)
        html("<th class=\"unit%s\"><span>%s%s</span>", grid->binds[i] ? " binds" : "",
             grid->binds[i] ? "◆ " : "", rows.sheet->names[i]);
    html("<tbody>");
    for (const Row *row = rows.list; row != rows_end(rows); row++) {
        const char *index = row->cells[0];
        html_instruction(run_blames(run, rows, row), "", "", index, row->cells[1]);
        for (size_t i = GRID_KEYS; i < width; i++) {
            const char *cycles = row->cells[i];
            html(grid->binds[i] ? "<td class=binds" : "<td");
            if (strcmp(cycles, "-") != 0)
                html(" style=\"--h:%.2f\">%s",
                     fmin(1, fmax(0.06, number_of(cycles) / scales[!*index])),
                     shown_number(cycles, 2, number));
            else
                html(">");
        }
    }
    html("</table></div>\n");
    if (memchr(grid->binds, true, width))
        buf_puts(&grid->legend, "◆\tthese units together set the pace\n");
    html_notes(about, buf_text(&grid->legend));
}

/* Draws the stages between their cycles' marks, `step` pixels to a cycle. */
static void draw_stages(Stages at, long end, long step)
{
    if (at.ready > at.dispatched)
        html("<path class=operands d=\"M%ld 9H%ld\"/>", at.dispatched * step, at.ready * step);
    if (at.issued > at.ready)
        html("<path class=port d=\"M%ld 5.5H%ldv7H%ldz\"/>", at.ready * step, at.issued * step,
             at.ready * step);
    if (at.executed > at.issued)
        html("<path class=execute d=\"M%ld 3H%ldv12H%ldz\"/>", at.issued * step, at.executed * step,
             at.issued * step);
    if (at.retired > at.executed)
        html("<path class=done d=\"M%ld 9H%ld\"/>", at.executed * step, at.retired * step);
    if (at.dispatched < end)
        html("<path class=dispatch d=\"M%ld 3h2v12h-2z\"/>", at.dispatched * step - 1);
    if (at.retired < end)
        html("<circle class=retire cx=%ld cy=9 r=3 />", at.retired * step);
}

static void draw_legend(void)
{
    static const struct {
        const char *words;
        Stages stages;
    } keys[] = {{"dispatched", {1, 1, 1, 1, 1}},
                {"waits for operands", {0, 2, 2, 2, 2}},
                {"ready, waits to issue", {0, 0, 2, 2, 2}},
                {"executes", {0, 0, 0, 2, 2}},
                {"waits to retire", {0, 0, 0, 0, 2}}};

    html("<p class=\"note legend\">");
    for (size_t i = 0; i < COUNT(keys); i++) {
        html("<span><svg width=20 height=18 aria-hidden=true>");
        if (i == 0)
            html("<path class=dispatch d=\"M16 3h2v12h-2z\"/>");
        else
            draw_stages(keys[i].stages, 0, 10);
        html("</svg>%s</span>", keys[i].words);
    }
    html("<span><svg width=20 height=18 aria-hidden=true><circle class=retire cx=16 cy=9 r=3 />"
         "</svg>retired</span></p>");
}

static void describe_stages(const Row *row)
{
    for (size_t i = 0; i < STAGE_COUNT; i++)
        if (*row_text(row, stage_columns[i]))
            html("%s%s %s", i ? ", " : "", stage_columns[i], row_text(row, stage_columns[i]));
}

void html_timeline(Rows rows, long end, const Run *run)
{
    const long step = (long)fmax(CYCLE_LEAST, fmin(CYCLE_MOST, TIMELINE_WIDTH / (double)end));
    const bool waits = find_column(rows.sheet, "producer") >= 0;
    SCOPED(buf_free) Buf wait = {0};

    draw_legend();
    html("<div class=\"scroll picture\" tabindex=0><table class=timeline style=\"--five:%ldpx\">"
         "<thead><tr><th class=index>#<th class=instruction>instruction",
         5 * step);
    if (waits)
        html("<th>waits for");
    html("<th><svg width=%ld height=14 role=img aria-label=cycle>", end * step);
    for (long cycle = 0; cycle < end; cycle += 5)
        html("<text x=%ld y=11>%ld</text>", cycle * step, cycle);
    html("</svg><tbody>");
    for (const Row *row = rows.list; row != rows_end(rows); row++) {
        const char *iteration = row_text(row, "iteration");
        const bool first =
            row == rows.list || strcmp(iteration, row_text(row - 1, "iteration")) != 0;
        html_instruction(run_blames(run, rows, row), first ? "first" : "", iteration,
                         row_text(row, "index"), row_text(row, "text"));
        if (waits)
            html("<td class=wait>%s", timeline_wait(row, &wait));
        html("<td><svg width=%ld height=18 role=img><title>", end * step);
        describe_stages(row);
        html("</title>");
        draw_stages(timeline_stages(row, end), end, step);
        html("</svg>");
    }
    html("</table></div>\n");
    html_notes("Time runs to the right, in cycles.", waits ? TIMELINE_WAITS : "");
}
