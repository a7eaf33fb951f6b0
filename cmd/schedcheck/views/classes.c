#include "views.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const Group *group;
    Buf opcodes, fixes;
} Summary;

static int worst_first(const void *left, const void *right)
{
    const Group *a = ((const Summary *)left)->group, *b = ((const Summary *)right)->group;

    if (a->verdict != b->verdict)
        return a->verdict < b->verdict ? -1 : 1;
    if (a->distance != b->distance)
        return a->distance > b->distance ? -1 : 1;
    return a->first < b->first ? -1 : a->first > b->first;
}

/* Whether this is the first time that the text comes up for the group. */
static bool is_new(Map *seen, const Group *group, const char *text)
{
    const uint64_t key[] = {group->number, hash_bytes(text, strlen(text))};
    const size_t before = seen->count;

    map_add(seen, key, sizeof key);
    return seen->count > before;
}

static void list_opcodes_and_fixes(const Findings *findings, Summary summaries[])
{
    const Points *points = &findings->points;
    Map seen = {0};
    Buf fix = {0};

    for (size_t n = 0; n < points->count; n++) {
        const Point *point = &points->points[n];
        if (!point_is_judged(point))
            continue;
        Summary *summary = &summaries[point->group->number];
        if (is_new(&seen, point->group, point->snippet.opcode->name))
            list_add_word(&summary->opcodes, point->snippet.opcode->name);
        buf_clear(&fix);
        if (point->verdict == VERDICT_MISMATCH && !explain_fix(&findings->evidence, point, &fix) &&
            is_new(&seen, point->group, buf_text(&fix)))
            buf_printf(&summary->fixes, "%s%s", summary->fixes.length ? "; " : "", buf_text(&fix));
    }
    map_free(&seen);
    buf_free(&fix);
}

static void put_summary(TsvOut *out, const Summary *summary)
{
    const Group *group = summary->group;
    const Point *first = group->first;

    tsv_put(out, first->snippet.entry->model->cpu);
    tsv_put(out, mode_names[first->mode]);
    tsv_put(out, first->snippet.entry->class->name);
    tsv_put(out, first->cluster);
    tsv_put(out, !*first->cluster ? "" : first->unstable ? "0" : "1");
    tsv_put_int(out, (int64_t)group->count);
    tsv_put_real(out, group->mean, DECIMALS);
    tsv_put_real(out, group->min, DECIMALS);
    tsv_put_real(out, group->max, DECIMALS);
    tsv_put_real(out, group->expected, DECIMALS);
    tsv_put_real(out, group->mean - group->expected, DECIMALS);
    tsv_put(out, verdict_names[group->verdict]);
    tsv_put_real(out, group->distance, DECIMALS);
    tsv_put(out, group->differs);
    tsv_put(out, first->snippet.entry->text.id);
    tsv_put(out, buf_text(&summary->opcodes));
    tsv_put(out, buf_text(&summary->fixes));
    tsv_end(out);
}

void show_classes(const Findings *findings)
{
    static const char *const names[] = {
        "cpu",      "mode",  "class",   "cluster",  "stable",  "points",   "mean",    "min", "max",
        "expected", "delta", "verdict", "distance", "differs", "class_id", "opcodes", "fix"};
    const Map *groups = &findings->groups.groups;
    Summary *summaries = xcalloc(groups->count, sizeof *summaries);
    TsvOut out = tsv_writer(stdout);

    for (size_t i = 0; i < groups->count; i++)
        summaries[i].group = groups->entries[i].value;
    list_opcodes_and_fixes(findings, summaries);
    qsort(summaries, groups->count, sizeof *summaries, worst_first);
    tsv_put_row(&out, names, COUNT(names));
    for (size_t i = 0; i < groups->count; i++) {
        put_summary(&out, &summaries[i]);
        buf_free(&summaries[i].opcodes);
        buf_free(&summaries[i].fixes);
    }
    free(summaries);
}
