/* Makes an op of each instruction, and keeps the plan's arrays. */
#include "plan.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Makes an op's list the last of its pool, which has room, and returns the place after it. */
static size_t extend(void *pool, size_t *used, uint32_t *first, uint32_t *count, size_t size)
{
    if (*first + *count != *used) {
        memcpy((char *)pool + *used * size, (char *)pool + *first * size, *count * size);
        *first = (uint32_t)*used;
    }
    *used = *first + ++*count;
    return *used - 1;
}

void plan_add_read(Plan *plan, Op *op, RegRead read)
{
    RESERVE(plan->reads, plan->reads_room, plan->nreads + op->nreads + 1);
    plan->reads[extend(plan->reads, &plan->nreads, &op->first_read, &op->nreads, sizeof read)] =
        read;
}

void plan_add_write(Plan *plan, Op *op, RegWrite write)
{
    RESERVE(plan->writes, plan->writes_room, plan->nwrites + op->nwrites + 1);
    plan->writes[extend(plan->writes, &plan->nwrites, &op->first_write, &op->nwrites,
                        sizeof write)] = write;
}

void plan_add_op(Plan *plan, const Op *op)
{
    const Op copy = *op;

    RESERVE(plan->ops, plan->ops_room, plan->nops + 1);
    plan->ops[plan->nops++] = copy;
}

void plan_add_edge(Plan *plan, Edge edge)
{
    RESERVE(plan->edges, plan->edges_room, plan->nedges + 1);
    plan->edges[plan->nedges++] = edge;
}

static bool carries_value(const Plan *plan, RegId reg)
{
    return reg && !isa_register(plan->machine->model->isa, reg)->constant;
}

static void add_source(Plan *plan, Op *op, RegId reg, int operand, size_t use)
{
    const Resolved *resolved = &plan->instructions[op->instruction].resolved;
    const uint64_t independent = resolved->independent_reads;

    if (!carries_value(plan, reg))
        return;
    RegRead read = {resolved->class, 0, reg, (int16_t)operand, (uint16_t)use, false, false};
    if (resolved->zero_idiom || resolved->breaks_dependency)
        read.ignored = independent ? use < 64 && (independent >> use & 1) : operand >= 0;
    plan_add_read(plan, op, read);
}

/* Sources are numbered as read advances name them: explicit, implicit, then variadic. */
static void add_sources(Plan *plan, Op *op, const Insn *insn)
{
    const Opcode *opcode = insn->opcode;
    size_t use = 0;

    for (int i = opcode->ndefs; i < opcode->noperands; i++)
        add_source(plan, op, insn->operands[i].reg, i, use++);
    for (size_t i = 0; i < opcode->implicit_uses.count; i++)
        add_source(plan, op, opcode->implicit_uses.ids[i], -1, use++);
    if (!(opcode->flags & OPCODE_VARIADIC_DEFS))
        for (int i = opcode->noperands; i < insn->noperands; i++)
            add_source(plan, op, insn->operands[i].reg, i, use++);
}

/* `position` is the result's among the class's latencies. */
static void add_result(Plan *plan, Op *op, RegId reg, int operand, size_t position)
{
    const Instruction *instruction = &plan->instructions[op->instruction];
    const SchedClass *class = instruction->resolved.class;
    RegWrite write = {.latency = op->latency, .reg = reg, .operand = (int16_t)operand};

    if (!carries_value(plan, reg))
        return;
    if (position < class->nlatencies) {
        write.id = class->latencies[position].write_id;
        if (class->latencies[position].cycles >= 0 && instruction->latency < 0)
            write.latency = class->latencies[position].cycles;
    }
    if (class->latency_fraction != 0 && write.latency == op->latency && instruction->latency < 0 &&
        !plan->machine->as_llvm)
        write.ticks = (int8_t)lround(class->latency_fraction * TICKS);
    const Clears clears = isa_register(plan->machine->model->isa, reg)->clears;
    write.clears_super =
        clears == CLEARS_ALWAYS ||
        (clears == CLEARS_BY_OPCODE && instruction->insn.opcode->flags & OPCODE_CLEARS);
    plan_add_write(plan, op, write);
}

static void add_results(Plan *plan, Op *op, const Insn *insn)
{
    const Opcode *opcode = insn->opcode;
    size_t position = 0;

    for (int i = 0; i < opcode->ndefs; i++)
        add_result(plan, op, insn->operands[i].reg, i, position++);
    for (size_t i = 0; i < opcode->implicit_defs.count; i++)
        add_result(plan, op, opcode->implicit_defs.ids[i], -1, position++);
    if (opcode->flags & OPCODE_VARIADIC_DEFS)
        for (int i = opcode->noperands; i < insn->noperands; i++)
            add_result(plan, op, insn->operands[i].reg, i, SIZE_MAX);
}

/* The half of the stack engine that llvm-mca has too: pushes and pops do not wait for each other.
 * effects/stack.c builds on it, and adds what that costs. */
static void hide_stack_write(Plan *plan, const Op *op, RegId stack_pointer)
{
    for (size_t i = op->first_write; i < op->first_write + op->nwrites; i++) {
        if (plan->writes[i].reg == stack_pointer) {
            plan->writes[i].stack = true;
            return;
        }
    }
}

static uint32_t op_flags(const Machine *machine, const Instruction *instruction)
{
    const uint32_t opcode = instruction->insn.opcode->flags;
    const Resolved *resolved = &instruction->resolved;
    const bool hooks = machine->params[PARAM_HOOKS];
    const bool retires_early =
        resolved->class->retire_out_of_order || machine->params[PARAM_WRITES_IN_ANY_ORDER];

    return (opcode & OPCODE_LOAD ? OP_LOAD : 0) | (opcode & OPCODE_STORE ? OP_STORE : 0) |
           (hooks && opcode & OPCODE_LOAD_BARRIER ? OP_LOAD_BARRIER : 0) |
           (hooks && opcode & OPCODE_STORE_BARRIER ? OP_STORE_BARRIER : 0) |
           (resolved->class->begin_group ? OP_BEGIN_GROUP : 0) |
           (resolved->class->end_group ? OP_END_GROUP : 0) | (retires_early ? OP_RETIRE_EARLY : 0) |
           (resolved->zero_idiom ? OP_ZERO : 0) |
           (resolved->optimizable_move && !machine->in_order ? OP_MOVE : 0);
}

static int op_latency(const Machine *machine, const Instruction *instruction)
{
    const int latency = class_latency(instruction->resolved.class);

    if (instruction->latency >= 0)
        return instruction->latency;
    if (latency < 0 || (machine->as_llvm ? instruction->resolved.call
                                         : machine->times_calls && is_opaque_call(instruction)))
        return machine->params[PARAM_CALL_LATENCY];
    return latency;
}

void plan_build(Plan *plan, Machine *machine, const Instruction *instructions, size_t count)
{
    static const SchedClass portless;

    plan->machine = machine;
    plan->no_port = usage_of_class(machine, &portless);
    plan->instructions = instructions;
    plan->ninstructions = count;
    plan->nops = plan->nreads = plan->nwrites = plan->nedges = 0;
    plan->fetch_rate = plan->fetch_cap = 0;
    plan->passes = 1;
    /* so that an empty list has an address */
    RESERVE(plan->reads, plan->reads_room, 1);
    RESERVE(plan->writes, plan->writes_room, 1);
    RESERVE(plan->edges, plan->edges_room, 1);
    plan->assigns_ports = false;
    for (size_t i = 0; i < count; i++) {
        const Instruction *instruction = &instructions[i];
        const SchedClass *class = instruction->resolved.class;
        Op op = {
            .usage = usage_of_class(machine, class),
            .instruction = (uint32_t)i,
            .flags = op_flags(machine, instruction),
            .uops = class->uops,
            .slots = class->uops,
            .latency = op_latency(machine, instruction),
            .first_read = (uint32_t)plan->nreads,
            .first_write = (uint32_t)plan->nwrites,
        };

        add_sources(plan, &op, &instruction->insn);
        add_results(plan, &op, &instruction->insn);
        if (machine->params[PARAM_HOOKS] && instruction->insn.opcode->hidden_def)
            hide_stack_write(plan, &op, instruction->insn.opcode->hidden_def);
        plan_add_op(plan, &op);
    }
}

void plan_free(Plan *plan)
{
    free(plan->ops);
    free(plan->reads);
    free(plan->writes);
    free(plan->edges);
    free(plan->mappings);
    free(plan->touched);
}
