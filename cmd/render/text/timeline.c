#include "text.h"

enum { TICK = 10, LEAST_BAND = 30, LEAST_TEXT = 12 }; /* characters */

/* The letters are llvm-mca's. An in-order core retires an instruction as it completes. */
static char stage_letter(Stages at, long cycle)
{
    if (cycle < at.dispatched || (cycle > at.retired && cycle > at.executed))
        return cycle % 5 ? ' ' : '.';
    if (cycle == at.dispatched)
        return 'D';
    if (cycle <= at.executed)
        return (char)(cycle == at.executed ? 'E' : cycle < at.issued ? '=' : 'e');
    return cycle < at.retired ? '-' : 'R';
}

static const char *timeline_label(const Row *row, Buf *label)
{
    return buf_format(label, "[%s,%s]", row_text(row, "iteration"), row_text(row, "index"));
}

typedef struct {
    size_t label, cycles, wait, text;
} Widths;

static void widen(size_t *width, const char *text)
{
    const size_t needed = text_width(text);

    *width = MAX(*width, needed);
}

/* The instructions give way until a band has a useful number of cycles. */
static Widths measure(const Terminal *term, Rows rows, long end, Buf *scratch)
{
    Widths widths = {strlen("cycle"), (size_t)end, 0, 0};

    for (const Row *row = rows.list; row != rows_end(rows); row++) {
        widen(&widths.label, timeline_label(row, scratch));
        widen(&widths.wait, timeline_wait(row, scratch));
        widen(&widths.text, row_text(row, "text"));
    }
    widths.wait = widths.wait ? MAX(widths.wait, strlen("waits for")) : 0;
    const size_t fixed = widths.label + 3 * (size_t)GAP + (widths.wait ? widths.wait + GAP : 0);
    const size_t room = MAX(term->width, fixed + TICK + LEAST_TEXT) - fixed;
    if (widths.cycles + widths.text <= room)
        return widths;
    const size_t least = MIN(room - LEAST_TEXT, LEAST_BAND);
    const size_t band = (MAX(room, widths.text + least) - widths.text) / TICK * TICK;
    widths.cycles = MIN(band, widths.cycles);
    widths.text = room - widths.cycles;
    return widths;
}

static void draw_axis(Terminal *term, Widths widths, long from, long to, Buf *line)
{
    term_margin(term, false);
    term_cell(term, "cycle", widths.label, false, ATTR_NONE);
    buf_clear(line);
    for (long cycle = from; cycle < to; cycle += TICK)
        buf_printf(line, "%-*ld", cycle + TICK < to ? TICK : 0, cycle);
    term_cell(term, buf_text(line), widths.cycles, false, ATTR_NONE);
    term_text(term, widths.wait ? "waits for" : "", ATTR_NONE);
    term_newline(term);
}

/* A band has only the rows that are in flight during its cycles. */
void text_timeline(Terminal *term, Rows rows, long end, const Run *run)
{
    SCOPED(buf_free) Buf line = {0};
    const Widths widths = measure(term, rows, end, &line);

    for (long from = 0, to; from < end; from = to) {
        to = MIN(from + (long)widths.cycles, end);
        if (from)
            term_newline(term);
        draw_axis(term, widths, from, to, &line);
        for (const Row *row = rows.list; row != rows_end(rows); row++) {
            const Stages at = timeline_stages(row, end);
            if ((at.retired < from && at.executed < from) || (at.dispatched >= to && to < end))
                continue;
            const bool blamed = run_blames(run, rows, row);
            term_margin(term, blamed);
            term_cell(term, timeline_label(row, &line), widths.label, false, ATTR_NONE);
            buf_clear(&line);
            for (long cycle = from; cycle < to; cycle++)
                buf_putc(&line, stage_letter(at, cycle));
            term_cell(term, buf_text(&line), widths.cycles, false, ATTR_NONE);
            if (widths.wait)
                term_cell(term, timeline_wait(row, &line), widths.wait, false, ATTR_NONE);
            term_clipped_cell(term, row_text(row, "text"), widths.text,
                              blamed ? ATTR_RED : ATTR_NONE);
            term_newline(term);
        }
    }
    term_notes(term,
               "D dispatched, = waiting, e executing, E executed, - waiting to retire, R retired");
    if (widths.wait)
        term_notes(term, TIMELINE_WAITS);
}
