#include "fixed.h"

#include "rule.h"

#include "lib/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

enum { NARROWEST_RELOCATED = 12 }; /* bits */
enum { KEY, RANK, MASK, VALUE, WHEN, OPCODE, OPERANDS, TARGET, EXTENSIONS, ENCODING_FIELDS };

typedef struct Text {
    const Rule *rule;
    struct Text *next;
} Text;

/* A row of encodings.tsv, parsed when a word first matches its mask. */
typedef struct {
    const char *opcode;
    const Rule *operands, *target; /* the target may be NULL */
    const char *missing;           /* extensions of which none is enabled, or NULL */
    uint32_t flows;                /* a bit for each rule that names the opcode */
    Text *texts;
} Encoding;

typedef struct {
    uint32_t mask, value;
    Encoding *encoding;
    const char *row;
} Candidate;

/* The rows of one key, in their order. */
typedef struct {
    Cursor rows;
    Candidate *candidates;
    size_t count;
} Bucket;

struct Fixed {
    Table encodings, texts;
    RuleBook book;
    Map buckets;
    const FlowRule *flows;
    size_t nflows;
    const Map *extensions;
    Buf operands, symbol; /* scratch */
};

Fixed *fixed_open(const char *arch, const FlowRule *flows, size_t nflows, const Map *extensions)
{
    Fixed *fixed = xcalloc(1, sizeof *fixed);

    *fixed = (Fixed){.flows = flows, .nflows = nflows, .extensions = extensions};
    table_open(&fixed->encodings, arch, "encodings",
               "key\trank\tmask\tvalue\twhen\topcode\toperands\ttarget\textensions");
    table_open(&fixed->texts, arch, "texts", "opcode\trank\twhen\ttext");
    rulebook_open(&fixed->book, arch);
    return fixed;
}

void fixed_close(void *decoder)
{
    Fixed *fixed = decoder;

    table_close(&fixed->encodings);
    table_close(&fixed->texts);
    rulebook_close(&fixed->book);
    map_free(&fixed->buckets);
    buf_free(&fixed->operands);
    buf_free(&fixed->symbol);
    free(fixed);
}

static uint32_t hex_field(const Cursor *row, const char *text)
{
    if (strspn(text, "0123456789abcdef") != 8 || text[8])
        die_at(cursor_place(row), "\"%s\" is not 8 hexadecimal digits", text);
    return (uint32_t)strtoul(text, NULL, 16);
}

static Bucket *read_bucket(Fixed *fixed, uint32_t key)
{
    Bucket *bucket = arena_alloc(&fixed->book.arena, 1, sizeof *bucket);
    SCOPED(arena_free) Arena scratch = {0};
    char name[sizeof "ffffffff"], *fields[ENCODING_FIELDS];
    size_t length, count = 0;

    snprintf(name, sizeof name, "%08" PRIx32, key);
    bucket->rows = table_find(&fixed->encodings, name);
    for (Cursor row = bucket->rows; cursor_line(&row, &length);)
        count++;
    bucket->candidates = arena_alloc(&fixed->book.arena, count, sizeof(Candidate));
    for (Cursor row = bucket->rows; cursor_next(&row, &scratch, fields, COUNT(fields));)
        bucket->candidates[bucket->count++] = (Candidate){
            hex_field(&row, fields[MASK]), hex_field(&row, fields[VALUE]), NULL, row.row};
    return bucket;
}

static Encoding *read_encoding(Fixed *fixed, Cursor row)
{
    Encoding *encoding = arena_alloc(&fixed->book.arena, 1, sizeof *encoding);
    char *fields[ENCODING_FIELDS], always[] = "";

    cursor_next(&row, &fixed->book.arena, fields, COUNT(fields));
    encoding->opcode = fields[OPCODE];
    encoding->operands = rule_parse(&fixed->book, &row, fields[WHEN], fields[OPERANDS]);
    if (*fields[TARGET])
        encoding->target = rule_parse(&fixed->book, &row, always, fields[TARGET]);
    for (const char *group; (group = next_word(&fields[EXTENSIONS], " "));)
        if (!fixed->extensions || !has_any_choice(fixed->extensions, group))
            encoding->missing = group;
    for (size_t i = 0; i < fixed->nflows; i++)
        encoding->flows |= (uint32_t)has_word(fixed->flows[i].opcodes, encoding->opcode) << i;
    return encoding;
}

/* The first enabled encoding that covers the word. `hint` collects those that are not enabled. */
static Encoding *find_encoding(Fixed *fixed, uint32_t word, uint32_t key, Buf *hint)
{
    MapEntry *entry = map_add(&fixed->buckets, VALUE_KEY(key));

    if (!entry->value)
        entry->value = read_bucket(fixed, key);
    const Bucket *bucket = entry->value;
    for (Candidate *c = bucket->candidates; c < bucket->candidates + bucket->count; c++) {
        if ((word & c->mask) != c->value)
            continue;
        if (!c->encoding) {
            Cursor row = bucket->rows;
            row.next = c->row;
            c->encoding = read_encoding(fixed, row);
        }
        if (!rule_covers(c->encoding->operands, word))
            continue;
        if (!c->encoding->missing) {
            buf_clear(hint);
            return c->encoding;
        }
        buf_printf(hint, "%s%s with the extension %s", hint->length ? ", or " : "it would be ",
                   c->encoding->opcode, c->encoding->missing);
    }
    return NULL;
}

static const Rule *find_text(Fixed *fixed, Encoding *encoding, uint32_t word)
{
    if (!encoding->texts) {
        Cursor row = table_find(&fixed->texts, encoding->opcode);
        char *fields[4];
        for (Text **last = &encoding->texts;
             cursor_next(&row, &fixed->book.arena, fields, COUNT(fields)); last = &(*last)->next) {
            *last = arena_alloc(&fixed->book.arena, 1, sizeof **last);
            (*last)->rule = rule_parse(&fixed->book, &row, fields[2], fields[3]);
        }
    }
    for (const Text *text = encoding->texts; text; text = text->next)
        if (rule_covers(text->rule, word))
            return text->rule;
    return NULL;
}

static Flow flow_of(const Fixed *fixed, const Encoding *encoding, uint32_t word)
{
    for (size_t i = 0; encoding->flows >> i != 0; i++)
        if (encoding->flows >> i & 1 && (word & fixed->flows[i].mask) == fixed->flows[i].value)
            return fixed->flows[i].flow;
    return encoding->target ? FLOW_BRANCH : FLOW_NEXT;
}

/* A relocation fills the widest immediate. The text is that operand: s_NAME. */
static Substitute find_symbol(Fixed *fixed, const Code *code, size_t size, const Encoding *encoding)
{
    const uint32_t bits = code->nrelocations ? rule_widest_number(encoding->operands) : 0;

    /* A narrower one is a shift or the like, in an instruction that a relocation only marks. */
    if (__builtin_popcount(bits) < NARROWEST_RELOCATED && !encoding->target)
        return (Substitute){0};
    for (size_t i = 0; i < code->nrelocations; i++) {
        const Relocation *relocation = &code->relocations[i];
        if (relocation->offset >= size || !relocation->symbol || !*relocation->symbol)
            continue;
        buf_format(&fixed->symbol, "s_%s", relocation->symbol);
        if (relocation->addend)
            put_signed(&fixed->symbol, relocation->addend, "+", "-");
        return (Substitute){bits, buf_text(&fixed->symbol)};
    }
    return (Substitute){0};
}

/* The table has immediates in decimal, where llvm-exegesis writes i_0x10. */
static void write_instruction(Fixed *fixed, const Encoding *encoding, uint32_t word,
                              Substitute symbol, Buf *out)
{
    buf_clear(&fixed->operands);
    rule_write(encoding->operands, word, symbol, &fixed->operands);
    buf_puts(out, encoding->opcode);
    char *rest = fixed->operands.data;
    for (const char *operand; (operand = next_word(&rest, " "));) {
        buf_putc(out, ' ');
        if (*operand == '-' || isdigit((unsigned char)*operand))
            put_digits(out, "i_0x", (uint64_t)strtoll(operand, NULL, 10), 16);
        else
            buf_puts(out, operand);
    }
}

static void write_text(Fixed *fixed, Encoding *encoding, uint32_t word, Substitute symbol,
                       Decoded *out)
{
    char address[sizeof "0xffffffffffffffff"];

    if (symbol.bits) {
        /* A field that the linker will fill holds 0, which must not turn addi into mv. */
        word = (word & ~symbol.bits) | (0x55555555 & symbol.bits);
        symbol.text += strlen("s_");
    } else if (encoding->target) {
        snprintf(address, sizeof address, "0x%" PRIx64, out->target);
        symbol = (Substitute){rule_widest_number(encoding->target), address};
    }
    const Rule *rule = find_text(fixed, encoding, word);
    if (rule)
        rule_write(rule, word, symbol, &out->text);
    else
        buf_puts(&out->text, buf_text(&out->instruction));
}

const char *fixed_decode(Fixed *fixed, const Code *code, size_t size, uint32_t key_bits,
                         Decoded *out)
{
    uint32_t word = 0;

    buf_clear(&out->instruction);
    buf_clear(&out->text);
    buf_clear(&out->prefixes);
    buf_clear(&out->hints);
    out->size = size < code->size ? size : code->size;
    out->flow = FLOW_NEXT;
    out->has_target = false;
    if (size > code->size || size > sizeof word)
        return NULL;
    for (size_t i = 0; i < size; i++)
        word |= (uint32_t)code->bytes[i] << 8 * i;

    Encoding *encoding = find_encoding(fixed, word, word & key_bits, &out->text);
    if (!encoding)
        return NULL;
    out->flow = flow_of(fixed, encoding, word);
    out->has_target = encoding->target != NULL;
    out->target = out->has_target ? code->address + rule_value(encoding->target, word) : 0;
    if (!code->brief) {
        const Substitute symbol = find_symbol(fixed, code, size, encoding);
        write_instruction(fixed, encoding, word, symbol, &out->instruction);
        write_text(fixed, encoding, word, symbol, out);
    }
    return encoding->opcode;
}
