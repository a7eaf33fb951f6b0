/* Advice: which changes suit the limit that binds, what each gains, and how to say it. */
#include "assumes.h"
#include "loop_form.h"

#include "lib/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define WORTHWHILE 1.1 /* times as fast */
#define AS_GOOD 1.08

enum {
    LONGEST_LOOP = 256,     /* instructions */
    LONGEST_UNROLLED = 512, /* the same, in all copies */
    ACCUMULATOR_LIMIT = 12, /* which leaves 4 of 16 registers for the rest */
    UNROLLING = 4,
    LINE = 64, /* bytes */
};

typedef struct {
    Analyst *analyst;
    const Plan *plan;
    Findings *findings;
    Buf change; /* the one that is being tried, in words */
} Advisor;

static void say_cycles(Buf *text, double cycles)
{
    char number[NUMBER_SIZE];

    format_real(number, cycles, cycles < 0.1 ? 3 : 2);
    buf_printf(text, "%s cycle%s", number, strcmp(number, "1") != 0 ? "s" : "");
}

/* Runs the trial, in which an iteration does the work of `times` as they were, and adds the advice
 * if it gains enough. Returns its text, or NULL. */
static Buf *offer(Advisor *advisor, const char *kind, size_t instruction, int times)
{
    const double cycles = trial_run(advisor->analyst) / times, before = advisor->analyst->cycles;
    char number[NUMBER_SIZE];

    if (!(cycles * WORTHWHILE <= before))
        return NULL;
    Buf *text = findings_add(advisor->findings, kind, instruction, -1, cycles);
    buf_printf(text, "%s would give ", buf_text(&advisor->change));
    say_cycles(text, cycles);
    buf_printf(text, " %s, in place of %s",
               times > 1 ? "for the work of an iteration" : "per iteration",
               format_real(number, before, 2));
    return text;
}

static void warn_of_rounding(Buf *text, const Plan *plan, const LoopForm *form)
{
    if (text && form->reductions && trait_of(plan, form->slowest, TRAIT_FLOPS))
        buf_puts(text, "; this reorders floating-point arithmetic");
}

/* The units of the narrowest port that the instruction computes on. */
static int pipes_of(const Plan *plan, size_t instruction)
{
    int pipes = 0;

    for (const Op *op = plan->ops; op < plan->ops + plan->nops; op++)
        if (op->instruction == instruction && op->usage->nclaims)
            pipes = plan->machine->ports[op->usage->claims[0].resource].units;
    return pipes;
}

/* The limits of the most copies show what can be had. The fewest that come close are then run. */
static void advise_accumulators(Advisor *advisor, const LoopForm *form)
{
    Analyst *analyst = advisor->analyst;
    Trial *trial = &analyst->trial;
    const Plan *plan = advisor->plan;
    const int most =
        MIN(ACCUMULATOR_LIMIT / form->reductions, LONGEST_UNROLLED / (int)plan->ninstructions);

    if (most <= 1)
        return;
    unroll(analyst, form, most, true);
    bounds_compute(&trial->stages, trial->plan, 0, &trial->bounds);
    const double best = trial->bounds.binding.cycles / most;
    if (!(best * WORTHWHILE <= analyst->cycles))
        return;

    const double latency = bounds_slowest(analyst->bounds).cycles;
    const int copies = (int)fmin(most, fmax(2, ceil(latency / best / AS_GOOD)));
    const int pipes = pipes_of(plan, form->slowest);
    unroll(analyst, form, copies, true);
    buf_clear(&advisor->change);
    say_cycles(&advisor->change, latency);
    buf_printf(&advisor->change, " of latency on %d pipe%s: %d accumulators", pipes,
               pipes == 1 ? "" : "s", copies * form->reductions);
    warn_of_rounding(offer(advisor, "accumulators", form->slowest, copies), plan, form);
}

static void advise_unrolling(Advisor *advisor, const LoopForm *form)
{
    unroll(advisor->analyst, form, UNROLLING, false);
    buf_format(&advisor->change,
               "the loop's own counting and branching hold it back: unrolling it %d times",
               UNROLLING);
    offer(advisor, "unroll", advisor->plan->ninstructions - 1, UNROLLING);
}

static void advise_vectors(Advisor *advisor, const LoopForm *form, EntryKind kind)
{
    const int factor = vectorise(advisor->analyst, form, kind);
    const bool scalar = kind == ENTRY_VECTOR;

    if (!factor)
        return;
    buf_format(&advisor->change,
               scalar ? "the loop is scalar: if its arrays do not overlap, vectors of %d elements"
                      : "the CPU has wider vectors than the loop uses: %d times the width",
               factor);
    warn_of_rounding(offer(advisor, scalar ? "vectorise" : "widen", NO_INSTRUCTION, factor),
                     advisor->plan, form);
}

/* Whether the op does nothing but load, or nothing but store. */
static bool only_accesses(const Plan *plan, size_t op, uint32_t access)
{
    const uint32_t instruction = plan->ops[op].instruction;
    const int *traits = plan->instructions[instruction].resolved.traits;
    const bool split = (op && plan->ops[op - 1].instruction == instruction) ||
                       (op + 1 < plan->nops && plan->ops[op + 1].instruction == instruction);

    return (plan->ops[op].flags & (OP_LOAD | OP_STORE)) == access && !traits[TRAIT_ATOMIC] &&
           !(plan->instructions[instruction].insn.prefixes & PREFIX_LOCK) &&
           (split || !(traits[TRAIT_FLOPS] || traits[TRAIT_COMBINES]));
}

static bool could_be_register(const Plan *plan, const Edge *edge)
{
    const size_t store = plan->ops[edge->from].instruction, load = plan->ops[edge->to].instruction;
    const int stall = plan->machine->params[PARAM_FORWARDING_STALL];

    return edge->kind == EDGE_MEMORY && edge->distance <= 1 &&
           only_accesses(plan, edge->from, OP_STORE) && only_accesses(plan, edge->to, OP_LOAD) &&
           access_width(plan, store) == access_width(plan, load) &&
           !(stall && edge->delay + plan->ops[edge->to].latency >= stall);
}

/* It keeps a dispatch slot only for the other ops that share it. */
static void free_access(Plan *plan, size_t number)
{
    Op *op = &plan->ops[number];
    const bool shared = number + 1 < plan->nops && op[1].flags & OP_FUSED;

    op->usage = plan->no_port;
    op->flags &= ~(uint32_t)(OP_LOAD | OP_STORE | OP_UNORDERED);
    if (number && !shared) {
        op->flags |= OP_FUSED;
        op->slots = op->uops = 0;
    }
}

/* Keeps in registers the values that are stored and loaded again whole, in this iteration or the
 * next. Of a store whose address stays put, only the last is needed, after the loop. */
static void advise_register(Advisor *advisor, size_t load)
{
    Plan *plan = trial_copy(advisor->analyst);
    OWNED bool *freed = xcalloc(plan->nops, sizeof *freed);

    for (Edge *edge = plan->edges; edge < plan->edges + plan->nedges; edge++) {
        const Note *store = &advisor->analyst->effects->notes[plan->ops[edge->from].instruction];

        if (!could_be_register(plan, edge))
            continue;
        freed[edge->to] = true;
        freed[edge->from] = store->strides && !store->stride;
        edge_set_ticks(edge, 0);
    }
    for (size_t op = plan->nops; op-- > 0;)
        if (freed[op])
            free_access(plan, op);
    remove_latency(plan, freed);
    buf_format(&advisor->change,
               "%s loads what the loop has just stored: keeping such values in registers",
               plan->instructions[load].text);
    offer(advisor, "register", load, 1);
}

static bool is_false_dependency(const Plan *plan, const Edge *edge)
{
    const Instruction *reader = &plan->instructions[plan->ops[edge->to].instruction];
    const Operand *operands = reader->insn.operands;

    if (edge->is_false || edge->kind == EDGE_MERGE)
        return true;
    return edge->kind == EDGE_REGISTER &&
           reader->resolved.traits[TRAIT_COMBINES] == COMBINES_KEEPS_OP1 &&
           edge->reg == operands[1].reg && operands[2].reg != edge->reg;
}

/* Clears a register before each instruction that waits for it without needing its value. */
static void advise_breaking(Advisor *advisor, const Edge *first)
{
    const Plan *loop = advisor->plan;
    const size_t reader = loop->ops[first->to].instruction;
    Plan *plan = trial_copy(advisor->analyst);

    plan->nedges = 0;
    for (const Edge *edge = loop->edges; edge < loop->edges + loop->nedges; edge++) {
        Op *op = &plan->ops[edge->to];

        while (op > plan->ops && op->flags & OP_FUSED)
            op--;
        if (is_false_dependency(loop, edge))
            op->slots += edge_lasts(loop, edge); /* for the instruction that clears the register */
        else
            plan->edges[plan->nedges++] = *edge;
    }
    buf_format(
        &advisor->change,
        "%s waits for the old value of %s: if that is not needed, clearing the register first",
        plan->instructions[reader].text, effects_register_name(plan->machine, first->reg));
    offer(advisor, "false-dependency", reader, 1);
}

/* The first link of each kind in the chain that binds. */
static void advise_on_chain(Advisor *advisor)
{
    const Plan *plan = advisor->plan;
    const Edge *stored = NULL, *needless = NULL;
    SCOPED(graph_free) DependencyGraph graph = {0};

    find_recurrence(&graph, plan, false);
    for (size_t i = graph.length; i-- > 0;) {
        const Edge *edge = &plan->edges[graph.arcs[graph.cycle[i]].label];
        stored = could_be_register(plan, edge) ? edge : stored;
        needless = is_false_dependency(plan, edge) ? edge : needless;
    }
    if (stored)
        advise_register(advisor, plan->ops[stored->to].instruction);
    if (needless)
        advise_breaking(advisor, needless);
}

/* Gives all vector code the AVX encoding, which keeps no upper bits. Returns whether mixing the two
 * costs enough to hide the effect of any other change. */
static bool advise_avx_encoding(Advisor *advisor)
{
    Analyst *analyst = advisor->analyst;
    const size_t count = advisor->plan->ninstructions;
    size_t first = 0;

    while (first < count && !analyst->effects->notes[first].keeps_upper)
        first++;
    if (first == count)
        return false;
    trial_begin(analyst);
    for (size_t i = 0; i < count; i++)
        analyst->trial.instructions[i].resolved.traits[TRAIT_UPPER_HALVES] = UPPER_UNCHANGED;
    trial_plan(analyst, VARIANT_NONE);
    buf_format(&advisor->change,
               "%s is SSE code that runs after a wide AVX result: building it for AVX too, or a "
               "vzeroupper before it,",
               advisor->plan->instructions[first].text);
    return offer(advisor, "avx-encoding", first, 1) != NULL;
}

static void advise_alignment(Advisor *advisor)
{
    trial_shift(advisor->analyst, (int)(-advisor->plan->instructions->address % LINE));
    buf_format(
        &advisor->change,
        "the code lies badly in the lines from which code is fetched: aligning it to %d bytes",
        LINE);
    offer(advisor, "align", 0, 1);
}

static void advise_on_form(Advisor *advisor, Limit limit)
{
    const Plan *plan = advisor->plan;
    const LoopForm form = loop_form(plan);
    const bool movable = !form.forwards && form.counted;
    const bool only_counters = !form.reductions && !form.other_chain;

    if (limit.bound == BOUND_ALIGNMENT)
        advise_alignment(advisor);
    if (movable && is_chain(limit) && form.reductions)
        advise_accumulators(advisor, &form);
    if (movable && (!is_chain(limit) || only_counters) && limit.bound != BOUND_ALIGNMENT &&
        plan->instructions[plan->ninstructions - 1].has_target &&
        plan->ninstructions * UNROLLING <= LONGEST_UNROLLED / 4)
        advise_unrolling(advisor, &form);
    if (movable && !form.other_chain) {
        advise_vectors(advisor, &form, ENTRY_VECTOR);
        advise_vectors(advisor, &form, ENTRY_WIDER);
    }
    free(form.parts);
}

void find_advice(Analyst *analyst, Findings *findings)
{
    const Plan *plan = analyst->plan;
    const Limit limit = bounds_slowest(analyst->bounds);
    Advisor advisor = {analyst, plan, findings, {0}};

    /* A gain could not be told from a lower bound or a made-up figure. */
    if (!analyst->effects || plan->ninstructions > LONGEST_LOOP ||
        plan_assumes(plan) & (ASSUMES_CALL | ASSUMES_PLACEHOLDER))
        return;
    if (!advise_avx_encoding(&advisor)) {
        if (is_chain(limit))
            advise_on_chain(&advisor);
        if (analyst->effects->run_as == RUN_LOOP)
            advise_on_form(&advisor, limit);
    }
    buf_free(&advisor.change);
}
