/* Changes that give a loop another form: more copies of its body, or vectors. */
#include "loop_form.h"

#include <assert.h>
#include <stdlib.h>

/* Lays the instructions end to end, with the last one's branch back to the first. A change moves
 * the code, so where it starts is left open. */
static void lay_out(Analyst *analyst)
{
    Trial *trial = &analyst->trial;
    uint64_t address = 0;

    for (size_t i = 0; i < trial->count; i++) {
        trial->instructions[i].address = address;
        trial->instructions[i].target = 0;
        trial->instructions[i].alignment = 0;
        address += (uint64_t)trial->instructions[i].size;
    }
    trial_plan(analyst, VARIANT_NONE);
}

/* An instruction's `index` in an unrolled trial is copy * length + its place in the loop. An edge
 * that carries a reduction into a copy is made to come from that same copy, an iteration before. */
static void split_reductions(Plan *plan, const LoopForm *form, size_t length, size_t copies)
{
    assert(length > 0);
    OWNED uint32_t *first_op = xcalloc(length * copies, sizeof *first_op);

    for (uint32_t op = (uint32_t)plan->nops; op-- > 0;)
        first_op[plan->instructions[plan->ops[op].instruction].index] = op;
    for (Edge *edge = plan->edges; edge < plan->edges + plan->nedges; edge++) {
        const size_t from = (size_t)plan->instructions[plan->ops[edge->from].instruction].index;
        const size_t to = (size_t)plan->instructions[plan->ops[edge->to].instruction].index;

        if (form->parts[from % length] != PART_REDUCTION ||
            form->parts[to % length] != PART_REDUCTION || from / length == to / length)
            continue;
        edge->from += first_op[to / length * length + from % length] - first_op[from];
        edge->distance = 1;
    }
}

void unroll(Analyst *analyst, const LoopForm *form, int copies, bool split)
{
    const Plan *loop = analyst->plan;
    Trial *trial = &analyst->trial;

    trial->count = 0;
    for (int copy = 0; copy < copies; copy++) {
        for (size_t i = 0; i < loop->ninstructions; i++) {
            Instruction instruction = loop->instructions[i];

            /* The copies keep their offsets, so a load would seem to read the copy before it. */
            if (instruction.insn.opcode->flags & OPCODE_LOAD)
                instruction.resolved.traits[TRAIT_ADDRESS] = 0;
            instruction.index = (int64_t)((size_t)copy * loop->ninstructions + i);
            if (form->parts[i] != PART_CONTROL || copy + 1 == copies)
                trial_add(trial, &instruction);
        }
    }
    lay_out(analyst);
    if (split)
        split_reductions(trial->plan, form, loop->ninstructions, (size_t)copies);
}

/* Whether the accesses that advance with this one leave no gaps between them. */
static bool is_contiguous(const Plan *plan, const Note *notes, size_t access)
{
    const uint32_t stores = plan->instructions[access].insn.opcode->flags & OPCODE_STORE;
    const Note *note = &notes[access];
    int64_t covered = 0;

    for (size_t i = 0; i < plan->ninstructions; i++)
        if (notes[i].strides && notes[i].stream == note->stream &&
            (plan->instructions[i].insn.opcode->flags & OPCODE_STORE) == stores)
            covered += access_width(plan, i);
    return note->strides && covered >= llabs(note->stride) && (note->stride || !stores);
}

/* The instruction keeps its operands, and so its dependencies, and takes the other's timing. */
static int take_counterpart(Analyst *analyst, EntryKind kind, Instruction *instruction)
{
    const GlossaryEntry *entry = glossary_find(analyst, kind, instruction->insn.opcode);
    Resolved *own = &instruction->resolved, other;
    const Opcode *opcode =
        entry ? glossary_resolve(analyst->machine->model, entry->value, &other) : NULL;

    if (!opcode || extensions_missing(analyst->extensions, opcode))
        return 0;
    if (own->zero_idiom || own->traits[TRAIT_ELIMINATED])
        return entry->factor;
    own->class = other.class;
    own->traits[TRAIT_WIDTH] = other.traits[TRAIT_WIDTH];
    own->traits[TRAIT_ADDRESS] = own->traits[TRAIT_FUSES_WITH] = 0;
    return entry->factor;
}

int vectorise(Analyst *analyst, const LoopForm *form, EntryKind kind)
{
    Trial *trial = &analyst->trial;
    int factor = 0;

    trial_begin(analyst);
    for (size_t i = 0; i < trial->count; i++) {
        if (form->parts[i] == PART_CONTROL)
            continue;
        const int times = take_counterpart(analyst, kind, &trial->instructions[i]);
        const bool accesses =
            trial->instructions[i].insn.opcode->flags & (OPCODE_LOAD | OPCODE_STORE);

        /* A factor of 1 fits any width. Mixed widths would need shuffles. */
        if (!times || (times > 1 && factor && times != factor) ||
            (accesses && !is_contiguous(analyst->plan, analyst->effects->notes, i)))
            return 0;
        factor = times > 1 ? times : factor;
    }
    if (factor)
        lay_out(analyst);
    return factor;
}
