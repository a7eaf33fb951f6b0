/* Instructions that have two encodings, for which LLVM has two opcodes. */
#include "lib/model/model.h"

#include "lib/text.h"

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

Resolved model_resolve_encoded(Model *model, const Insn *insn, const char *hints, bool as_assembled)
{
    Insn usual;

    if (respell(model->isa, insn, "_REV", "", &usual)) {
        const Resolved resolved = model_resolve(model, &usual, hints);
        if (resolved.zero_idiom || resolved.breaks_dependency)
            return resolved;
    } else if (as_assembled && ends_in_small_number(insn) &&
               respell(model->isa, insn, "i32", "i8", &usual)) {
        return model_resolve(model, &usual, hints);
    }
    return model_resolve(model, insn, hints);
}
