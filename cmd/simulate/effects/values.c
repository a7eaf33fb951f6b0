#include "values.h"

#include "lib/isa/hints.h"

void values_forget(Values *values)
{
    if (!values->cells)
        values->cells = xcalloc(values->plan->machine->nregisters, sizeof(Cell));
    values->epoch++;
}

static inline const Value *value_in(const Values *values, RegId reg)
{
    Cell *cell = &values->cells[reg];

    if (cell->epoch != values->epoch)
        *cell = (Cell){{.unknown = stir(stir(2, values->epoch), reg)}, values->epoch};
    return &cell->value;
}

static inline __attribute__((always_inline)) Value value_of_register(const Values *values,
                                                                     RegId reg)
{
    const Renaming *registers = values->plan->machine->registers;
    const RegList subs = registers[reg].subs.count ? registers[reg].subs : (RegList){&reg, 1};
    Value value = {0};
    bool first = true;

    for (size_t i = 0; i < subs.count; i++) {
        if (registers[subs.ids[i]].subs.count)
            continue;
        const Value *part = value_in(values, subs.ids[i]);
        value = first || values_equal(value, *part) ? *part : value_mix(value, *part);
        first = false;
    }
    return value;
}

static int64_t addend_of(const Instruction *instruction)
{
    int64_t addend = 0;

    if (*instruction->hints)
        hint_int(instruction->hints, "addend", INT64_MIN, INT64_MAX, &addend);
    return addend;
}

bool values_evaluate(const Values *values, const Instruction *instruction, const Formula *formula,
                     Formula *result)
{
    const Model *model = values->plan->machine->model;
    const Site site = {&instruction->insn, instruction->address, (uint64_t)instruction->size,
                       addend_of(instruction), (unsigned)model->params[PARAM_VECTOR_BITS] / 8};

    return formula_evaluate(model->isa, formula, &site, result);
}

static inline Value value_of_atom(const Values *values, Atom atom, const Value data[])
{
    switch (atom.kind) {
    case ATOM_REGISTER:
        return value_of_register(values, (RegId)atom.value);
    case ATOM_DATA:
        return data[atom.value];
    case ATOM_SYMBOL:
        return (Value){.unknown = stir(3, (uint64_t)atom.value), 0};
    case ATOM_CODE:
        return (Value){.unknown = stir(4, 0), values->code_shift};
    default:
        return value_number((uint64_t)atom.value);
    }
}

static Value product(Value left, Value right, bool shifts)
{
    const Value zero = {0};

    if (!right.unknown && (!shifts || right.constant < 64))
        return value_add(zero, left, shifts ? UINT64_C(1) << right.constant : right.constant);
    if (!left.unknown && !shifts)
        return value_add(zero, right, left.constant);
    return value_mix(value_mix(left, right), value_number(shifts));
}

Value value_of_formula(const Values *values, const Formula *formula, const Value data[])
{
    Value sum = value_number((uint64_t)formula->constant);

    for (const Term *term = formula->terms; term < formula->terms + formula->nterms; term++)
        sum = value_add(sum,
                        product(value_of_atom(values, term->left, data),
                                value_of_atom(values, term->right, data), term->shifts),
                        (uint64_t)term->factor);
    return sum;
}

Value value_of_base(const Values *values, const Insn *insn, const Formula *formula)
{
    Value sum = {0};

    for (size_t i = 0; i < formula->nterms; i++) {
        const Atom atom = formula->terms[i].left;
        const Operand *operand =
            atom.kind == ATOM_OPERAND ? named_operand(insn, (unsigned)atom.value) : NULL;

        if (operand && operand->reg)
            sum = value_add(sum, value_of_register(values, operand->reg), 1);
    }
    return sum;
}

uint64_t value_of_op(const Values *values, const Op *op, uint64_t data)
{
    const Instruction *instruction = &values->plan->instructions[op->instruction];
    const Insn *insn = &instruction->insn;
    Value value = value_mix((Value){.unknown = data}, value_number(insn->opcode->number));

    for (size_t i = op->first_read; i < op->first_read + op->nreads; i++) {
        const RegId reg = values->plan->reads[i].reg;
        value.constant = reg; /* two parts of one register hold different bits of its value */
        value = value_mix(value, value_of_register(values, reg));
    }
    for (size_t i = 0; i < insn->noperands; i++) {
        const Operand *operand = &insn->operands[i];
        if (operand->kind == OPERAND_REG)
            continue;
        if (operand->kind == OPERAND_IMM && insn->opcode->operands[i].is_target)
            value.constant = instruction->address + values->code_shift;
        value = value_mix(value, operand->kind == OPERAND_SYMBOL
                                     ? (Value){.unknown = (uint64_t)operand->value,
                                               (uint64_t)addend_of(instruction)}
                                     : value_number((uint64_t)operand->value));
    }
    return value.unknown;
}
