#include "stages.h"

#include "lib/isa/patterns.h"

/* No instruction that a scheduler cares about takes more cycles or micro-ops than this. */
static const double PLAUSIBLE_LIMIT = 1000;
/* From here on, ten times the model is more likely a trap or a microcode assist than its cost. */
static const double SUSPECT_LIMIT = 100;
/* No core is known to take longer from a store to the end of an update of the same address. */
static const double STORE_FORWARDING = 12;

/* The cycles that Intel's predecoder loses over such a prefix, and those in which the slowest cores
 * commit a store. */
static const double PREFIX_STALL = 4, SLOWEST_COMMIT = 1.2;

/* Moves and tests that break a chain find idle ports beside an opcode that takes this long. */
static const double HIDES_BREAKERS = 4;

enum { DIVISION_FLAGS = 1 << 2 }; /* the result after the quotient and the remainder */

static const char bypass_the_cache[] =
    "*MOVNT*mr MOVNTS[SD] *MASKMOV[DQ]* MOVDIR* CLFLUSH* CLWB CLZERO*";
static const char ELIMINATED[] = "the core skips the instruction at renaming, for these registers";

static int path_latency(const Point *point, Chain chain)
{
    const ClassEntry *entry = point->snippet.entry;

    return cost_path(entry->class, &entry->cost, chain.reads, chain.results);
}

static bool is_implausible(const Point *point)
{
    const double expected = fmax(point->expected, point->snippet.entry->cost.latency);

    for (size_t i = 0; point->counters && i < point->counters->count; i++)
        if (counter_is_judged(&point->counters->list[i]) && point->counts[i] > PLAUSIBLE_LIMIT)
            return true;
    if (point->value > fmin(PLAUSIBLE_LIMIT, fmax(SUSPECT_LIMIT, 10 * expected)))
        return true;
    /* Even an instruction that is fused or eliminated takes its turn at dispatch. */
    return point->value < 0.5 / point->snippet.entry->model->params[PARAM_DISPATCH_WIDTH] &&
           point->probe.kind != PROBE_PAIR;
}

/* Whether a latency is just what the model gives for the operands that the chain runs through. */
static bool fits_own_chain(const Point *point)
{
    const int cycles = path_latency(point, point->snippet.chain);

    return cycles > 0 && tolerates(point->tolerance, point->value, cycles);
}

static const char *latency_objection(const Point *point)
{
    const Snippet *snippet = &point->snippet;
    const Chain chain = snippet->chain;

    if (point->value < SHORTEST_LINK || (!snippet->bare && !chain.reads))
        return "the snippet has no chain, so it times a throughput";
    if (snippet->bare)
        return name_matches(snippet->opcode->name, "*_F*m") && point->value < point->expected
                   ? "the chain runs through the top of the stack, and the load went untimed"
                   : NULL;
    if (fits_own_chain(point) ||
        (point->value < point->expected &&
         path_latency(point, chain) < class_latency(snippet->entry->class)))
        return "the chain runs through an early result or a late operand";
    return chain.reads & snippet->main_reads
               ? NULL
               : "the chain runs only through a merge operand, and the main source went untimed";
}

/* Whether the value is the pace of `ways` chains that the model gives `cycles` each. */
static bool keeps_pace(const Point *point, double cycles, double ways, double latency)
{
    const ClassEntry *entry = point->snippet.entry;
    const double pace = (cycles + latency - entry->cost.latency) / ways;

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

    /* A table does not show its snippets. */
    if (snippet->bare)
        return point_is_repeated(point) && accumulates(snippet->opcode) && latency >= 2 &&
               keeps_pace(point, class_latency(class), 1, latency);
    if (snippet->idiom)
        return false;
    /* LLVM does not show what x87 instructions do to the stack of registers. */
    if (name_matches(snippet->opcode->name, "*_FrST0 *_FPrST0 ST_Frr") &&
        point->value > point->expected)
        return true;
    if (opcode_access(snippet->opcode) == (OPCODE_LOAD | OPCODE_STORE) &&
        point->value > point->expected && point->value * snippet->copies <= STORE_FORWARDING)
        return true;
    return (implicit.reads && !snippet_is_mixed(snippet) &&
            keeps_pace(point, path_latency(point, implicit), 1, latency)) ||
           (all.reads != implicit.reads &&
            keeps_pace(point, path_latency(point, all), fmax(snippet->destinations, 1), latency));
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

/* Where a snippet is slower than the model, something beside the opcode's ports may hold it back.
 */
static const char *other_limit(const Point *point)
{
    const Snippet *snippet = &point->snippet;
    const double breakers = (double)(snippet->length - snippet->copies) / snippet->copies;

    if (!snippet->entry->cost.ports.count && snippet->entry->cost.latency == 0 &&
        snippet->opcode->ndefs && !snippet->idiom)
        return "the instruction needs no port, so the snippet times the front end";
    if (breakers > 0 && point->value <= point->expected + breakers &&
        point->expected < HIDES_BREAKERS)
        return "the snippet also times the instructions that break its chain";
    if (breakers > 0 && name_matches(snippet->opcode->name, "*_F* FLD*"))
        return "the snippet also times the instructions that keep the x87 stack level";
    if (name_matches(snippet->opcode->name, "*16[mr]i *16i16 *16r[rm]i") &&
        !name_matches(snippet->opcode->name, "SH?16* SAR16* R[OC][LR]16*") &&
        point->value <= point->expected + PREFIX_STALL)
        return "a prefix that changes the instruction's length may stall the front end";
    if (name_matches(snippet->opcode->name, bypass_the_cache) ||
        (snippet->opcode->flags & OPCODE_STORE && point->value < SLOWEST_COMMIT &&
         point->snippet.entry->facts->ports.llvm))
        return "the snippet may wait for its writes to reach the cache or the memory";
    return NULL;
}

static const char *throughput_objection(const Point *point, const Subject *subject)
{
    if (point->called_serial || waits_for_itself(point, subject->fitted.latency))
        return "the snippet may wait for its own results";
    if (waits_for_destination(point, subject->fitted.latency))
        return "the snippet may wait for its one destination: a false dependency";
    if (subject->eliminated)
        return ELIMINATED;
    return point->value > point->expected && !point->snippet.bare ? other_limit(point) : NULL;
}

static const char *pair_objection(const Point *point)
{
    const Opcode *opcode = point->snippet.opcode;

    if (point->net < SHORTEST_LINK)
        return "the difference is in the helper that crosses register files";
    if (opcode->flags & OPCODE_STORE && point->value < point->expected)
        return "the model's latency includes the write to memory, which went untimed";
    return NULL;
}

/* No data explains a model that takes twice as long. */
static bool shows_more_than_data(const Subject *subject)
{
    for (EACH_POINT(point, subject))
        if (point->probe.variety == OTHER_DATA ||
            (point->snippet.chain.reads & point->snippet.main_reads &&
             point->expected > 2 * point->value))
            return true;
    return false;
}

/* Blockers can add a cycle to a port that is used anyway, and models add one to get a throughput.
 */
static bool differs_only_in_cycles(const Point *point)
{
    Comparison comparison;

    compare_point(point, &comparison);
    for (size_t i = 0; i < comparison.count; i++)
        if ((comparison.measured[i] > 0) != (comparison.expected[i] > 0))
            return false;
    return point->alone >= (1 - NEAR_ENOUGH) * point->snippet.entry->rthroughput;
}

static const char *point_objection(const Point *point, const Subject *subject, bool any_data)
{
    if (!point->snippet.entry->facts->is_fitted)
        return "LLVM's model lacks these ports, so only fitmodel can use the point";
    if (point->artefact)
        return "an artefact of the snippet";
    if (snippet_is_mixed(&point->snippet) && !point->probe.kind && !point->inferred)
        return "the snippet also times other instructions";
    if (point->probe.kind == PROBE_MEMORY)
        return "the chain runs through memory, which LLVM's model does not describe";
    if (point->probe.kind == PROBE_PAIR && point->snippet.chain.results == DIVISION_FLAGS &&
        is_integer_division(point->snippet.opcode))
        return "a division leaves the flags undefined";
    if (point->verdict == VERDICT_OK)
        return NULL;
    if (is_implausible(point))
        return "the value is implausible";
    if (point->probe.kind == PROBE_PAIR && !point->probe.crossing && point->value < SHORTEST_LINK)
        return ELIMINATED;
    if (point->spread > fmax(0.05, 0.1 * point->value) && !point->inferred)
        return "the timings were too far apart";
    if (point->inferred)
        return differs_only_in_cycles(point)
                   ? "the ports are the model's, and blockers cannot tell the cycles on them"
                   : NULL;
    /* Other data can take half as long again, and a chain of roots soon has easy data. */
    if (point->probe.depends_on_data && !any_data && point->value < point->expected &&
        point->expected < 1.5 * point->value)
        return "the time depends on the data, and only one kind was timed";
    if (point->mode == MODE_THROUGHPUT)
        return throughput_objection(point, subject);
    if (point->probe.kind == PROBE_PAIR)
        return pair_objection(point);
    return point->mode == MODE_LATENCY && !point->probe.kind ? latency_objection(point) : NULL;
}

void object_to_points(Subject *subject, Quantity quantity)
{
    const bool any_data = shows_more_than_data(subject);

    for (EACH_POINT(point, subject)) {
        const Snippet *snippet = &point->snippet;
        if (point_quantity(point) != quantity)
            continue;
        point->objection = point_objection(point, subject, any_data);
        subject->eliminated |= point->objection == ELIMINATED;
        /* One that the model explains in another way than by its longest latency speaks for the
         * class as it is. */
        point->confirms = point->objection && point->mode == MODE_LATENCY && !point->probe.kind &&
                          !snippet_is_mixed(snippet) &&
                          snippet->chain.reads & snippet->main_reads &&
                          (point->artefact ? point->verdict == VERDICT_OK : fits_own_chain(point));
        if (point->confirms)
            point->net = subject->prior.latency;
    }
}
