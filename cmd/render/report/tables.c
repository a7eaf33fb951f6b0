/* The sections for tables that stand alone: comparisons, verdicts and instruction tables. */
#include "section.h"

/* As in "3 slower, 1 faster"; the first `always` of the words are named even if no cell has them.
 */
static void say_counts(Buf *out, Rows rows, const char *column, const char *words, size_t always)
{
    char word[SHOWN_SIZE];

    for (size_t i = 0; take_word(&words, word); i++)
        if (i < always || rows_count(rows, column, word))
            buf_printf(out, "%s%zu %s", i ? ", " : "", rows_count(rows, column, word), word);
    buf_puts(out, ".\n");
}

static void say_if_constant(Buf *out, Rows rows, const char *column, const char *preposition)
{
    const char *first = row_text(rows.list, column);

    if (*first && rows_count(rows, column, first) == rows.count)
        buf_printf(out, "%s %s", preposition, first);
}

static void say_sides(Buf *out, Rows rows, const char *old, const char *new)
{
    for (const Row *row = rows.list; row != rows_end(rows); row++) {
        const char *before = row_text(row, old), *now = row_text(row, new);
        if (*before && *now && strcmp(before, now) != 0) {
            buf_printf(out, "Before is %s, and now is %s.\n", before, now);
            return;
        }
    }
}

static void say_verdicts(Buf *out, Rows rows)
{
    const size_t mismatches = rows_count(rows, "verdict", "mismatch");
    const size_t judged = mismatches + rows_count(rows, "verdict", "ok");
    const bool points = rows.sheet->type->kind == SHEET_POINTS;
    const size_t aside =
        rows.count - rows_count(rows, points ? "class_set_aside" : "set_aside", "");

    buf_printf(out, "The model disagrees with %zu of %zu %s", mismatches, judged,
               points ? "measurements" : "groups of measurements");
    if (judged < rows.count)
        buf_printf(out, "; %zu more could not be judged", rows.count - judged);
    buf_puts(out, ".\n");
    if (aside)
        buf_printf(out, "%zu are set aside as no evidence against it.\n", aside);
}

void check_points(Answer *answer, Rows points)
{
    for (size_t i = 0; points.sheet->type->kind == SHEET_POINTS && i < points.count; i++) {
        const Row *row = &points.list[i];
        const char *error = row_text(row, *row_text(row, "error") ? "error" : "reason");
        if (strstr(error, "cut off")) {
            buf_printf(&answer->cautions, "Measurements may be missing: %s.\n", error);
            return;
        }
    }
}

static Answer answer_table(Rows rows)
{
    const char *table = rows.sheet->type->name;
    Answer answer = {0};
    Buf *out = &answer.facts;

    if (!strcmp(table, "changes")) {
        buf_printf(out, "Of %zu compared", rows.count);
        say_if_constant(out, rows, "mode", " in");
        say_if_constant(out, rows, "cpu", " on");
        buf_puts(out, ": ");
        say_counts(out, rows, "change", "mended broke better worse doubtful moved new gone same",
                   2);
        say_sides(out, rows, "old_cpu", "cpu");
        say_sides(out, rows, "old_file", "file");
    } else if (has_word("cyclediff run-verdicts", table)) {
        buf_printf(out, "Of %zu %s%s", rows.count,
                   find_column(rows.sheet, "region") < 0 ? "run" : "region",
                   rows.count == 1 ? "" : "s");
        say_if_constant(out, rows, "cpu", " on");
        buf_puts(out, ": ");
        say_counts(out, rows, "verdict",
                   "slower faster same incomparable remainder appeared vanished error", 2);
    } else if (has_word("points classes", table) && find_column(rows.sheet, "verdict") >= 0) {
        say_verdicts(out, rows);
    }
    check_points(&answer, rows);
    return answer;
}

Section section_of(Rows rows, size_t fold)
{
    const SheetType *type = rows.sheet->type;

    return (Section){type->name, type->title, .rows = rows.count ? rows : (Rows){0},
                     .fold = MIN(fold, rows.count)};
}

Sections sections_of_table(Rows rows)
{
    const SheetType *type = rows.sheet->type;
    const bool titled = !strcmp(type->name, "run-changes");
    size_t fold = rows.count;

    if (type->kind == SHEET_POINTS && only_predicted(rows))
        return sections_of_opcodes(rows);
    if (titled && !rows.count)
        return (Sections){0};
    /* What stayed the same comes last, and is most of a comparison. */
    while (fold && !strcmp(type->name, "changes") &&
           !strcmp(row_text(&rows.list[fold - 1], "change"), "same"))
        fold--;
    return (Sections){
        {{type->name, titled ? type->title : NULL, answer_table(rows), rows, .fold = fold}}, 1};
}
