#include "objections.h"

#include "cmd/schedcheck/judge/probes.h"

#include <string.h>

/* No instruction that a scheduler cares about takes more cycles or micro-ops than this. */
static const double PLAUSIBLE_LIMIT = 1000;
/* From here on, ten times the model is more likely a trap or a microcode assist than its cost. */
static const double SUSPECT_LIMIT = 100;
/* No core is known to take longer from a store to the end of an update of the same address. */
static const double STORE_FORWARDING = 12;

static int dispatch_width(const Point *point)
{
    return point->snippet.entry->model->params[PARAM_DISPATCH_WIDTH];
}

static bool is_implausible(const Point *point)
{
    const double expected = fmax(point->expected, point->snippet.entry->costs.latency);

    for (size_t i = 0; point->counters && i < point->counters->count; i++)
        if (counter_is_judged(&point->counters->list[i]) && point->counts[i] > PLAUSIBLE_LIMIT)
            return true;
    if (point->value > fmin(PLAUSIBLE_LIMIT, fmax(SUSPECT_LIMIT, 10 * expected)))
        return true;
    /* Even an instruction that is fused or eliminated takes its turn at dispatch. */
    return point->value < 0.5 / dispatch_width(point) && point->probe.kind != PROBE_PAIR;
}

bool fits_own_chain(const Point *point, Tolerance tolerance)
{
    const Chain chain = point->snippet.chain;
    const int cycles = path_latency(point->snippet.entry->class, chain.reads, chain.results);

    return cycles > 0 && tolerates(tolerance, point->value, cycles);
}

static const char *latency_objection(const Point *point, Tolerance tolerance)
{
    const Snippet *snippet = &point->snippet;
    const Chain chain = snippet->chain;

    if (point->value < SHORTEST_LINK || (!snippet->bare && !chain.reads))
        return "the snippet has no chain, so it times a throughput";
    if (snippet->bare)
        return NULL;
    if (fits_own_chain(point, tolerance) ||
        (point->value < point->expected &&
         path_latency(snippet->entry->class, chain.reads, chain.results) <
             class_latency(snippet->entry->class)))
        return "the chain runs through an early result or a late operand";
    return chain.reads & snippet->main_reads
               ? NULL
               : "the chain runs only through a merge operand, and the main source went untimed";
}

/* Whether the value is the pace of `ways` chains that the model gives `cycles` each. */
static bool keeps_pace(const Point *point, double cycles, double ways, double latency)
{
    const ClassEntry *entry = point->snippet.entry;
    const double pace = (cycles + latency - entry->costs.latency) / ways;

    return fabs(point->value - pace) <= 0.05 * pace && point->value > entry->rthroughput;
}

static bool accumulates(const Opcode *opcode)
{
    for (size_t i = 0; i < opcode->noperands; i++)
        if (opcode->operands[i].tied_to >= 0)
            return true;
    return false;
}

static bool waits_for_itself(const Point *point, double latency)
{
    const Snippet *snippet = &point->snippet;
    const SchedClass *class = snippet->entry->class;
    const Chain all = snippet->own_chain, implicit = chain_implicit(snippet->opcode, all);
    const uint32_t updates = OPCODE_LOAD | OPCODE_STORE;

    /* A table does not show its snippets. */
    if (snippet->bare)
        return point_is_repeated(point) && accumulates(snippet->opcode) && latency >= 2 &&
               keeps_pace(point, class_latency(class), 1, latency);
    if (snippet->idiom)
        return false;
    if ((snippet->opcode->flags & updates) == updates && point->value > point->expected &&
        point->value * snippet->copies <= STORE_FORWARDING)
        return true;
    return (implicit.reads && !snippet_is_mixed(snippet) &&
            keeps_pace(point, path_latency(class, implicit.reads, implicit.results), 1, latency)) ||
           (all.reads != implicit.reads &&
            keeps_pace(point, path_latency(class, all.reads, all.results),
                       fmax(snippet->destinations, 1), latency));
}

/* Copies that share their destination, and each take a latency. A load is off that chain.
 * Only x86 has instructions that keep a part of their destination without naming it as a source. */
static bool waits_for_destination(const Point *point, double latency)
{
    const Snippet *snippet = &point->snippet;
    const SchedClass *class = snippet->entry->class;

    if (snippet->destinations != 1 || snippet->own_chain.results & 1 ||
        strcmp(isa_name(snippet->entry->model->isa), "x86_64") != 0)
        return false;
    if (snippet->opcode->flags & OPCODE_LOAD) {
        const int load = 2 * snippet->entry->model->params[PARAM_LOAD_LATENCY];
        return point->value >= fmax(0.95, latency - load) && point->value <= latency &&
               point->value >= 2 * point->expected - 0.1;
    }
    return keeps_pace(point, class_latency(class), 1, latency);
}

static const char *throughput_objection(const Point *point, double latency)
{
    const Snippet *snippet = &point->snippet;

    if (point->called_serial || waits_for_itself(point, latency))
        return "the snippet may wait for its own results";
    if (waits_for_destination(point, latency))
        return "the snippet may wait for its one destination: a false dependency";
    if (snippet_is_mixed(snippet) && point->value > point->expected &&
        point->value * snippet->copies < 1.5 * snippet->length / dispatch_width(point))
        return "the snippet also times other instructions";
    return NULL;
}

const char *point_objection(const Point *point, Tolerance tolerance, double latency)
{
    if (point->artefact)
        return "an artefact of the snippet";
    if (snippet_is_mixed(&point->snippet) && !point->probe.kind)
        return "the snippet also times other instructions";
    if (point->probe.kind == PROBE_MEMORY)
        return "the chain runs through memory, which LLVM's model does not describe";
    if (point->verdict == VERDICT_OK)
        return NULL;
    if (is_implausible(point))
        return "the value is implausible";
    if (point->spread > fmax(0.05, 0.1 * point->value))
        return "the timings were too far apart";
    if (point->mode == MODE_THROUGHPUT)
        return throughput_objection(point, latency);
    return point->mode == MODE_LATENCY && !point->probe.kind ? latency_objection(point, tolerance)
                                                             : NULL;
}
