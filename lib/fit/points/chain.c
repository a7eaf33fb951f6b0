#include "snippet.h"

#include "lib/order.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

enum { PLACE_LIMIT = 64 }; /* reads or results; some system instructions list more */

/* The first of the register's file. Those of x87 and MMX are in none, so they count as one more. */
static unsigned file_of(Facts *facts, RegId reg)
{
    const unsigned number = facts_register_number(facts, reg);

    return number < FIRST_VECTOR     ? 0
           : number < FIRST_MASK     ? FIRST_VECTOR
           : number < FLAGS_REGISTER ? FIRST_MASK
                                     : number;
}

/* An opcode's reads or its results: a run of its operands, and then a list of registers. */
typedef struct {
    size_t first, nexplicit, count;
    const RegId *implicit;
} Side;

static Side make_side(size_t first, size_t nexplicit, RegList implicit)
{
    return (Side){first, nexplicit, MIN(nexplicit + implicit.count, PLACE_LIMIT), implicit.ids};
}

static Side reads_of(const Opcode *opcode)
{
    return make_side(opcode->ndefs, (size_t)(opcode->noperands - opcode->ndefs),
                     opcode->implicit_uses);
}

static Side results_of(const Opcode *opcode)
{
    return make_side(0, opcode->ndefs, opcode->implicit_defs);
}

static RegId register_at(const Insn *insn, Side side, size_t place)
{
    return place < side.nexplicit ? insn->operands[side.first + place].reg
                                  : side.implicit[place - side.nexplicit];
}

static bool is_part_of(Isa *isa, RegId part, RegId whole)
{
    const RegList subs = isa_register(isa, whole)->subs;

    for (size_t i = 0; i < subs.count; i++)
        if (subs.ids[i] == part)
            return true;
    return part == whole;
}

static bool overlap(Isa *isa, RegId a, RegId b)
{
    return a && b && !isa_register(isa, a)->constant &&
           (is_part_of(isa, a, b) || is_part_of(isa, b, a));
}

/* The reads of `consumer` and the results of `producer` that meet. */
static Chain find_links(Isa *isa, const Insn *producer, const Insn *consumer)
{
    const Side results = results_of(producer->opcode), reads = reads_of(consumer->opcode);
    Chain links = {0};

    for (size_t result = 0; result < results.count; result++) {
        for (size_t read = 0; read < reads.count; read++) {
            if (overlap(isa, register_at(producer, results, result),
                        register_at(consumer, reads, read))) {
                links.reads |= UINT64_C(1) << read;
                links.results |= UINT64_C(1) << result;
            }
        }
    }
    return links;
}

Chain chain_between(Isa *isa, const Insn *insn, const Insn *neighbour)
{
    const Chain in = find_links(isa, neighbour, insn);
    const Chain out = insn == neighbour ? in : find_links(isa, insn, neighbour);

    return in.reads && out.results ? (Chain){in.reads, out.results} : (Chain){0};
}

Chain chain_implicit(const Opcode *opcode, Chain chain)
{
    return (Chain){chain.reads & UINT64_MAX << reads_of(opcode).nexplicit,
                   chain.results & UINT64_MAX << results_of(opcode).nexplicit};
}

/* PLACE_LIMIT if there is none. */
static size_t parse_place(Isa *isa, Side side, const char *word, size_t length)
{
    RegId reg = 0;

    if (!strncasecmp(word, "op", 2) && isdigit((unsigned char)word[2])) {
        const size_t place = strtoul(word + 2, NULL, 10) - side.first;
        return place < side.nexplicit ? place : PLACE_LIMIT;
    }
    const bool known = isa_parse_register(isa, word, length, &reg, NULL);
    for (size_t place = side.nexplicit; known && place < side.count; place++)
        if (overlap(isa, side.implicit[place - side.nexplicit], reg))
            return place;
    return PLACE_LIMIT;
}

static uint64_t parse_places(Isa *isa, Side side, const char *words)
{
    uint64_t places = 0;

    for (size_t length; (length = strcspn(words += strspn(words, " "), " ")); words += length) {
        const size_t place = parse_place(isa, side, words, length);
        if (place == PLACE_LIMIT)
            return 0;
        places |= UINT64_C(1) << place;
    }
    return places;
}

bool chain_parse(Isa *isa, const Opcode *opcode, const char *from, const char *to, Chain *chain)
{
    *chain = (Chain){parse_places(isa, reads_of(opcode), from),
                     parse_places(isa, results_of(opcode), to)};
    return chain->reads && chain->results;
}

uint64_t main_reads(Facts *facts, const Insn *insn)
{
    const Opcode *opcode = insn->opcode;
    const Side reads = reads_of(opcode);
    const RegId result = opcode->ndefs ? insn->operands[0].reg : 0;
    uint64_t address = 0, foreign = 0, masks = 0, tied = 0, all = 0;

    for (size_t read = 0; read < reads.nexplicit; read++) {
        const OperandInfo *operand = &opcode->operands[reads.first + read];
        const RegId reg = register_at(insn, reads, read);
        const uint64_t bit = UINT64_C(1) << read;
        if (!reg)
            continue;
        all |= bit;
        tied |= operand->tied_to >= 0 ? bit : 0;
        if (operand->is_memory && opcode->flags & OPCODE_LOAD)
            address |= bit;
        else if (result && file_of(facts, reg) != file_of(facts, result))
            *(file_of(facts, reg) == FIRST_MASK ? &masks : &foreign) |= bit;
    }
    if (address || foreign)
        return address ? address : foreign;
    if (!masks)
        return UINT64_MAX;
    return all & ~(masks | tied) ? all & ~(masks | tied) : all;
}

static void spell_places(Isa *isa, Side side, uint64_t places, Buf *text)
{
    for (; places; places &= places - 1) {
        const size_t place = (size_t)__builtin_ctzll(places);
        if (place < side.nexplicit)
            buf_printf(text, "op%zu ", side.first + place);
        else
            buf_printf(text, "%s ", isa_register(isa, side.implicit[place - side.nexplicit])->name);
    }
}

void chain_spell(Isa *isa, const Opcode *opcode, Chain chain, Buf *text)
{
    if (!chain.reads)
        return;
    spell_places(isa, reads_of(opcode), chain.reads, text);
    buf_puts(text, "-> ");
    spell_places(isa, results_of(opcode), chain.results, text);
    text->data[--text->length] = '\0';
}
