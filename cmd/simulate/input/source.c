#include "source.h"

#include "lib/text.h"

#include <stdlib.h>
#include <string.h>

static bool read_latency(const char *hints, int *latency, Buf *why)
{
    static const char name[] = "latency=";
    const char *hint = *hints ? strstr(hints, name) : NULL;
    char *end;

    *latency = -1;
    if (!hint)
        return true;
    hint += strlen(name);
    const long value = strtol(hint, &end, 10);
    if (end == hint || (*end && *end != ' ') || value < 0 || value > CYCLE_LIMIT) {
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

bool source_resolve(const Source *source, const Machine *machine, Instruction *instruction,
                    Buf *why)
{
    Model *model = machine->model;

    if (*source->error) {
        buf_puts(why, source->error);
        return false;
    }
    if (!insn_parse(model->isa, source->notation, source->prefixes, &instruction->insn, why) ||
        !read_latency(source->hints, &instruction->latency, why))
        return false;
    instruction->resolved = model_resolve(model, &instruction->insn, source->hints);
    if (*source->bytes)
        resolve_other_encoding(machine, instruction, source->hints);
    if (!instruction->resolved.class->valid) {
        buf_printf(why, "the model of %s lacks %s", model->cpu, instruction->insn.opcode->name);
        if (*source->text)
            buf_printf(why, " (%s)", source->text);
        return false;
    }
    instruction->text = *source->text ? source->text : source->notation;
    instruction->hints = source->hints;
    instruction->bytes = source->bytes;
    instruction->size = (int)(strlen(source->bytes) / 2);
    instruction->index = source->index;
    instruction->address = source->address;
    instruction->target = source->target;
    instruction->has_target = source->has_target;
    return true;
}
