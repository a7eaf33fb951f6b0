#include "lib/isa/facts.h"

#include "lib/isa/patterns.h"
#include "lib/text.h"

#include <stdlib.h>
#include <strings.h>

enum { NAMES, FIELD, VALUE, WHEN, NFIELDS };

typedef struct {
    const char *patterns;
    Fact fact;
    int value;
    Condition when;
} Row;

/* An opcode's facts that hold for any operands, and the later rows that depend on them. */
typedef struct {
    int values[FACT_COUNT];
    size_t ncases;
    const Row *cases[];
} Entry;

struct Facts {
    Isa *isa;
    Table table, widths; /* only x86-64 has the second */
    Row *rows;
    Formulas *formulas;
    Entry **entries; /* by Opcode.number */
    size_t nrows, nformulas, nentries;
    uint8_t *numbers; /* by RegId; read when first needed */
    Arena arena;
};

int facts_add_formulas(Facts *facts, RowPlace from, char *text, bool assigns)
{
    if (!strcasecmp(text, "none"))
        return 0;
    facts->formulas = room_for_one(facts->formulas, facts->nformulas, sizeof *facts->formulas);
    formulas_parse(facts->isa, from, text, assigns, &facts->formulas[facts->nformulas]);
    return (int)facts->nformulas++;
}

const Formulas *facts_formulas(const Facts *facts, int number)
{
    return &facts->formulas[number];
}

/* Unlike the exported tables, this one has comments, and rows may leave out their last field. */
static bool next_row(Cursor *cursor, Arena *arena, char *fields[NFIELDS])
{
    size_t length;

    for (const char *line; (line = cursor_line(cursor, &length));) {
        if (*line == '#')
            continue;
        char *rest = arena_copy(arena, line, length);
        for (size_t i = 0; i < NFIELDS; i++)
            fields[i] = next_field(&rest, "\t");
        return true;
    }
    return false;
}

static bool is_about_registers(char *const fields[NFIELDS])
{
    return !strcmp(fields[FIELD], "file");
}

static Row parse_row(Facts *facts, RowPlace from, char *const fields[NFIELDS])
{
    const Fact fact = (Fact)need_word(
        from, fields[FIELD],
        "address loads stores compares computes width bits signed guards system_call");
    Row row = {fields[NAMES], fact, 0,
               parse_condition(facts->isa, &facts->arena, from, fields[WHEN])};

    if (fact <= FACT_COMPUTES)
        row.value = facts_add_formulas(facts, from, fields[VALUE], fact == FACT_COMPUTES);
    else if (fact <= FACT_BITS)
        row.value = (int)need_int(from, fields[VALUE], 0, 64);
    else
        row.value = need_word(from, fields[VALUE], "no yes");
    return row;
}

Facts *facts_open(Isa *isa)
{
    Facts *facts = xcalloc(1, sizeof *facts);
    char *fields[NFIELDS];

    facts->isa = isa;
    PUSH(facts->formulas, facts->nformulas, (Formulas){0});
    table_open(&facts->table, "semantics", isa_name(isa), "names\tfield\tvalue\twhen");
    if (table_exists(isa_name(isa), "widths"))
        table_open(&facts->widths, isa_name(isa), "widths", "opcode\tbytes");
    for (Cursor row = table_scan(&facts->table, ""); next_row(&row, &facts->arena, fields);)
        if (!is_about_registers(fields))
            PUSH(facts->rows, facts->nrows, parse_row(facts, ROW_PLACE(&row), fields));
    return facts;
}

void facts_close(Facts *facts)
{
    if (!facts)
        return;
    table_close(&facts->table);
    table_close(&facts->widths);
    free(facts->rows);
    free(facts->formulas);
    free(facts->entries);
    arena_free(&facts->arena);
    free(facts);
}

Isa *facts_isa(const Facts *facts)
{
    return facts->isa;
}

static int exported_width(Facts *facts, const Opcode *opcode)
{
    char *fields[2];

    if (!facts->widths.data || opcode->first_memory == OPERAND_LIMIT)
        return 0;
    Cursor row = table_find(&facts->widths, opcode->name);
    return cursor_next(&row, &facts->arena, fields, 2) ? (int)cursor_int(&row, fields[1], 1, 64)
                                                       : 0;
}

static Entry *read_entry(Facts *facts, const Opcode *opcode)
{
    OWNED Entry *entry = xcalloc(1, sizeof *entry + facts->nrows * sizeof *entry->cases);
    bool settled[FACT_COUNT] = {0};

    entry->values[FACT_WIDTH] = exported_width(facts, opcode);
    for (const Row *row = facts->rows + facts->nrows; row-- > facts->rows;) {
        if (settled[row->fact] || !name_matches(opcode->name, row->patterns))
            continue;
        settled[row->fact] = row->when.ntests == 0;
        if (settled[row->fact])
            entry->values[row->fact] = row->value;
        else
            entry->cases[entry->ncases++] = row;
    }
    return arena_copy(&facts->arena, entry, sizeof *entry + entry->ncases * sizeof *entry->cases);
}

void facts_find(Facts *facts, const Insn *insn, int values[FACT_COUNT])
{
    const RuleInput input = {insn, "", insn->opcode->class_id};
    const size_t number = insn->opcode->number;

    while (facts->nentries <= number)
        PUSH(facts->entries, facts->nentries, NULL);
    if (!facts->entries[number])
        facts->entries[number] = read_entry(facts, insn->opcode);

    const Entry *entry = facts->entries[number];
    memcpy(values, entry->values, sizeof entry->values);
    for (size_t i = entry->ncases; i-- > 0;)
        if (condition_holds(&entry->cases[i]->when, &input))
            values[entry->cases[i]->fact] = entry->cases[i]->value;
}

/* An export from an older LLVM lacks some registers, which then need no number. */
static void number_register(Facts *facts, const char *name, size_t number)
{
    RegId id;

    if (number >= REGISTER_COUNT || !isa_parse_register(facts->isa, TEXT_KEY(name), &id, NULL))
        return;
    const RegList parts = isa_register(facts->isa, id)->subs;

    facts->numbers[id] = (uint8_t)number;
    for (size_t i = 0; i < parts.count; i++)
        facts->numbers[parts.ids[i]] = (uint8_t)number;
}

static void number_registers(Facts *facts)
{
    static const uint8_t starts[] = {0, FIRST_VECTOR, FIRST_MASK, FLAGS_REGISTER, FIRST_SEGMENT};
    const size_t count = isa_register_count(facts->isa);
    char *fields[NFIELDS];

    facts->numbers = memset(arena_alloc(&facts->arena, count, 1), NO_REGISTER, count);
    for (Cursor row = table_scan(&facts->table, ""); next_row(&row, &facts->arena, fields);) {
        if (!is_about_registers(fields))
            continue;
        size_t number =
            starts[need_word(ROW_PLACE(&row), fields[VALUE], "general vector mask flags segment")];
        for (const char *name; (name = next_word(&fields[NAMES], " "));)
            number_register(facts, name, number++);
    }
}

uint8_t facts_register_number(Facts *facts, RegId reg)
{
    if (!facts->numbers)
        number_registers(facts);
    return facts->numbers[reg];
}
