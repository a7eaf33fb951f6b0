#include "cmd/schedcheck/findings.h"

#include "lib/order.h"

#include <stdlib.h>

/* Points in no cluster need not be alike. Those above, at and below the model stay apart, so that
 * their errors do not cancel, and so do those that are set aside for each reason. */
static bool is_stray(const Point *point)
{
    return point->verdict == VERDICT_MISMATCH &&
           (!*point->cluster || !strcmp(point->cluster, "noise"));
}

static void join_group(Map *groups, Arena *arena, Point *point)
{
    const uintptr_t key[] = {(uintptr_t)point->snippet.entry,
                             (uintptr_t)point->cluster,
                             (uintptr_t)point->counters,
                             point->mode,
                             point->unstable,
                             point->chainless,
                             point->probe.kind,
                             point->probe.variety,
                             point->probe.kind ? (uintptr_t)point->snippet.chain.reads : 0,
                             point->probe.kind ? (uintptr_t)point->snippet.chain.results : 0,
                             is_stray(point) ? 1U + (point->value > point->expected) : 0,
                             is_stray(point) ? (uintptr_t)point->no_fix : 0};
    MapEntry *slot = map_add(groups, key, sizeof key);
    const size_t ncounts = point->counters ? point->counters->count : 0;

    if (!slot->value) {
        const Group first = {point, .counts = arena_alloc(arena, ncounts, sizeof(double))};
        slot->value = arena_copy(arena, &first, sizeof first);
    }
    Group *group = point->group = slot->value;
    sample_add(&group->values, point, point->value);

    /* Running means, which huge values cannot overflow. */
    const double count = (double)group->values.count;
    group->expected += (point->expected - group->expected) / count;
    group->patched +=
        ((isnan(point->patched) ? point->expected : point->patched) - group->patched) / count;
    for (size_t i = 0; i < ncounts; i++)
        group->counts[i] += (point->counts[i] - group->counts[i]) / count;
}

static void judge_group(Points *points, Group *group)
{
    Comparison comparison;
    SCOPED(buf_free) Buf differs = {0};

    compare_values(group->first, &group->first->snippet.entry->cost.ports, group->values.mean,
                   group->expected, group->counts, &comparison);
    group->verdict = group->first->chainless
                         ? VERDICT_OK
                         : comparison_verdict(&comparison, group->first->tolerance, &differs);
    group->distance = comparison_distance(&comparison);
    group->differs = points_intern(points, buf_text(&differs));
    group->patched = fabs(group->patched - group->expected) > 1e-9 ? group->patched : NAN;
}

static void rank_point(Group *group, const Point *point, Map *seen)
{
    const Opcode *opcode = point->snippet.opcode;

    if (map_is_new(seen, POINTERS(group, opcode))) {
        list_add_word(&group->opcodes, opcode->name);
        group->usage += point->usage;
    }
    if (point->verdict != VERDICT_MISMATCH || group->verdict != VERDICT_MISMATCH)
        return;
    if (!point->fix && !group->set_aside)
        group->set_aside = point->no_fix;
    if (point->fix && map_is_new(seen, POINTERS(group, point->subject)))
        group->score += point_weight(point);
    if (point->change && (!group->cause || point->change->cause->rank < group->cause->rank))
        group->cause = point->change->cause;
    group->nfixed += point->fix != NULL;
    if (point->fix && map_is_new(seen, POINTERS(group, point->fix)))
        buf_printf(&group->fixes, "%s%s", group->fixes.length ? "; " : "", point->fix);
}

static int most_important_first(const void *left, const void *right)
{
    const Group *a = *(const Group *const *)left, *b = *(const Group *const *)right;

    ORDER_BY(a->verdict, b->verdict);
    if (a->cause != b->cause)
        return a->cause && (!b->cause || a->cause->rank < b->cause->rank) ? -1 : 1;
    ORDER_BY(b->score, a->score);
    if (a->verdict == VERDICT_MISMATCH)
        ORDER_BY(b->usage, a->usage);
    ORDER_BY(b->distance, a->distance);
    return COMPARE(a->first, b->first);
}

void group_points(Findings *findings)
{
    Points *points = &findings->points;
    SCOPED(map_free) Map groups = {0};
    SCOPED(map_free) Map seen = {0};

    for (size_t i = 0; i < points->count; i++)
        if (point_is_judged(&points->points[i]))
            join_group(&groups, &points->arena, &points->points[i]);
    const size_t count = findings->ngroups = groups.count;
    Group **ranked = findings->groups = arena_alloc(&points->arena, count, sizeof *ranked);
    for (size_t i = 0; i < count; i++)
        judge_group(points, ranked[i] = groups.entries[i].value);
    for (size_t i = 0; i < points->count; i++)
        if (points->points[i].group)
            rank_point(points->points[i].group, &points->points[i], &seen);
    for (size_t i = 0; i < count; i++) {
        Group *group = ranked[i];
        group->score *= trust_in(group->first, group->nfixed);
        if (group->fixes.length || group->verdict != VERDICT_MISMATCH)
            group->set_aside = "";
        else if (!group->set_aside)
            group->set_aside = "the difference is within the noise";
    }
    qsort(ranked, count, sizeof *ranked, most_important_first);
    for (size_t i = 0; i < count; i++)
        ranked[i]->rank = i + 1;
}
