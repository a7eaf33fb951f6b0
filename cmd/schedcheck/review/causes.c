/* The rows for one class's latency, for its ports, or for one of its traits make a unit. The opcode
 * that matters most in a unit shows what is wrong. If that is an error which unrelated instructions
 * share, such as a port that the model has forgotten, all units with it are one finding. Otherwise
 * the finding is the operation, in all its widths and forms. */
#include "cmd/schedcheck/findings.h"

#include "lib/order.h"
#include "lib/text.h"

#include <ctype.h>
#include <stdlib.h>

/* In a million: what an opcode counts for although it was never seen, so that errors still rank. */
static const double LEAST_USAGE = 0.01;
/* An error is relative to the timing, but to no less than a slot at dispatch. */
static const double LEAST_CYCLES = 0.25;

typedef struct Unit {
    const Change *lead;
    const Point *example; /* the weightiest that it mends, or NULL */
    double score;
    size_t npoints;
    const char *shared;  /* that error in words, or NULL */
    struct Unit *joined; /* another of the same finding; NULL for the one that stands for it */
    Cause *cause;
} Unit;

typedef struct {
    Findings *findings;
    Map units, keys; /* both to a Unit */
    Map worst;       /* a unit and a subject -> the weight of its worst point */
    Buf text;
} Finder;

double point_weight(const Point *point)
{
    const double miss = point_miss(point, &point->subject->prior);
    const double model = point_figure(point, &point->subject->prior);
    /* An average such as 1.3 for 1 changes nothing in LLVM, whose latencies are whole. */
    const bool same_whole = point->mode == MODE_LATENCY && round(point->net) == round(model);

    return fmax(point->usage, LEAST_USAGE) *
           (same_whole || miss == 0 ? 0.001
                                    : miss / fmax(point->net, point->counters ? 1 : LEAST_CYCLES));
}

double trust_in(const Point *like, size_t count)
{
    return point_is_repeated(like) ? 1 : (double)count / ((double)count + 4);
}

static Unit *unit_of(Finder *finder, const Change *change)
{
    const char *topic = change->trait ? change->trait : mode_names[change->quantity];
    Unit *unit =
        map_object(&finder->units, POINTERS(subject_entry(change->subject), topic), sizeof *unit);

    unit->lead = unit->lead ? unit->lead : change;
    return unit;
}

/* An opcode counts once in a unit, with its worst point. */
static void weigh_point(Finder *finder, const Point *point)
{
    Unit *unit = unit_of(finder, point->change);
    double *worst = map_object(&finder->worst, POINTERS(unit, point->subject), sizeof *worst);
    const double weight = point_weight(point);

    unit->npoints++;
    unit->score += fmax(0, weight - *worst);
    *worst = fmax(*worst, weight);
    if (!unit->example || weight > point_weight(unit->example)) {
        unit->example = point;
        unit->lead = point->change;
    }
}

/* Whether the timings bear the model out for the same instruction on registers. */
static bool register_form_is_right(const Finder *finder, const Subject *subject)
{
    Model *model = subject_entry(subject)->model;
    const Opcode *opcode = subject->opcode;

    for (const Opcode *plainer; (plainer = plainer_opcode(model->isa, opcode));)
        opcode = plainer;
    const Subject *plain = map_get(&finder->findings->subjects, POINTERS(model, opcode));
    return plain && !(opcode->flags & OPCODE_LOAD) && plain->fitted.latency == plain->prior.latency;
}

/* Whether the model has given the advance of a register to an address, which then skips the load.
 */
static bool is_needed_early(const Point *point)
{
    const Subject *subject = point->subject;
    const double load = subject_entry(subject)->model->params[PARAM_LOAD_LATENCY];
    const double model = point_figure(point, &subject->prior);

    return point->probe.through_address && model < load &&
           model + load <= subject->prior.latency + 1;
}

/* The name of the one resource that `a` uses and `b` does not, or NULL. */
static const char *only_in(const Model *model, const Ports *a, const Ports *b)
{
    const uint64_t resources = ports_used(a) & ~ports_used(b);

    return __builtin_popcountll(resources) == 1 ? model->resources[__builtin_ctzll(resources)].name
                                                : NULL;
}

static uint64_t ports_span(const Subject *subject)
{
    return ports_behind(subject_entry(subject)->model, ports_used(&subject->prior.ports));
}

/* Whether most register forms with the same latency on these ports have moved alike. */
static bool latency_moved_widely(const Finder *finder, const Subject *subject)
{
    enum { QUORUM = 200 }; /* more than the forms of one operation */
    const Points *all = &finder->findings->points;
    const uint64_t span = ports_span(subject);
    size_t alike = 0, timed = 0;

    for (const Subject *other = all->subjects; other < all->subjects + all->nsubjects; other++) {
        if (other->prior.latency != subject->prior.latency || !other->samples[LATENCY].count ||
            other->opcode->flags & OPCODE_LOAD || !(ports_span(other) & span) ||
            subject_entry(other)->model != subject_entry(subject)->model)
            continue;
        timed++;
        alike += other->fitted.latency == subject->fitted.latency;
    }
    return alike >= QUORUM && 3 * alike > 2 * timed;
}

/* Whether the fit has halved the cycles on one resource, and changed no other. */
static bool is_halved(const Subject *subject, size_t *resource)
{
    const Ports *old = &subject->prior.ports, *new = &subject->fitted.ports;

    for (const Use *use = old->uses; use < old->uses + old->count; use++) {
        Ports halved = *old;
        ports_add(&halved, *resource = use->resource, -1);
        if (use->cycles == 2 && ports_equal(&halved, new))
            return true;
    }
    return false;
}

static void name_port_error(const Subject *subject, Buf *text)
{
    const ClassEntry *entry = subject_entry(subject);
    const char *from = only_in(entry->model, &subject->prior.ports, &subject->fitted.ports);
    const char *to = only_in(entry->model, &subject->fitted.ports, &subject->prior.ports);
    size_t resource;

    if (from && to && subject->prior.ports.uops == subject->fitted.ports.uops)
        buf_printf(text, "%sthe ports are %s, not %s",
                   strstr(subject->when[THROUGHPUT], "%noreg") ? "without an index " : "", to,
                   from);
    else if (!is_halved(subject, &resource))
        return;
    else if (entry->facts->ports.memory >> resource & 1)
        buf_printf(text, "%s is held for one cycle, not two",
                   entry->model->resources[resource].name);
    else if (subject->name.bits == 512)
        buf_puts(text, "an operation takes one pass through its ports, not two");
}

static const Subject *subject_of(const Unit *unit)
{
    return unit->example ? unit->example->subject : unit->lead->subject;
}

static void name_shared_error(const Finder *finder, const Unit *unit, Buf *text)
{
    const Subject *subject = subject_of(unit);
    const Model *model = subject_entry(subject)->model;
    const double more = subject->fitted.latency - subject->prior.latency;
    const int width = model->params[PARAM_DISPATCH_WIDTH];
    const bool loads = subject->opcode->flags & OPCODE_LOAD;
    const int bits = subject->name.bits >= 256 ? subject->name.bits : 0;

    if (unit->lead->trait) {
        buf_puts(text, unit->lead->trait);
    } else if (subject->fitted.latency == 0 && *subject->when[LATENCY]) {
        buf_puts(text, "a move to another register is eliminated");
        return;
    } else if (unit->lead->quantity == THROUGHPUT &&
               subject->fitted.ports.uops < subject->prior.ports.uops &&
               subject->prior.ports.uops <= 1.08 * width * subject->samples[THROUGHPUT].mean &&
               !unit->example) {
        buf_printf(text, WIDTH_FINDING, subject->dispatch_width, width); /* which would slow it */
        return;
    } else if (unit->lead->quantity == THROUGHPUT) {
        name_port_error(subject, text);
    } else if (!loads && more != 0 && latency_moved_widely(finder, subject)) {
        buf_printf(text, "most latencies of %.0f on these ports are %.0f", subject->prior.latency,
                   subject->fitted.latency);
        return;
    } else if (loads && unit->example && is_needed_early(unit->example)) {
        buf_puts(text, "the address is needed before the load, not after it");
        return;
    } else if (loads && more == 0 && subject->fitted.advances.known) {
        buf_printf(text, "%s is not needed until the load is done",
                   strchr(subject->name.form, 'k') ? "a mask, or what it merges," : "a register");
        return;
    } else if (loads && fabs(more) <= 3 &&
               (past_prefix(subject->name.stem, "MOV") ||
                register_form_is_right(finder, subject))) {
        buf_printf(text, "a load takes %.0f cycle%s %s than the model says", fabs(more),
                   fabs(more) < 1.5 ? "" : "s", more > 0 ? "more" : "less");
    }
    if (text->length && bits && !unit->lead->trait)
        buf_printf(text, ", at %d bits", bits);
}

/* VFMADD231PD is FMADDP, and IDIV is DIV. */
static void name_operation(const Subject *subject, Buf *text)
{
    const char *stem = subject->name.stem;
    size_t length = strlen(stem);

    stem += !strcmp(stem, "IDIV");
    length = strlen(stem) -
             (length > 3 && strchr("PS", stem[length - 2]) && strchr("SDH", stem[length - 1]));
    for (size_t i = 0; i < length; i++)
        if (!isdigit((unsigned char)stem[i]))
            buf_putc(text, stem[i]);
    buf_puts(text, past_prefix(subject->name.form, "_F") ? "_F" : "");
}

/* WriteShiftCLLd and WriteFAdd64Y are WriteShiftCL and WriteFAdd. */
static void name_write(const SchedClass *class, Buf *text)
{
    size_t length = past_prefix(class->name, "Write") ? strcspn(class->name, "_") : 0;

    length -= length > 2 && !strncmp(class->name + length - 2, "Ld", 2) ? 2 : 0;
    while (length && strchr("XYZ0123456789", class->name[length - 1]))
        length--;
    buf_add(text, class->name, length);
}

static Unit *root_of(Unit *unit)
{
    while (unit->joined)
        unit = unit->joined;
    return unit;
}

/* Puts the unit with the others that have the key in finder->text, if there is one. */
static void join(Finder *finder, Unit *unit)
{
    const uintptr_t model = (uintptr_t)subject_entry(unit->lead->subject)->model;

    if (!finder->text.length)
        return;
    buf_add(&finder->text, &model, sizeof model);
    MapEntry *slot = map_add(&finder->keys, finder->text.data, finder->text.length);
    buf_clear(&finder->text);
    slot->value = slot->value ? slot->value : unit;
    Unit *a = root_of(slot->value), *b = root_of(unit);
    if (a != b)
        *(a->score >= b->score ? &b->joined : &a->joined) = a->score >= b->score ? a : b;
}

static void place_unit(Finder *finder, Unit *unit)
{
    unit->score *= unit->example ? trust_in(unit->example, unit->npoints) : 0;
    name_shared_error(finder, unit, &finder->text);
    if (finder->text.length)
        unit->shared = points_intern(&finder->findings->points, finder->text.data);
    else
        name_operation(subject_of(unit), &finder->text);
    join(finder, unit);
    if (!unit->shared)
        name_write(unit->lead->subject->class, &finder->text);
    join(finder, unit);
}

static const char *title_of(Finder *finder, const Unit *unit)
{
    const Subject *subject = subject_of(unit);
    const Point *point = unit->example;
    const double old = point ? point_figure(point, &subject->prior) : 0;
    double new = point ? point_figure(point, &subject->fitted) : 0;
    Buf *text = &finder->text;
    char numbers[2][NUMBER_SIZE];

    buf_clear(text);
    if (unit->lead->scope == ON_PROCESSOR)
        return unit->lead->trait;
    if (unit->shared) {
        buf_printf(text, "%s, as in %s", unit->shared, subject->opcode->name);
    } else if (old != new && point->mode != MODE_UOPS) {
        buf_printf(text, "the %s of %s",
                   point->mode == MODE_LATENCY ? "latency" : "inverse throughput",
                   subject->opcode->name);
        if (point->mode == MODE_LATENCY && new > 0.6 * subject->fitted.latency &&
            old == subject->prior.latency &&old != subject->fitted.latency) {
            new = subject->fitted.latency;
        } else if (point->mode == MODE_LATENCY && point->probe.kind) {
            buf_puts(text, " (");
            chain_spell(subject_entry(subject)->model->isa, subject->opcode, point->snippet.chain,
                        text);
            buf_putc(text, ')');
        }
        buf_printf(text, " is %s, not %s", format_real(numbers[0], new, 2),
                   format_real(numbers[1], old, 2));
    } else {
        buf_printf(text, "%s%s", subject->opcode->name, strchr(unit->lead->words, ':'));
    }
    return points_intern(&finder->findings->points, text->data);
}

static int weightiest_first(const void *left, const void *right)
{
    const Cause *a = *(const Cause *const *)left, *b = *(const Cause *const *)right;

    ORDER_BY(b->score, a->score);
    return COMPARE(a->rank, b->rank);
}

static void list_members(Finder *finder)
{
    const Findings *findings = finder->findings;
    SCOPED(map_free) Map seen = {0};

    for (size_t i = 0; i < findings->nchanges; i++) {
        Change *change = findings->changes[i];
        const ClassEntry *entry = subject_entry(change->subject);
        Cause *cause = change->cause = root_of(unit_of(finder, change))->cause;
        if (map_is_new(&seen, POINTERS(cause, entry)))
            list_add_word(&cause->classes, entry->label);
        cause->nrows++;
    }
    for (size_t i = 0; i < findings->points.njudged; i++) {
        const Point *point = findings->points.judged[i];
        if (point->change &&
            map_is_new(&seen, POINTERS(point->change->cause, point->snippet.opcode)))
            list_add_word(&point->change->cause->opcodes, point->snippet.opcode->name);
    }
}

void find_causes(Findings *findings)
{
    Finder finder = {.findings = findings};
    Arena *arena = &findings->points.arena;

    for (size_t i = 0; i < findings->nchanges; i++)
        unit_of(&finder, findings->changes[i]);
    for (size_t i = 0; i < findings->points.njudged; i++)
        if (findings->points.judged[i]->change)
            weigh_point(&finder, findings->points.judged[i]);
    for (size_t i = 0; i < finder.units.count; i++)
        place_unit(&finder, finder.units.entries[i].value);
    findings->causes = arena_alloc(arena, finder.units.count, sizeof(Cause *));
    for (size_t i = 0; i < finder.units.count; i++) {
        Unit *unit = finder.units.entries[i].value, *root = root_of(unit);
        if (!root->cause) {
            const Cause cause = {findings->ncauses, .lead = root->lead,
                                 .title = title_of(&finder, root),
                                 .fix = root->example ? root->example->fix : root->lead->words};
            root->cause = findings->causes[findings->ncauses++] =
                arena_copy(arena, &cause, sizeof cause);
        }
        root->cause->score += unit->score;
        root->cause->npoints += unit->npoints;
    }
    list_members(&finder);
    qsort(findings->causes, findings->ncauses, sizeof(Cause *), weightiest_first);
    for (size_t i = 0; i < findings->ncauses; i++)
        findings->causes[i]->rank = i + 1;
    map_free(&finder.units);
    map_free(&finder.keys);
    map_free(&finder.worst);
    buf_free(&finder.text);
}
