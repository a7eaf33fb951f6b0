/* How the columns of a table are shown. */
#include "lib/render/sheet.h"

#include <stdlib.h>
#include <string.h>

static const char *const labels[][2] = {
    {"cycles_per_iteration", "cycles/iteration"},
    {"lifted_cycles", "if lifted"},
    {"lifted_bound", "next bound"},
    {"uops_per_cycle", "uops/cycle"},
    {"bypass_latency", "bypass"},
    {"may_load", "load"},
    {"may_store", "store"},
    {"ipc", "IPC"},
    {"index", "#"},
    {"text", "instruction"},
    {"percent", "%"},
    {"rob_size", "size"},
    {"rob_maximum", "maximum"},
    {"rob_average", "average"},
};

/* For the cells of the columns stall and cause. */
static const char *const glosses[][2] = {
    {"RAT", "RAT: no free register"},     {"RCU", "RCU: reorder buffer full"},
    {"SCHEDQ", "SCHEDQ: scheduler full"}, {"LQ", "LQ: load queue full"},
    {"SQ", "SQ: store queue full"},       {"GROUP", "GROUP: dispatch group rules"},
    {"USH", "USH: other hazards"},        {"pressure", "pressure rose"},
    {"resources", "from busy units"},     {"resource", "from one unit"},
    {"data", "from dependencies"},        {"register", "through registers"},
    {"memory", "through memory"},
};

static const char real_columns[] =
    "cycles_per_iteration lifted_cycles ipc uops_per_cycle "
    "block_rthroughput rthroughput queue_wait ready_wait retire_wait average rob_average percent";
static const char flag_columns[] = "may_load may_store side_effects load_barrier store_barrier";
static const char code_columns[] = "text opcode bytes resources on members";
static const char name_columns[] = "region cpu class name";
static const char quiet_when_zero[] = "skipped optimizable_moves eliminated_moves zero_moves "
                                      "max_per_cycle";

/* Where the digits before the point end, or NULL if the text is no plain decimal. */
static const char *decimal_point(const char *text)
{
    const char *start = text + (*text == '-' || *text == '+'), *point = start, *end;

    while (*point >= '0' && *point <= '9')
        point++;
    for (end = point + (*point == '.'); *end >= '0' && *end <= '9';)
        end++;
    return point > start && !*end ? point : NULL;
}

/* Works on the digits: that rounds a half upwards, and is far quicker than strtod and printf. */
const char *shown_number(const char *text, int decimals, char out[SHOWN_SIZE])
{
    const char *point = decimals ? decimal_point(text) : NULL;

    if (!point || point - text + decimals + 3 > SHOWN_SIZE)
        return text;
    const bool negative = *text == '-';
    const char *from = text + (negative || *text == '+');
    char *first = out + 2, *to = first;
    out[1] = '0';
    while (from < point)
        *to++ = *from++;
    *to++ = '.';
    from += *from == '.';
    for (int i = 0; i < decimals; i++)
        *to++ = (char)(*from ? *from++ : '0');
    *to-- = '\0';
    if (*from >= '5') {
        for (; *to == '9' || *to == '.'; to--)
            *to = (char)(*to == '.' ? '.' : '0');
        ++*to;
        first -= to < first;
    }
    if (negative && first[strspn(first, "0.")])
        *--first = '-';
    return first;
}

/* Fills in how a column is shown; false if it says nothing in these rows. */
static bool describe(Rows rows, Column *column)
{
    const bool known = rows.sheet->type->kind != SHEET_PLAIN;
    const bool flag = known && has_word(flag_columns, column->name);
    const char *nothing = flag || has_word(quiet_when_zero, column->name) ? "0" : "";
    const bool unit = rows.sheet->type->kind == SHEET_GRID && column->at > 1;
    size_t numbers = 0, words = 0;
    bool speaks = false, fraction = false;

    for (size_t row = 0; row < rows.count; row++) {
        const char *text = rows_cell(rows, row, column->at), *point = decimal_point(text);
        speaks = speaks || (*text && strcmp(text, nothing) != 0);
        fraction = fraction || (point && *point);
        numbers += point != NULL;
        words += *text && !point;
    }
    if (flag)
        column->style = STYLE_FLAG;
    else if (has_word(code_columns, column->name))
        column->style = STYLE_CODE;
    else if (unit || (numbers > words && !has_word(name_columns, column->name)))
        column->style = STYLE_NUMBER;
    if (known && (fraction || unit || has_word(real_columns, column->name)) &&
        column->style == STYLE_NUMBER)
        column->decimals = has_word("percent probability", column->name) ? 1 : 2;
    return speaks;
}

static size_t add_column(Rows rows, bool tidy, int at, Column *column)
{
    const SheetType *type = rows.sheet->type;

    if (at < 0)
        return 0;
    *column = (Column){.at = at, .name = rows.sheet->names[at]};
    if (has_word(type->hidden, column->name) ||
        (type->kind > SHEET_SUMMARY && has_word("region cpu", column->name)))
        return 0;
    return describe(rows, column) || !tidy || !rows.count;
}

Column *rows_columns(Rows rows, bool tidy, size_t *count)
{
    const Sheet *sheet = rows.sheet;
    Column *columns = xcalloc(sheet->ncolumns + 1, sizeof *columns);
    char word[SHOWN_SIZE];

    tidy = tidy && sheet->type != &plain_sheet;
    *count = 0;
    for (const char *list = sheet->type->order; take_word(&list, word);)
        *count += add_column(rows, tidy, rows_find(rows, word), &columns[*count]);
    for (size_t i = 0; i < sheet->ncolumns; i++)
        if (!has_word(sheet->type->order, sheet->names[i]))
            *count += add_column(rows, tidy, (int)i, &columns[*count]);
    return columns;
}

const char *column_label(const Sheet *sheet, const char *name, Buf *scratch)
{
    if (sheet->type->kind < SHEET_SUMMARY)
        return name;
    for (size_t i = 0; i < COUNT(labels); i++)
        if (!strcmp(name, labels[i][0]))
            return labels[i][1];
    if (sheet->type->kind == SHEET_GRID)
        return name;
    buf_clear(scratch);
    for (; *name; name++)
        buf_putc(scratch, (char)(*name == '_' ? ' ' : *name));
    return buf_text(scratch);
}

const char *column_text(Rows rows, size_t row, const Column *column, char out[SHOWN_SIZE])
{
    const char *text = rows_cell(rows, row, column->at);

    if (rows.sheet->type->kind == SHEET_STATISTICS && has_word("stall cause", column->name))
        for (size_t i = 0; i < COUNT(glosses); i++)
            if (!strcmp(text, glosses[i][0]))
                return glosses[i][1];
    return shown_number(text, column->decimals, out);
}
