#include "sheet.h"

#include <math.h>

enum { PACKED_COLUMN_LIMIT = 32, DECIMALS = 6 };

Rows rows_new(Arena *arena, const SheetType *type)
{
    return (Rows){.sheet = arena_copy(arena, &(Sheet){type, .arena = arena}, sizeof(Sheet))};
}

Rows rows_of_type(Arena *arena, const char *type)
{
    const Rows rows = rows_new(arena, sheet_type_named(type));

    add_columns(rows, rows.sheet->type->order);
    add_columns(rows, rows.sheet->type->hidden);
    return rows;
}

void add_column(Rows rows, const char *name)
{
    ARENA_PUSH(rows.sheet->arena, rows.sheet->names, rows.sheet->ncolumns, name);
}

void add_columns(Rows rows, const char *list)
{
    for (char *rest = arena_strdup(rows.sheet->arena, list), *name; (name = next_word(&rest, " "));)
        add_column(rows, name);
}

Rows rows_counted(Sheet *sheet, size_t count)
{
    return (Rows){sheet, count ? arena_alloc(sheet->arena, count, sizeof(Row)) : NULL, count};
}

static Row empty_row(Sheet *sheet)
{
    const char **cells = arena_alloc(sheet->arena, sheet->ncolumns, sizeof *cells);

    for (size_t i = 0; i < sheet->ncolumns; i++)
        cells[i] = "";
    return (Row){sheet, cells};
}

const Row *add_row(Rows *rows)
{
    ARENA_PUSH(rows->sheet->arena, rows->list, rows->count, empty_row(rows->sheet));
    return &rows->list[rows->count - 1];
}

void share_row(Rows *rows, const Row *row)
{
    ARENA_PUSH(rows->sheet->arena, rows->list, rows->count, *row);
}

Rows rows_widened(Rows rows, const char *list)
{
    const Sheet *given = rows.sheet;
    const Rows wider = rows_counted(rows_new(given->arena, given->type).sheet, rows.count);

    for (size_t i = 0; i < given->ncolumns; i++)
        add_column(wider, given->names[i]);
    add_columns(wider, list);
    for (size_t i = 0; i < rows.count; i++) {
        wider.list[i] = empty_row(wider.sheet);
        memcpy(wider.list[i].cells, rows.list[i].cells, given->ncolumns * sizeof(const char *));
    }
    return wider;
}

/* Cuts a cell off a line, which becomes NULL after its last. Of the escapes only that of a
 * backslash is undone, as the others would not be printable. */
static const char *unpack_cell(Arena *arena, char **line)
{
    char *const cell = *line, *from = cell, *to = cell;

    for (; *from && *from != '\t'; from += from[0] == '\\' && from[1] == '\\' ? 2 : 1)
        *to++ = *from;
    *line = *from ? from + 1 : NULL;
    *to = '\0';
    return printable_copy(arena, cell);
}

Rows row_unpack(const Row *summary, const char *view)
{
    if (!*row_text(summary, view))
        return (Rows){0};
    OWNED char *copy = xstrdup(row_text(summary, view));
    char *rest = copy, *line = next_word(&rest, "\n");
    Arena *arena = summary->sheet->arena;
    Rows rows = rows_new(arena, sheet_type_named(view));

    while (line && rows.sheet->ncolumns < PACKED_COLUMN_LIMIT)
        add_column(rows, unpack_cell(arena, &line));
    while ((line = next_word(&rest, "\n"))) {
        const char **cells = add_row(&rows)->cells;
        for (size_t i = 0; line && i < rows.sheet->ncolumns; i++)
            cells[i] = unpack_cell(arena, &line);
    }
    return rows;
}

int find_column(const Sheet *sheet, const char *name)
{
    for (size_t i = 0; sheet && i < sheet->ncolumns; i++)
        if (sheet->names[i][0] == name[0] && !strcmp(sheet->names[i], name))
            return (int)i;
    return -1;
}

void row_set(const Row *row, const char *name, const char *text)
{
    const int column = find_column(row->sheet, name);

    if (column >= 0)
        row->cells[column] = text;
}

void row_set_number(const Row *row, const char *name, double value)
{
    char number[NUMBER_SIZE];

    row_set(row, name,
            isfinite(value) ? arena_strdup(row->sheet->arena, format_real(number, value, DECIMALS))
                            : "");
}

void row_set_count(const Row *row, const char *name, double count)
{
    row_set(row, name, count_cell(row->sheet->arena, count));
}

const char *row_text(const Row *row, const char *name)
{
    const int column = row ? find_column(row->sheet, name) : -1;

    return column < 0 ? "" : row->cells[column];
}

double row_number(const Row *row, const char *name)
{
    return number_of(row_text(row, name));
}

double row_amount(const Row *row, const char *name)
{
    return fmax(row_number(row, name), 0);
}

size_t rows_count(Rows rows, const char *name, const char *text)
{
    const int column = find_column(rows.sheet, name);
    size_t count = 0;

    for (const Row *row = rows.list; row != rows_end(rows); row++)
        count += !strcmp(column < 0 ? "" : row->cells[column], text);
    return count;
}
