/* Why a run costs more or less than another, and where. */
#include "runs.h"

#include "lib/order.h"

#include <math.h>
#include <stdlib.h>

enum { RENAME_LIMIT = 256 }; /* changes among which a function's other name is sought */
#define SAME_WORK 0.02       /* by which a renamed function's instructions may differ */

static const Part absent = {.function = "", .source = "", .own_function = "", .own_source = ""};

static Change change_of(const Part *old, const Part *new, Cost cost)
{
    Change change = {old ? old : &absent, new ? new : &absent, new ? new : old, 0};

    change.delta = change.new->costs[cost] - change.old->costs[cost];
    return change;
}

static int compare_changes(const void *left, const void *right)
{
    const Change *a = left, *b = right;

    ORDER_BY(fabs(b->delta), fabs(a->delta));
    return strcmp(a->named->function, b->named->function);
}

/* The line that runs the most instructions: it tends to stay that through a change. */
static const char *busiest_line(const Part *function)
{
    const Part *most = &absent;

    for (const Part *line = function->lines; line; line = line->next)
        if (line->costs[INSTRUCTIONS] > most->costs[INSTRUCTIONS] ||
            (line->costs[INSTRUCTIONS] == most->costs[INSTRUCTIONS] &&
             strcmp(line->source, most->source) < 0))
            most = line;
    return most->source;
}

static bool has_line(const Part *function, const char *source)
{
    const Part *line = function->lines;

    while (line && strcmp(line->source, source) != 0)
        line = line->next;
    return line && *source;
}

/* A function that is gone and one that is new are the same if they do as much work, or do it in
 * the same place. */
static void join_renamed(Changes *list, Cost cost)
{
    const Change *end = list->changes + MIN(list->count, RENAME_LIMIT);

    for (Change *gone = list->changes; gone < end; gone++) {
        const double work = gone->old->costs[INSTRUCTIONS];
        const char *place = busiest_line(gone->old);

        for (Change *come = list->changes; work > 0 && come < end && gone->new == &absent; come++) {
            if (come->old != &absent ||
                (fabs(come->new->costs[INSTRUCTIONS] - work) > SAME_WORK * work &&
                 !has_line(come->new, place)))
                continue;
            *gone = change_of(gone->old, come->new, cost);
            *come = change_of(&absent, &absent, cost);
        }
    }
}

Changes function_changes(const Run *old, const Run *new, Cost cost)
{
    Changes list = {xcalloc(old->functions.count + new->functions.count, sizeof(Change)), 0};

    for (size_t i = 0; i < new->functions.count; i++) {
        const MapEntry *entry = &new->functions.entries[i];
        list.changes[list.count++] =
            change_of(map_get(&old->functions, entry->key, entry->length), entry->value, cost);
    }
    for (size_t i = 0; i < old->functions.count; i++) {
        const MapEntry *entry = &old->functions.entries[i];
        if (!map_get(&new->functions, entry->key, entry->length))
            list.changes[list.count++] = change_of(entry->value, NULL, cost);
    }
    qsort(list.changes, list.count, sizeof *list.changes, compare_changes);
    join_renamed(&list, cost);
    qsort(list.changes, list.count, sizeof *list.changes, compare_changes);
    return list;
}

/* The line of `dear` that costs most beyond the one `shift` further down in `cheap`, with that one
 * as its old side. `excess` gets the sum over all the lines, which is least for the true shift. */
static Change dearest_line(const Part *dear, const Part *cheap, long shift, Cost cost,
                           double *excess)
{
    Change best = change_of(&absent, &absent, cost);
    SCOPED(map_free) Map others = {0};

    for (Part *line = cheap->lines; line; line = line->next) {
        const long number = parse_source_line(line->source).line - shift;
        MapEntry *entry = map_add(&others, VALUE_KEY(number));
        if (!entry->value || line->costs[cost] > ((Part *)entry->value)->costs[cost])
            entry->value = line;
    }
    for (const Part *line = dear->lines; line; line = line->next) {
        const long number = parse_source_line(line->source).line;
        const Change change = change_of(map_get(&others, VALUE_KEY(number)), line, cost);

        *excess += fmax(change.delta, 0);
        if (change.delta > best.delta ||
            (change.delta == best.delta && strcmp(line->source, best.named->source) < 0))
            best = change;
    }
    return best;
}

/* An edit above a function moves its lines. They stayed, or moved as the busiest one did. */
Change line_change(const Change *function, Cost cost)
{
    const bool grew = function->delta > 0;
    const Part *dear = grew ? function->new : function->old,
               *cheap = grew ? function->old : function->new;
    double excess[2] = {0};
    const Change stayed = dearest_line(dear, cheap, 0, cost, &excess[0]);
    const long shift =
        parse_source_line(busiest_line(cheap)).line - parse_source_line(busiest_line(dear)).line;
    const Change moved = dearest_line(dear, cheap, shift, cost, &excess[1]);
    const Change best = excess[1] < excess[0] ? moved : stayed;

    if (best.new == &absent)
        return *function;
    return grew ? best : change_of(best.new, best.old == &absent ? NULL : best.old, cost);
}

/* By how many times `dear` has more of a count than `cheap`; at least 1. */
static double times_more(const double dear[], const double cheap[], Cost count)
{
    return cheap[count] > 0 ? fmax(dear[count] / cheap[count], 1) : 1;
}

/* The cost, from `first` up to `end`, that grew most beyond the work; `otherwise` if none did. */
static Cost most_grown(const double dear[], const double cheap[], double work, Cost first, Cost end,
                       Cost otherwise)
{
    double most = 0;

    for (Cost c = first; c < end; c++)
        if (dear[c] - work * cheap[c] > most)
            most = dear[c] - work * cheap[c], otherwise = c;
    return otherwise;
}

/* Twice the work takes twice the cycles of every cause, and a stall that grew may only have taken
 * the place of another. So a stall is blamed for what it grew beyond both, and the instructions for
 * their share of each cause. */
Cost cause_of(const Change *change, Cost *part)
{
    const bool grew = change->new->costs[CYCLES] > change->old->costs[CYCLES];
    const double *dear = (grew ? change->new : change->old)->costs,
                 *cheap = (grew ? change->old : change->new)->costs;
    const double work = times_more(dear, cheap, INSTRUCTIONS);
    Cost cause = most_grown(dear, cheap, work, FRONT_END, MEMORY + 1, RETIRING);
    double stall = dear[cause] - work * cheap[cause],
           instructions = dear[RETIRING] - cheap[RETIRING];

    for (Cost c = FRONT_END; c <= MEMORY; c++) {
        stall -= fmax(cheap[c] - dear[c], 0);
        instructions += fmax(fmin(dear[c], work * cheap[c]) - cheap[c], 0);
    }
    /* The front end's work is to follow branches, and a call that is no longer inlined adds two. */
    if (cause == FRONT_END)
        stall -= (times_more(dear, cheap, BRANCHES) - 1) * cheap[CYCLES];
    if (instructions > 0 && instructions >= stall)
        cause = RETIRING;
    *part = cause == CORE     ? most_grown(dear, cheap, work, PORT_BOUND, L1_BOUND, cause)
            : cause == MEMORY ? most_grown(dear, cheap, work, L1_BOUND, COST_COUNT, cause)
                              : cause;
    return cause;
}
