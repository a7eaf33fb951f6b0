/* From an instruction to its class and idioms: hints, then variants, then patches. */
#include "lib/model/store.h"

/* "CONDITION:ANSWER; ...; ANSWER", for a class or for idioms. The first case that holds counts. */
typedef struct {
    struct {
        Condition condition;
        int64_t answer;
    } * cases;
    size_t ncases;
} Rule;

typedef struct Variant {
    uint16_t from;
    Rule rule;
    struct Variant *next;
} Variant;

/* All that the model and its patches say of one opcode. */
struct OpcodeEntry {
    const SchedClass *class; /* if the operands do not matter */
    Rule by_hints, idioms;
    Variant *variants;
    const Edit **edits; /* in order */
    size_t nedits;
};

/* It cuts up `text`, which must outlive the rule. */
static Rule parse_rule(Model *model, RowPlace from, char *text, bool of_idioms)
{
    Arena *arena = &model->store->arena;
    Rule rule = {arena_alloc(arena, count_parts(text, ';'), sizeof *rule.cases), 0};

    for (char *piece; (piece = next_word(&text, ";")); rule.ncases++) {
        char *answer = cut_at(piece, ":");

        if (answer)
            rule.cases[rule.ncases].condition = parse_condition(model->isa, arena, from, piece);
        else
            answer = piece + strspn(piece, " ");
        rule.cases[rule.ncases].answer = of_idioms ? trait_parse(model, from, TRAIT_IDIOM, answer)
                                                   : need_int(from, answer, 0, UINT16_MAX);
    }
    return rule;
}

static int64_t rule_answer(const Rule *rule, const RuleInput *input, int64_t otherwise)
{
    for (size_t i = 0; i < rule->ncases; i++)
        if (condition_holds(&rule->cases[i].condition, input))
            return rule->cases[i].answer;
    return otherwise;
}

static void read_rules(Model *model, const Opcode *opcode, struct OpcodeEntry *entry)
{
    enum { OPCODE, ABOUT, CPUS, RULE, NFIELDS };
    Arena *arena = &model->store->arena;
    char *fields[NFIELDS];
    const RowPlace opcodes = {.at = {isa_opcode_table(model->isa)->path, 0}};

    entry->by_hints =
        parse_rule(model, opcodes, arena_strdup(arena, opcode->class_by_hints), false);
    for (Cursor row = table_find(&model->store->rules, opcode->name);
         cursor_next(&row, arena, fields, NFIELDS);) {
        if (*fields[CPUS] && !has_word(fields[CPUS], model->store->lineage.tables.cpu))
            continue;
        if (!strcmp(fields[ABOUT], "idiom")) {
            entry->idioms = parse_rule(model, ROW_PLACE(&row), fields[RULE], true);
            continue;
        }
        const Variant variant = {(uint16_t)cursor_int(&row, fields[ABOUT], 0, UINT16_MAX),
                                 parse_rule(model, ROW_PLACE(&row), fields[RULE], false),
                                 entry->variants};
        entry->variants = arena_copy(arena, &variant, sizeof variant);
    }
}

/* Merges the edits that name the opcode with those whose pattern it matches. */
static void gather_edits(struct ModelStore *store, const char *name, struct OpcodeEntry *entry)
{
    const EditLink *exact = edits_of(&store->opcode_edits, name);

    buf_clear(&store->key);
    for (const EditLink *link = store->pattern_edits.first; link; link = link->next) {
        if (!pattern_matches(link->pattern, name))
            continue;
        for (; exact && exact->edit->order < link->edit->order; exact = exact->next)
            buf_add(&store->key, &exact->edit, sizeof exact->edit);
        buf_add(&store->key, &link->edit, sizeof link->edit);
    }
    for (; exact; exact = exact->next)
        buf_add(&store->key, &exact->edit, sizeof exact->edit);
    entry->edits = arena_copy(&store->arena, store->key.data, store->key.length);
    entry->nedits = store->key.length / sizeof *entry->edits;
}

static struct OpcodeEntry *opcode_entry(Model *model, const Opcode *opcode)
{
    struct ModelStore *store = model->store;

    while (store->nopcodes <= opcode->number)
        PUSH(store->opcodes, store->nopcodes, NULL);
    struct OpcodeEntry *entry = store->opcodes[opcode->number];
    if (!entry) {
        entry = store->opcodes[opcode->number] = arena_alloc(&store->arena, 1, sizeof *entry);
        read_rules(model, opcode, entry);
        gather_edits(store, opcode->name, entry);
        if (!entry->variants && !entry->by_hints.ncases)
            entry->class = model_class(model, opcode->class_id);
    }
    return entry;
}

/* The class with the edits in store->key applied; the same edits give the same pointer. */
static const SchedClass *edited_class(Model *model, const SchedClass *base)
{
    struct ModelStore *store = model->store;
    const size_t count = store->key.length / sizeof(const Edit *);

    buf_add(&store->key, &base->id, sizeof base->id);
    MapEntry *entry = map_add(&store->edited_classes, store->key.data, store->key.length);
    if (!entry->value) {
        entry->value = arena_copy(&store->arena, base, sizeof *base);
        for (size_t i = 0; i < count; i++)
            class_apply(model, entry->value, ((const Edit *const *)(const void *)entry->key)[i]);
        ((SchedClass *)entry->value)->split_off = true;
    }
    return entry->value;
}

static EditKind field_of(const Edit *edit)
{
    return edit->kind == EDIT_LATENCIES ? EDIT_LATENCY : edit->kind;
}

/* Within a patch an opcode's row wins over its class's, but a later patch has the last word. */
static bool is_overruled(const struct ModelStore *store, const Edit *edit, const SchedClass *class,
                         const RuleInput *input)
{
    if (edit->layer + 1 == store->nlayers)
        return false;
    for (const EditLink *link = edits_of(&store->class_edits, class->name); link; link = link->next)
        if (link->edit->layer > edit->layer && field_of(link->edit) == field_of(edit) &&
            condition_holds(&link->edit->when, input))
            return true;
    return false;
}

/* A row without a condition is about the opcode at work, so it spares a zero idiom's own class. */
static void apply_edits(Model *model, const struct OpcodeEntry *entry, const RuleInput *input,
                        Resolved *resolved, int64_t *idioms)
{
    const bool has_own_class = resolved->variant && *idioms & IDIOM_ZERO;
    Buf *key = &model->store->key;
    const Edit *const *const end = entry->edits + entry->nedits;
    bool edits_class = false;

    for (const Edit *const *edit = entry->edits; edit < end; edit++) {
        edits_class |= (*edit)->kind != EDIT_TRAIT;
        resolved->supplied |= (*edit)->kind != EDIT_TRAIT && !(*edit)->shipped;
        if ((*edit)->kind != EDIT_TRAIT || !condition_holds(&(*edit)->when, input))
            continue;
        if ((*edit)->trait == TRAIT_IDIOM)
            *idioms = (*edit)->value;
        else
            resolved->traits[(*edit)->trait] = (int)(*edit)->value;
    }
    const bool spared = has_own_class && *idioms & IDIOM_ZERO;
    buf_clear(key);
    for (const Edit *const *edit = entry->edits; edits_class && edit < end; edit++)
        if ((*edit)->kind != EDIT_TRAIT && (!spared || (*edit)->when.ntests) &&
            condition_holds(&(*edit)->when, input) &&
            !is_overruled(model->store, *edit, resolved->class, input))
            buf_add(key, edit, sizeof *edit);
    if (key->length)
        resolved->class = edited_class(model, resolved->class);
}

Resolved model_resolve(Model *model, const Insn *insn, const char *hints)
{
    const struct OpcodeEntry *entry = opcode_entry(model, insn->opcode);
    RuleInput input = {insn, hints, insn->opcode->class_id};
    Resolved resolved = {.class = entry->class};
    int facts[FACT_COUNT];

    facts_find(model->facts, insn, facts);
    resolved.traits[TRAIT_WIDTH] = facts[FACT_WIDTH];
    resolved.traits[TRAIT_ADDRESS] = facts[FACT_ADDRESS];
    resolved.traits[TRAIT_COMPUTES] = facts[FACT_COMPUTES];
    if (!resolved.class) {
        input.class_id = (uint16_t)rule_answer(&entry->by_hints, &input, input.class_id);
        const Variant *variant = entry->variants;
        while (variant && variant->from != input.class_id)
            variant = variant->next;
        resolved.variant = variant != NULL;
        if (variant)
            input.class_id = (uint16_t)rule_answer(&variant->rule, &input, 0);
        resolved.class = model_class(model, input.class_id);
    }
    int64_t idioms = rule_answer(&entry->idioms, &input, 0);
    if (entry->nedits)
        apply_edits(model, entry, &input, &resolved, &idioms);
    resolved.zero_idiom = idioms & IDIOM_ZERO;
    resolved.breaks_dependency = idioms & IDIOM_BREAKS;
    resolved.independent_reads = (uint64_t)idioms >> IDIOM_READS_SHIFT;
    resolved.optimizable_move = idioms & IDIOM_MOVE;
    resolved.call = idioms & IDIOM_CALL || insn->opcode->flags & OPCODE_CALL;
    return resolved;
}

bool model_has_cases(Model *model, const Opcode *opcode)
{
    const struct OpcodeEntry *entry = opcode_entry(model, opcode);

    for (size_t i = 0; i < entry->nedits; i++)
        if (entry->edits[i]->kind < EDIT_TRAIT && entry->edits[i]->kind != EDIT_PASSES &&
            entry->edits[i]->when.ntests)
            return true;
    return false;
}

/* LLVM has two opcodes for an instruction with two encodings. This gives the one whose name has
 * another end, if there is such an opcode. */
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
