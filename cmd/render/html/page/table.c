#include "html.h"

#include <math.h>
#include <stdlib.h>

enum { TABLE_FOLD = 100, SEARCH_FROM = 5, SEARCH_COSTS_FROM = 12 }; /* rows */

SortedTable sorted_table_begin(size_t count, size_t fold, bool search)
{
    html("<div class=table>");
    if (search && count >= SEARCH_FROM)
        html("<form class=search hidden><input type=search name=words placeholder=\"Filter rows\" "
             "aria-label=\"Filter rows\" autocomplete=off><output></output></form>");
    html("<div class=scroll><table class=sort><thead><tr>");
    return (SortedTable){count, fold, 0};
}

void sorted_table_row(SortedTable *table, const char *keywords)
{
    if (table->written == 0)
        html("<tbody>");
    else if (table->written == table->fold)
        html("<tbody class=rest>");
    table->written++;
    html(*keywords ? "\n<tr data-words=\"%s\">" : "\n<tr>", keywords);
}

void sorted_table_end(const SortedTable *table)
{
    if (!table->count)
        html("<tbody>");
    html("</table></div>");
    if (table->count > table->fold)
        html("<label class=unfold><input type=checkbox> Show all <span>%s</span> rows</label>",
             with_commas(table->count).text);
    html("</div>\n");
}

/* Such a column would crowd a listing, and is shown on request. */
static bool is_long(const Sheet *sheet, const Column *column)
{
    return sheet->type->kind == SHEET_INSTRUCTIONS && has_word("class resources", column->name);
}

/* In a narrow window, text has lines of its own above the figures, unless it is `brief`. */
static const char *class_of(const Sheet *sheet, const Column *column)
{
    static const char *const classes[] = {
        [STYLE_TEXT] = "text", [STYLE_CODE] = "code", [STYLE_NUMBER] = "n", [STYLE_FLAG] = "flag"};
    const char *space = strrchr(column->name, ' ');

    if (is_long(sheet, column))
        return "long";
    if (has_word("place source_text assumes hazard_text causes", column->name))
        return column->name;
    if (sheet->type->kind == SHEET_COSTS && has_word("mostly from", column->name))
        return strcmp(column->name, "from") != 0 ? "brief" : "place";
    if (has_word("hex_address ports fusion through on cpu mode dependency change verdict unit",
                 space ? space + 1 : column->name))
        return "brief";
    return classes[column->style];
}

typedef struct {
    Rows rows;
    Columns columns;
    int bar; /* the column that is also drawn as bars, or -1 */
    double scale;
} Layout;

/* With `named`, the caller writes the cells that name an instruction. */
static Layout start_layout(Arena *arena, Rows rows, bool named, double scale)
{
    const Columns all = rows_columns(arena, rows, true);
    Layout layout = {rows, {all.list, 0}, .scale = fmax(scale, bar_scale(rows))};

    layout.bar = layout.scale > 0 ? find_column(rows.sheet, rows.sheet->type->bar) : -1;
    for (size_t i = 0; i < all.count; i++)
        if (!named || !has_word("iteration index text", all.list[i].name))
            layout.columns.list[layout.columns.count++] = all.list[i];
    return layout;
}

static void write_terms(const Layout *layout)
{
    SCOPED(buf_free) Buf terms = {0};

    explain_terms(&terms, layout->rows, layout->columns);
    html_notes(layout->rows.sheet->type->about, buf_text(&terms));
}

static void write_headings(const Layout *layout)
{
    for (size_t i = 0; i < layout->columns.count; i++) {
        const Column *column = &layout->columns.list[i];
        html("<th class=%s>%s", class_of(layout->rows.sheet, column), column->label);
        if (column->at == layout->bar)
            html("<td class=bar>");
    }
}

/* A cell of `causes` has the length of each, in percent of the longest bar. */
static void write_causes(const char *text)
{
    double ends[5], end = 0;

    for (size_t i = 0; i < COUNT(ends); i++) {
        char *rest;
        ends[i] = end += strtod(text, &rest);
        text = rest;
    }
    html("<td class=causes>");
    if (end >= 0.5)
        html("<i style=\"width:%.0f%%;--a:%.0f%%;--b:%.0f%%;--c:%.0f%%;--d:%.0f%%\"></i>",
             fmin(end, 100), 100 * ends[0] / end, 100 * ends[1] / end, 100 * ends[2] / end,
             100 * ends[3] / end);
}

/* The column whose text leads to a row's `link`. */
static const char *linked_column(const Row *row)
{
    if (row->sheet->type->kind != SHEET_COSTS)
        return row->sheet->type->kind == SHEET_RESULTS ? "region" : "";
    return *row_text(row, "place")                    ? "place"
           : find_column(row->sheet, "function") >= 0 ? "function"
                                                      : row->sheet->names[0];
}

static void write_cell(const Row *row, const Column *column)
{
    static const char *const waits[][2] = {[WAIT_HALF] = {"half", "!"},
                                           [WAIT_FULL] = {"full", "!!"},
                                           [WAIT_UNBUFFERED] = {"unbuffered", "◇"}};
    static const char verdicts[] =
        "ok mismatch unknown error slower faster incomparable mended broke better worse";
    char number[SHOWN_SIZE];
    const char *text = column_text(row, column, number), *class = class_of(row->sheet, column);
    const WaitLevel level = wait_level(row, column);

    if (column->style == STYLE_FLAG && !strcmp(text, "*"))
        text = "✓";
    if (!strcmp(class, "causes") && row->sheet->type->kind == SHEET_COSTS)
        write_causes(text);
    else if (level)
        html("<td class=\"n %s\">%s %s", waits[level][0], waits[level][1], text);
    else if (!strcmp(class, "brief") && has_word(verdicts, text))
        html("<td class=%s><span class=\"verdict %s\">%s</span>", class, text, text);
    else if (*row_text(row, "link") && !strcmp(column->name, linked_column(row)))
        html("<td class=%s><a href=\"#%s\">%s</a>", class, row_text(row, "link"), text);
    else
        html("<td class=%s>%s", class, text);
}

static void write_cells(const Layout *layout, const Row *row, bool binds)
{
    for (size_t i = 0; i < layout->columns.count; i++) {
        write_cell(row, &layout->columns.list[i]);
        if (i == 0 && binds)
            html("&nbsp;◀&nbsp;binds");
        if (layout->columns.list[i].at != layout->bar)
            continue;
        const double share = number_of(row->cells[layout->bar]) / layout->scale;
        html("<td class=bar>");
        if (share > 0)
            html("<i style=\"width:%.1f%%\"></i>", 100 * share);
    }
}

void html_table(Rows rows, size_t fold, bool search)
{
    SortedTable table =
        sorted_table_begin(rows.count, fold && fold < TABLE_FOLD ? fold : TABLE_FOLD, search);
    SCOPED(arena_free) Arena scratch = {0};
    const Layout layout = start_layout(&scratch, rows, false, 0);

    write_headings(&layout);
    for (const Row *row = rows.list; row != rows_end(rows); row++) {
        sorted_table_row(&table, rows.sheet->type->kind ? row_text(row, "keywords") : "");
        write_cells(&layout, row, false);
    }
    sorted_table_end(&table);
    write_terms(&layout);
}

void html_section(Section section)
{
    const SheetType *type = section.rows.sheet ? section.rows.sheet->type : NULL;
    const bool costs = !type || type->kind == SHEET_COSTS;

    if (!type && !section.answer.facts.length) {
        answer_free(&section.answer);
        return;
    }
    html("<section id=\"%s\"><h2>%s <small>%s</small></h2>\n", section.id,
         section.title || !type ? section.title : type->title,
         costs ? "" : counted(section.rows.count, "row").text);
    html_answer(section.answer, !costs);
    if (type)
        html_table(section.rows, section.fold, !costs || section.rows.count > SEARCH_COSTS_FROM);
    if (section.left_out)
        html("<p class=note>%s left out; render-html -a keeps all.</p>",
             counted(section.left_out, "colder row").text);
    html("</section>\n");
}

void html_instruction(bool blamed, const char *classes, const char *iteration, const char *index,
                      const char *text)
{
    html("\n<tr class=\"%s%s\"><td class=index>%s%s%s%s<td class=instruction>%s", classes,
         blamed   ? " blamed"
         : *index ? ""
                  : " total",
         blamed ? "◆ " : "", iteration, *iteration ? "," : "", index,
         *index || *text ? text : "all");
}

void html_view(Rows rows, const Run *run, double scale)
{
    const bool named = has_word(rows.sheet->type->needs, "text");
    SCOPED(arena_free) Arena scratch = {0};
    const Layout layout = start_layout(&scratch, rows, named, scale);
    bool any_long = false;

    html("<div class=scroll><table class=\"view %s\"><thead><tr>", rows.sheet->type->name);
    if (named)
        html("<th class=index>#<th class=instruction>instruction");
    write_headings(&layout);
    html("<tbody>");
    for (const Row *row = rows.list; row != rows_end(rows); row++) {
        const char *index = row_text(row, "index");
        const bool binds = !named && row_number(row, "binding") == 1;
        if (named)
            html_instruction(run_blames(run, rows, row), "", row_text(row, "iteration"), index,
                             row_text(row, "text"));
        else if (!run && *row_text(row, "anchor"))
            html("\n<tr id=\"%s\">", row_text(row, "anchor"));
        else
            html(binds ? "\n<tr class=binding>" : "\n<tr>");
        if (named && run->link && *row_text(row, "hazard_text"))
            html("<a id=\"%s:%s\"></a>", run->link, index);
        write_cells(&layout, row, binds);
    }
    html("</table></div>\n");
    for (size_t i = 0; i < layout.columns.count; i++)
        any_long = any_long || is_long(rows.sheet, &layout.columns.list[i]);
    if (any_long)
        html("<label class=unfold><input type=checkbox> Show classes and resources</label>");
    write_terms(&layout);
}
