#include "snippet.h"

#include "lib/text.h"

enum { NAME_LIMIT = 128, DESTINATION_LIMIT = 32 };

/* It follows the base and the scale. LLVM does not mark the address of an LEA. */
int index_operand(const Opcode *opcode)
{
    const int index = (is_lea(opcode) ? 1 : opcode->first_memory) + 2;

    return index < opcode->noperands ? index : OPERAND_LIMIT;
}

static void resolve_first(Catalog *catalog, Model *model, const Insn *insn, Snippet *snippet)
{
    const Resolved resolved = model_resolve(model, insn, "");

    snippet->opcode = insn->opcode;
    snippet->entry = catalog_entry(catalog, model, resolved.class);
    snippet->variant = resolved.variant;
    snippet->indexed = index_operand(insn->opcode) < insn->noperands &&
                       insn->operands[index_operand(insn->opcode)].reg;
    snippet->idiom = resolved.breaks_dependency;
    snippet->false_dependency = resolved.traits[TRAIT_READS_RESULT];
}

static Snippet resolve_bare(Catalog *catalog, Model *model, const char *name, Buf *why)
{
    Snippet snippet = {.length = 1, .copies = 1, .bare = true};

    if (!*name) {
        buf_puts(why, "the point has no instructions");
        return snippet;
    }
    const Insn insn = {.opcode = catalog_opcode(catalog, model->isa, name, why)};
    if (insn.opcode) {
        resolve_first(catalog, model, &insn, &snippet);
        snippet.memory = opcode_access(insn.opcode);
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

static void count_copy(Snippet *snippet, const Insn *insn, RegId written[DESTINATION_LIMIT])
{
    size_t i = 0;

    snippet->copies++;
    if (!insn->opcode->ndefs)
        return;
    while (i < snippet->destinations && written[i] != insn->operands[0].reg)
        i++;
    if (i == snippet->destinations && i < DESTINATION_LIMIT)
        written[snippet->destinations++] = insn->operands[0].reg;
}

Snippet snippet_resolve(Catalog *catalog, Model *model, const char *instructions,
                        const char *opcode, Buf *why)
{
    Snippet snippet = {0};
    RegId written[DESTINATION_LIMIT];
    Insn first, last;

    for (const char *text = instructions; text && *(text += strspn(text, "; "));
         text = strchr(text, ';')) {
        if (!parse_one(catalog, model->isa, text, snippet.opcode, &last, why))
            return snippet;
        snippet.memory |= opcode_access(last.opcode) != 0;
        if (!snippet.length++) {
            first = last;
            resolve_first(catalog, model, &first, &snippet);
        }
        if (last.opcode == snippet.opcode)
            count_copy(&snippet, &last, written);
    }
    if (!snippet.length)
        return resolve_bare(catalog, model, opcode, why);
    snippet.own_chain = chain_between(model->isa, &first, &first);
    snippet.chain =
        snippet.own_chain.reads ? snippet.own_chain : chain_between(model->isa, &first, &last);
    snippet.main_reads = main_reads(model->facts, &first);
    return snippet;
}

static void add_helpers(Probe *probe, const char *names, Catalog *catalog, Model *model, Buf *why)
{
    OWNED char *copy = xstrdup(names);

    for (char *name, *rest = copy; (name = next_word(&rest, " "));) {
        const Insn helper = {.opcode = catalog_opcode(catalog, model->isa, name, why)};
        if (!helper.opcode)
            return;
        const int cycles = result_latency(model_resolve(model, &helper, "").class, 0);
        probe->helper_cycles += cycles > 0 ? cycles : 0;
        if (!probe->crossing)
            probe->crossing = helper.opcode;
        else if (!probe->onward)
            probe->onward = helper.opcode;
    }
}

static ProbeKind kind_of(const PointRow *row)
{
    return !*row->from                           ? PROBE_THROUGHPUT
           : !strcmp(row->from, "memory")        ? PROBE_MEMORY
           : !strcmp(row->kind, "destination")   ? PROBE_DESTINATION
           : !strcmp(row->kind, "same-register") ? PROBE_SAME_REGISTER
                                                 : PROBE_PAIR;
}

Probe probe_read(const PointRow *row, Catalog *catalog, Snippet *snippet, Buf *why)
{
    Model *model = snippet->entry->model;
    int64_t copies = 1;

    /* LLVM has no operand for the top of x87's stack, so that chain is simply the latency. */
    if (!strcmp(row->from, "ST0") && !strcmp(row->to, "ST0")) {
        snippet->bare = true;
        return (Probe){.kind = PROBE_NONE};
    }
    if (!*row->from && !*row->copies)
        return (Probe){.kind = PROBE_NONE};
    Probe probe = {.kind = kind_of(row),
                   .through_address = !strcmp(row->kind, "address"),
                   .depends_on_data = *row->depends_on_data};
    /* Where the index selects a class of its own, it is usual for that class. */
    if (!strcmp(row->kind, "indexed") && !snippet->variant)
        probe.variety = INDEXED;
    else if (!strcmp(row->kind, "easy") || !strcmp(row->kind, "hard"))
        probe.variety = OTHER_DATA;
    if (probe.kind != PROBE_PAIR && probe.kind != PROBE_SAME_REGISTER)
        snippet->chain = (Chain){0};
    else if (!chain_parse(model->isa, snippet->opcode, row->from, row->to, &snippet->chain))
        buf_printf(why, "LLVM's %s has no way from %s to %s", snippet->opcode->name, row->from,
                   row->to);
    if (!why->length && !*row->helper_latency)
        add_helpers(&probe, row->helpers, catalog, model, why);
    if (parse_int(row->copies, 1, INT32_MAX, &copies))
        probe.helper_cycles /= (double)copies;
    return probe;
}
