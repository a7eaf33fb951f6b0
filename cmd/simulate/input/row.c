#include "row.h"

#include "lib/isa/hints.h"

#include <string.h>

bool row_resolve(const InstructionRow *row, const Machine *machine, Extensions *extensions,
                 Instruction *instruction, Buf *why)
{
    Model *model = machine->model;
    int64_t latency = -1;

    if (*row->error) {
        buf_puts(why, row->error);
        return false;
    }
    if (!insn_parse(model->isa, row->notation, row->prefixes, &instruction->insn, why))
        return false;
    if (*row->hints && !hint_int(row->hints, "latency", 0, CYCLE_LIMIT, &latency)) {
        buf_printf(why, "a latency must be a number from 0 to %d: %s", CYCLE_LIMIT, row->hints);
        return false;
    }
    instruction->latency = (int)latency;
    instruction->resolved =
        *row->bytes ? model_resolve_encoded(model, &instruction->insn, row->hints, machine->as_llvm)
                    : model_resolve(model, &instruction->insn, row->hints);

    const char *opcode = instruction->insn.opcode->name;
    const char *missing = extensions && !instruction->resolved.supplied
                              ? extensions_missing(extensions, instruction->insn.opcode)
                              : NULL;
    if (missing || !instruction->resolved.class->valid) {
        if (instruction->resolved.class->valid)
            buf_printf(why, "%s lacks %s, which is needed for %s", model->cpu, missing, opcode);
        else
            buf_printf(why, "the model of %s lacks %s", model->cpu, opcode);
        if (*row->text)
            buf_printf(why, " (%s)", row->text);
        return false;
    }
    instruction->annotation = row->annotation;
    instruction->text = *row->text ? row->text : row->notation;
    instruction->hints = row->hints;
    instruction->bytes = row->bytes;
    instruction->size = (int)(strlen(row->bytes) / 2);
    instruction->index = row->index;
    instruction->address = row->address;
    instruction->target = row->target;
    instruction->has_target = row->has_target;
    instruction->taken = row->taken;
    instruction->alignment = row->alignment;
    return true;
}
