/* Sentences on hazards, streams and views. */
#include "section.h"

#include <math.h>

enum { NAMED_HAZARDS = 3 };

/* An instruction that several paths share is named once. */
void say_hazards(Buf *out, const Region *paths, size_t npaths)
{
    size_t named = 0;
    SCOPED(buf_free) Buf subject = {0};

    for (const Region *path = paths; path < paths + npaths; path++) {
        const Rows listing = run_view(path->runs, SHEET_LISTING);
        for (const Row *row = listing.list; row != rows_end(listing) && named < NAMED_HAZARDS;
             row++) {
            if (!*row_text(row, "hazard"))
                continue;
            const char *place = short_place(own_place(row));
            buf_format(&subject, "%s%s%s`%s` ", *place ? "At " : "", place, *place ? ", " : "",
                       row_text(row, "text"));
            if (strstr(buf_text(out), subject.data))
                continue;
            buf_printf(out, "%s%s.", subject.data, row_text(row, "hazard_text"));
            if (path->runs->link)
                buf_printf(out, "\t%s:%s", path->runs->link, row_text(row, "index"));
            buf_putc(out, '\n');
            named++;
        }
    }
}

Answer answer_stream(const Tsv *in)
{
    Answer answer = {0};

    if (in->ends_mid_line)
        buf_printf(&answer.cautions,
                   "The stream %s cut off, as its last line has no end; rows may be missing.\n",
                   in->malformed ? "is" : "may be");
    if (in->nmalformed)
        buf_printf(&answer.cautions, "%zu row%s cut off or malformed, and left out.\n",
                   in->nmalformed, in->nmalformed == 1 ? " was" : "s were");
    return answer;
}

static void say_chain(Buf *out, Rows rows)
{
    char number[NUMBER_SIZE];
    double latency = 0, distance = 0;

    for (const Row *row = rows.list; row != rows_end(rows); row++) {
        latency += row_number(row, "latency");
        distance += row_number(row, "distance");
    }
    if (!(distance > 0) || isnan(latency))
        return;
    buf_printf(out, "In all: %s cycle%s per iteration", format_real(number, latency / distance, 2),
               latency == distance ? "" : "s");
    buf_puts(out, row_number(rows.list, "binding") == 1 ? ", which sets the pace.\n"
                  : *row_text(rows.list, "binding")     ? ", which does not set the pace.\n"
                                                        : ".\n");
}

/* The listing of a whole call has one row for an instruction that ran many times. */
static double count_executions(Rows listing)
{
    double count = 0;

    for (const Row *row = listing.list; row != rows_end(listing); row++)
        count += fmax(1, row_number(row, "executions"));
    return count;
}

Answer answer_view(Rows rows)
{
    const SheetKind kind = rows.sheet->type->kind;
    const double last = row_number(rows_end(rows) - 1, "index");
    Answer answer = {0};

    if (kind == SHEET_CRITICAL)
        say_chain(&answer.facts, rows);
    if (kind == SHEET_LISTING && last >= count_executions(rows))
        buf_puts(&answer.facts, "Some instructions are left out; simulate -v listing gives all.\n");
    if (timeline_end(rows) &&
        (row_number(rows.list, "cut") == 1 || rows_count(rows, "retired", "")))
        buf_printf(&answer.cautions,
                   "The timeline is cut short after %ld cycles; simulate -o timeline-cycles=0 "
                   "gives the rest.\n",
                   timeline_end(rows));
    return answer;
}
