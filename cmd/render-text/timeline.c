#include "text.h"

#include <string.h>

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

static const char *timeline_label(Rows rows, size_t row, Buf *label)
{
    buf_clear(label);
    buf_printf(label, "[%s,%s]", rows_text(rows, row, "iteration"), rows_text(rows, row, "index"));
    return buf_text(label);
}

void text_timeline(Terminal *term, Rows rows, long end, const Run *run)
{
    size_t label_width = strlen("cycle");
    Buf line = {0};

    for (size_t row = 0; row < rows.count; row++)
        text_widen(&label_width, timeline_label(rows, row, &line));
    term_margin(term, false);
    term_cell(term, "cycle", label_width, false, ATTR_NONE);
    buf_clear(&line);
    for (long cycle = 0; cycle < end; cycle += 10)
        buf_printf(&line, "%-*ld", cycle + 10 < end ? 10 : 0, cycle);
    term_text(term, buf_text(&line), ATTR_NONE);
    term_newline(term);
    for (size_t row = 0; row < rows.count; row++) {
        const Stages stages = timeline_stages(rows, row, end);
        term_margin(term, run_chains(run, rows_text(rows, row, "index")));
        term_cell(term, timeline_label(rows, row, &line), label_width, false, ATTR_NONE);
        buf_clear(&line);
        for (long cycle = 0; cycle < end; cycle++)
            buf_putc(&line, stage_letter(stages, cycle));
        term_cell(term, buf_text(&line), 0, false, ATTR_NONE);
        term_text(term, rows_text(rows, row, "text"), ATTR_NONE);
        term_newline(term);
    }
    puts("  D dispatched, = waiting, e executing, E executed, - waiting to retire, R retired");
    buf_free(&line);
}
