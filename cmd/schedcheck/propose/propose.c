#include "propose.h"

#include "ballot.h"
#include "fit.h"
#include "operands.h"

#include <stdlib.h>

static bool bears_on(const Samples *samples, const Point *point, Field field)
{
    return field_mode(field) == point->mode || (field == FIELD_RESOURCES && point->counters) ||
           (field == FIELD_UOPS && point->mode == MODE_THROUGHPUT && samples->uops_inferred);
}

/* A fix goes only to a point whose own value it comes near. */
static bool is_mended(const Evidence *evidence, const Samples *samples, const Point *point)
{
    const FieldFit fit = {evidence, point->mode == MODE_LATENCY ? FIELD_LATENCY : FIELD_RESOURCES};
    const double value = costs_value(&fit, &samples->patched);

    return point->counters ||
           fabs(point->value - value) <=
               fmax(sample_slack(&samples->values[point->mode]), NEAR_ENOUGH * point->value);
}

static bool differs_in_operations(const Point *point)
{
    const ClassEntry *entry = point->snippet.entry;

    for (size_t i = 0; point->counters && i < point->counters->count; i++) {
        const Counter *counter = &point->counters->list[i];
        if ((counter->kind == COUNTS_MICRO_OPS || counter->kind == COUNTS_INSTRUCTIONS) &&
            fabs(point->counts[i] - counter_expects(counter, entry->pressure, entry->costs.uops)) >
                0.1)
            return true;
    }
    return false;
}

static void explain(Points *points, const Evidence *evidence, const Samples *samples, Point *point)
{
    Buf fix = {0};

    point->no_fix = point->objection ? point->objection : samples->unusable[point->mode];
    if (point->no_fix)
        return;
    for (Field field = 0; field < FIELD_COUNT; field++) {
        if (bears_on(samples, point, field) && samples->fix[field])
            buf_printf(&fix, "%s%s", fix.length ? "; " : "", samples->fix[field]);
        else if (bears_on(samples, point, field) && samples->no_fix[field])
            point->no_fix = samples->no_fix[field];
    }
    if (fix.length && is_mended(evidence, samples, point)) {
        point->fix = points_intern(points, fix.data);
        point->no_fix = NULL;
    } else if (!point->no_fix) {
        point->no_fix = differs_in_operations(point)
                            ? "the counter counts operations, so it says nothing of cycles"
                            : "the difference is within the noise";
    }
    buf_free(&fix);
}

static void settle_class(Points *points, Evidence *evidence, Proposal *proposal)
{
    evidence_gather(evidence, MODE_LATENCY);
    settle_field(evidence, FIELD_LATENCY, proposal);
    evidence_gather(evidence, MODE_UOPS);
    evidence_gather(evidence, MODE_THROUGHPUT);
    settle_field(evidence, FIELD_UOPS, proposal);
    settle_field(evidence, FIELD_RESOURCES, proposal);
    for (Samples *samples = evidence->opcodes; samples != evidence->opcodes + evidence->count;
         samples++) {
        settle_operands(points, evidence->entry, samples, proposal);
        for (size_t i = 0; i < samples->npoints; i++) {
            Point *point = samples->points[i];
            if ((point->verdict == VERDICT_MISMATCH || point->artefact) && !point->fix &&
                !point->no_fix)
                explain(points, evidence, samples, point);
        }
    }
}

void propose_patch(Points *points, Tolerance tolerance, size_t min_points, Proposal *proposal)
{
    Evidence evidence = {.tolerance = tolerance, .min_points = min_points};
    Point **judged = (Point **)xcalloc(points->count, sizeof *judged);
    size_t count = 0;

    for (size_t i = 0; i < points->count; i++)
        if (point_is_judged(&points->points[i]))
            judged[count++] = &points->points[i];
    points_sort(judged, count);
    for (size_t at = 0; at < count;) {
        at += evidence_open(&evidence, judged + at, count - at);
        settle_class(points, &evidence, proposal);
    }
    arena_free(&evidence.arena);
    free((void *)judged);
}
