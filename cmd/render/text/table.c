/* A known table that is wider than the page wraps its headings, then its text, and is at last drawn
 * in bands of columns. */
#include "text.h"

#include <math.h>

enum { BAR_WIDTH = 24, LEAST_BAR = 6, WIDTH_LIMIT = 120 };
/* The least widths to which text is wrapped, and at which source stands beside its instructions. */
enum { LEAST_TEXT = 14, LEAST_NAME = 20, LEAST_CODE = 28, LEAST_SOURCE = 30 };

static const char binds[] = "<- binds";

/* Of the row being drawn. */
typedef struct {
    const char *rest;
    char number[SHOWN_SIZE];
    Attribute attribute;
} Cell;

typedef struct {
    Rows rows;
    const Run *run;
    Column *columns;
    Cell *cells;
    size_t *widths, count;
    bool wraps;
    bool interleaved;        /* the source has lines of its own */
    size_t keys, start, end; /* the columns being drawn: the first `keys`, and the band */
} Layout;

static bool is_costs(const Layout *layout)
{
    return layout->rows.sheet->type->kind == SHEET_COSTS;
}

/* A very wide cell is wrapped, or else juts out so that it does not widen every other row. */
static void widen(Layout *layout, size_t column, const char *text)
{
    size_t width = text_width(text);

    if (width > WIDTH_LIMIT)
        width = layout->wraps ? WIDTH_LIMIT : 0;
    layout->widths[column] = MAX(layout->widths[column], width);
}

/* Columns only ever widen, so that a table drawn in parts stays in line. */
static void measure_cells(Arena *arena, Layout *layout, Rows rows, bool tidy)
{
    const Columns columns = rows_columns(arena, rows, tidy);

    layout->rows = rows;
    layout->columns = columns.list;
    layout->count = layout->end = columns.count;
    layout->cells = arena_alloc(arena, columns.count, sizeof(Cell));
    for (const Row *row = rows.list; row != rows_end(rows); row++)
        for (size_t i = 0; i < columns.count; i++)
            widen(layout, i, column_text(row, &columns.list[i], layout->cells[i].number));
}

/* Makes room for the headings, or only for each of their words. */
static void measure_headings(Layout *layout, bool whole)
{
    char word[SHOWN_SIZE];

    for (size_t i = 0; i < layout->count; i++) {
        const char *label = layout->columns[i].label;
        if (whole || (is_costs(layout) && strlen(label) <= strlen("time %")))
            widen(layout, i, label);
        while (take_word(&label, word))
            widen(layout, i, word);
    }
}

/* Of the first `count` columns, with the margin and what must follow them. */
static size_t width_of(const Layout *layout, size_t count)
{
    size_t width = layout->run ? GAP : 0;

    for (size_t i = 0; i < count; i++)
        width += layout->widths[i] + (i ? GAP : 0);
    return width + (layout->rows.sheet->type->kind == SHEET_BOUNDS ? GAP + strlen(binds) : 0);
}

static void drop_column(Layout *layout, const char *name)
{
    size_t kept = 0;

    for (size_t i = 0; i < layout->count; i++) {
        layout->columns[kept] = layout->columns[i];
        layout->widths[kept] = layout->widths[i];
        kept += strcmp(layout->columns[i].name, name) != 0;
    }
    layout->count = layout->end = kept;
}

/* The source is a listing's last column: it is cut to what is left of the line, moved or dropped.
 */
static void place_source(const Terminal *term, Layout *layout)
{
    const size_t last = layout->count - 1;

    if (!layout->count || is_costs(layout) ||
        !has_word("place source_text", layout->columns[last].name) ||
        width_of(layout, layout->count) <= term->width)
        return;
    layout->interleaved = !strcmp(layout->columns[last].name, "place") ||
                          width_of(layout, last) + GAP + LEAST_SOURCE > term->width;
    if (layout->interleaved) {
        drop_column(layout, "source_text");
        drop_column(layout, "place");
    } else {
        layout->widths[last] = term->width - width_of(layout, last) - GAP;
    }
}

static size_t least_width(const Terminal *term, const Layout *layout, const Column *column)
{
    const bool listing = layout->rows.sheet->type->kind == SHEET_LISTING;
    size_t least = LEAST_TEXT;

    if (is_costs(layout) && !strcmp(column->name, "meaning"))
        return term->width / 2;
    if (has_word("region assumes function callee place", column->name) ||
        (listing && !strcmp(column->name, "text")))
        least = LEAST_NAME;
    else if (column->style == STYLE_CODE && !listing)
        least = LEAST_CODE;
    return MIN(least, 1 + term->width / 3);
}

/* Takes characters off the widest columns of text until the table fits. If it cannot, the widths
 * stay as they were. */
static bool narrow(const Terminal *term, Layout *layout)
{
    const size_t size = layout->count * sizeof *layout->widths;
    OWNED size_t *saved = heap_copy(layout->widths, size);

    while (width_of(layout, layout->count) > term->width) {
        size_t *widest = NULL, most = 0;
        for (size_t i = 0; i < layout->count; i++) {
            const size_t least = least_width(term, layout, &layout->columns[i]);
            if (layout->columns[i].style < STYLE_NUMBER && layout->widths[i] > least + most)
                widest = &layout->widths[i], most = *widest - least;
        }
        if (!widest) {
            memcpy(layout->widths, saved, size);
            return false;
        }
        --*widest;
    }
    return true;
}

static void fit(const Terminal *term, Layout *layout)
{
    const SheetType *type = layout->rows.sheet->type;
    const size_t size = layout->count * sizeof *layout->widths, third = 1 + term->width / 3;
    OWNED size_t *saved = heap_copy(layout->widths, size);
    char name[SHOWN_SIZE];

    measure_headings(layout, true);
    if (width_of(layout, layout->count) > term->width && type->kind != SHEET_LISTING) {
        memcpy(layout->widths, saved, size);
        measure_headings(layout, false);
    }
    place_source(term, layout);
    /* Each region says these again. */
    const char *spare = !strcmp(type->name, "overview") ? "per_flop per_byte" : "";
    while (width_of(layout, layout->count) > term->width && take_word(&spare, name))
        drop_column(layout, name);
    /* A listing is of little use in bands, and the view info has these. */
    spare = type->kind == SHEET_LISTING ? "uops fusion hex_address"
            : is_costs(layout)          ? "calls from mostly source_text l2_misses l1_misses"
                                        : "";
    bool fits;
    while (!(fits = narrow(term, layout)) && take_word(&spare, name))
        drop_column(layout, name);
    for (size_t i = 0; !fits && i < layout->count; i++)
        if (layout->columns[i].style < STYLE_NUMBER)
            layout->widths[i] = MIN(layout->widths[i], third);
}

static size_t next_column(const Layout *layout, size_t column)
{
    return column + 1 == layout->keys ? layout->start : column + 1;
}

/* Draws one line of the cells; true if some have more. */
static bool draw_line(Terminal *term, Layout *layout)
{
    bool more = false;

    for (size_t i = 0; i < layout->end; i = next_column(layout, i)) {
        const char *name = layout->columns[i].name, *text = layout->cells[i].rest;
        const bool right = layout->columns[i].style >= STYLE_NUMBER;
        Cell *cell = &layout->cells[i];
        cell->rest = "";
        if (!layout->wraps)
            term_cell(term, text, layout->widths[i], right, cell->attribute);
        else if (!strcmp(name, "source_text") ||
                 (is_costs(layout) && has_word("function callee from place", name)))
            term_clipped_cell(term, text, layout->widths[i], cell->attribute);
        else
            cell->rest = term_wrapped_cell(term, text, layout->widths[i], right, cell->attribute);
        more = more || *cell->rest;
    }
    return more;
}

/* Ends the row's first line, and draws the others. */
static void end_row(Terminal *term, Layout *layout, bool more)
{
    for (term_newline(term); more; term_newline(term)) {
        term->padding = layout->run ? GAP : 0;
        more = draw_line(term, layout);
    }
}

static void draw_header(Terminal *term, Layout *layout)
{
    for (size_t i = 0; i < layout->count; i++)
        layout->cells[i] = (Cell){.rest = layout->columns[i].label};
    term->padding = layout->run ? GAP : 0;
    end_row(term, layout, draw_line(term, layout));
}

static void draw_source(Terminal *term, const Row *row)
{
    const char *place = row_text(row, "place"), *text = row_text(row, "source_text");
    SCOPED(buf_free) Buf line = {0};

    if (!*place && !*text)
        return;
    buf_printf(&line, "%s%s%s%s", !*place || strchr(place, ':') ? "" : "line ", place,
               *place && *text ? ": " : "", text);
    term->padding = GAP;
    term_clipped_cell(term, buf_text(&line), term->width > GAP ? term->width - GAP : 1, ATTR_CYAN);
    term_newline(term);
}

/* Draws the first line of a row, and returns whether it has more. */
static bool start_row(Terminal *term, Layout *layout, const Row *row)
{
    static const Attribute waits[] = {
        [WAIT_HALF] = ATTR_YELLOW, [WAIT_FULL] = ATTR_RED, [WAIT_UNBUFFERED] = ATTR_MAGENTA};
    const bool blamed = layout->run && run_blames(layout->run, layout->rows, row);

    if (layout->interleaved)
        draw_source(term, row);
    if (layout->run)
        term_margin(term, blamed);
    for (size_t i = 0; i < layout->count; i++) {
        const Column *column = &layout->columns[i];
        Cell *cell = &layout->cells[i];
        cell->rest = column_text(row, column, cell->number);
        cell->attribute = !layout->run                                     ? ATTR_NONE
                          : blamed && has_word("text blame", column->name) ? ATTR_RED
                          : has_word("place source_text", column->name)
                              ? ATTR_CYAN
                              : waits[wait_level(row, column)];
    }
    return draw_line(term, layout);
}

static void draw_band(Terminal *term, Layout *layout)
{
    const Rows rows = layout->rows;
    const size_t used = width_of(layout, layout->count) + GAP;
    const size_t room = term->width < used + LEAST_BAR ? 0 : term->width - used;
    const size_t length = MIN(room, BAR_WIDTH);
    const double scale = (layout->run || is_costs(layout)) && length ? bar_scale(rows) : 0;

    draw_header(term, layout);
    for (const Row *row = rows.list; row != rows_end(rows); row++) {
        const bool more = start_row(term, layout, row);
        if (scale > 0) {
            const double share = row_number(row, rows.sheet->type->bar) / scale;
            char bar[BAR_WIDTH + 1] = "";
            memset(bar, '#', share > 0 ? (size_t)lround(share * (double)length) : 0);
            term_cell(term, bar, length, false, ATTR_NONE);
        }
        if (rows.sheet->type->kind == SHEET_BOUNDS && row_number(row, "binding") == 1)
            term_text(term, binds, ATTR_RED);
        end_row(term, layout, more);
    }
}

/* Each band repeats the columns that name a row, and has at least one more. */
static void draw_bands(Terminal *term, Layout *layout)
{
    while (layout->keys < layout->count &&
           (!layout->keys ||
            has_word("iteration index text region opcode cpu", layout->columns[layout->keys].name)))
        layout->keys++;
    for (layout->start = layout->keys;; layout->start = layout->end) {
        size_t used = width_of(layout, layout->keys);
        for (layout->end = layout->start; layout->end < layout->count; layout->end++)
            if ((used += GAP + layout->widths[layout->end]) > term->width &&
                layout->end > layout->start && layout->wraps)
                break;
        draw_band(term, layout);
        if (layout->end == layout->count)
            return;
        term_newline(term);
    }
}

void text_table(Terminal *term, Rows rows, const Run *run)
{
    SCOPED(arena_free) Arena scratch = {0};
    Layout layout = {.run = run,
                     .widths = arena_alloc(&scratch, rows.sheet->ncolumns, sizeof(size_t))};
    SCOPED(buf_free) Buf terms = {0};

    layout.wraps = rows.sheet->type->kind != SHEET_PLAIN && term->width != SIZE_MAX;
    measure_cells(&scratch, &layout, rows, true);
    if (rows.sheet->type->kind == SHEET_INSTRUCTIONS && find_column(rows.sheet, "ports") >= 0)
        drop_column(&layout, "resources"); /* the same, with every group that holds those ports */
    if (is_costs(&layout))
        drop_column(&layout, "causes"); /* a bar in colours */
    if (layout.wraps)
        fit(term, &layout);
    else
        measure_headings(&layout, true);
    draw_bands(term, &layout);
    explain_terms(&terms, rows, (Columns){layout.columns, layout.count});
    term_notes(term, rows.sheet->type->about);
    term_notes(term, buf_text(&terms));
}

void text_left_out(Terminal *term, size_t rows)
{
    SCOPED(buf_free) Buf note = {0};

    buf_printf(&note, "-a shows %s.", counted(rows, "more row").text);
    term_paragraph(term, rows ? note.data : "", GAP, ATTR_FAINT);
}

/* The report's first answer stands above its table's title, and any other below. */
void text_section(Terminal *term, Section section)
{
    const size_t count = section.rows.count + section.left_out;
    const bool below = section.title &&
                       (!section.rows.sheet || section.rows.sheet->type->kind == SHEET_COSTS) &&
                       term->started;

    if (!below)
        term_answer(term, section.answer, true);
    section.rows.count = term->all ? section.rows.count : section.fold;
    const bool drawn = section.rows.sheet && (section.rows.count || !count);
    if (drawn || (below && section.answer.facts.length))
        term_block(term, section.title);
    if (below)
        term_answer(term, section.answer, false);
    if (!drawn)
        return;
    text_table(term, section.rows, NULL);
    text_left_out(term, count - section.rows.count);
}

void text_stream(Terminal *term, Stream *stream, Rows rows)
{
    const SheetType *type = rows.sheet->type;
    const size_t limit = rows.count;
    OWNED size_t *widths = xcalloc(rows.sheet->ncolumns, sizeof *widths);
    Layout layout = {.widths = widths};

    measure_cells(&stream->arena, &layout, rows, false);
    measure_headings(&layout, true);
    draw_header(term, &layout);
    while (!ferror(stdout)) {
        for (const Row *row = rows.list; row != rows_end(rows); row++)
            end_row(term, &layout, start_row(term, &layout, row));
        if (rows.count < limit)
            break;
        stream_forget(stream);
        rows = stream_rows(stream, type, limit);
        measure_cells(&stream->arena, &layout, rows, false);
    }
    stream_forget(stream);
}
