/* The patch for LLVM's model, and what it does for each point. */
#include "cmd/schedcheck/findings.h"

const char *const scope_names[] = {"opcode", "class", "processor"};

typedef struct {
    Findings *findings;
    Change *width, *trait; /* the last row for a dispatch width, and for a trait */
    Buf text;
} Proposer;

static const char *keep_text(Proposer *p)
{
    const char *text = points_intern(&p->findings->points, buf_text(&p->text));

    buf_clear(&p->text);
    return text;
}

/* `what` says in words what changes. */
static Change *add_change(Proposer *p, Change change, const char *what)
{
    Findings *findings = p->findings;

    buf_puts(&p->text, scope_names[change.scope]);
    if (change.scope != ON_PROCESSOR)
        buf_printf(&p->text, " %s",
                   change.scope == ON_CLASS ? subject_entry(change.subject)->label
                                            : change.subject->opcode->name);
    buf_printf(&p->text, ": %s", what);
    change.words = keep_text(p);
    Change *kept = arena_copy(&findings->points.arena, &change, sizeof change);
    PUSH(findings->changes, findings->nchanges, kept);
    return kept;
}

static const char *spell(Proposer *p, const Subject *subject, Field field, const Cost *cost)
{
    field_spell(field, subject_entry(subject)->model, subject->class, cost, &p->text);
    return keep_text(p);
}

/* Of resources, only those that the other cost does not have alike. */
static const char *spell_own(Proposer *p, const Row *row, const Cost *cost, const Cost *other)
{
    Cost own = *cost;

    for (const Use *a = cost->ports.uses; a < cost->ports.uses + cost->ports.count; a++)
        for (const Use *b = other->ports.uses; b < other->ports.uses + other->ports.count; b++)
            if (a->resource == b->resource && a->cycles == b->cycles)
                ports_add(&own.ports, a->resource, -a->cycles);
    const char *text = spell(p, row->subject, row->field, &own);
    return *text ? text : "none";
}

static Change *describe_row(Proposer *p, const Row *row)
{
    const Subject *subject = row->subject;
    const bool pins = *subject->when[field_quantity(row->field)] && !*row->when;
    const Cost *new = pins ? &subject->prior : &subject->fitted;
    Cost old = subject->prior;

    /* A row of latencies amends what the row of the latency has made of them. */
    old.latency = row->field == FIELD_LATENCY ? old.latency : new->latency;
    const char *from = spell_own(p, row, &old, new), *to = spell_own(p, row, new, &old);
    if (from == to)
        buf_printf(&p->text, "%s as before", field_names[row->field]);
    else
        buf_printf(&p->text, "%s %s -> %s", field_names[row->field], from, to);
    if (*row->when)
        buf_printf(&p->text, " if %s", row->when);
    const char *what = keep_text(p);
    return add_change(p,
                      (Change){.subject = subject,
                               .scope = row->by_class ? ON_CLASS : ON_OPCODE,
                               .quantity = field_quantity(row->field),
                               .field = field_names[row->field],
                               .value = row->value,
                               .old = spell(p, subject, row->field, &old),
                               .when = row->when,
                               .special = *row->when ? new : NULL},
                      what);
}

static void cite(Change *change, const Subject *subject, Field field)
{
    const Sample *own = &subject->samples[change->quantity];

    for (EACH_POINT(point, subject)) {
        if (point->objection || point_quantity(point) != change->quantity)
            continue;
        if (field == FIELD_LATENCY || field == FIELD_RESOURCES
                ? !point->counters && point->net >= own->min && point->net <= own->max
                : field == FIELD_UOPS && point->counters && !isnan(point->net))
            sample_add(&change->evidence, point, point->net);
        else if (field != FIELD_LATENCY)
            change->others++;
    }
}

/* An opcode's points of one kind follow each other, and share the row. */
static const char *name_trait(Proposer *p, Point *point, Change change, const char *what)
{
    change.subject = point->subject;
    change.trait = what;
    if (!p->trait || p->trait->subject != change.subject || p->trait->trait != what)
        p->trait = add_change(p, change, what);
    sample_add(&p->trait->evidence, point, point->value);
    return (point->change = p->trait)->words;
}

/* The copies take the latency each, or one cycle for the merge at its end; otherwise NULL. */
static const char *name_false_dependency(Proposer *p, Point *point)
{
    const double latency = point->subject->fitted.latency;
    const bool merges = point->value < 1.5 && latency >= 2;

    if (fabs(point->value / (merges ? 1 : latency) - 1) > 0.3)
        return NULL;
    point->patched = merges ? 1 : latency;
    return name_trait(
        p, point,
        (Change){
            .field = "reads_result", .value = merges ? "merges" : "yes", .old = "no", .when = ""},
        "a false dependency on the destination");
}

/* NULL unless equal sources make a difference that the model does not know, or the other way round.
 */
static const char *name_idiom(Proposer *p, Point *point)
{
    const Snippet *snippet = &point->snippet;
    const Cost *fitted = &point->subject->fitted;
    const uint64_t reads = snippet->chain.reads;
    const bool breaks = point->value < SHORTEST_LINK;
    const double whole = round(point->value), pace = cost_figure(point, MODE_THROUGHPUT, fitted);

    if (!(reads & (reads - 1)) || chain_implicit(snippet->opcode, snippet->own_chain).reads)
        return NULL;
    for (uint64_t rest = reads & (reads - 1); rest; rest &= rest - 1)
        buf_printf(&p->text, "%sop%d=op%d", p->text.length ? " " : "",
                   __builtin_ctzll(reads) + snippet->opcode->ndefs,
                   __builtin_ctzll(rest) + snippet->opcode->ndefs);
    Change change = {.field = "idiom",
                     .value = breaks ? "breaks" : "none",
                     .old = breaks ? "none" : "breaks",
                     .when = keep_text(p)};

    if (breaks && !snippet->idiom && fitted->latency >= 1) {
        const bool needs_no_port = point->value < 0.8 * pace;
        const char *words = name_trait(p, point, change, "equal sources break the dependency");
        point->patched =
            needs_no_port ? (double)fitted->ports.uops / point->subject->dispatch_width : pace;
        if (needs_no_port && point->change->evidence.count == 1) {
            change = *point->change;
            change.field = field_names[FIELD_RESOURCES];
            change.special = arena_alloc(&p->findings->points.arena, 1, sizeof(Cost));
            change.value = "none";
            change.old = snippet->entry->resources;
            add_change(p, change, "equal sources need no port");
        }
        return words;
    }
    if (!breaks && snippet->idiom && point->value >= point->expected + 0.5) {
        point->patched = fitted->latency;
        return name_trait(p, point, change, "equal sources do not break the dependency");
    }
    if (breaks || snippet->idiom || point_figure(point, fitted) < whole + 1 ||
        !tolerates(point->tolerance, point->value, whole))
        return NULL;
    change.field = field_names[FIELD_LATENCY];
    change.special =
        arena_copy(&p->findings->points.arena, &(Cost){.latency = whole}, sizeof(Cost));
    change.value = spell(p, point->subject, FIELD_LATENCY, change.special);
    change.old = spell(p, point->subject, FIELD_LATENCY, &point->subject->prior);
    point->patched = whole;
    return name_trait(p, point, change, "equal sources take a shorter way");
}

static bool differs_in_operations(const Point *point)
{
    double expected[COUNTER_LIMIT];

    counters_expect(point->counters, point->snippet.entry->model, &point->subject->prior.ports,
                    expected);
    for (size_t i = 0; i < point->counters->count; i++) {
        const CounterKind kind = point->counters->list[i].kind;
        if ((kind == COUNTS_MICRO_OPS || kind == COUNTS_INSTRUCTIONS) &&
            fabs(point->counts[i] - expected[i]) > 0.1)
            return true;
    }
    return false;
}

static const char *why_unmended(const Point *point)
{
    const Subject *subject = point->subject;
    const Sample *usual = &subject->samples[point_quantity(point)];
    const double miss = point_miss(point, &subject->prior);

    if (point->probe.kind == PROBE_DESTINATION)
        return "copies with one destination are slow, but not by the latency";
    if (point->probe.helper_error != 0 && miss <= 0.15 + NEAR_ENOUGH * point->net)
        return "the difference is in the helper that crosses register files";
    if (point->probe.variety != USUAL && fabs(point->net - usual->mean) > 2 * sample_slack(usual))
        return point->probe.variety == INDEXED
                   ? "the time depends on the index, and LLVM has one class for both"
                   : "the time depends on the data, and the model has that of other data";
    if (subject->unmended[point_quantity(point)])
        return subject->unmended[point_quantity(point)];
    if (point->mode == MODE_LATENCY && point->probe.kind && miss > 0.15 + NEAR_ENOUGH * point->net)
        return "no latencies and read advances fit all of the opcode's operands";
    return point->counters && differs_in_operations(point)
               ? "the counter counts operations, so it says nothing of cycles"
               : "the difference is within the noise";
}

/* What the patch gives the point's operands. */
static const Cost *patched_cost(const Point *point)
{
    const bool unusual =
        point->probe.variety == INDEXED || point->probe.kind == PROBE_SAME_REGISTER;

    return unusual && *point->subject->when[point_quantity(point)] ? &point->subject->prior
                                                                   : &point->subject->fitted;
}

/* A fix goes only to a point whose own value it comes near. */
static const char *name_rows(Proposer *p, Point *point)
{
    const Subject *subject = point->subject;
    const double miss = point_miss(point, patched_cost(point));

    if (miss >= point_miss(point, &subject->prior) || point->probe.kind == PROBE_DESTINATION ||
        (!point->counters && miss > fmax(point->tolerance.absolute, NEAR_ENOUGH * point->net) &&
         !tolerates(point->tolerance, point->net + miss, point->net)))
        return NULL;
    for (Field field = 0; field < FIELD_COUNT; field++) {
        if (field_quantity(field) != point_quantity(point) || !subject->rows[field] ||
            field_equal(field, &subject->fitted, &subject->prior))
            continue;
        point->change = subject->rows[field]->change;
        buf_printf(&p->text, "%s%s", p->text.length ? "; " : "", point->change->words);
    }
    return point->change ? keep_text(p) : NULL;
}

/* NULL unless only the dispatch width holds the point back, and the model's is too wide. */
static const char *name_width(Proposer *p, Point *point)
{
    const Subject *subject = point->subject;
    const Model *model = subject_entry(subject)->model;
    const int present = model->params[PARAM_DISPATCH_WIDTH], width = subject->dispatch_width;

    if (width == present || subject->prior.ports.count || point->mode != MODE_THROUGHPUT ||
        subject->prior.ports.uops != 1 || point->value > 1.5 / width)
        return NULL;
    if (!p->width || subject_entry(p->width->subject)->model != model) {
        Change row = {subject, ON_PROCESSOR, .field = "dispatch_width", .when = ""};
        row.value = spell(p, subject, FIELD_UOPS, &(Cost){.ports.uops = width});
        row.old = spell(p, subject, FIELD_UOPS, &(Cost){.ports.uops = present});
        buf_printf(&p->text, WIDTH_FINDING, width, present);
        row.trait = keep_text(p);
        p->width = add_change(p, row, row.trait);
    }
    sample_add(&p->width->evidence, point, point->value);
    point->patched = 1.0 / width;
    return (point->change = p->width)->words;
}

static double helper_shift(const Proposer *p, const Point *point, const Opcode *opcode)
{
    const Subject *helper =
        map_get(&p->findings->subjects, POINTERS(point->snippet.entry->model, opcode));

    return helper
               ? cost_result(helper->class, &helper->fitted, 0) - result_latency(helper->class, 0)
               : 0;
}

static void explain(Proposer *p, Point *point)
{
    const Subject *subject = point->subject;
    const double shift =
        point_figure(point, patched_cost(point)) - point_figure(point, &subject->prior) +
        helper_shift(p, point, point->probe.crossing) + helper_shift(p, point, point->probe.onward);

    point->patched = fabs(shift) > 1e-9 ? point->expected + shift : NAN;
    if (point->verdict != VERDICT_MISMATCH && !point->artefact)
        return;
    if ((point->no_fix = point->objection))
        return;
    if (point->probe.kind == PROBE_DESTINATION)
        point->fix = name_false_dependency(p, point);
    else if (point->probe.kind == PROBE_SAME_REGISTER)
        point->fix = name_idiom(p, point);
    if (!point->fix && !(point->fix = name_rows(p, point)) && !(point->fix = name_width(p, point)))
        point->no_fix = why_unmended(point);
}

static void settle_class(Proposer *p, Subject class[], size_t count)
{
    Model *model = subject_entry(class)->model;
    Rows *rows = &p->findings->rows;

    for (Field field = 0; field < FIELD_COUNT; field++) {
        size_t next = rows->count;
        for (rows_choose(rows, model, class, count, field); next < rows->count; next++)
            rows->list[next]->change = describe_row(p, rows->list[next]);
        for (const Subject *subject = class; subject < class + count; subject++)
            if (subject->rows[field])
                cite(subject->rows[field]->change, subject, field);
    }
    for (Subject *subject = class; subject < class + count; subject++)
        map_add(&p->findings->subjects, POINTERS(model, subject->opcode))->value = subject;
}

void propose_patch(Findings *findings)
{
    Proposer p = {.findings = findings};
    Points *points = &findings->points;

    estimate_from_points(points, findings->min_points);
    for (size_t at = 0; at < points->nsubjects; at += points->subjects[at].class_size)
        settle_class(&p, &points->subjects[at], points->subjects[at].class_size);
    for (size_t i = 0; i < points->njudged; i++)
        explain(&p, points->judged[i]);
    buf_free(&p.text);
}
