#include "lib/isa/isa.h"

#include "lib/text.h"

#include <stdlib.h>
#include <strings.h>

enum { REGISTER_LIMIT = 16384 };

struct Isa {
    const char *name;
    Table opcode_table, register_table;
    Map opcodes;         /* name -> Opcode, for those read so far */
    Map suggestions;     /* unknown name -> text: a search of all opcodes is too slow to repeat */
    Map register_ids;    /* an entry's number is the RegId, and its value the register's row */
    Register *registers; /* each is filled in when first asked for */
    Arena arena;
};

const char *arch_of_triple(const char *triple)
{
    static const struct {
        const char *spelling, *arch;
    } names[] = {{"x86_64", "x86_64"}, {"x86-64", "x86_64"},   {"x86_64h", "x86_64"},
                 {"amd64", "x86_64"},  {"aarch64", "aarch64"}, {"aarch64_be", "aarch64"},
                 {"arm64", "aarch64"}, {"arm64e", "aarch64"},  {"riscv64", "riscv64"}};

    for (size_t i = 0; i < COUNT(names); i++) {
        const size_t length = strlen(names[i].spelling);
        if (!strncasecmp(triple, names[i].spelling, length) &&
            (triple[length] == '\0' || triple[length] == '-'))
            return names[i].arch;
    }
    return NULL;
}

static void index_registers(Isa *isa)
{
    Cursor cursor = table_scan(&isa->register_table, "");
    size_t length;

    map_intern(&isa->register_ids, "%noreg");
    for (const char *row; (row = cursor_line(&cursor, &length));) {
        const char *tab = memchr(row, '\t', length);
        if (!tab || isa->register_ids.count == REGISTER_LIMIT)
            die_at(cursor_place(&cursor), "not a register, or more than %d", REGISTER_LIMIT);
        map_add(&isa->register_ids, row, (size_t)(tab - row))->value = (void *)row;
    }
    isa->registers = arena_alloc(&isa->arena, isa->register_ids.count, sizeof *isa->registers);
    isa->registers[0].name = isa->register_ids.entries[0].key;
}

Isa *isa_open(const char *arch)
{
    Isa *isa = xcalloc(1, sizeof *isa);

    isa->name = arena_strdup(&isa->arena, arch);
    table_open(&isa->register_table, arch, "registers", "register\tconstant\tclears\tsubs\tsupers");
    table_open(&isa->opcode_table, arch, "opcodes",
               "opcode\tclass\tdefs\toperands\tflags\timplicit_uses\timplicit_defs\thidden_def\t"
               "class_by_hints");
    index_registers(isa);
    return isa;
}

void isa_close(Isa *isa)
{
    if (!isa)
        return;
    table_close(&isa->opcode_table);
    table_close(&isa->register_table);
    map_free(&isa->opcodes);
    map_free(&isa->suggestions);
    map_free(&isa->register_ids);
    arena_free(&isa->arena);
    free(isa);
}

const char *isa_name(const Isa *isa)
{
    return isa->name;
}

const Table *isa_opcode_table(const Isa *isa)
{
    return &isa->opcode_table;
}

size_t isa_register_count(Isa *isa)
{
    return isa->register_ids.count;
}

bool isa_parse_register(Isa *isa, const char *name, size_t length, RegId *id, Buf *why)
{
    const MapEntry *entry = map_find(&isa->register_ids, name, length);
    char word[NEAREST_NAME_SIZE];

    if (entry) {
        *id = (RegId)(entry - isa->register_ids.entries);
    } else if (why) {
        snprintf(word, sizeof word, "%.*s", (int)length, name);
        buf_printf(why, "unknown register %s", word);
        table_suggest(&isa->register_table, word, why);
    }
    return entry != NULL;
}

RegId isa_need_register(Isa *isa, RowPlace from, const char *name)
{
    Buf why = {0};
    RegId id;

    if (!isa_parse_register(isa, TEXT_KEY(name), &id, &why))
        REJECT(from, "%s", buf_text(&why));
    return id;
}

RegList isa_register_list(Isa *isa, const Cursor *row, char *names)
{
    RegId *ids = arena_alloc(&isa->arena, (strlen(names) + 1) / 2, sizeof *ids);
    size_t count = 0;

    for (const char *name; (name = next_word(&names, " "));)
        ids[count++] = isa_need_register(isa, ROW_PLACE(row), name);
    return (RegList){ids, count};
}

const Register *isa_register(Isa *isa, RegId id)
{
    enum { NAME, CONSTANT, CLEARS, SUBS, SUPERS, NFIELDS };
    Register *reg = &isa->registers[id];
    char *fields[NFIELDS];

    if (reg->name)
        return reg;
    Cursor row = table_scan(&isa->register_table, "");
    row.next = isa->register_ids.entries[id].value;
    cursor_next(&row, &isa->arena, fields, NFIELDS);
    reg->name = fields[NAME];
    reg->constant = cursor_int(&row, fields[CONSTANT], 0, 1);
    reg->clears = !strcmp(fields[CLEARS], "always")      ? CLEARS_ALWAYS
                  : !strcmp(fields[CLEARS], "by_opcode") ? CLEARS_BY_OPCODE
                                                         : CLEARS_NEVER;
    reg->subs = isa_register_list(isa, &row, fields[SUBS]);
    reg->supers = isa_register_list(isa, &row, fields[SUPERS]);
    return reg;
}

/* A word is r or i, then m for a part of an address, p for a target, and the tied operand. */
static void read_operands(Opcode *opcode, const Cursor *row, char *words)
{
    opcode->first_memory = OPERAND_LIMIT;
    for (const char *word; (word = next_word(&words, " ")); opcode->noperands++) {
        if (opcode->noperands == OPERAND_LIMIT)
            die_at(cursor_place(row), "more than %d operands", OPERAND_LIMIT);
        if (opcode->first_memory == OPERAND_LIMIT && strchr(word, 'm'))
            opcode->first_memory = opcode->noperands;
        const char *tie = word + strspn(word, "rimp");
        opcode->operands[opcode->noperands] = (OperandInfo){
            .is_register = word[0] == 'r',
            .is_memory = strchr(word, 'm') != NULL,
            .is_target = strchr(word, 'p') != NULL,
            .tied_to = (int8_t)(*tie ? cursor_int(row, tie, 0, OPERAND_LIMIT - 1) : -1),
        };
    }
}

static const Opcode *read_opcode(Isa *isa, const char *name)
{
    enum { NAME, CLASS, DEFS, OPERANDS, FLAGS, USES, IMPLICIT_DEFS, HIDDEN, BY_HINTS, NFIELDS };
    /* In the order of the OPCODE_* bits. */
    static const char flags[] =
        "load store side_effects call return branch indirect no_fallthrough variadic variadic_defs "
        "load_barrier store_barrier clears pseudo";
    Cursor row = table_find(&isa->opcode_table, name);
    char *fields[NFIELDS];

    if (strchr(name, '\t') || !cursor_next(&row, &isa->arena, fields, NFIELDS))
        return NULL;
    Opcode *opcode = arena_alloc(&isa->arena, 1, sizeof *opcode);
    opcode->name = fields[NAME];
    opcode->number = isa->opcodes.count;
    opcode->class_id = (uint16_t)cursor_int(&row, fields[CLASS], 0, UINT16_MAX);
    read_operands(opcode, &row, fields[OPERANDS]);
    opcode->ndefs = (uint8_t)cursor_int(&row, fields[DEFS], 0, opcode->noperands);
    opcode->flags = (uint32_t)need_words(ROW_PLACE(&row), fields[FLAGS], flags);
    opcode->implicit_uses = isa_register_list(isa, &row, fields[USES]);
    opcode->implicit_defs = isa_register_list(isa, &row, fields[IMPLICIT_DEFS]);
    opcode->hidden_def =
        *fields[HIDDEN] ? isa_need_register(isa, ROW_PLACE(&row), fields[HIDDEN]) : 0;
    opcode->class_by_hints = fields[BY_HINTS];
    map_add(&isa->opcodes, TEXT_KEY(name))->value = opcode;
    return opcode;
}

const Opcode *isa_find_opcode_n(Isa *isa, const char *name, size_t length)
{
    const MapEntry *entry = map_find(&isa->opcodes, name, length);
    char word[256];

    if (entry)
        return entry->value;
    if (length >= sizeof word)
        return NULL;
    memcpy(word, name, length);
    word[length] = '\0';
    return read_opcode(isa, word);
}

const Opcode *isa_find_opcode(Isa *isa, const char *name)
{
    return isa_find_opcode_n(isa, TEXT_KEY(name));
}

void isa_suggest_opcode(Isa *isa, const char *name, Buf *message)
{
    enum { SUGGESTION_LIMIT = 1000 }; /* distinct names, which bounds the time spent here */
    MapEntry *entry = map_find(&isa->suggestions, TEXT_KEY(name));
    const size_t start = message->length;

    if (entry) {
        buf_puts(message, entry->value);
    } else if (isa->suggestions.count < SUGGESTION_LIMIT) {
        table_suggest(&isa->opcode_table, name, message);
        map_add(&isa->suggestions, TEXT_KEY(name))->value =
            arena_strdup(&isa->arena, buf_text(message) + start);
    }
}
