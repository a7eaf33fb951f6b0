#include "rule.h"

#include "lib/isa/decode/decode.h"
#include "lib/text.h"

#include <ctype.h>
#include <stdlib.h>

enum { MAP_KEY_LIMIT = 1 << 16 };

typedef struct {
    uint64_t factor;
    uint32_t mask; /* a run of bits */
    unsigned shift;
} Term;

/* Arithmetic wraps at 64 bits, so a negative factor is a large one. */
typedef struct {
    Term *terms;
    size_t nterms;
    uint64_t constant;
    uint32_t bits; /* of all the terms */
} Sum;

typedef struct {
    uint64_t first, last;
} Range;

typedef struct {
    Sum sum;
    bool negated;
    Range *ranges;
    size_t nranges;
} Condition;

typedef struct {
    const char **entries; /* NULL for a hole */
    size_t count;
} Names;

typedef struct {
    const char *before;
    Sum sum;
    const Names *names; /* NULL for a number */
    bool hexadecimal;
} Slot;

struct Rule {
    Condition *conditions;
    Slot *slots;
    size_t nconditions, nslots;
    const char *tail;
};

typedef struct {
    RuleBook *book;
    const Cursor *row;
    char *at;
} Parser;

void rulebook_open(RuleBook *book, const char *arch)
{
    *book = (RuleBook){0};
    table_open(&book->map_table, arch, "maps", "map\tentries");
}

void rulebook_close(RuleBook *book)
{
    table_close(&book->map_table);
    map_free(&book->maps);
    arena_free(&book->arena);
}

/* How many characters of the text, up to the first of `stop`, are in `set`. */
static size_t occurrences(const char *text, const char *set, const char *stop)
{
    size_t count = 0;
    for (size_t i = strcspn(text, stop); i > 0; i--)
        count += strchr(set, text[i - 1]) != NULL;
    return count;
}

static void expect(const Parser *parser, bool found, const char *what)
{
    if (!found)
        die_at(cursor_place(parser->row), "expected %s at \"%.20s\"", what, parser->at);
}

static bool take(Parser *parser, char c)
{
    const bool found = *parser->at == c;
    parser->at += found;
    return found;
}

static uint64_t take_number(Parser *parser)
{
    expect(parser, isdigit((unsigned char)*parser->at), "a number");
    return strtoull(parser->at, &parser->at, 10);
}

/* What follows the b of b7 or b11:7. */
static Term take_bits(Parser *parser, uint64_t factor)
{
    const uint64_t high = take_number(parser);
    const uint64_t low = take(parser, ':') ? take_number(parser) : high;

    expect(parser, low <= high && high < 32, "bits from 31 down to 0");
    return (Term){factor, (uint32_t)((2ULL << high) - (1ULL << low)), (unsigned)low};
}

static Sum take_sum(Parser *parser)
{
    const size_t most = occurrences(parser->at, "b", "!=|>");
    Sum sum = {.terms = arena_alloc(&parser->book->arena, most, sizeof(Term))};

    do {
        uint64_t factor = take(parser, '-') ? UINT64_MAX : 1;
        if (*parser->at != 'b') {
            factor *= take_number(parser);
            if (!take(parser, '*')) {
                sum.constant += factor;
                continue;
            }
        }
        expect(parser, take(parser, 'b'), "a bit field");
        sum.terms[sum.nterms] = take_bits(parser, factor);
        sum.bits |= sum.terms[sum.nterms++].mask;
    } while (take(parser, '+') || *parser->at == '-');
    return sum;
}

static Condition take_condition(Parser *parser)
{
    Condition condition = {.sum = take_sum(parser)};

    condition.negated = take(parser, '!');
    expect(parser, take(parser, '='), "= or !=");
    condition.ranges =
        arena_alloc(&parser->book->arena, occurrences(parser->at, ",", "") + 1, sizeof(Range));
    do {
        Range *range = &condition.ranges[condition.nranges++];
        range->first = take_number(parser);
        range->last = take(parser, '-') ? take_number(parser) : range->first;
    } while (take(parser, ','));
    expect(parser, !*parser->at, "a comma or a space");
    return condition;
}

/* Entries count from 0, and KEY=NAME skips ahead. */
static Names read_names(RuleBook *book, const Cursor *row, char *entries)
{
    OWNED const char **found = NULL;
    size_t count = 0, capacity = 0;

    for (char *entry; (entry = next_word(&entries, " "));) {
        char *name = strchr(entry, '=');
        size_t key = count;
        if (name) {
            *name++ = '\0';
            key = (size_t)cursor_int(row, entry, (int64_t)key, MAP_KEY_LIMIT - 1);
        }
        RESERVE(found, capacity, key + 1);
        while (count < key)
            found[count++] = NULL;
        found[count++] = name ? name : entry;
    }
    return (Names){arena_copy(&book->arena, found, count * sizeof *found), count};
}

static const Names *find_names(const Parser *parser, const char *name)
{
    RuleBook *book = parser->book;
    Names *names = map_object(&book->maps, TEXT_KEY(name), sizeof *names);

    if (!names->entries) {
        Cursor row = table_find(&book->map_table, name);
        char *fields[2];
        if (!cursor_next(&row, &book->arena, fields, COUNT(fields)))
            die_at(cursor_place(parser->row), "maps.tsv has no map \"%s\"", name);
        *names = read_names(book, &row, fields[1]);
    }
    return names;
}

/* What follows the < of <SUM>, <SUM|%x> or <SUM|MAP>. */
static Slot take_slot(Parser *parser, const char *before)
{
    Slot slot = {.before = before, .sum = take_sum(parser)};
    const char *how = take(parser, '|') ? parser->at : NULL;

    if (how)
        parser->at += strcspn(how, ">");
    expect(parser, take(parser, '>'), ">");
    parser->at[-1] = '\0';
    slot.hexadecimal = how && strcmp(how, "%x") == 0;
    if (how && !slot.hexadecimal)
        slot.names = find_names(parser, how);
    return slot;
}

const Rule *rule_parse(RuleBook *book, const Cursor *row, char *when, char *template)
{
    Parser parser = {book, row, NULL};
    Rule *rule = arena_alloc(&book->arena, 1, sizeof *rule);

    rule->conditions = arena_alloc(&book->arena, occurrences(when, "=", ""), sizeof(Condition));
    while ((parser.at = next_word(&when, " "))) {
        const Condition condition = take_condition(&parser);
        rule->conditions[rule->nconditions++] = condition;
    }
    rule->slots = arena_alloc(&book->arena, occurrences(template, "<", ""), sizeof(Slot));
    for (char *open; (open = strchr(template, '<')); template = parser.at) {
        *open = '\0';
        parser.at = open + 1;
        rule->slots[rule->nslots++] = take_slot(&parser, template);
    }
    rule->tail = template;
    return rule;
}

static uint64_t evaluate(const Sum *sum, uint32_t word)
{
    uint64_t total = sum->constant;
    for (size_t i = 0; i < sum->nterms; i++)
        total += sum->terms[i].factor * ((word & sum->terms[i].mask) >> sum->terms[i].shift);
    return total;
}

static bool holds(const Condition *condition, uint32_t word)
{
    const uint64_t value = evaluate(&condition->sum, word);
    for (size_t i = 0; i < condition->nranges; i++)
        if (condition->ranges[i].first <= value && value <= condition->ranges[i].last)
            return !condition->negated;
    return condition->negated;
}

static const char *name_in(const Slot *slot, uint32_t word)
{
    const uint64_t key = evaluate(&slot->sum, word);
    return key < slot->names->count ? slot->names->entries[key] : NULL;
}

bool rule_covers(const Rule *rule, uint32_t word)
{
    for (size_t i = 0; i < rule->nconditions; i++)
        if (!holds(&rule->conditions[i], word))
            return false;
    for (size_t i = 0; i < rule->nslots; i++)
        if (rule->slots[i].names && !name_in(&rule->slots[i], word))
            return false;
    return true;
}

static void write_slot(const Slot *slot, uint32_t word, Buf *out)
{
    if (slot->names)
        buf_puts(out, name_in(slot, word));
    else if (slot->hexadecimal)
        put_digits(out, "0x", evaluate(&slot->sum, word), 16);
    else
        put_signed(out, (int64_t)evaluate(&slot->sum, word), "", "-");
}

void rule_write(const Rule *rule, uint32_t word, Substitute substitute, Buf *out)
{
    for (const Slot *slot = rule->slots; slot < rule->slots + rule->nslots; slot++) {
        size_t length = strlen(slot->before);
        if (slot->sum.bits & substitute.bits) {
            /* The mark of an immediate does not belong before a symbol. */
            length -= length && slot->before[length - 1] == '#';
            buf_add(out, slot->before, length);
            buf_puts(out, substitute.text);
        } else {
            buf_add(out, slot->before, length);
            write_slot(slot, word, out);
        }
    }
    buf_puts(out, rule->tail);
}

uint64_t rule_value(const Rule *rule, uint32_t word)
{
    return rule->nslots ? evaluate(&rule->slots[0].sum, word) : 0;
}

uint32_t rule_widest_number(const Rule *rule)
{
    uint32_t widest = 0;
    for (const Slot *slot = rule->slots; slot < rule->slots + rule->nslots; slot++)
        if (!slot->names && __builtin_popcount(slot->sum.bits) > __builtin_popcount(widest))
            widest = slot->sum.bits;
    return widest;
}
