#include "sweep.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define AS_NAME(constant, name) name,
const char *const point_columns[P_COUNT] = {POINT_FIELDS(AS_NAME)};

/* Writes the name of the set to which a point belongs; false leaves the point out. */
typedef bool Sorter(const SweepPoint *point, Buf *name);

const char *set_field(const PointSet *set, PointField field)
{
    return set->points[0]->field[field];
}

static bool holds(const SweepPoint *point, PointField field, const char *text)
{
    return !strcmp(point->field[field], text);
}

static bool is_judged(const SweepPoint *point)
{
    return point->state == POINT_OK || point->state == POINT_MISMATCH;
}

static PointState state_of(const SweepPoint *point)
{
    if (*point->field[P_ERROR] || holds(point, P_CLUSTER, "error") ||
        holds(point, P_VERDICT, "error"))
        return POINT_FAILED;
    if (*point->field[P_VALUE] ? !(point->value >= 0) : !*point->field[P_MEASUREMENTS])
        return POINT_FAILED;
    if (!*point->field[P_VERDICT])
        return POINT_MEASURED;
    if (holds(point, P_VERDICT, "ok"))
        return POINT_OK;
    return holds(point, P_VERDICT, "mismatch") ? POINT_MISMATCH : POINT_UNKNOWN;
}

static void summarise(PointSet *set)
{
    double values = 0, nvalues = 0, expected = 0, nexpected = 0;

    set->min = set->max = set->distance = NAN;
    for (size_t i = 0; i < set->count; i++) {
        const SweepPoint *point = set->points[i];
        if (!isnan(point->value))
            values += point->value, nvalues++;
        if (!isnan(point->expected))
            expected += point->expected, nexpected++;
        set->min = fmin(set->min, point->value);
        set->max = fmax(set->max, point->value);
    }
    set->mean = nvalues > 0 ? values / nvalues : NAN;
    set->expected = nexpected > 0 ? expected / nexpected : NAN;
}

/* The sets come in the order of their first points. */
static PointSets split(Arena *arena, const PointSet *whole, Sorter *sorter)
{
    size_t *numbers = xcalloc(whole->count + 1, sizeof *numbers); /* each point's set, from 1 */
    Map names = {0};
    Buf name = {0};

    for (size_t i = 0; i < whole->count; i++, buf_clear(&name))
        if (sorter(whole->points[i], &name))
            numbers[i] = map_intern(&names, buf_text(&name)) + 1;
    const PointSets sets = {arena_alloc(arena, names.count, sizeof *sets.list), names.count};
    for (size_t i = 0; i < whole->count; i++)
        if (numbers[i])
            sets.list[numbers[i] - 1].count++;
    for (PointSet *set = sets.list; set < sets.list + sets.count; set++)
        *set = (PointSet){.points = arena_alloc(arena, set->count, sizeof *set->points)};
    for (size_t i = 0; i < whole->count; i++) {
        PointSet *set = numbers[i] ? &sets.list[numbers[i] - 1] : NULL;
        if (set)
            set->points[set->count++] = whole->points[i];
    }
    for (size_t i = 0; i < sets.count; i++)
        summarise(&sets.list[i]);
    free(numbers);
    map_free(&names);
    buf_free(&name);
    return sets;
}

static bool name_by(const SweepPoint *point, Buf *name, PointField first, PointField second)
{
    buf_puts(name, point->field[first]);
    buf_putc(name, '\t');
    buf_puts(name, point->field[second]);
    return true;
}

static bool by_sweep(const SweepPoint *point, Buf *name)
{
    return name_by(point, name, P_CPU, P_MODE);
}

static bool by_class(const SweepPoint *point, Buf *name)
{
    return is_judged(point) && name_by(point, name, P_CLASS_ID, P_CLASS);
}

/* schedcheck may judge a class's noise in several groups, which their distances tell apart. */
static bool by_group(const SweepPoint *point, Buf *name)
{
    if (!*point->field[P_CLASS_VERDICT])
        return name_by(point, name, P_CLUSTER, P_VERDICT);
    buf_puts(name, point->field[P_CLUSTER]);
    buf_putc(name, '\t');
    return name_by(point, name, P_CLASS_VERDICT, P_CLASS_DISTANCE);
}

static bool by_cluster(const SweepPoint *point, Buf *name)
{
    buf_puts(name, point->field[P_CLUSTER]);
    return point->state != POINT_FAILED && name->length && !holds(point, P_CLUSTER, "noise");
}

static bool by_unstable_opcode(const SweepPoint *point, Buf *name)
{
    return holds(point, P_STABLE, "0") && name_by(point, name, P_OPCODE, P_CONFIG);
}

static bool by_unclustered_point(const SweepPoint *point, Buf *name)
{
    const bool unclustered = *point->field[P_CLUSTER] ? holds(point, P_CLUSTER, "noise")
                                                      : point->state == POINT_MEASURED;
    if (!unclustered || point->state == POINT_FAILED)
        return false;
    buf_printf(name, "%p", (const void *)point);
    return true;
}

static bool by_reason(const SweepPoint *point, Buf *name)
{
    return point->state == POINT_UNKNOWN && name_by(point, name, P_ERROR, P_REASON);
}

static bool by_failure(const SweepPoint *point, Buf *name)
{
    buf_puts(name, point->field[*point->field[P_ERROR] ? P_ERROR : P_REASON]);
    return point->state == POINT_FAILED;
}

/* Mismatches first and NaN last; ties keep the stream's order, so that the page is always the same.
 */
static int compare_ranks(const void *left, const void *right)
{
    const PointSet *a = left, *b = right;
    const double x = fmin(a->rank, INFINITY), y = fmin(b->rank, INFINITY);

    if (a->mismatch != b->mismatch)
        return b->mismatch - a->mismatch;
    if (x != y)
        return x < y ? -1 : 1;
    return (a->points[0] > b->points[0]) - (a->points[0] < b->points[0]);
}

typedef enum { WORST_FIRST, LOWEST_FIRST, WIDEST_FIRST, LARGEST_FIRST } Order;

static PointSets sorted(PointSets sets, Order order)
{
    for (PointSet *set = sets.list; set < sets.list + sets.count; set++)
        set->rank =
            (double[]){-set->distance, set->mean, set->min - set->max, -(double)set->count}[order];
    qsort(sets.list, sets.count, sizeof *sets.list, compare_ranks);
    return sets;
}

/* Takes schedcheck's verdict on the centroid; failing that, those on the points. */
static void judge(PointSet *group)
{
    for (size_t i = 0; i < group->count; i++) {
        const SweepPoint *point = group->points[i];
        const PointField verdict = *point->field[P_CLASS_VERDICT] ? P_CLASS_VERDICT : P_VERDICT;
        group->mismatch = group->mismatch || holds(point, verdict, "mismatch");
        group->distance = fmax(group->distance, number_of(point->field[P_CLASS_DISTANCE]));
    }
    if (isnan(group->distance))
        group->distance = fabs(group->mean - group->expected);
}

static void gather_classes(Sweep *sweep, Arena *arena, Map *ids)
{
    sweep->classes = split(arena, &sweep->all, by_class);
    for (size_t i = 0; i < sweep->classes.count; i++) {
        PointSet *class = &sweep->classes.list[i];
        class->id = html_id(ids, sweep->id, set_field(class, P_CLASS));
        class->groups = split(arena, class, by_group);
        for (size_t j = 0; j < class->groups.count; j++)
            judge(&class->groups.list[j]);
        sorted(class->groups, WORST_FIRST);
        class->mismatch = class->groups.list[0].mismatch;
        class->distance = class->groups.list[0].distance;
        sweep->nfindings += class->mismatch;
        for (size_t j = 0; j < class->count; j++) {
            class->points[j]->priority = class->mismatch ? PRIORITY_FINDING : PRIORITY_AGREES;
            class->points[j]->card = class->id;
        }
    }
    sorted(sweep->classes, WORST_FIRST);
}

static void gather_sweep(Sweep *sweep, Arena *arena, Map *ids)
{
    sweep->cpu = set_field(&sweep->all, P_CPU);
    sweep->mode = set_field(&sweep->all, P_MODE);
    sweep->id = html_id(ids, sweep->cpu, sweep->mode);
    for (size_t i = 0; i < sweep->all.count; i++) {
        const SweepPoint *point = sweep->all.points[i];
        sweep->clustered = sweep->clustered || *point->field[P_CLUSTER];
        sweep->by_port = sweep->by_port || strchr(point->field[P_MEASUREMENTS], ' ') ||
                         (!*point->field[P_VALUE] && point->state != POINT_FAILED);
    }
    gather_classes(sweep, arena, ids);
    sweep->clusters = sorted(split(arena, &sweep->all, by_cluster), LOWEST_FIRST);
    for (size_t i = 0; i < sweep->clusters.count && !sweep->classes.count; i++)
        sweep->clusters.list[i].id =
            html_id(ids, sweep->id, set_field(&sweep->clusters.list[i], P_CLUSTER));
    sweep->unstable = sorted(split(arena, &sweep->all, by_unstable_opcode), WIDEST_FIRST);
    sweep->unclustered = split(arena, &sweep->all, by_unclustered_point);
    sweep->unknown = sorted(split(arena, &sweep->all, by_reason), LARGEST_FIRST);
    sweep->failed = sorted(split(arena, &sweep->all, by_failure), LARGEST_FIRST);
}

static PointSet all_points(Arena *arena, const Sheet *sheets, size_t nsheets)
{
    PointSet all = {0};
    size_t count = 0;

    for (size_t i = 0; i < nsheets; i++)
        count += sheets[i].type->kind == SHEET_POINTS ? sheets[i].nrows : 0;
    SweepPoint *point = arena_alloc(arena, count, sizeof *point);
    all.points = arena_alloc(arena, count, sizeof *all.points);
    for (const Sheet *sheet = sheets; sheet < sheets + nsheets; sheet++) {
        for (size_t row = 0; sheet->type->kind == SHEET_POINTS && row < sheet->nrows; row++) {
            point->field = sheet->cells + row * P_COUNT;
            point->value = number_of(point->field[P_VALUE]);
            point->expected = number_of(point->field[P_EXPECTED]);
            point->state = state_of(point);
            point->priority = point->state == POINT_FAILED ? PRIORITY_FAILED : PRIORITY_FINDING;
            all.points[all.count++] = point++;
        }
    }
    return all;
}

void sweeps_gather(Sweeps *sweeps, const Sheet *sheets, size_t nsheets, Map *ids)
{
    *sweeps = (Sweeps){0};
    const PointSet all = all_points(&sweeps->arena, sheets, nsheets);
    const PointSets sets = split(&sweeps->arena, &all, by_sweep);

    sweeps->count = sets.count;
    sweeps->list = arena_alloc(&sweeps->arena, sets.count, sizeof *sweeps->list);
    for (size_t i = 0; i < sets.count; i++) {
        sweeps->list[i] = (Sweep){.all = sets.list[i], .tooltips = &sweeps->tooltips};
        gather_sweep(&sweeps->list[i], &sweeps->arena, ids);
    }
}
