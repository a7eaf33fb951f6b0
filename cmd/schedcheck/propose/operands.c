/* LLVM has a latency for each result and an advance for each read, and the time from a read to a
 * result is their difference. A multiply-add that takes 4 cycles from its factors and 2 from its
 * accumulator has the latency 4, and reads the accumulator 2 cycles late. */
#include "operands.h"

#include "cmd/schedcheck/judge/probes.h"

#include <string.h>

enum { RESULT_LIMIT = 64, ADVANCE_LIMIT = 256 };

typedef struct {
    Points *points;
    const ClassEntry *entry;
    const Samples *samples;
    Proposal *proposal;
    SchedClass class; /* as the patch leaves it, with these lists */
    WriteLatency latencies[RESULT_LIMIT];
    ReadAdvance advances[ADVANCE_LIMIT];
    Buf old, new, words, fixes;
} Operands;

/* The whole cycles that a usable point of one pair of operands gives, or -1. */
static int pair_cycles(const Operands *o, const Point *point)
{
    if (point->mode != MODE_LATENCY || point->probe.kind != PROBE_PAIR || point->objection ||
        o->samples->unusable[MODE_LATENCY])
        return -1;
    const double cycles = probe_latency(point);
    return fabs(cycles - round(cycles)) <= 0.15 + 0.04 * cycles && cycles < CYCLE_LIMIT
               ? (int)lround(cycles)
               : -1;
}

/* What a `latency` row does to the class. */
static void copy_class(Operands *o)
{
    const SchedClass *class = o->entry->class;
    const int before = class_latency(class), after = (int)lround(o->samples->patched.latency);

    o->class = *class;
    o->class.latencies = o->latencies;
    o->class.advances = o->advances;
    o->class.nlatencies = class->nlatencies ? class->nlatencies : 1;
    for (size_t i = 0; i < o->class.nlatencies; i++) {
        o->latencies[i] = class->nlatencies ? class->latencies[i] : (WriteLatency){0};
        if (o->latencies[i].cycles == before || o->latencies[i].cycles > after)
            o->latencies[i].cycles = (int16_t)after;
    }
    for (size_t i = 0; i < class->nadvances; i++)
        o->advances[i] = class->advances[i];
}

/* A result is early if every main source reaches it before the slowest result. */
static void fit_results(Operands *o)
{
    const int longest = class_latency(&o->class);
    int measured[RESULT_LIMIT], slowest = -1;

    memset(measured, -1, sizeof measured);
    for (size_t i = 0; i < o->samples->npoints; i++) {
        const Snippet *snippet = &o->samples->points[i]->snippet;
        const int cycles = pair_cycles(o, o->samples->points[i]);
        if (cycles < 0 || !(snippet->chain.reads & snippet->main_reads))
            continue;
        int *own = &measured[__builtin_ctzll(snippet->chain.results)];
        *own = cycles > *own ? cycles : *own;
        slowest = cycles > slowest ? cycles : slowest;
    }
    for (size_t result = 0; slowest == longest && result < RESULT_LIMIT; result++) {
        if (measured[result] < 0 || measured[result] == result_latency(&o->class, result))
            continue;
        /* The results that the list does not reach take the longest latency. */
        for (size_t i = 0; i < RESULT_LIMIT; i++)
            while (measured[i] >= 0 && o->class.nlatencies <= i)
                o->latencies[o->class.nlatencies++] = (WriteLatency){(int16_t)longest, 0};
        o->latencies[result].cycles = (int16_t)measured[result];
    }
}

static void set_advance(Operands *o, size_t read, int cycles)
{
    size_t kept = 0, at = 0;

    for (size_t i = 0; i < o->class.nadvances; i++)
        if (o->advances[i].use != read)
            o->advances[kept++] = o->advances[i];
    o->class.nadvances = kept;
    if (!cycles)
        return;
    while (at < kept && o->advances[at].use < read)
        at++;
    memmove(&o->advances[at + 1], &o->advances[at], (kept - at) * sizeof *o->advances);
    o->advances[at] = (ReadAdvance){(uint16_t)read, 0, (int16_t)cycles};
    o->class.nadvances++;
}

/* A read is as late as the result that it reaches last allows. */
static void fit_read(Operands *o, uint64_t read)
{
    const size_t place = (size_t)__builtin_ctzll(read);
    int advance = CYCLE_LIMIT, present = 0;

    for (size_t i = 0; i < o->samples->npoints; i++) {
        const Chain chain = o->samples->points[i]->snippet.chain;
        const int cycles = chain.reads == read ? pair_cycles(o, o->samples->points[i]) : -1;
        if (cycles < 0)
            continue;
        const size_t result = (size_t)__builtin_ctzll(chain.results);
        const int slack = result_latency(&o->class, result) - cycles;
        if (slack < advance) {
            advance = slack;
            present = advance_between(&o->class, place, result);
        }
    }
    advance = advance < 0 && present >= 0 ? 0 : advance;
    if (advance != CYCLE_LIMIT && advance != present)
        set_advance(o, place, advance);
}

static void fit_reads(Operands *o)
{
    uint64_t reads = 0;

    for (size_t i = 0; i < o->samples->npoints; i++)
        reads |= o->samples->points[i]->snippet.chain.reads;
    for (; reads; reads &= reads - 1)
        fit_read(o, reads & -reads);
}

static const char *add_row(Operands *o, Change change, const char *what)
{
    change.entry = o->entry;
    change.opcode = o->samples->opcode;
    return proposal_add(o->proposal, change, what);
}

static void add_fix(Operands *o, const char *fix)
{
    if (fix)
        buf_printf(&o->fixes, "%s%s", o->fixes.length ? "; " : "", fix);
}

/* Runs `fit`, and adds a row if that changes what `spell` gives. */
static void settle_list(Operands *o, const char *field, void (*fit)(Operands *),
                        void (*spell)(Buf *, const SchedClass *))
{
    size_t npoints = 0;

    buf_clear(&o->old);
    buf_clear(&o->new);
    buf_clear(&o->words);
    spell(&o->old, &o->class);
    fit(o);
    spell(&o->new, &o->class);
    if (!strcmp(buf_text(&o->old), buf_text(&o->new)))
        return;
    for (size_t i = 0; i < o->samples->npoints; i++)
        npoints += pair_cycles(o, o->samples->points[i]) >= 0;
    buf_printf(&o->words, "%s %s -> %s", field, o->old.length ? o->old.data : "none",
               o->new.length ? o->new.data : "none");
    const Change change = {.narrowed = o->samples->variant,
                           .field = field,
                           .value = buf_text(&o->new),
                           .old = buf_text(&o->old),
                           .points = npoints,
                           .measured = NAN};
    add_fix(o, add_row(o, change, o->words.data));
}

static void explain_chain(Operands *o, Point *point)
{
    const Chain chain = point->snippet.chain;
    const double cycles = probe_latency(point), slack = 0.15 + 0.1 * cycles;

    if (fabs(cycles - path_latency(o->entry->class, chain.reads, chain.results)) <= slack &&
        point->probe.helper_error != 0)
        point->no_fix = "the difference is in the helper that crosses register files";
    else if (fabs(cycles - path_latency(&o->class, chain.reads, chain.results)) > slack)
        point->no_fix = "no latencies and read advances fit all of the opcode's operands";
    else if (o->fixes.length)
        point->fix = points_intern(o->points, o->fixes.data);
    else
        point->no_fix = "the difference is within the noise";
}

static Change change_from(const Point *point, const char *field, const char *value, const char *old)
{
    return (Change){.field = field,
                    .value = value,
                    .old = old,
                    .points = 1,
                    .measured = point->value,
                    .spread = point_is_repeated(point) ? point->spread : 0};
}

/* A wait of one cycle in a longer operation is the merge at its end. */
static const char *name_false_dependency(Operands *o, const Point *point)
{
    const bool merges = point->value < 1.5 && o->samples->patched.latency >= 2 &&
                        !(o->samples->opcode->flags & OPCODE_LOAD);

    return add_row(o, change_from(point, "reads_result", merges ? "merges" : "yes", "no"),
                   "a false dependency on the destination");
}

/* NULL unless the CPU and the model disagree on whether equal sources break the dependency. */
static const char *name_idiom(Operands *o, const Point *point)
{
    const Snippet *snippet = &point->snippet;
    const uint64_t reads = snippet->chain.reads;
    const bool breaks = point->value < SHORTEST_LINK;

    if (breaks == snippet->idiom || !(reads & (reads - 1)) ||
        chain_implicit(snippet->opcode, snippet->own_chain).reads ||
        (breaks ? o->samples->patched.latency < 1 : point->value < point->expected + 0.5))
        return NULL;
    Change change =
        change_from(point, "idiom", breaks ? "breaks" : "none", breaks ? "none" : "breaks");
    const int first = __builtin_ctzll(reads) + snippet->opcode->ndefs;
    buf_clear(&o->words);
    for (uint64_t rest = reads & (reads - 1); rest; rest &= rest - 1)
        buf_printf(&o->words, "%sop%d=op%d", o->words.length ? " " : "", first,
                   __builtin_ctzll(rest) + snippet->opcode->ndefs);
    change.when = o->words.data;
    return add_row(o, change,
                   breaks ? "equal sources break the dependency"
                          : "equal sources do not break the dependency");
}

static void explain_probes(Operands *o)
{
    const char *false_dependency = NULL, *idiom = NULL;

    for (size_t i = 0; i < o->samples->npoints; i++) {
        Point *point = o->samples->points[i];
        if (point->mode != MODE_LATENCY || !point->probe.kind || point->objection ||
            point->verdict != VERDICT_MISMATCH || o->samples->unusable[MODE_LATENCY])
            continue;
        if (point->probe.kind == PROBE_DESTINATION)
            point->fix = false_dependency =
                false_dependency ? false_dependency : name_false_dependency(o, point);
        else if (point->probe.kind == PROBE_SAME_REGISTER)
            point->fix = idiom = idiom ? idiom : name_idiom(o, point);
        if (!point->fix)
            explain_chain(o, point);
    }
}

void settle_operands(Points *points, const ClassEntry *entry, const Samples *samples,
                     Proposal *proposal)
{
    bool has_probes = false;

    for (size_t i = 0; i < samples->npoints; i++)
        has_probes |= samples->points[i]->probe.kind && samples->points[i]->mode == MODE_LATENCY;
    if (!has_probes || entry->class->nlatencies > RESULT_LIMIT ||
        entry->class->nadvances > ADVANCE_LIMIT - RESULT_LIMIT)
        return;

    Operands o = {.points = points, .entry = entry, .samples = samples, .proposal = proposal};
    copy_class(&o);
    add_fix(&o, samples->fix[FIELD_LATENCY]);
    settle_list(&o, "latencies", fit_results, list_add_latencies);
    settle_list(&o, "advances", fit_reads, list_add_advances);
    explain_probes(&o);
    buf_free(&o.old);
    buf_free(&o.new);
    buf_free(&o.words);
    buf_free(&o.fixes);
}
