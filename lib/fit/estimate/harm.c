#include "stages.h"

/* Whether a row must keep the point as near as it is. One that is set aside may be right too. */
static bool is_witness(const Point *point)
{
    return !point->chainless && point->probe.kind != PROBE_DESTINATION &&
           point->probe.variety != OTHER_DATA &&
           (!point->objection || point->confirms ||
            (point->verdict == VERDICT_OK && point_is_repeated(point)));
}

static double allowed_miss(const Point *point)
{
    return 1e-9 + fmax(point->tolerance.absolute,
                       point->tolerance.relative * (point->counters ? 0 : point->net));
}

double subject_gain(const Subject *subject, const Cost *base, const Cost *trial)
{
    double gain = 0;

    for (EACH_POINT(point, subject)) {
        if (!is_witness(point))
            continue;
        const double before = point_miss(point, base), after = point_miss(point, trial);
        if (after > fmax(before + 1e-9, allowed_miss(point)))
            return -INFINITY;
        gain += before - after;
    }
    return gain;
}

/* Writes the condition that spares a point of unusual operands. False if there is none. */
static bool spare(const Subject *subject, const Point *point, char *when, size_t size)
{
    const Opcode *opcode = subject->opcode;
    const uint64_t reads = point->snippet.chain.reads, rest = reads & (reads - 1);
    const int first = reads ? __builtin_ctzll(reads) + opcode->ndefs : 0;

    if (point->probe.variety == INDEXED && index_operand(opcode) < OPERAND_LIMIT)
        snprintf(when, size, "op%d=%%noreg", index_operand(opcode));
    else if (point->probe.kind == PROBE_SAME_REGISTER && reads)
        snprintf(when, size, "op%d!=op%d", rest ? __builtin_ctzll(rest) + opcode->ndefs : 0, first);
    else
        return false;
    return true;
}

/* To an LEA the address is its work, so a plain one says nothing of one with an index. */
static bool lacks_indexed_point(const Subject *subject, Quantity quantity)
{
    if (!is_lea(subject->opcode))
        return false;
    for (EACH_POINT(point, subject))
        if (point_quantity(point) == quantity && point->snippet.indexed && !point->objection)
            return false;
    return !subject->points[0]->snippet.bare;
}

/* A division's model may have the time for easy data, or for hard data, or anything between. */
static bool lies_between(const Subject *subject, const Point *other)
{
    const Sample *usual = &subject->samples[point_quantity(other)];
    const double model = point_figure(other, &subject->prior), slack = allowed_miss(other);

    return usual->count && fabs(other->net - usual->mean) > 2 * slack &&
           model >= fmin(usual->mean, other->net) - slack &&
           model <= fmax(usual->mean, other->net) + slack;
}

void keep_if_harmless(Subject *subject, Quantity quantity)
{
    char *when = subject->when[quantity];
    const char *harm = NULL;

    if (!subject_moved(subject, quantity))
        return;
    if (lacks_indexed_point(subject, quantity))
        spare(subject, &(Point){.probe.variety = INDEXED}, when, sizeof subject->when[0]);
    for (EACH_POINT(point, subject)) {
        if (point_quantity(point) != quantity)
            continue;
        if (point->probe.variety == OTHER_DATA && lies_between(subject, point))
            harm = "the time depends on the data, and the model's lies in its range";
        if (is_witness(point) && point_miss(point, &subject->prior) <= allowed_miss(point) &&
            point_miss(point, &subject->fitted) > allowed_miss(point) &&
            !spare(subject, point, when, sizeof subject->when[0]))
            harm = "a row would break other points of the opcode";
    }
    if (harm) {
        subject_revert(subject, quantity);
        subject->unmended[quantity] = harm;
        subject->harmful[quantity] = true;
        *when = '\0';
    }
}
