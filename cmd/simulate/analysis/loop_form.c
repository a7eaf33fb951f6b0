#include "loop_form.h"

enum { REDUCTION_LIMIT = 32 };

typedef struct {
    uint32_t from_self, from_others; /* edges into the op */
    uint32_t readers;                /* edges out of it */
    bool counter;
    bool varies;       /* it reads something that is no counter */
    bool read_as_data; /* by what is neither an access, the test nor the branch */
} OpFacts;

static const Instruction *instruction_of(const Plan *plan, size_t op)
{
    return &plan->instructions[plan->ops[op].instruction];
}

static bool accesses_memory(const Instruction *instruction)
{
    return instruction->insn.opcode->flags & (OPCODE_LOAD | OPCODE_STORE);
}

static bool jumps(const Instruction *instruction)
{
    return instruction->insn.opcode->flags & (OPCODE_BRANCH | OPCODE_CALL | OPCODE_RETURN);
}

static void find_counters(const Plan *plan, OpFacts *facts)
{
    for (const Edge *edge = plan->edges; edge < plan->edges + plan->nedges; edge++) {
        if (!edge_lasts(plan, edge))
            continue;
        facts[edge->from].readers++;
        facts[edge->to].from_self += edge->from == edge->to;
        facts[edge->to].from_others += edge->from != edge->to;
    }
    for (size_t op = 0; op < plan->nops; op++)
        facts[op].counter = facts[op].from_self == 1 && !facts[op].from_others &&
                            plan->ops[op].latency <= 1 &&
                            !(plan->ops[op].flags & (OP_LOAD | OP_STORE)) &&
                            instruction_of(plan, op)->resolved.traits[TRAIT_COMPUTES];
    for (const Edge *edge = plan->edges; edge < plan->edges + plan->nedges; edge++)
        facts[edge->to].varies |= edge_lasts(plan, edge) && !facts[edge->from].counter;
}

/* Marks the closing branch and its test, if they read only counters. */
static bool find_exit(const Plan *plan, const OpFacts *facts, uint8_t *parts)
{
    const size_t last = plan->ninstructions - 1;

    for (size_t i = 0; i < last; i++)
        if (jumps(&plan->instructions[i]))
            return false;
    if (!jumps(&plan->instructions[last]))
        return true;
    for (const Edge *edge = plan->edges; edge < plan->edges + plan->nedges; edge++) {
        const OpFacts *test = &facts[edge->from];

        if (!edge_lasts(plan, edge) || plan->ops[edge->to].instruction != last || test->counter)
            continue;
        if (test->varies || accesses_memory(instruction_of(plan, edge->from)))
            return false;
        if (test->readers == 1)
            parts[plan->ops[edge->from].instruction] = PART_CONTROL;
    }
    parts[last] = PART_CONTROL;
    return true;
}

/* A counter that only addresses and the test read need not step in every copy. */
static void mark_counters(const Plan *plan, OpFacts *facts, uint8_t *parts)
{
    for (const Edge *edge = plan->edges; edge < plan->edges + plan->nedges; edge++)
        facts[edge->from].read_as_data |= edge_lasts(plan, edge) && edge->from != edge->to &&
                                          !accesses_memory(instruction_of(plan, edge->to)) &&
                                          parts[plan->ops[edge->to].instruction] != PART_CONTROL;
    for (size_t op = 0; op < plan->nops; op++)
        if (facts[op].counter && !facts[op].read_as_data &&
            !accesses_memory(instruction_of(plan, op)))
            parts[plan->ops[op].instruction] = PART_CONTROL;
}

/* The operation by which an instruction folds the value in `reg` into its result, or 0. */
static int operation_on(const Instruction *instruction, RegId reg)
{
    const Insn *insn = &instruction->insn;
    const int combines = instruction->resolved.traits[TRAIT_COMBINES];
    int reads = 0, position = 0;

    for (int i = insn->opcode->ndefs; i < insn->noperands; i++) {
        if (insn->operands[i].reg != reg)
            continue;
        reads += i < insn->opcode->noperands && insn->opcode->operands[i].is_memory ? 2 : 1;
        position = i;
    }
    if (reads != 1 || combines == COMBINES_KEEPS_OP1)
        return 0;
    if (combines >= COMBINES_ADDS_TO_OP1)
        return position == 1 + combines - COMBINES_ADDS_TO_OP1 ? COMBINES_SUM : 0;
    return combines;
}

static bool is_move(const Op *op)
{
    return !op->latency && op->nreads == 1 && op->nwrites == 1;
}

/* One operation, once round in an iteration, with each partial result read by the next step only.
 */
static bool is_reduction(const Plan *plan, const DependencyGraph *graph, const OpFacts *facts)
{
    uint32_t distance = 0;
    int operation = 0;

    for (size_t i = 0; i < graph->length; i++) {
        const Edge *edge = &plan->edges[graph->arcs[graph->cycle[i]].label];
        const int step = operation_on(instruction_of(plan, edge->to), edge->reg);

        distance += edge->distance;
        if (edge->kind != EDGE_REGISTER || facts[edge->to].readers != 1)
            return false;
        if (is_move(&plan->ops[edge->to]))
            continue;
        if (!step || (operation && step != operation))
            return false;
        operation = step;
    }
    return operation && distance == 1;
}

static void mark_reduction(const Plan *plan, const DependencyGraph *graph, LoopForm *form)
{
    int longest = 0;

    for (size_t i = 0; i < graph->length; i++) {
        const Arc *arc = &graph->arcs[graph->cycle[i]];

        form->parts[plan->ops[arc->from].instruction] = PART_REDUCTION;
        if (!form->reductions && arc->delay > longest)
            form->slowest = plan->ops[arc->from].instruction, longest = arc->delay;
    }
    form->reductions++;
}

static void find_reductions(const Plan *plan, const OpFacts *facts, LoopForm *form)
{
    SCOPED(graph_free) DependencyGraph graph = {0};

    for (uint32_t i = 0; i < plan->nedges; i++) {
        const Edge *edge = &plan->edges[i];
        form->forwards |= edge->kind == EDGE_MEMORY;
        if (edge_lasts(plan, edge) && !facts[edge->to].counter)
            graph_add(&graph, arc_of(plan, i));
    }
    while ((form->other_chain = graph_slowest_cycle(&graph, plan->nops) > 0) &&
           form->reductions < REDUCTION_LIMIT && is_reduction(plan, &graph, facts)) {
        mark_reduction(plan, &graph, form);
        graph_cut_cycle(&graph);
    }
}

LoopForm loop_form(const Plan *plan)
{
    LoopForm form = {.parts = xcalloc(plan->ninstructions, 1)};
    OWNED OpFacts *facts = xcalloc(plan->nops, sizeof *facts);

    find_counters(plan, facts);
    form.counted = find_exit(plan, facts, form.parts);
    if (form.counted)
        mark_counters(plan, facts, form.parts);
    find_reductions(plan, facts, &form);
    return form;
}
