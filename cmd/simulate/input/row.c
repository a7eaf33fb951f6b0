#include "row.h"

#include "lib/model/hints.h"
#include "lib/text.h"

#include <string.h>

static bool read_latency(const char *hints, int *latency, Buf *why)
{
    int64_t value = -1;

    if (!hint_int(hints, "latency", 0, CYCLE_LIMIT, &value)) {
        buf_printf(why, "a latency must be a number from 0 to %d: %s", CYCLE_LIMIT, hints);
        return false;
    }
    *latency = (int)value;
    return true;
}

/* The same instruction with the end of its opcode's name changed, if there is such an opcode. */
static bool respell(Isa *isa, const Insn *insn, const char *from, const char *to, Insn *other)
{
    const char *name = insn->opcode->name;
    const int stem = (int)strlen(name) - (int)strlen(from);
    char changed[NEAREST_NAME_SIZE];

    if (stem <= 0 || strcmp(name + stem, from) != 0)
        return false;
    snprintf(changed, sizeof changed, "%.*s%s", stem, name, to);
    *other = *insn;
    other->opcode = isa_find_opcode(isa, changed);
    return other->opcode && other->opcode->noperands == insn->opcode->noperands;
}

static bool ends_in_small_number(const Insn *insn)
{
    const Operand *last = &insn->operands[insn->noperands ? insn->noperands - 1 : 0];

    return insn->noperands && last->kind == OPERAND_IMM && last->value >= INT8_MIN &&
           last->value <= INT8_MAX;
}

/* llvm-mca reads text, so it sees only the encoding that an assembler would choose: NAME for
 * NAME_REV, and NAMEi8 for NAMEi32 if the number fits. Some models list an idiom under NAME alone,
 * though the hardware takes both alike. */
static void resolve_other_encoding(const Machine *machine, Instruction *instruction,
                                   const char *hints)
{
    Model *model = machine->model;
    const Insn *insn = &instruction->insn;
    Insn usual;

    if (respell(model->isa, insn, "_REV", "", &usual)) {
        const Resolved resolved = model_resolve(model, &usual, hints);
        if (resolved.zero_idiom || resolved.breaks_dependency)
            instruction->resolved = resolved;
    } else if (machine->overrides.as_llvm && ends_in_small_number(insn) &&
               respell(model->isa, insn, "i32", "i8", &usual)) {
        instruction->resolved = model_resolve(model, &usual, hints);
    }
}

bool row_resolve(const InstructionRow *row, const Machine *machine, Instruction *instruction,
                 Buf *why)
{
    Model *model = machine->model;

    if (*row->error) {
        buf_puts(why, row->error);
        return false;
    }
    if (!insn_parse(model->isa, row->notation, row->prefixes, &instruction->insn, why) ||
        !read_latency(row->hints, &instruction->latency, why))
        return false;
    instruction->resolved = model_resolve(model, &instruction->insn, row->hints);
    if (*row->bytes)
        resolve_other_encoding(machine, instruction, row->hints);
    if (!instruction->resolved.class->valid) {
        buf_printf(why, "the model of %s lacks %s", model->cpu, instruction->insn.opcode->name);
        if (*row->text)
            buf_printf(why, " (%s)", row->text);
        return false;
    }
    instruction->text = *row->text ? row->text : row->notation;
    instruction->hints = row->hints;
    instruction->bytes = row->bytes;
    instruction->size = (int)(strlen(row->bytes) / 2);
    instruction->index = row->index;
    instruction->address = row->address;
    instruction->target = row->target;
    instruction->has_target = row->has_target;
    return true;
}
