/* What the points of snippets(1), which time one pair of operands each, show together. */
#include "judge.h"

#include <stdlib.h>

enum { WITNESSES = 2 };

/* What the whole stream says of one opcode. */
typedef struct OpcodeSummary {
    double throughput; /* the fastest; 0 if it was not timed */
    double *errors;    /* of the round trips in which it is the helper */
    size_t nerrors;
    double median;                        /* of those */
    const ClassEntry *classes[WITNESSES]; /* the first few that take such a trip */
    const struct OpcodeSummary *partner;  /* the helper in its own round trip, or NULL */
    double own_error;
    bool stays; /* it has a chain within one register file, which tells its latency */
} OpcodeSummary;

static OpcodeSummary *summary_of(Map *summaries, const Opcode *opcode)
{
    return map_object(summaries, POINTERS(opcode), sizeof(OpcodeSummary));
}

static void note_chain(Point *point, Map *summaries)
{
    const bool idiom = point->probe.kind == PROBE_SAME_REGISTER && point->snippet.idiom;

    point->chainless = (idiom || point->expected == 0) && point->value < SHORTEST_LINK;
    if (!point->probe.crossing)
        summary_of(summaries, point->snippet.opcode)->stays = true;
    /* Models often lack the advance of a register beside a load, which is no error of the helper.
     */
    if (point->probe.crossing && (!(point->snippet.opcode->flags & OPCODE_LOAD) ||
                                  point->snippet.chain.reads & point->snippet.main_reads)) {
        OpcodeSummary *helper = summary_of(summaries, point->probe.crossing);
        const double error = point->value - point->expected;
        PUSH(helper->errors, helper->nerrors, error);
        if (helper->classes[0] != point->snippet.entry)
            helper->classes[helper->classes[0] != NULL] = point->snippet.entry;
        OpcodeSummary *own = summary_of(summaries, point->snippet.opcode);
        own->own_error = own->partner ? fmin(own->own_error, error) : error;
        own->partner = helper;
    }
}

/* Copies with one destination should run as fast as any others. */
static void judge_destination(Point *point, const OpcodeSummary *own)
{
    const double usual = own->throughput > 0 ? own->throughput : point->expected;

    point->chainless =
        point->snippet.false_dependency || point->value < fmax(SHORTEST_LINK, 1.4 * usual);
}

/* The trips of one class alone do not speak against the helper. Nor can it be off by more than its
 * own trip is, or its partner would need a row that only cancels this one. */
static double median_error(const OpcodeSummary *helper)
{
    const double median = helper->classes[1] ? round(helper->median) : 0;
    const double own = helper->partner ? round(helper->own_error) : median;

    return fmax(fmin(own, 0), fmin(median, fmax(own, 0)));
}

/* A round trip between register files does not say how it divides. A model is right about most
 * opcodes, so the error that most trips with one helper share is taken to be that helper's. If
 * trips over MOVPQIto64rr are 2, 2, 2 and 5 cycles too slow, it takes 2 more, and one opcode 3.
 * The helper for the way back has fewer trips to go by, so it gets the rest of its own. */
static double helper_error(const OpcodeSummary *helper)
{
    const OpcodeSummary *partner = helper->partner;

    if (helper->stays && !partner)
        return 0;
    return partner && partner->nerrors > helper->nerrors
               ? round(helper->own_error) - median_error(partner)
               : median_error(helper);
}

static void divide_round_trip(Point *point, Map *summaries)
{
    const OpcodeSummary *own = summary_of(summaries, point->snippet.opcode);

    point->probe.helper_error = own->nerrors
                                    ? point->value - point->expected - helper_error(own)
                                    : helper_error(summary_of(summaries, point->probe.crossing)) +
                                          helper_error(summary_of(summaries, point->probe.onward));
}

void judge_probes(Points *points)
{
    SCOPED(map_free) Map summaries = {0};

    for (size_t i = 0; i < points->count; i++) {
        Point *point = &points->points[i];
        if (!point_is_judged(point) || !point->probe.kind)
            continue;
        OpcodeSummary *own = summary_of(&summaries, point->snippet.opcode);
        if (point->mode == MODE_THROUGHPUT)
            own->throughput =
                own->throughput > 0 ? fmin(own->throughput, point->value) : point->value;
        else if (point->snippet.chain.reads)
            note_chain(point, &summaries);
    }
    for (size_t i = 0; i < summaries.count; i++) {
        OpcodeSummary *summary = summaries.entries[i].value;
        if (summary->nerrors)
            summary->median = median_of(summary->errors, summary->nerrors);
        free(summary->errors);
    }
    for (size_t i = 0; i < points->count; i++) {
        Point *point = &points->points[i];
        if (!point_is_judged(point) || point->mode != MODE_LATENCY || !point->probe.kind)
            continue;
        if (point->probe.kind == PROBE_DESTINATION)
            judge_destination(point, summary_of(&summaries, point->snippet.opcode));
        else if (point->probe.crossing && point->snippet.chain.reads)
            divide_round_trip(point, &summaries);
        point->net = point->value - point->probe.helper_cycles - point->probe.helper_error;
    }
}
