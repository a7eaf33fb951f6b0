/* How the columns of a table are shown. */
#include "sheet.h"

#include <math.h>

static const char real_columns[] =
    "cycles_per_iteration lifted_cycles ipc uops_per_cycle block_rthroughput rthroughput "
    "queue_wait ready_wait retire_wait average rob_average percent share measured speedup blame "
    "old_expected expected old_per_unit new_per_unit "
    "per_byte per_flop trips gap";
static const char percent_columns[] = "percent probability share instruction_share trips gap usage";
static const char flag_columns[] = "may_load may_store side_effects load_barrier store_barrier";
static const char code_columns[] =
    "text opcode class_label asm bytes resources on members ports source_text";
static const char name_columns[] = "region cpu class name place hex_address";
static const char quiet_when_zero[] = "skipped optimizable_moves eliminated_moves zero_moves "
                                      "max_per_cycle blame";

/* In a table of costs these are words, these are shares, and all the others are counts. */
static const char cost_words[] = "cpu cause meaning mostly advice if from place hex_address causes";
static const char cost_code[] = "function callee text source_text";
static const char cost_shares[] = "time saves inclusive";

/* Fills in how a column is shown; false if it says nothing in these rows. */
static bool describe(Rows rows, Column *column)
{
    const SheetKind kind = rows.sheet->type->kind;
    const bool known = kind != SHEET_PLAIN;
    const bool flag = known && has_word(flag_columns, column->name);
    const char *nothing = flag || has_word(quiet_when_zero, column->name) ? "0" : "";
    const char *space = known ? strrchr(column->name, ' ') : NULL;
    const char *last_word = space ? space + 1 : column->name; /* "skylake ports" */
    /* These hold dashes and ranges among their numbers. */
    const bool figure = (column->at > 1 && (kind == SHEET_OPCODES || kind == SHEET_GRID)) ||
                        (kind == SHEET_RESULTS && !strcmp(column->name, "cycles_per_iteration"));
    size_t numbers = 0, words = 0;
    bool speaks = false, fraction = false;

    for (const Row *row = rows.list; row != rows_end(rows); row++) {
        const char *text = row->cells[column->at], *point = decimal_point(text);
        speaks = speaks || (*text && strcmp(text, nothing) != 0);
        fraction = fraction || (point && *point);
        numbers += point != NULL;
        words += *text && !point;
    }
    if (kind == SHEET_COSTS) {
        column->style = has_word(cost_words, column->name)  ? STYLE_TEXT
                        : has_word(cost_code, column->name) ? STYLE_CODE
                                                            : STYLE_NUMBER;
        column->decimals = !has_word(cost_shares, column->name)                  ? 0
                           : has_word("source assembly", rows.sheet->type->name) ? 2
                                                                                 : 1;
        return speaks;
    }
    if (flag)
        column->style = STYLE_FLAG;
    else if (has_word(code_columns, last_word))
        column->style = STYLE_CODE;
    else if (figure || (numbers > words && !has_word(name_columns, column->name)))
        column->style = STYLE_NUMBER;
    if (known && kind != SHEET_OPCODES &&
        (fraction || figure || has_word(real_columns, column->name)) &&
        column->style == STYLE_NUMBER)
        column->decimals = has_word(percent_columns, column->name) ? 1 : 2;
    return speaks;
}

/* True if another column, or the headline, says all that this one does. */
static bool is_redundant(Rows rows, const char *name)
{
    if (rows.sheet->type->kind == SHEET_BOUNDS)
        return !strcmp(name, "limit") && *row_text(rows.list, "description");
    if (rows.sheet->type->kind == SHEET_LISTING && !strcmp(name, "executions"))
        return rows_count(rows, name, "1") == rows.count;
    if (!has_word("changes cyclediff run-verdicts run-changes", rows.sheet->type->name) ||
        !has_word("cpu mode old_cpu old_value old_expected", name))
        return false;
    if (has_word("cpu mode", name))
        return rows_count(rows, name, row_text(rows.list, name)) == rows.count;
    for (const Row *row = rows.list; row != rows_end(rows); row++)
        if (strcmp(row_text(row, name), row_text(row, name + strlen("old_"))) != 0)
            return false;
    return true;
}

static void offer_column(Rows rows, bool tidy, int at, Columns *columns)
{
    const SheetType *type = rows.sheet->type;
    Column column = {.at = at, .name = rows.sheet->names[at]};

    if (has_word(type->hidden, column.name) ||
        (type->kind > SHEET_SUMMARY && has_word("region cpu", column.name)) ||
        (tidy && is_redundant(rows, column.name)))
        return;
    if (describe(rows, &column) || !tidy)
        columns->list[columns->count++] = column;
}

Columns rows_columns(Arena *arena, Rows rows, bool tidy)
{
    const Sheet *sheet = rows.sheet;
    Columns columns = {arena_alloc(arena, sheet->ncolumns, sizeof(Column)), 0};
    char word[SHOWN_SIZE];

    tidy = tidy && rows.count && sheet->type->kind != SHEET_PLAIN;
    for (const char *list = sheet->type->order; take_word(&list, word);)
        if (find_column(rows.sheet, word) >= 0)
            offer_column(rows, tidy, find_column(rows.sheet, word), &columns);
    for (size_t i = 0; i < sheet->ncolumns; i++)
        if (!has_word(sheet->type->order, sheet->names[i]))
            offer_column(rows, tidy, (int)i, &columns);
    for (size_t i = 0; i < columns.count; i++)
        label_column(arena, sheet, &columns.list[i]);
    return columns;
}

const char *column_text(const Row *row, const Column *column, char out[SHOWN_SIZE])
{
    const SheetKind kind = row->sheet->type->kind;
    const char *text = row->cells[column->at];

    if (column->style == STYLE_FLAG)
        return !strcmp(text, "1") ? "*" : !strcmp(text, "0") ? "" : text;
    if (!*text && kind == SHEET_WAITS && !strcmp(column->name, "text"))
        return "all";
    if (kind > SHEET_SUMMARY && column->style == STYLE_TEXT)
        return cell_words(column->name, text);
    text = shown_number(text, column->decimals, out);
    /* In a listing these are mostly nothing, and the few others should stand out. */
    return kind && !strcmp(text, "0.00") && has_word("blame time", column->name) ? "" : text;
}

double bar_scale(Rows rows)
{
    const char *name = rows.sheet->type->bar;
    const int column = find_column(rows.sheet, name);
    double most = column >= 0 && !strcmp(name, "percent") ? 100 : 0;

    for (size_t i = 0; column >= 0 && i < rows.count; i++)
        most = fmax(most, number_of(rows.list[i].cells[column]));
    return most;
}
