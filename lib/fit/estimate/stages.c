#include "stages.h"

#include "lib/order.h"

#include <stdlib.h>

static int compare_classes(const ClassEntry *a, const ClassEntry *b)
{
    ORDER_BY(strcmp(a->model->cpu, b->model->cpu), 0);
    ORDER_BY(strcmp(isa_name(a->model->isa), isa_name(b->model->isa)), 0);
    ORDER_BY(a->facts->is_fitted, b->facts->is_fitted);
    ORDER_BY(a->class->id, b->class->id);
    ORDER_BY(a->class->split_off, b->class->split_off);
    ORDER_BY(a->cost.latency, b->cost.latency);
    ORDER_BY(a->cost.ports.uops, b->cost.ports.uops);
    ORDER_BY(strcmp(a->resources, b->resources), 0);
    return 0;
}

static int compare_counts(const Point *a, const Point *b)
{
    ORDER_BY(a->counters->count, b->counters->count);
    for (size_t i = 0; a->counters != b->counters && i < a->counters->count; i++)
        ORDER_BY(strcmp(a->counters->list[i].name, b->counters->list[i].name), 0);
    for (size_t i = 0; i < a->counters->count; i++)
        ORDER_BY(a->counts[i], b->counts[i]);
    return 0;
}

static int compare_points(const void *left, const void *right)
{
    const Point *a = *(const Point *const *)left, *b = *(const Point *const *)right;

    if (a->snippet.entry != b->snippet.entry)
        ORDER_BY(compare_classes(a->snippet.entry, b->snippet.entry), 0);
    if (a->snippet.opcode != b->snippet.opcode)
        ORDER_BY(strcmp(a->snippet.opcode->name, b->snippet.opcode->name), 0);
    ORDER_BY(a->mode, b->mode);
    if (a->mode == MODE_UOPS)
        return compare_counts(a, b);
    ORDER_BY(a->probe.kind, b->probe.kind);
    ORDER_BY(a->snippet.chain.reads, b->snippet.chain.reads);
    ORDER_BY(a->snippet.chain.results, b->snippet.chain.results);
    ORDER_BY(a->value, b->value);
    return 0;
}

static bool same_subject(const Point *a, const Point *b)
{
    return a->snippet.entry == b->snippet.entry && a->snippet.opcode == b->snippet.opcode;
}

static void find_subjects(Points *points)
{
    Point **sorted = points->judged = arena_alloc(&points->arena, points->count, sizeof *sorted);
    Subject *subject = NULL, *class = NULL;

    for (size_t i = 0; i < points->count; i++)
        if (point_is_judged(&points->points[i]))
            sorted[points->njudged++] = &points->points[i];
    qsort(sorted, points->njudged, sizeof *sorted, compare_points);
    for (size_t i = 0; i < points->njudged; i++)
        points->nsubjects += !i || !same_subject(sorted[i - 1], sorted[i]);
    points->subjects = xcalloc(points->nsubjects, sizeof *subject);
    for (size_t i = 0; i < points->njudged; i++) {
        const Snippet *snippet = &sorted[i]->snippet;
        if (!subject || !same_subject(sorted[i - 1], sorted[i])) {
            subject = subject ? subject + 1 : points->subjects;
            subject->opcode = snippet->opcode;
            subject->class = snippet->entry->class;
            subject->prior = subject->fitted = snippet->entry->cost;
            subject->points = &sorted[i];
            subject->name = name_parse(snippet->opcode->name);
            class = class && class->class == subject->class ? class : subject;
            class->class_size++;
        }
        sorted[i]->subject = subject;
        subject->npoints++;
    }
}

static void link_kin(Subject subjects[], size_t count)
{
    SCOPED(map_free) Map rings = {0};
    SCOPED(buf_free) Buf key = {0};

    for (Subject *subject = subjects; subject < subjects + count; subject++) {
        buf_format(&key, "%s %s %u", subject_entry(subject)->model->cpu, subject->name.stem,
                   opcode_access(subject->opcode));
        MapEntry *slot = map_add(&rings, key.data, key.length);
        Subject *first = slot->value = slot->value ? slot->value : subject;
        subject->next_kin = first->next_kin;
        first->next_kin = subject;
    }
}

/* Whether the point's net value is the longest latency of its class. */
static bool implies_latency(const Point *point)
{
    const Snippet *snippet = &point->snippet;
    const bool main = snippet->bare || snippet->chain.reads & snippet->main_reads;

    return point->confirms || (point_is_believed(point, MODE_LATENCY) && main &&
                               (!point->probe.kind || point->probe.kind == PROBE_PAIR));
}

static bool same_chain(const Point *a, const Point *b)
{
    return a->mode == b->mode && a->probe.kind == b->probe.kind &&
           a->snippet.chain.reads == b->snippet.chain.reads &&
           a->snippet.chain.results == b->snippet.chain.results;
}

/* Adds the run of points from `first` on that time one chain. Returns where the next begins. */
static size_t add_chain(const Subject *subject, size_t first, Sample *sample)
{
    size_t i = first;

    for (; i < subject->npoints && same_chain(subject->points[first], subject->points[i]); i++)
        if (implies_latency(subject->points[i]))
            sample_add(sample, subject->points[i], subject->points[i]->net);
    return i;
}

/* An opcode's latency is that of its slowest chain. */
static void sample_latency(Subject *subject)
{
    double slowest = 0;

    for (size_t i = 0; i < subject->npoints;) {
        Sample chain = {0};
        i = add_chain(subject, i, &chain);
        slowest = fmax(slowest, chain.mean);
    }
    for (size_t i = 0, end; i < subject->npoints; i = end) {
        Sample chain = {0};
        end = add_chain(subject, i, &chain);
        if (chain.mean >= slowest - 2 * sample_slack(&chain))
            add_chain(subject, i, &subject->samples[LATENCY]);
        else if (chain.count && !subject->points[i]->probe.kind)
            for (; i < end; i++)
                subject->points[i]->objection = "another of the opcode's operands is slower";
    }
}

static void take_sample(Subject *subject, Quantity quantity, size_t min_points)
{
    Sample *sample = &subject->samples[quantity];
    size_t npoints = 0, believed = 0;
    bool called_unstable = false;

    object_to_points(subject, quantity);
    for (EACH_POINT(point, subject)) {
        if (point_quantity(point) != quantity)
            continue;
        npoints++;
        believed += !point->objection;
        called_unstable |= point->unstable;
        if (quantity == THROUGHPUT && point_is_believed(point, MODE_THROUGHPUT))
            sample_add(sample, point, point->net);
    }
    if (quantity == LATENCY)
        sample_latency(subject);
    /* cluster(1) does not know which operands a point times, so its word counts only where the
     * points that it compared are not all here. */
    if ((called_unstable && npoints == 1) || sample_is_unstable(sample))
        subject_doubt(subject, quantity, "the opcode is unstable");
    else if ((sample->count ? sample->count : believed) < min_points)
        subject_doubt(subject, quantity, "the opcode has too few points");
}

/* The nearest whole cycle. Some chains alternate between two latencies, though: if the opcode's
 * repeats or most of its class agree on an average that no whole cycle explains, that average.
 * Below one cycle there is no chain to average. */
static double nearest_latency(const Subject class[], size_t count, const Sample *own)
{
    enum { QUORUM = 3 };
    const double whole = round(fmin(own->mean, CYCLE_LIMIT)), slack = sample_slack(own);
    size_t near = 0, all = 0;
    double sum = 0;

    if (fabs(own->mean - whole) <= slack || own->mean < 1 || own->mean > CYCLE_LIMIT)
        return whole;
    for (size_t i = 0; i < count; i++) {
        const Sample *sample = &class[i].samples[LATENCY];
        all += sample->count;
        if (fabs(sample->mean - own->mean) <= slack) {
            near += sample->count;
            sum += sample->mean * (double)sample->count;
        }
    }
    const bool shared = near >= QUORUM && 2 * near > all;
    const double average = shared ? sum / (double)near : own->mean;
    if (!(shared || (sample_repeats(own) && !own->repeated)) || fabs(average - whole) <= slack)
        return whole;
    return round(100 * average) / 100;
}

static void fit_latency(const Subject class[], size_t count, Subject *subject)
{
    const Sample *own = &subject->samples[LATENCY];

    if (!own->count || fabs(own->mean - subject->prior.latency) <= sample_slack(own))
        return;
    const double latency = nearest_latency(class, count, own);
    if (latency != subject->prior.latency &&
        fabs(latency - own->mean) <= fmax(sample_slack(own), NEAR_ENOUGH * own->mean))
        subject->fitted.latency = latency;
    else
        subject->unmended[LATENCY] = "no whole number of cycles fits";
}

/* A move that the core skips costs nothing, unless it moves a register to itself. A condition
 * cannot say that of a part of a register, so a move that widens one stays as it is. */
static void fit_elimination(Subject *subject)
{
    const Opcode *opcode = subject->opcode;

    if (!subject->eliminated || opcode->noperands != 2 || opcode->operands[1].tied_to >= 0 ||
        strstr(opcode->name, "ZX") || !subject_entry(subject)->facts->ports.llvm)
        return;
    subject->fitted = (Cost){.ports.uops = subject->prior.ports.uops};
    for (Quantity quantity = 0; quantity < QUANTITIES; quantity++)
        snprintf(subject->when[quantity], sizeof subject->when[0], "op0!=op1");
    for (EACH_POINT(point, subject))
        if (point->probe.kind == PROBE_PAIR)
            point->objection = NULL;
}

static void fit_class(Subject class[], size_t count, Quantity quantity, Habits *habits)
{
    for (Subject *subject = class; subject < class + count; subject++)
        quantity == LATENCY ? fit_latency(class, count, subject) : fit_ports(subject, habits);
    drop_unsupported(class, count, quantity);
    for (Subject *subject = class; subject < class + count; subject++) {
        if (quantity == LATENCY)
            fit_operands(subject, &subject->fitted);
        keep_if_harmless(subject, quantity);
    }
}

/* Throughputs come last, because what is made of them depends on the latencies. */
void estimate_from_points(Points *points, size_t min_points)
{
    Habits habits = {0};

    find_subjects(points);
    link_kin(points->subjects, points->nsubjects);
    Subject *const first = points->subjects, *const end = first + points->nsubjects;
    for (Quantity quantity = 0; quantity < QUANTITIES; quantity++) {
        for (Subject *subject = first; subject < end; subject++)
            take_sample(subject, quantity, min_points);
        for (Subject *subject = first; subject < end; subject++)
            weigh_against_kin(subject, quantity);
        for (Subject *class = first; class < end; class += class->class_size) {
            if (habits.model != subject_entry(class)->model)
                habits_learn(&habits, class, (size_t)(end - class));
            fit_class(class, class->class_size, quantity, &habits);
        }
    }
    for (Subject *subject = first; subject < end; subject++)
        fit_elimination(subject);
}
