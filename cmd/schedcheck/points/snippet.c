/* Finds a snippet's class, and what else about it bears on the meaning of its measurement. */
#include "points.h"

#include <math.h>
#include <string.h>

enum { NAME_LIMIT = 128 };

/* The model's cycles from one read to one result, each counted explicit first, then implicit. */
static int path_latency(const SchedClass *class, size_t read, size_t result)
{
    int cycles =
        result < class->nlatencies ? class->latencies[result].cycles : class_latency(class);
    const unsigned write_id = result < class->nlatencies ? class->latencies[result].write_id : 0;

    for (size_t i = 0; i < class->nadvances; i++) {
        const ReadAdvance *advance = &class->advances[i];
        if (advance->use == read && (!advance->write_id || advance->write_id == write_id)) {
            cycles -= advance->cycles;
            break;
        }
    }
    return cycles > 0 ? cycles : 0;
}

/* The longest way from a register that the instruction writes back to the same one. */
static void find_chains(const Insn *insn, const SchedClass *class, Snippet *snippet)
{
    const Opcode *opcode = insn->opcode;
    const size_t ndefs = opcode->ndefs, nuses = (size_t)(opcode->noperands - opcode->ndefs);

    for (size_t def = 0; def < ndefs; def++)
        for (size_t use = 0; use < nuses; use++)
            if (insn->operands[def].reg &&
                insn->operands[def].reg == insn->operands[ndefs + use].reg)
                snippet->explicit_chain =
                    fmax(snippet->explicit_chain, path_latency(class, use, def));
    for (size_t def = 0; def < opcode->implicit_defs.count; def++)
        for (size_t use = 0; use < opcode->implicit_uses.count; use++)
            if (opcode->implicit_defs.ids[def] == opcode->implicit_uses.ids[use])
                snippet->implicit_chain =
                    fmax(snippet->implicit_chain, path_latency(class, nuses + use, ndefs + def));
}

static bool touches_memory(const Opcode *opcode)
{
    return opcode->flags & (OPCODE_LOAD | OPCODE_STORE);
}

static void resolve_first(Catalog *catalog, Model *model, const Insn *insn, Snippet *snippet)
{
    const Resolved resolved = model_resolve(model, insn, "");

    snippet->opcode = insn->opcode;
    snippet->entry = catalog_entry(catalog, model, resolved.class);
    snippet->variant = resolved.variant;
    if (!resolved.breaks_dependency)
        find_chains(insn, resolved.class, snippet);
}

/* The oldest files name the opcode alone. */
static Snippet resolve_bare(Catalog *catalog, Model *model, const char *name, Buf *why)
{
    Snippet snippet = {.length = 1};

    if (!*name) {
        buf_puts(why, "the point has no instructions");
        return snippet;
    }
    const Insn insn = {.opcode = catalog_opcode(catalog, model->isa, name, why)};
    if (!insn.opcode)
        return snippet;
    resolve_first(catalog, model, &insn, &snippet);
    snippet.memory = touches_memory(insn.opcode);
    if (snippet.variant) {
        buf_printf(why, "the class of %s depends on its operands, which the point lacks", name);
        snippet.entry = NULL;
    }
    return snippet;
}

/* Asks the catalog first, which remembers its suggestions for an unknown opcode. */
static bool parse_one(Catalog *catalog, Isa *isa, const char *text, const Opcode *likely,
                      Insn *insn, Buf *why)
{
    const size_t length = strcspn(text, " ;");
    char name[NAME_LIMIT];

    if (length < sizeof name && !(likely && !strncmp(text, likely->name, length))) {
        memcpy(name, text, length);
        name[length] = '\0';
        if (!catalog_opcode(catalog, isa, name, why))
            return false;
    }
    return insn_parse(isa, text, "", insn, why) && insn->opcode;
}

Snippet snippet_resolve(Catalog *catalog, Model *model, const char *instructions,
                        const char *opcode, Buf *why)
{
    Snippet snippet = {0};
    Insn insn;

    for (const char *text = instructions; text && *(text += strspn(text, "; "));
         text = strchr(text, ';')) {
        if (!parse_one(catalog, model->isa, text, snippet.opcode, &insn, why))
            return snippet;
        snippet.memory |= touches_memory(insn.opcode);
        if (!snippet.length++)
            resolve_first(catalog, model, &insn, &snippet);
        snippet.mixed |= insn.opcode != snippet.opcode;
    }
    return snippet.length ? snippet : resolve_bare(catalog, model, opcode, why);
}
