#include "text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { BAR_WIDTH = 24 };

typedef struct {
    Column *columns;
    size_t *widths, count;
    size_t keys, start, end; /* the columns being drawn: the first `keys`, and the band */
} Layout;

static const char *cell_text(Rows rows, size_t row, const Column *column, char out[SHOWN_SIZE])
{
    const char *text = column_text(rows, row, column, out);

    if (column->style == STYLE_FLAG)
        return !strcmp(text, "1") ? "*" : !strcmp(text, "0") ? "" : text;
    if (!*text && rows.sheet->type->kind == SHEET_WAITS && !strcmp(column->name, "text"))
        return "all";
    return text;
}

/* Columns only ever widen, so that a table drawn in parts stays in line. */
static void measure(Layout *layout, Rows rows, bool tidy)
{
    char number[SHOWN_SIZE];
    Buf label = {0};

    free(layout->columns);
    layout->columns = rows_columns(rows, tidy, &layout->count);
    layout->end = layout->count;
    if (!layout->widths)
        layout->widths = xcalloc(layout->count + 1, sizeof *layout->widths);
    for (size_t i = 0; i < layout->count; i++)
        text_widen(&layout->widths[i], column_label(rows.sheet, layout->columns[i].name, &label));
    for (size_t row = 0; row < rows.count; row++)
        for (size_t i = 0; i < layout->count; i++)
            text_widen(&layout->widths[i], cell_text(rows, row, &layout->columns[i], number));
    buf_free(&label);
}

static size_t next_column(const Layout *layout, size_t column)
{
    return column + 1 == layout->keys ? layout->start : column + 1;
}

static void draw_header(Terminal *term, const Layout *layout, const Sheet *sheet)
{
    Buf label = {0};

    for (size_t i = 0; i < layout->end; i = next_column(layout, i))
        term_cell(term, column_label(sheet, layout->columns[i].name, &label), layout->widths[i],
                  layout->columns[i].style >= STYLE_NUMBER, ATTR_NONE);
    term_newline(term);
    buf_free(&label);
}

static void draw_cells(Terminal *term, const Layout *layout, Rows rows, size_t row)
{
    static const Attribute attributes[] = {
        [WAIT_HALF] = ATTR_YELLOW, [WAIT_FULL] = ATTR_RED, [WAIT_UNBUFFERED] = ATTR_MAGENTA};
    char number[SHOWN_SIZE];

    for (size_t i = 0; i < layout->end; i = next_column(layout, i)) {
        const Column *column = &layout->columns[i];
        term_cell(term, cell_text(rows, row, column, number), layout->widths[i],
                  column->style >= STYLE_NUMBER, attributes[wait_level(rows, row, column)]);
    }
}

static void draw_bar(Terminal *term, double share)
{
    char bar[BAR_WIDTH + 1] = "";

    if (share > 0)
        memset(bar, '#', (size_t)lround(fmin(share, 1) * BAR_WIDTH));
    term_cell(term, bar, BAR_WIDTH, false, ATTR_NONE);
}

static void draw_band(Terminal *term, const Layout *layout, Rows rows, const Run *run)
{
    const SheetKind kind = rows.sheet->type->kind;
    double longest = 0;

    for (size_t row = 0; kind == SHEET_BOUNDS && row < rows.count; row++)
        longest = fmax(longest, rows_number(rows, row, "cycles"));
    if (run)
        term_margin(term, false);
    draw_header(term, layout, rows.sheet);
    for (size_t row = 0; row < rows.count; row++) {
        if (run)
            term_margin(term, run_chains(run, rows_text(rows, row, "index")));
        draw_cells(term, layout, rows, row);
        if (kind == SHEET_STATISTICS)
            draw_bar(term, rows_number(rows, row, "percent") / 100);
        if (kind == SHEET_BOUNDS) {
            draw_bar(term, rows_number(rows, row, "cycles") / longest);
            term_text(term, rows_number(rows, row, "binding") == 1 ? "<- binds" : "", ATTR_BOLD);
        }
        term_newline(term);
    }
}

void text_table(Terminal *term, Rows rows, const Run *run)
{
    Layout layout = {0};

    measure(&layout, rows, true);
    while (run && layout.keys < layout.count &&
           has_word("iteration index text", layout.columns[layout.keys].name))
        layout.keys++;
    layout.start = layout.keys;
    do {
        if (layout.start > layout.keys)
            term_newline(term);
        size_t used = 0;
        for (size_t i = 0; layout.keys && i < layout.count; i = next_column(&layout, i)) {
            used += GAP + layout.widths[i];
            if (used <= term->width || i <= layout.start)
                layout.end = i + 1;
        }
        draw_band(term, &layout, rows, run);
        layout.start = layout.end;
    } while (layout.end < layout.count);
    free(layout.columns);
    free(layout.widths);
}

void text_transposed(Terminal *term, Rows rows)
{
    char number[SHOWN_SIZE];
    size_t count, label_width = 0, *widths = xcalloc(rows.count + 1, sizeof *widths);
    Column *columns = rows_columns(rows, true, &count);
    Buf label = {0};

    for (size_t i = 0; i < count; i++) {
        text_widen(&label_width, column_label(rows.sheet, columns[i].name, &label));
        for (size_t row = 0; row < rows.count; row++)
            text_widen(&widths[row], cell_text(rows, row, &columns[i], number));
    }
    for (size_t i = 0; i < count; i++) {
        term_margin(term, false);
        term_cell(term, column_label(rows.sheet, columns[i].name, &label), label_width, false,
                  ATTR_NONE);
        for (size_t row = 0; row < rows.count; row++)
            term_cell(term, cell_text(rows, row, &columns[i], number), widths[row], false,
                      ATTR_NONE);
        term_newline(term);
    }
    buf_free(&label);
    free(columns);
    free(widths);
}

void text_stream(Terminal *term, Sheet *sheet, Tsv *in)
{
    const size_t limit = sheet->nrows;
    Layout layout = {0};

    measure(&layout, sheet_rows(sheet), false);
    draw_header(term, &layout, sheet);
    for (bool more = true; sheet->nrows && !ferror(stdout);) {
        for (size_t row = 0; row < sheet->nrows; row++) {
            draw_cells(term, &layout, sheet_rows(sheet), row);
            term_newline(term);
        }
        if (!more)
            break;
        more = sheet_read(sheet, in, limit);
        measure(&layout, sheet_rows(sheet), false);
    }
    free(layout.columns);
    free(layout.widths);
}
