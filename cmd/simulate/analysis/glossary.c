/* What the analysis knows of an architecture beyond its models. */
#include "analyst.h"

#include "lib/text.h"
#include "lib/tsv.h"

#include <fnmatch.h>
#include <string.h>

enum { FACTOR_LIMIT = 64 };

static const char *split_patterns(Arena *arena, const char *text)
{
    const size_t length = strlen(text);
    char *patterns = arena_alloc(arena, length + 2, 1);

    for (size_t i = 0; i < length; i++)
        patterns[i] = (char)(text[i] == ' ' ? '\0' : text[i]);
    return patterns;
}

static void read_entries(Analyst *analyst, char *path)
{
    static const char *const kinds[] = {"port", "minor-port", "vector", "wider"};
    Tsv in;

    tsv_open(&in, &path, 1);
    in.ragged = true;
    const int kind = tsv_find(&in, "kind"), opcodes = tsv_find(&in, "opcodes");
    const int value = tsv_find(&in, "value"), factor = tsv_find(&in, "factor");
    while (tsv_row(&in)) {
        const int k = find_name(kinds, COUNT(kinds), tsv_get(&in, kind));
        int64_t times = 1;

        if (*tsv_get(&in, kind) == '#')
            continue;
        if (k < 0 ||
            (k >= ENTRY_VECTOR && !parse_int(tsv_get(&in, factor), 1, FACTOR_LIMIT, &times)))
            die_at(in.at,
                   "expected the kind port or minor-port, or vector or wider with a factor from 1 "
                   "to %d",
                   FACTOR_LIMIT);
        PUSH(analyst->glossary, analyst->nglossary,
             (GlossaryEntry){(EntryKind)k, split_patterns(&analyst->arena, tsv_get(&in, opcodes)),
                             arena_strdup(&analyst->arena, tsv_get(&in, value)), (int)times});
    }
    tsv_close(&in);
}

size_t glossary_size(Analyst *analyst)
{
    SCOPED(buf_free) Buf path = {0};

    if (!analyst->has_glossary &&
        table_path(&path, "glossary", isa_name(analyst->machine->model->isa)))
        read_entries(analyst, path.data);
    analyst->has_glossary = true;
    return analyst->nglossary;
}

const GlossaryEntry *glossary_find(Analyst *analyst, EntryKind kind, const Opcode *opcode)
{
    const size_t count = glossary_size(analyst);
    const GlossaryEntry *entries = analyst->glossary;

    for (size_t i = 0; i < count; i++)
        for (const char *p = entries[i].opcodes; entries[i].kind == kind && *p; p += strlen(p) + 1)
            if (*p == *opcode->name && !fnmatch(p, opcode->name, 0))
                return &entries[i];
    return NULL;
}

const Opcode *glossary_resolve(Model *model, const char *name, Resolved *resolved)
{
    Insn insn = {.opcode = isa_find_opcode(model->isa, name)};

    if (!insn.opcode)
        return NULL;
    insn.noperands = insn.opcode->noperands;
    for (int i = 0; i < insn.noperands; i++) {
        if (!insn.opcode->operands[i].is_register)
            insn.operands[i].kind = OPERAND_IMM;
        else if (insn.opcode->operands[i].is_memory)
            insn.operands[i].kind = OPERAND_REG;
        else
            insn.operands[i] = (Operand){.kind = OPERAND_SYMBOL, .value = i};
    }
    *resolved = model_resolve(model, &insn, "");
    return resolved->class->valid ? insn.opcode : NULL;
}
