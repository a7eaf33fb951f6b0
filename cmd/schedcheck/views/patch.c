/* The proposal as a patch, and the mismatches that it leaves out. */
#include "views.h"

#include <stdlib.h>

void show_patch(const Findings *findings)
{
    static const char *const names[] = {"cpu", "kind",   "name",   "field",    "value", "when",
                                        "old", "points", "spread", "measured", "class"};
    TsvOut out = tsv_writer(stdout);
    Buf when = {0};

    tsv_put_row(&out, names, COUNT(names));
    for (size_t i = 0; i < findings->proposal.count; i++) {
        const Change *change = &findings->proposal.changes[i];
        const SchedClass *class = change->entry->class;
        buf_clear(&when);
        if (change->narrowed)
            list_add_pair(&when, "class", class->id);
        tsv_put(&out, change->entry->model->cpu);
        tsv_put(&out, change->opcode ? "opcode" : "class");
        tsv_put(&out, change->opcode ? change->opcode->name : class->name);
        tsv_put(&out, field_names[change->field]);
        tsv_put(&out, change->value);
        tsv_put(&out, buf_text(&when));
        tsv_put(&out, change->old);
        tsv_put_int(&out, (int64_t)change->points);
        tsv_put_real(&out, change->spread, DECIMALS);
        tsv_put_real(&out, change->measured, DECIMALS);
        tsv_put(&out, class->name);
        tsv_end(&out);
    }
    buf_free(&when);
}

/* Why a point that differs from its class is not in the patch; NULL for any other point. */
static const char *omission(const Findings *findings, const Point *point, Buf *scratch)
{
    buf_clear(scratch);
    return point->verdict == VERDICT_MISMATCH || point->artefact
               ? explain_fix(&findings->evidence, point, scratch)
               : NULL;
}

void show_omitted(const Findings *findings)
{
    static const char *const names[] = {"cpu",   "mode",     "class", "opcode",
                                        "value", "expected", "reason"};
    const Points *points = &findings->points;
    TsvOut out = tsv_writer(stdout);
    Buf scratch = {0};

    tsv_put_row(&out, names, COUNT(names));
    for (size_t n = 0; n < points->count; n++) {
        const Point *point = &points->points[n];
        const char *reason = omission(findings, point, &scratch);
        if (!reason)
            continue;
        tsv_put(&out, point->snippet.entry->model->cpu);
        tsv_put(&out, mode_names[point->mode]);
        tsv_put(&out, point->snippet.entry->class->name);
        tsv_put(&out, point->snippet.opcode->name);
        tsv_put_real(&out, point->value, DECIMALS);
        tsv_put_real(&out, point->expected, DECIMALS);
        tsv_put(&out, reason);
        tsv_end(&out);
    }
    buf_free(&scratch);
}

void warn_of_omissions(const Findings *findings)
{
    Map reasons = {0};
    size_t *counts = NULL, capacity = 0;
    Buf scratch = {0};

    for (size_t i = 0; i < findings->points.count; i++) {
        const char *reason = omission(findings, &findings->points.points[i], &scratch);
        if (!reason)
            continue;
        const size_t known = reasons.count, number = map_intern(&reasons, reason);
        RESERVE(counts, capacity, number + 1);
        counts[number] = number < known ? counts[number] + 1 : 1;
    }
    for (size_t i = 0; counts && i < reasons.count; i++)
        warn_at(NOWHERE, "left out %zu point%s: %s", counts[i], counts[i] == 1 ? "" : "s",
                reasons.entries[i].key);
    map_free(&reasons);
    free(counts);
    buf_free(&scratch);
}
