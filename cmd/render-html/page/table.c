#include "html.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { TABLE_FOLD = 100, SEARCH_FROM = 5 }; /* rows */

void sorted_table_begin(const SortedTable *table, bool search)
{
    html("<div class=table>");
    if (search && table->count >= SEARCH_FROM)
        html("<form class=search hidden><input type=search name=words placeholder=\"Filter rows\" "
             "aria-label=\"Filter rows\" autocomplete=off><output></output></form>");
    html("<div class=scroll><table class=sort><thead><tr>");
}

void sorted_table_row(SortedTable *table)
{
    if (table->written == 0)
        html("<tbody>");
    else if (table->written == table->fold)
        html("<tbody class=rest>");
    table->written++;
    html("\n<tr>");
}

void sorted_table_end(const SortedTable *table)
{
    if (!table->count)
        html("<tbody>");
    html("</table></div>");
    if (table->count > table->fold) {
        html("<label class=unfold><input type=checkbox> Show all <span>");
        html_count(table->count, "", "");
        html("</span> rows</label>");
    }
    html("</div>\n");
}

/* Such a column would crowd a listing, and is shown on request. */
static bool is_long(const Sheet *sheet, const Column *column)
{
    return sheet->type->kind == SHEET_LISTING && has_word("class resources", column->name);
}

static const char *class_attribute(const Sheet *sheet, const Column *column)
{
    static const char *const attributes[] = {[STYLE_TEXT] = "",
                                             [STYLE_CODE] = " class=code",
                                             [STYLE_NUMBER] = " class=n",
                                             [STYLE_FLAG] = " class=flag"};

    return is_long(sheet, column) ? " class=long" : attributes[column->style];
}

static void write_heading(const Sheet *sheet, const Column *column)
{
    Buf label = {0};

    html("<th%s>%s", class_attribute(sheet, column), column_label(sheet, column->name, &label));
    buf_free(&label);
}

static void write_cell(Rows rows, size_t row, const Column *column)
{
    static const char *const waits[][2] = {[WAIT_HALF] = {"half", "!"},
                                           [WAIT_FULL] = {"full", "!!"},
                                           [WAIT_UNBUFFERED] = {"unbuffered", "◇"}};
    char number[SHOWN_SIZE];
    const char *text = column_text(rows, row, column, number);
    const WaitLevel level = wait_level(rows, row, column);

    if (column->style == STYLE_FLAG)
        text = !strcmp(text, "1") ? "✓" : !strcmp(text, "0") ? "" : text;
    if (level)
        html("<td class=\"n %s\">%s %s", waits[level][0], waits[level][1], text);
    else if (!strcmp(column->name, "verdict") && has_word("ok mismatch unknown error", text))
        html("<td><span class=\"verdict %s\">%s</span>", text, text);
    else
        html("<td%s>%s", class_attribute(rows.sheet, column), text);
}

void html_table(Rows rows, const Map *links)
{
    SortedTable table = {.count = rows.count, .fold = TABLE_FOLD};
    size_t count;
    Column *columns = rows_columns(rows, true, &count);

    sorted_table_begin(&table, true);
    for (size_t i = 0; i < count; i++)
        write_heading(rows.sheet, &columns[i]);
    for (size_t row = 0; row < rows.count; row++) {
        sorted_table_row(&table);
        for (size_t i = 0; i < count; i++) {
            const char *text = rows_cell(rows, row, columns[i].at);
            const bool region = links && !strcmp(columns[i].name, "region");
            const MapEntry *link = region ? map_find(links, text, strlen(text)) : NULL;
            if (link)
                html("<td><a href=\"#%s\">%s</a>", (const char *)link->value, text);
            else
                write_cell(rows, row, &columns[i]);
        }
    }
    sorted_table_end(&table);
    free(columns);
}

void html_instruction(const Run *run, const char *classes, const char *iteration, const char *index,
                      const char *text)
{
    const bool chained = run_chains(run, index);

    html("\n<tr class=\"%s%s\"><td class=\"n index\">%s%s%s%s<td class=\"code text\">%s", classes,
         chained  ? " chain"
         : *index ? ""
                  : " total",
         chained ? "◆ " : "", iteration, *iteration ? "," : "", index,
         *index || *text ? text : "all");
}

static double bar_scale(Rows rows, int bar)
{
    double most = bar == rows_find(rows, "percent") ? 100 : 0;

    for (size_t row = 0; row < rows.count; row++)
        most = fmax(most, number_of(rows_cell(rows, row, bar)));
    return most;
}

static void write_view_row(Rows rows, size_t row, const Run *run, const Column *columns,
                           size_t count, bool listing)
{
    if (listing)
        html_instruction(run, "", rows_text(rows, row, "iteration"), rows_text(rows, row, "index"),
                         rows_text(rows, row, "text"));
    else
        html("\n<tr%s>", rows_number(rows, row, "binding") == 1 ? " class=binding" : "");
    for (size_t i = 0; i < count; i++) {
        write_cell(rows, row, &columns[i]);
        if (i == 0 && rows_number(rows, row, "binding") == 1)
            html("&nbsp;◀&nbsp;binds");
    }
}

void html_view(Rows rows, const Run *run, double scale)
{
    const bool listing = has_word(rows.sheet->type->needs, "text");
    const SheetKind kind = rows.sheet->type->kind;
    const int bar = rows_find(rows, kind == SHEET_BOUNDS     ? "cycles"
                                    : kind == SHEET_CRITICAL ? "latency"
                                                             : "percent");
    size_t all, count = 0;
    bool any_long = false;
    Column *columns = rows_columns(rows, true, &all);

    for (size_t i = 0; i < all; i++) {
        any_long = any_long || is_long(rows.sheet, &columns[i]);
        if (!listing || !has_word("iteration index text", columns[i].name))
            columns[count++] = columns[i];
    }
    html("<div class=scroll><table><thead><tr>");
    if (listing)
        html("<th class=n>#<th>instruction");
    for (size_t i = 0; i < count; i++)
        write_heading(rows.sheet, &columns[i]);
    if (bar >= 0)
        html("<th>");
    html("<tbody>");
    scale = fmax(scale, bar_scale(rows, bar));
    for (size_t row = 0; row < rows.count; row++) {
        write_view_row(rows, row, run, columns, count, listing);
        const double share = number_of(rows_cell(rows, row, bar)) / scale;
        if (bar >= 0)
            html(share > 0 ? "<td class=bar><i style=\"width:%.1f%%\"></i>" : "<td class=bar>",
                 100 * fmin(share, 1));
    }
    html("</table></div>\n");
    if (any_long)
        html("<label class=unfold><input type=checkbox> Show classes and resources</label>");
    free(columns);
}
