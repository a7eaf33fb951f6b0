#include "glossary.h"

#include "lib/text.h"
#include "lib/tsv.h"

#include <fnmatch.h>
#include <stdlib.h>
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

static void read_entries(Glossary *glossary, char *path)
{
    static const char *const kinds[] = {"port", "minor-port", "vector", "wider"};
    Tsv in;

    tsv_open(&in, &path, 1);
    in.ragged = true;
    const int kind = tsv_find(&in, "kind"), opcodes = tsv_find(&in, "opcodes");
    const int value = tsv_find(&in, "value"), factor = tsv_find(&in, "factor");
    while (tsv_row(&in)) {
        size_t k = 0;
        int64_t times = 1;

        if (*tsv_get(&in, kind) == '#')
            continue;
        while (k < COUNT(kinds) && strcmp(kinds[k], tsv_get(&in, kind)) != 0)
            k++;
        if (k == COUNT(kinds) ||
            (k >= ENTRY_VECTOR && !parse_int(tsv_get(&in, factor), 1, FACTOR_LIMIT, &times)))
            die_at(in.at,
                   "expected the kind port or minor-port, or vector or wider with a factor from 1 "
                   "to %d",
                   FACTOR_LIMIT);
        RESERVE(glossary->entries, glossary->room, glossary->count + 1);
        glossary->entries[glossary->count++] =
            (GlossaryEntry){(EntryKind)k, split_patterns(&glossary->arena, tsv_get(&in, opcodes)),
                            arena_strdup(&glossary->arena, tsv_get(&in, value)), (int)times};
    }
    tsv_close(&in);
}

size_t glossary_entries(Glossary *glossary, const GlossaryEntry **entries)
{
    if (!glossary->read) {
        Buf path = {0};

        glossary->read = true;
        if (table_path(&path, "glossary", isa_name(glossary->model->isa)))
            read_entries(glossary, path.data);
        buf_free(&path);
    }
    *entries = glossary->entries;
    return glossary->count;
}

const GlossaryEntry *glossary_find(Glossary *glossary, EntryKind kind, const Opcode *opcode)
{
    const GlossaryEntry *entries;
    const size_t count = glossary_entries(glossary, &entries);

    for (size_t i = 0; i < count; i++)
        for (const char *p = entries[i].opcodes; entries[i].kind == kind && *p; p += strlen(p) + 1)
            if (*p == *opcode->name && !fnmatch(p, opcode->name, 0))
                return &entries[i];
    return NULL;
}

const Opcode *glossary_resolve(const Glossary *glossary, const char *name, Resolved *resolved)
{
    Insn insn = {.opcode = isa_find_opcode(glossary->model->isa, name)};

    if (!insn.opcode)
        return NULL;
    insn.noperands = insn.opcode->noperands;
    for (int i = 0; i < insn.noperands; i++)
        insn.operands[i] =
            insn.opcode->operands[i].is_register && !insn.opcode->operands[i].is_memory
                ? (Operand){.kind = OPERAND_SYMBOL, .value = i}
                : (Operand){.kind =
                                insn.opcode->operands[i].is_register ? OPERAND_REG : OPERAND_IMM};
    *resolved = model_resolve(glossary->model, &insn, "");
    return resolved->class->valid ? insn.opcode : NULL;
}

void glossary_free(Glossary *glossary)
{
    free(glossary->entries);
    arena_free(&glossary->arena);
}
