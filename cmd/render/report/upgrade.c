#include "runs.h"

#include "lib/bound.h"
#include "lib/paths.h"

Rows upgraded_summary(Rows summary)
{
    SCOPED(loop_totals_free) LoopTotals totals = {0};
    OWNED const LoopFigures **loops = NULL;
    size_t count = 0;

    if (find_column(summary.sheet, "loop_cycles") >= 0)
        return summary;
    summary = rows_widened(summary, "loop_cycles loop_weight loop_share");
    for (const Row *row = summary.list; row != rows_end(summary); row++) {
        const PathFigures path = {
            row_text(row, "loop"),     row_text(row, "region"),
            row_text(row, "cpu"),      row_number(row, "cycles_per_iteration"),
            row_number(row, "weight"), row_number(row, "share")};
        PUSH(loops, count, totals_add_path(&totals, &path));
    }
    for (size_t i = 0; i < count; i++) {
        row_set_number(&summary.list[i], "loop_cycles", loops[i]->cycles);
        row_set_number(&summary.list[i], "loop_weight", loops[i]->weight);
        row_set_number(&summary.list[i], "loop_share", loops[i]->share);
    }
    return summary;
}

static const char *kind_of(const char *name)
{
    for (Bound bound = 0; bound < BOUND_COUNT; bound++)
        if (!strcmp(name, bound_words[bound].name))
            return bound_words[bound].kind;
    return bound_words[BOUND_PORT].kind;
}

Rows upgraded_view(Rows view, const char *bound)
{
    const SheetKind kind = view.sheet->type->kind;
    const char *added = kind == SHEET_LISTING ? "sets_pace" : "binding";

    if ((kind != SHEET_LISTING && kind != SHEET_CRITICAL) || find_column(view.sheet, added) >= 0)
        return view;
    view = rows_widened(view, added);
    for (const Row *row = view.list; row != rows_end(view); row++) {
        const bool binds = kind == SHEET_CRITICAL ? !strcmp(kind_of(bound), "recurrence")
                                                  : row_number(row, "chain") == 1 ||
                                                        (row_number(row, "blame") > 0 &&
                                                         has_word("port cache", kind_of(bound)));
        row_set(row, added, !*bound ? "" : binds ? "1" : "0");
    }
    return view;
}
