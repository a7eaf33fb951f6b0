#include "rank.h"

#include <stdlib.h>
#include <string.h>

/* In a million: what an opcode counts for although it was never seen, so that errors still rank. */
static const double LEAST_USAGE = 0.01;

typedef enum { SEEN_OPCODE, SEEN_MENDED_OPCODE, SEEN_FIX } Seen;

/* Whether this is the first time that the thing comes up for the group. */
static bool is_new(Map *seen, const Group *group, Seen kind, const void *thing)
{
    const uintptr_t key[] = {(uintptr_t)group, kind, (uintptr_t)thing};
    const size_t before = seen->count;

    map_add(seen, key, sizeof key);
    return seen->count > before;
}

/* From 0 to 1; a model that is off by a factor of two gives a half. */
static double relative_error(const Point *point)
{
    Comparison comparison;

    /* An average such as 1.3 for 1 changes nothing in LLVM, whose latencies are whole. */
    if (point->mode == MODE_LATENCY && round(point->value) == round(point->expected))
        return 0.001;
    compare_point(point, &comparison);
    const double distance = comparison_distance(&comparison);
    return distance / fmax(fmax(point->value, point->expected), distance);
}

/* From 0 to 1: a fifth for one timing, a half for four. */
static double trust(const Group *group)
{
    return point_is_repeated(group->first) ? 1
                                           : (double)group->nfixed / ((double)group->nfixed + 4);
}

static void add_point(Group *group, const Point *point, Map *seen)
{
    const Opcode *opcode = point->snippet.opcode;

    if (is_new(seen, group, SEEN_OPCODE, opcode)) {
        list_add_word(&group->opcodes, opcode->name);
        group->usage += point->usage;
    }
    if (point->verdict != VERDICT_MISMATCH || group->verdict != VERDICT_MISMATCH)
        return;
    if (!point->fix && !group->set_aside)
        group->set_aside = point->no_fix;
    if (point->fix && is_new(seen, group, SEEN_MENDED_OPCODE, opcode))
        group->score += fmax(point->usage, LEAST_USAGE) * relative_error(point);
    group->nfixed += point->fix != NULL;
    if (point->fix && is_new(seen, group, SEEN_FIX, point->fix))
        buf_printf(&group->fixes, "%s%s", group->fixes.length ? "; " : "", point->fix);
}

static int most_important_first(const void *left, const void *right)
{
    const Group *a = *(const Group *const *)left, *b = *(const Group *const *)right;

    if (a->verdict != b->verdict)
        return a->verdict < b->verdict ? -1 : 1;
    if (a->score != b->score)
        return a->score > b->score ? -1 : 1;
    if (a->verdict == VERDICT_MISMATCH && a->usage != b->usage)
        return a->usage > b->usage ? -1 : 1;
    if (a->distance != b->distance)
        return a->distance > b->distance ? -1 : 1;
    return a->first < b->first ? -1 : a->first > b->first;
}

void rank_groups(Points *points, Groups *groups, Usage *usage)
{
    const size_t count = groups->groups.count;
    Map seen = {0};

    for (size_t i = 0; i < points->count; i++) {
        Point *point = &points->points[i];
        if (point->snippet.entry)
            point->usage =
                usage_of(usage, point->snippet.entry->model->isa, point->snippet.opcode->name);
        if (point_is_judged(point))
            add_point(point->group, point, &seen);
    }
    map_free(&seen);
    groups->ranked = (Group **)arena_alloc(&groups->arena, count, sizeof *groups->ranked);
    for (size_t i = 0; i < count; i++) {
        Group *group = groups->ranked[i] = groups->groups.entries[i].value;
        group->score *= trust(group);
        if (group->fixes.length || group->verdict != VERDICT_MISMATCH)
            group->set_aside = "";
        else if (!group->set_aside)
            group->set_aside = "the difference is within the noise";
    }
    qsort((void *)groups->ranked, count, sizeof *groups->ranked, most_important_first);
    for (size_t i = 0; i < count; i++)
        groups->ranked[i]->rank = i + 1;
}
