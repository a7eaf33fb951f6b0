#include "rows.h"

#include "estimate/stages.h"

#include <stdlib.h>

/* What the subject costs for any operands. */
static const Cost *general_cost(const Subject *subject, Field field)
{
    return *subject->when[field_quantity(field)] ? &subject->prior : &subject->fitted;
}

static bool is_changed(const Subject *subject, Field field)
{
    return !field_equal(field, general_cost(subject, field), &subject->prior);
}

/* The subject's cost if the field were that of `value`. */
static Cost cost_with(const Subject *subject, Field field, const Cost *value)
{
    Cost cost = subject->fitted;

    field_copy(field, &cost, value);
    if (field == FIELD_LATENCY && subject->npoints)
        fit_operands(subject, &cost);
    return cost;
}

/* Whether the subject can do without a row of its own if its class has this value. */
static bool suits(const Subject *subject, Field field, const Cost *value)
{
    if (field_equal(field, general_cost(subject, field), value))
        return true;
    if (!subject->npoints || *subject->when[field_quantity(field)] ||
        (field == FIELD_UOPS && is_changed(subject, field)))
        return false;
    /* Read advances could make up for any latency that is too long. */
    const Sample *own = &subject->samples[LATENCY];
    if (field == FIELD_LATENCY && own->count && value->latency > own->mean + sample_slack(own))
        return false;
    const Cost cost = cost_with(subject, field, value);
    return subject_gain(subject, &subject->fitted, &cost) > -INFINITY;
}

/* Points speak for the untimed opcodes of their class too, but not of operands, whose numbers
 * differ between opcodes. Without points a class row must reach no opcode that is to stay, none
 * that a core's own rows go on to multiply, and none for operands of which nothing is known. */
static bool bars_class_row(Model *model, const Subject *subject, Field field)
{
    const SchedClass *class = subject->class;

    if (subject->npoints)
        return class->split_off || field == FIELD_LATENCIES || field == FIELD_ADVANCES;
    return !is_changed(subject, field) || class->passes || !class->valid || !*class->name ||
           class->id != subject->opcode->class_id || class_name_is_shared(model, class);
}

/* Two values can both be within the tolerance of most opcodes. A few noisy ones must not then drag
 * the class to the value that suits the others less. */
static bool improves_class(const Subject class[], size_t count, Field field, const Cost *value)
{
    double gain = 0;

    for (const Subject *subject = class; subject < class + count; subject++) {
        const Cost before = cost_with(subject, field, &subject->prior);
        const Cost after = cost_with(subject, field, value);
        for (EACH_POINT(point, subject))
            if (!point->objection && suits(subject, field, value))
                gain += point_miss(point, &before) - point_miss(point, &after);
    }
    return gain >= 0;
}

/* The subject whose value the class takes, or NULL. On a tie the class stays as it is, unless all
 * of its timed opcodes agree. */
static const Subject *elect(Model *model, const Subject class[], size_t count, Field field)
{
    const Subject *const end = class + count, *winner = NULL;
    size_t fewest = 0;

    for (const Subject *subject = class; subject < end; subject++) {
        if (bars_class_row(model, subject, field))
            return NULL;
        fewest += is_changed(subject, field);
    }
    for (const Subject *candidate = class; candidate < end; candidate++) {
        const Subject *first = class;
        size_t nrows = 1;
        while (!field_equal(field, &first->fitted, &candidate->fitted))
            first++;
        if (first != candidate || !is_changed(candidate, field))
            continue;
        for (const Subject *subject = class; subject < end && nrows <= fewest; subject++)
            nrows += !suits(subject, field, &candidate->fitted);
        const bool unanimous = nrows == 1 && fewest == 1 && !winner && candidate->npoints;
        if ((nrows < fewest || unanimous) &&
            improves_class(class, count, field, &candidate->fitted)) {
            winner = candidate;
            fewest = nrows;
        }
    }
    return winner;
}

/* A row without a condition has the value that the subject costs for any operands. */
static const Row *add_row(Rows *rows, const Model *model, Row row)
{
    const Cost *cost = *row.when ? &row.subject->fitted : general_cost(row.subject, row.field);
    SCOPED(buf_free) Buf text = {0};

    field_spell(row.field, model, row.subject->class, cost, &text);
    if (!text.length)
        buf_puts(&text, "none");
    row.value = map_add(&rows->values, text.data, text.length)->key;
    PUSH(rows->list, rows->count, arena_copy(&rows->arena, &row, sizeof row));
    return rows->list[rows->count - 1];
}

void rows_choose(Rows *rows, Model *model, Subject class[], size_t count, Field field)
{
    const Subject *winner = elect(model, class, count, field);
    const Cost value = winner ? winner->fitted : (Cost){0};
    const Row *class_row =
        winner ? add_row(rows, model, (Row){winner, field, true, .when = ""}) : NULL;

    for (Subject *subject = class; subject < class + count; subject++) {
        const char *when = subject->when[field_quantity(field)];
        if (winner && suits(subject, field, &value)) {
            subject->fitted = *when ? subject->fitted : cost_with(subject, field, &value);
            subject->rows[field] = class_row;
        } else if (winner || is_changed(subject, field)) {
            subject->rows[field] = add_row(rows, model, (Row){subject, field, .when = ""});
        }
        if (*when && !field_equal(field, &subject->fitted, &subject->prior))
            subject->rows[field] = add_row(rows, model, (Row){subject, field, .when = when});
    }
}

void rows_free(Rows *rows)
{
    free(rows->list);
    map_free(&rows->values);
    arena_free(&rows->arena);
}
