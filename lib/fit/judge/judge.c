#include "judge.h"

#include "lib/order.h"
#include "lib/text.h"

#include <stdlib.h>

/* So that 3.1 is within 0.1 of 3, although binary fractions say otherwise. */
static const double ROUNDING = 1e-9;

static int ascending(const void *left, const void *right)
{
    return COMPARE(*(const double *)left, *(const double *)right);
}

double median_of(double values[], size_t count)
{
    qsort(values, count, sizeof *values, ascending);
    return values[count / 2];
}

bool tolerates(Tolerance tolerance, double measured, double expected)
{
    return fabs(measured - expected) <=
           fmax(tolerance.absolute, tolerance.relative * expected) + ROUNDING;
}

static Tolerance point_tolerance(const Point *point, Tolerance tolerance)
{
    if (tolerance.given || !point_is_repeated(point))
        return tolerance;
    /* The curve that a core's parameters give is only a sketch. */
    if (point->mode == MODE_STRUCTURE)
        return (Tolerance){.absolute = tolerance.absolute, .relative = 0.25};
    /* Counts are whole, and a large one that is inferred may be a little off. */
    if (point->mode == MODE_UOPS)
        return (Tolerance){.absolute = 0.5, .relative = 0.2};
    /* 0.1 cycle would not tell three ports from four. */
    return (Tolerance){.absolute = point->mode == MODE_THROUGHPUT ? 0.03 : tolerance.absolute,
                       .relative = 0.04};
}

void compare_values(const Point *like, const Ports *ports, double value, double expected,
                    const double *counts, Comparison *comparison)
{
    double expectations[COUNTER_LIMIT];

    if (like->counters)
        counters_expect(like->counters, like->snippet.entry->model, ports, expectations);
    comparison->count = !like->counters;
    comparison->names[0] = mode_names[like->mode];
    comparison->measured[0] = value;
    comparison->expected[0] = expected;
    for (size_t i = 0; like->counters && i < like->counters->count; i++) {
        const Counter *counter = &like->counters->list[i];
        if (!counter_is_judged(counter))
            continue;
        comparison->names[comparison->count] = counter->name;
        comparison->measured[comparison->count] = counts[i];
        comparison->expected[comparison->count++] = expectations[i];
    }
}

void compare_point(const Point *point, Comparison *comparison)
{
    compare_values(point, &point->snippet.entry->cost.ports, point->value, point->expected,
                   point->counts, comparison);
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

double cost_figure(const Point *point, Mode mode, const Cost *cost)
{
    const ClassEntry *entry = point->snippet.entry;
    const PortMap *map = &entry->facts->ports;
    Ports ports = cost->ports;

    if (mode != MODE_THROUGHPUT)
        return mode == MODE_LATENCY ? cost->latency : ports.uops;
    if (map->llvm && ports.uops == entry->cost.ports.uops &&
        ports_equal(&ports, &entry->cost.ports))
        return entry->rthroughput;
    ports.fused = point->snippet.opcode->first_memory < OPERAND_LIMIT;
    return ports_throughput(map, &ports);
}

double point_figure(const Point *point, const Cost *cost)
{
    const Snippet *snippet = &point->snippet;
    const ProbeKind kind = point->probe.kind;

    if (kind == PROBE_DESTINATION || (kind == PROBE_SAME_REGISTER && snippet->idiom))
        return cost_figure(point, MODE_THROUGHPUT, cost);
    return point->mode == MODE_LATENCY && kind && snippet->chain.reads
               ? cost_path(snippet->entry->class, cost, snippet->chain.reads,
                           snippet->chain.results)
               : cost_figure(point, point->mode, cost);
}

double point_miss(const Point *point, const Cost *cost)
{
    const double figure = point_figure(point, cost);
    Comparison comparison;

    if (point->probe.kind == PROBE_PAIR && figure == 0 && point->net < SHORTEST_LINK)
        return 0;
    compare_values(point, &cost->ports, point->net, figure, point->counts, &comparison);
    return comparison_distance(&comparison);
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
    if (snippet_is_mixed(&point->snippet))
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

    if (!snippet_is_mixed(&point->snippet) && (class_fits || times_its_class(point)))
        return;
    point->expected = point->predicted;
    /* A limit that the measurement does not sit at is no excuse, but a chain always is in play. */
    const bool distorts = snippet_is_mixed(&point->snippet) || is_chain_bound(point);
    if (class_fits ||
        !(snippet_fits || (distorts && !tolerates(tolerance, point->predicted, alone))))
        return;
    buf_format(text, "%s", artefact_cause(point));
    if (*point->bound)
        buf_printf(text, " (%s)", point->bound);
    buf_printf(text, "; the class alone gives %s", format_real(number, alone, DECIMALS));
    point->artefact = points_intern(points, buf_text(text));
}

static void judge_structure(Points *points, Point *point)
{
    if (isnan(point->expected)) {
        point->verdict = VERDICT_UNKNOWN;
        point->reason = "only simulate can predict this probe; run it first";
        return;
    }
    points->nprobes++;
    point->distance = fabs(point->value - point->expected);
    if (!tolerates(point->tolerance, point->value, point->expected)) {
        point->verdict = VERDICT_MISMATCH;
        point->no_fix = "it is about the core's structure, which fitmodel fits";
    }
}

void judge_points(Points *points, Tolerance tolerance)
{
    Comparison comparison;
    SCOPED(buf_free) Buf text = {0};

    for (size_t i = 0; i < points->count; i++) {
        Point *point = &points->points[i];
        point->tolerance = point_tolerance(point, tolerance);
        point->net = point->value;
        if (point->mode == MODE_STRUCTURE && point->verdict == VERDICT_OK)
            judge_structure(points, point);
        if (point_is_judged(point))
            point->expected =
                point_figure(point, &point->snippet.entry->cost) + point->probe.helper_cycles;
    }
    judge_probes(points);
    for (size_t i = 0; i < points->count; i++) {
        Point *point = &points->points[i];
        if (!point_is_judged(point))
            continue;
        if (point->mode != MODE_UOPS && !point->probe.kind && !isnan(point->predicted))
            use_prediction(points, point, tolerance, &text);
        compare_point(point, &comparison);
        point->distance = comparison_distance(&comparison);
        if (!point->chainless)
            point->verdict = comparison_verdict(&comparison, point->tolerance, NULL);
    }
}
