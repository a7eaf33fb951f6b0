#include "judge.h"

#include "lib/text.h"

#include <math.h>
#include <string.h>

/* So that 3.1 is within 0.1 of 3, although binary fractions say otherwise. */
static const double ROUNDING = 1e-9;

bool tolerates(Tolerance tolerance, double measured, double expected)
{
    return fabs(measured - expected) <=
           fmax(tolerance.absolute, tolerance.relative * expected) + ROUNDING;
}

static void compare(const Point *like, double value, double expected, const double *counts,
                    Comparison *comparison)
{
    const ClassEntry *entry = like->snippet.entry;
    const Counters *counters = like->counters;

    comparison->count = counters ? counters->count : 1;
    comparison->names = counters ? counters->names : &mode_names[like->mode];
    comparison->measured[0] = value;
    comparison->expected[0] = expected;
    for (size_t i = 0; counters && i < counters->count; i++) {
        const int resource = counters->resources[i];
        comparison->measured[i] = counts[i];
        comparison->expected[i] = resource == COUNTER_UOPS ? expected : entry->pressure[resource];
    }
}

void compare_point(const Point *point, Comparison *comparison)
{
    compare(point, point->value, point->expected, point->counts, comparison);
}

double comparison_distance(const Comparison *comparison)
{
    double distance = 0;

    for (size_t i = 0; i < comparison->count; i++)
        distance = hypot(distance, comparison->measured[i] - comparison->expected[i]);
    return distance;
}

Verdict comparison_verdict(const Comparison *comparison, Tolerance tolerance, Buf *differs)
{
    double gaps[COUNTER_LIMIT], squares = 0, widest = 0;

    for (size_t i = 0; i < comparison->count; i++) {
        gaps[i] = fabs(comparison->measured[i] - comparison->expected[i]);
        if (gaps[i] <= tolerance.relative * comparison->expected[i] + ROUNDING)
            gaps[i] = 0;
        squares += gaps[i] * gaps[i];
        widest = fmax(widest, gaps[i]);
    }
    const double limit = tolerance.absolute + ROUNDING;
    if (sqrt(squares) <= limit)
        return VERDICT_OK;
    /* Small gaps may add up to a mismatch; then the wider half of them is named. */
    for (size_t i = 0; differs && i < comparison->count; i++)
        if (gaps[i] > (widest > limit ? limit : widest / 2))
            list_add_word(differs, comparison->names[i]);
    return VERDICT_MISMATCH;
}

static double class_expectation(const Point *point)
{
    const ClassEntry *entry = point->snippet.entry;

    return point->mode == MODE_LATENCY      ? entry->costs.latency
           : point->mode == MODE_THROUGHPUT ? entry->rthroughput
                                            : entry->costs.uops;
}

/* Whether every chain through one instruction of the class takes the same time. */
static bool has_one_latency(const SchedClass *class)
{
    for (size_t i = 0; i < class->nadvances; i++)
        if (class->advances[i].cycles)
            return false;
    for (size_t i = 1; i < class->nlatencies; i++)
        if (class->latencies[i].cycles != class->latencies[0].cycles)
            return false;
    return true;
}

static bool is_chain_bound(const Point *point)
{
    return strstr(point->bound, "recurrence");
}

/* Whether the simulation says that the snippet times just what its class describes. A prediction
 * that differs then comes from another patch than ours, and must not hide a finding. */
static bool times_its_class(const Point *point)
{
    const ClassEntry *entry = point->snippet.entry;

    if (point->mode == MODE_LATENCY)
        return is_chain_bound(point) && has_one_latency(entry->class);
    return model_find_resource(entry->model, point->bound) >= 0;
}

static const char *artefact_cause(const Point *point)
{
    if (point->snippet.mixed)
        return "the snippet also times other instructions";
    if (!is_chain_bound(point))
        return "the snippet meets another limit first";
    return point->mode == MODE_LATENCY ? "the chain takes a shorter way through the instruction"
                                       : "the snippet waits for its own results";
}

/* Judges the whole snippet instead of its first instruction, where the two differ. */
static void use_prediction(Points *points, Point *point, Tolerance tolerance, Buf *text)
{
    const double alone = point->expected;
    const bool class_fits = tolerates(tolerance, point->value, alone);
    const bool snippet_fits = tolerates(tolerance, point->value, point->predicted);
    char number[NUMBER_SIZE];

    if (!point->snippet.mixed && (class_fits || times_its_class(point)))
        return;
    point->expected = point->predicted;
    /* A limit that the measurement does not sit at is no excuse, but a chain always is in play. */
    const bool distorts = point->snippet.mixed || is_chain_bound(point);
    if (class_fits ||
        !(snippet_fits || (distorts && !tolerates(tolerance, point->predicted, alone))))
        return;
    buf_clear(text);
    buf_puts(text, artefact_cause(point));
    if (*point->bound)
        buf_printf(text, " (%s)", point->bound);
    buf_printf(text, "; the class alone gives %s", format_real(number, alone, DECIMALS));
    point->artefact = points_intern(points, buf_text(text));
}

/* Points in no cluster need not be alike, so those above, at and below the model stay apart:
 * their errors must not cancel. */
static uintptr_t side_of(const Point *point)
{
    if ((*point->cluster && strcmp(point->cluster, "noise") != 0) || point->verdict == VERDICT_OK)
        return 0;
    return point->value > point->expected ? 1 : 2;
}

static void join_group(Groups *groups, Point *point)
{
    const uintptr_t key[] = {(uintptr_t)point->snippet.entry,
                             (uintptr_t)point->cluster,
                             (uintptr_t)point->counters,
                             point->mode,
                             point->unstable,
                             side_of(point)};
    MapEntry *slot = map_add(&groups->groups, key, sizeof key);
    const size_t ncounts = point->counters ? point->counters->count : 0;

    if (!slot->value) {
        const Group empty = {.number = groups->groups.count - 1,
                             .first = point,
                             .min = point->value,
                             .max = point->value};
        slot->value = arena_copy(&groups->arena, &empty, sizeof empty);
    }
    Group *group = point->group = slot->value;
    if (ncounts && !group->counts)
        group->counts = arena_alloc(&groups->arena, ncounts, sizeof *group->counts);

    /* Running means, which huge values cannot overflow. */
    const double count = (double)++group->count;
    group->mean += (point->value - group->mean) / count;
    group->expected += (point->expected - group->expected) / count;
    group->min = fmin(group->min, point->value);
    group->max = fmax(group->max, point->value);
    for (size_t i = 0; i < ncounts; i++)
        group->counts[i] += (point->counts[i] - group->counts[i]) / count;
}

void judge_points(Points *points, Tolerance tolerance, Groups *groups)
{
    Comparison comparison;
    Buf text = {0};

    for (size_t i = 0; i < points->count; i++) {
        Point *point = &points->points[i];
        if (!point_is_judged(point))
            continue;
        point->expected = class_expectation(point);
        if (point->mode != MODE_UOPS && !isnan(point->predicted))
            use_prediction(points, point, tolerance, &text);
        compare_point(point, &comparison);
        point->verdict = comparison_verdict(&comparison, tolerance, NULL);
        join_group(groups, point);
    }
    for (size_t i = 0; i < groups->groups.count; i++) {
        Group *group = groups->groups.entries[i].value;
        compare(group->first, group->mean, group->expected, group->counts, &comparison);
        buf_clear(&text);
        group->verdict = comparison_verdict(&comparison, tolerance, &text);
        group->distance = comparison_distance(&comparison);
        group->differs = points_intern(points, buf_text(&text));
    }
    buf_free(&text);
}

void groups_free(Groups *groups)
{
    map_free(&groups->groups);
    arena_free(&groups->arena);
}
