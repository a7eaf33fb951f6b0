/* The x87 registers, which are named by their depth in a stack. LLVM lists neither the top, which
 * most instructions use without naming it, nor the pushes and pops that shift every name. So the
 * stack is followed here, and each instruction gets the registers that hold its values. Moves of no
 * cost then put the values back under their names, for the next iteration or block. */
#include "passes.h"

static RegId stack_register(const Effects *effects, int number)
{
    return (RegId)(effects->params[PARAM_REGISTER_STACK] + number);
}

/* The depth that an instruction names, or 0. Its read is dropped, since it has the wrong name. */
static int take_operand(const Effects *effects, Plan *plan, Op *op, bool *named)
{
    for (RegRead *read = plan->reads + op->first_read, *end = read + op->nreads; read < end;
         read++) {
        const int depth = read->reg - stack_register(effects, 0);

        if (depth >= 0 && depth < STACK_DEPTH) {
            *named |= read->operand >= 0;
            *read = end[-1];
            op->nreads--;
            const int other = take_operand(effects, plan, op, named);
            return MAX(depth, other);
        }
    }
    return 0;
}

/* Some opcodes do list the top, by that name. */
static void drop_writes(const Effects *effects, Plan *plan, Op *op)
{
    RegWrite *writes = plan->writes + op->first_write;

    for (uint32_t i = op->nwrites; i-- > 0;)
        if (writes[i].reg == stack_register(effects, 0))
            writes[i] = writes[--op->nwrites];
}

static void rotate(RegId stack[STACK_DEPTH], int pops)
{
    RegId before[STACK_DEPTH];

    memcpy(before, stack, sizeof before);
    for (int i = 0; i < STACK_DEPTH; i++)
        stack[i] = before[(i + pops + STACK_DEPTH) % STACK_DEPTH];
}

static void follow(Effects *effects, Plan *plan, Op *op, int does)
{
    RegId *stack = effects->stack;
    bool named = false;
    const int depth = take_operand(effects, plan, op, &named);
    const RegId top = stack[0];

    drop_writes(effects, plan, op);
    if (does & STACK_SWAPS) {
        stack[0] = stack[depth];
        stack[depth] = top;
        return;
    }
    if (does & STACK_READS)
        add_implicit_read(plan, op, top);
    if (does & STACK_READS_SECOND)
        add_implicit_read(plan, op, stack[1]);
    if (named && !(does & STACK_COPIES))
        add_implicit_read(plan, op, stack[depth]);
    if (does & (STACK_UPDATES | STACK_COPIES))
        add_implicit_write(plan, op, stack[depth]);
    if (does & STACK_PUSHES && does & STACK_READS)
        add_implicit_write(plan, op, top);
    rotate(stack, !!(does & STACK_POPS) + 2 * !!(does & STACK_POPS_TWO) - !!(does & STACK_PUSHES));
    if (does & (STACK_WRITES | STACK_PUSHES))
        add_implicit_write(plan, op, stack[0]);
}

void follow_register_stack(Effects *effects, Plan *plan)
{
    size_t last = plan->nops;

    for (int i = 0; i < STACK_DEPTH; i++)
        effects->stack[i] = stack_register(effects, i);
    for (size_t i = 0; effects->params[PARAM_REGISTER_STACK] && i < plan->nops; i++) {
        if (trait_of(plan, i, TRAIT_ON_STACK)) {
            follow(effects, plan, &plan->ops[i], trait_of(plan, i, TRAIT_ON_STACK));
            last = i;
        }
    }
    if (last < plan->nops)
        effects->notes[last].restores_stack = true;
}

static void add_move(Plan *plan, uint32_t instruction, RegId to, RegId from)
{
    Op op = {.usage = plan->no_port, .instruction = instruction, .flags = OP_FUSED | OP_ZERO};

    add_implicit_read(plan, &op, from);
    add_implicit_write(plan, &op, to);
    plan_add_op(plan, &op);
}

/* The registers have changed places in cycles, each of which is undone through a spare one. */
void restore_register_stack(Effects *effects, Plan *plan, uint32_t instruction)
{
    const RegId spare = pseudo_register(plan, PSEUDO_COMPUTED), bottom = stack_register(effects, 0);

    for (RegId first = bottom; first != stack_register(effects, STACK_DEPTH); first++) {
        if (effects->stack[first - bottom] == first)
            continue;
        add_move(plan, instruction, spare, first);
        for (RegId to = first, from = 0; from != first; to = from) {
            from = effects->stack[to - bottom];
            add_move(plan, instruction, to, from == first ? spare : from);
            effects->stack[to - bottom] = to;
        }
    }
}
