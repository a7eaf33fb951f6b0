/* Compares the judged points with those of an earlier run, opcode by opcode. */
#include "cmd/schedcheck/findings.h"

#include "lib/order.h"
#include "lib/text.h"

#include <stdlib.h>

static Difference *difference_of(Findings *findings, const char *topic)
{
    return map_object(&findings->topics, TEXT_KEY(topic), sizeof(Difference));
}

/* `figures` are the value, the expected one and the distance. */
static void add_to_run(Points *points, RunSummary *run, Verdict verdict, const double figures[3],
                       const char *cpu, const char *file)
{
    double *means[] = {&run->value, &run->expected, &run->distance};

    if (!run->points++) {
        run->cpu = points_intern(points, cpu);
        run->file = points_intern(points, file);
    }
    if (verdict == VERDICT_UNKNOWN)
        return;
    run->judged++;
    run->matches += verdict == VERDICT_OK;
    for (size_t i = 0; i < COUNT(means); i++)
        *means[i] += (figures[i] - *means[i]) / (double)run->judged;
}

void baseline_read(Findings *findings, char *path)
{
    SCOPED(tsv_close) Tsv in;
    SCOPED(buf_free) Buf topic = {0};
    PointRow row;

    tsv_open(&in, &path, 1);
    const int verdict_column = tsv_need(&in, "verdict", "schedcheck");
    const int columns[] = {tsv_need(&in, "value", "yaml2tsv"),
                           tsv_need(&in, "expected", "schedcheck"),
                           tsv_need(&in, "distance", "schedcheck")};
    for (point_row_open(&row, &in); tsv_row(&in);) {
        const int verdict =
            find_name(verdict_names, COUNT(verdict_names), in.fields[verdict_column]);
        double figures[COUNT(columns)] = {NAN, NAN, NAN};
        if (verdict < 0)
            fail_at(in.at, "\"%s\" is not a verdict", in.fields[verdict_column]);
        point_row_load(&row, &in);
        if (verdict < 0 || verdict == VERDICT_ERROR || !*point_topic(&row, &topic))
            continue;
        for (size_t i = 0; i < COUNT(columns); i++)
            if (*in.fields[columns[i]] && !parse_real(in.fields[columns[i]], &figures[i]))
                fail_at(in.at, "\"%s\" is not a number", in.fields[columns[i]]);
        add_to_run(&findings->points, &difference_of(findings, topic.data)->old, (Verdict)verdict,
                   figures, row.cpu, row.file);
    }
    if (in.ends_mid_line)
        fail_at(in.at, "the last row has no newline, so the baseline may be cut off");
}

Verdict run_verdict(const RunSummary *run)
{
    return !run->judged                      ? VERDICT_UNKNOWN
           : 2 * run->matches >= run->judged ? VERDICT_OK
                                             : VERDICT_MISMATCH;
}

static Outcome outcome_of(const Difference *d)
{
    const RunSummary *old = &d->old, *new = &d->new;

    if (!old->points || !new->points)
        return old->points ? OUTCOME_GONE : OUTCOME_NEW;
    if (!old->judged || !new->judged)
        return run_verdict(old) == VERDICT_OK   ? OUTCOME_BROKE
               : run_verdict(new) == VERDICT_OK ? OUTCOME_MENDED
                                                : OUTCOME_SAME;

    const Tolerance own = d->point->tolerance;
    const bool moved = !isnan(new->value - old->value) && !tolerates(own, new->value, old->value);
    const bool remodelled = fabs(new->expected - old->expected) > 1e-3;
    const bool differs = !tolerates(own, new->value + new->distance - old->distance, new->value);
    if (run_verdict(old) == run_verdict(new) && (run_verdict(new) == VERDICT_OK || !differs))
        return moved && !remodelled ? OUTCOME_MOVED : OUTCOME_SAME;
    /* What tips a value over the edge of the tolerance by a hair is noise. */
    if (!remodelled && !differs && new->value != old->value)
        return OUTCOME_SAME;
    if (run_verdict(new) == VERDICT_OK)
        return OUTCOME_MENDED;
    /* Another sweep's lone slow point is no more of a regression than it is a finding. */
    if (d->point->objection || (moved && !d->point->fix))
        return OUTCOME_DOUBTFUL;
    if (run_verdict(old) == VERDICT_OK)
        return OUTCOME_BROKE;
    return new->distance > old->distance ? OUTCOME_WORSE : OUTCOME_BETTER;
}

static int most_important_first(const void *left, const void *right)
{
    const Difference *a = *(const Difference *const *)left, *b = *(const Difference *const *)right;
    const double first = a->point ? a->point->usage : 0, second = b->point ? b->point->usage : 0;

    ORDER_BY(a->outcome, b->outcome);
    ORDER_BY(second, first);
    return strcmp(a->topic, b->topic);
}

/* Which of a topic's points stands for it: the higher, the better. */
static int merit(const Point *point)
{
    return !point                     ? 0
           : !point_is_judged(point)  ? 1
           : point->objection != NULL ? 2
                                      : 3 + (point->verdict == VERDICT_MISMATCH) + !!point->fix;
}

void baseline_compare(Findings *findings)
{
    Points *points = &findings->points;

    for (size_t i = 0; i < points->count; i++) {
        const Point *point = &points->points[i];
        if (point->verdict == VERDICT_ERROR || !*point->topic)
            continue;
        Difference *d = difference_of(findings, point->topic);
        const double figures[] = {point->value, point->expected,
                                  point_is_judged(point) ? point->distance : NAN};
        add_to_run(points, &d->new, point->verdict, figures,
                   point->snippet.entry ? point->snippet.entry->model->cpu : "", point->file);
        if (merit(point) > merit(d->point))
            d->point = point;
    }
    const size_t count = findings->topics.count;
    findings->differences = arena_alloc(&points->arena, count, sizeof(Difference *));
    for (size_t i = 0; i < count; i++) {
        Difference *d = findings->differences[i] = findings->topics.entries[i].value;
        d->topic = findings->topics.entries[i].key;
        findings->outcomes[d->outcome = outcome_of(d)]++;
    }
    qsort(findings->differences, count, sizeof(Difference *), most_important_first);
}
