#include "x86.h"

#include "lib/isa/decode/hex.h"
#include "lib/text.h"

#include <stdlib.h>

enum { KEY, MASK, VALUE, OPCODE, FLOW, MODRM, DISP8, OPERANDS, ENCODING_COLUMNS };
enum { OPCODE_BYTES = 256, LARGEST_DISP8_SCALE = 64 };

const char *const x86_scheme_names[] = {"legacy", "3dnow", "rex2", "vex", "xop", "evex"};

typedef struct {
    uint32_t mask, value;
    X86Form *form; /* NULL until it is used */
    Cursor before; /* will read this row next */
} Row;

struct X86Rows {
    Row *rows; /* NULL until they are loaded */
    size_t count;
};

static X86List *parse_list(Arena *arena, char *values, char *texts)
{
    const size_t count = count_parts(texts, '|');
    X86List *list = arena_alloc(arena, 1, sizeof *list + count * sizeof *list->entries);
    list->count = count;
    for (X86Entry *entry = list->entries; entry < list->entries + count; entry++) {
        entry->name = next_field(&values, "|");
        entry->text = next_field(&texts, "|");
        entry->allowed = strcmp(entry->text, "-") != 0;
        entry->is_number = parse_int(entry->name, INT64_MIN, INT64_MAX, &entry->number);
    }
    return list;
}

const X86List *x86_list(X86Tables *tables, const char *name, size_t length)
{
    MapEntry *entry = map_add(&tables->lists_by_name, name, length);
    if (!entry->value) {
        Cursor cursor = table_find(&tables->lists, entry->key);
        char *fields[3];
        if (!cursor_next(&cursor, &tables->arena, fields, COUNT(fields)))
            die_at((Place){tables->lists.path, 0}, "no list is called '%s'", entry->key);
        entry->value = parse_list(&tables->arena, fields[1], fields[2]);
    }
    return entry->value;
}

static X86Source parse_source(X86Tables *tables, const Cursor *cursor, const char *word)
{
    static const struct {
        const char *name;
        X86From from;
        unsigned size;
    } kinds[] = {
        {"reg:", X86_FROM_REG, 0},       {"rm:", X86_FROM_RM, 0},
        {"vvvv:", X86_FROM_VVVV, 0},     {"aaa:", X86_FROM_AAA, 0},
        {"fixed:", X86_FROM_FIXED, 0},   {"scc:", X86_FROM_SCC, 0},
        {"ll:", X86_FROM_LL, 0},         {"is4:", X86_FROM_IS4, 0},
        {"vsib:", X86_FROM_VSIB, 0},     {"mem", X86_FROM_MEM, 0},
        {"sibmem", X86_FROM_SIBMEM, 0},  {"segment", X86_FROM_SEGMENT, 0},
        {"u4", X86_FROM_NIBBLE, 0},      {"u8", X86_FROM_UNSIGNED, 1},
        {"u16", X86_FROM_UNSIGNED, 2},   {"u32", X86_FROM_UNSIGNED, 4},
        {"s8", X86_FROM_SIGNED, 1},      {"s16", X86_FROM_SIGNED, 2},
        {"s32", X86_FROM_SIGNED, 4},     {"s64", X86_FROM_SIGNED, 8},
        {"rel8", X86_FROM_RELATIVE, 1},  {"rel16", X86_FROM_RELATIVE, 2},
        {"rel32", X86_FROM_RELATIVE, 4},
    };
    const size_t length = strcspn(word, ":");
    const char *list = word[length] ? word + length + 1 : NULL;

    for (size_t i = 0; i < COUNT(kinds); i++)
        if (strncmp(word, kinds[i].name, length) == 0 && kinds[i].name[length] == word[length])
            return (X86Source){kinds[i].from, kinds[i].size,
                               list ? x86_list(tables, list, strlen(list)) : NULL};
    die_at(cursor_place(cursor), "unknown kind of operand '%s'", word);
}

static void parse_sources(X86Tables *tables, const Cursor *cursor, char *words, X86Form *form)
{
    X86Source sources[X86_OPERAND_LIMIT];
    size_t operands = 0, immediate_bytes = 0;

    form->unused_vvvv = 31;
    for (const char *word; (word = next_word(&words, " "));) {
        const X86Source source = parse_source(tables, cursor, word);
        const bool is_address = source.from >= X86_FROM_VSIB && source.from <= X86_FROM_SIBMEM;
        operands += is_address ? X86_ADDRESS_OPERANDS : 1;
        immediate_bytes += source.size;
        if (operands > X86_OPERAND_LIMIT || immediate_bytes > sizeof(uint64_t))
            die_at(cursor_place(cursor), "too many operands");
        if (source.from == X86_FROM_VVVV)
            form->unused_vvvv = 0;
        if (source.from == X86_FROM_VSIB || source.from == X86_FROM_SCC)
            form->unused_vvvv &= 15;
        form->has_address |= is_address;
        sources[form->nsources++] = source;
    }
    form->sources = arena_copy(&tables->arena, sources, form->nsources * sizeof *sources);
}

static X86Form *parse_form(X86Tables *tables, Cursor cursor)
{
    static const char *const flows[] = {"", "nop", "branch", "jump", "call", "return", "trap"};
    X86Form *form = arena_alloc(&tables->arena, 1, sizeof *form);
    char *fields[ENCODING_COLUMNS];

    cursor_next(&cursor, &tables->arena, fields, COUNT(fields));
    form->opcode = fields[OPCODE];
    const int flow = find_name(flows, COUNT(flows), fields[FLOW]);
    if (flow < 0)
        die_at(cursor_place(&cursor), "unknown flow '%s'", fields[FLOW]);
    form->flow = (Flow)flow;
    form->has_modrm = cursor_int(&cursor, fields[MODRM], 0, 1);
    form->disp8_scale = cursor_int(&cursor, fields[DISP8], 1, LARGEST_DISP8_SCALE);
    parse_sources(tables, &cursor, fields[OPERANDS], form);
    return form;
}

/* Reads the hex digits of the field after *at, and leaves *at on the tab that ends it. */
static uint32_t hex_field(const Cursor *cursor, const char **at)
{
    const char *digits = *at + 1;
    const size_t length = **at == '\t' ? strspn(digits, "0123456789abcdef") : 0;
    if (length == 0 || digits[length] != '\t')
        die_at(cursor_place(cursor), "a mask and a value in hex must follow the key");
    uint32_t value = 0;
    for (*at = digits; **at != '\t'; ++*at)
        value = value << 4 | hex_digit(**at);
    return value;
}

/* Reads only each row's mask and value, since a run uses few of a key's rows. */
static void load_rows(X86Tables *tables, X86Key key, struct X86Rows *rows)
{
    char name[sizeof "legacy.ff.ff"];
    const int name_length = snprintf(name, sizeof name, "%s.%x.%02x", x86_scheme_names[key.scheme],
                                     key.map, key.opcode);
    Cursor cursor = table_find(&tables->encodings, name);
    size_t length;

    for (Cursor counter = cursor; cursor_line(&counter, &length);)
        rows->count++;
    rows->rows = arena_alloc(&tables->arena, rows->count, sizeof *rows->rows);
    for (Row *row = rows->rows; row < rows->rows + rows->count; row++) {
        row->before = cursor;
        const char *at = cursor_line(&cursor, &length) + name_length;
        row->mask = hex_field(&cursor, &at);
        row->value = hex_field(&cursor, &at);
    }
}

X86Form *x86_form(X86Tables *tables, X86Key key, uint32_t context)
{
    struct X86Rows **map = &tables->rows[key.scheme][key.map];
    if (!*map)
        *map = arena_alloc(&tables->arena, OPCODE_BYTES, sizeof **map);
    struct X86Rows *rows = &(*map)[key.opcode];
    if (!rows->rows)
        load_rows(tables, key, rows);

    for (Row *row = rows->rows; row < rows->rows + rows->count; row++) {
        if ((context & row->mask) != row->value)
            continue;
        if (!row->form) {
            row->form = parse_form(tables, row->before);
            row->form->needs_address_size = row->value >> X86_AT_ADDRESS_SIZE & 1;
        }
        return row->form;
    }
    return NULL;
}

const char *const *x86_templates(X86Tables *tables, X86Form *form)
{
    if (form->templates[0])
        return form->templates;
    Cursor cursor = table_find(&tables->texts, form->opcode);
    char *fields[4];
    for (size_t i = 0; cursor_next(&cursor, &tables->arena, fields, COUNT(fields)); i++) {
        if (i + 1 == X86_TEMPLATE_LIMIT)
            die_at(cursor_place(&cursor), "too many templates for %s", form->opcode);
        form->templates[i] = fields[tables->intel ? 3 : 2];
    }
    return form->templates;
}

static const X86List *register_list(X86Tables *tables, const char *name, size_t count)
{
    const X86List *list = x86_list(tables, name, strlen(name));
    if (list->count != count)
        die_at((Place){tables->lists.path, 0}, "the list '%s' must have %zu registers", name,
               count);
    return list;
}

void *x86_tables_open(const char *features)
{
    X86Tables *tables = xcalloc(1, sizeof *tables);

    tables->intel = features && strcmp(features, "intel") == 0;
    table_open(&tables->encodings, "x86_64", "encodings",
               "key\tmask\tvalue\topcode\tflow\tmodrm\tdisp8\toperands");
    table_open(&tables->texts, "x86_64", "texts", "opcode\trank\tatt\tintel");
    table_open(&tables->lists, "x86_64", "lists", "list\tvalues\ttexts");
    tables->address64 = register_list(tables, "address64", X86_ADDRESS_NO_INDEX + 1);
    tables->address32 = register_list(tables, "address32", X86_ADDRESS_NO_INDEX + 1);
    tables->segments = register_list(tables, "segment", X86_NO_SEGMENT);
    return tables;
}

void x86_tables_close(void *decoder)
{
    X86Tables *tables = decoder;

    table_close(&tables->encodings);
    table_close(&tables->texts);
    table_close(&tables->lists);
    map_free(&tables->lists_by_name);
    arena_free(&tables->arena);
    free(tables);
}
