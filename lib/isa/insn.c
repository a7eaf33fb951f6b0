/* The notation for instructions, which is llvm-exegesis's. */
#include "lib/isa/isa.h"

#include "lib/text.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <strings.h>

enum { SHOWN = NEAREST_NAME_SIZE - 1 }; /* of a word in a message */

/* Moves *text to the next word and returns its length; 0 at the instruction's end. */
static size_t word_at(const char **text)
{
    size_t length = 0;

    while (**text == ' ')
        ++*text;
    while ((*text)[length] && (*text)[length] != ' ' && (*text)[length] != ';')
        length++;
    return length;
}

/* LLVM writes a negative number as 64 bits of hex; people write a sign. */
static bool parse_immediate(const char *text, size_t length, int64_t *value)
{
    const char *digits = text + (*text == '-');
    char *end;

    if (!isdigit((unsigned char)*digits))
        return false;
    errno = 0;
    *value = (int64_t)strtoull(text, &end, digits[1] == 'x' || digits[1] == 'X' ? 16 : 10);
    return errno == 0 && end == text + length;
}

static bool parse_operand(Isa *isa, const char *word, size_t length, Operand *operand, Buf *why)
{
    *operand = (Operand){.kind = OPERAND_REG};
    if (length < 3 || word[1] != '_' || !strchr("ifs", word[0]))
        return isa_parse_register(isa, word, length, &operand->reg, why);
    if (word[0] != 'i') {
        operand->kind = word[0] == 'f' ? OPERAND_FLOAT : OPERAND_SYMBOL;
        operand->value = (int64_t)hash_bytes(word, length);
        return true;
    }
    operand->kind = OPERAND_IMM;
    if (parse_immediate(word + 2, length - 2, &operand->value))
        return true;
    buf_printf(why, "%.*s is not an immediate", length < SHOWN ? (int)length : SHOWN, word);
    return false;
}

static bool operands_fit(const Insn *insn, Buf *why)
{
    const Opcode *opcode = insn->opcode;

    if (insn->noperands < opcode->noperands ||
        (insn->noperands > opcode->noperands && !(opcode->flags & OPCODE_VARIADIC))) {
        buf_printf(why, "%s takes %d operand%s, not %d", opcode->name, opcode->noperands,
                   opcode->noperands == 1 ? "" : "s", insn->noperands);
        return false;
    }
    for (int i = 0; i < opcode->noperands; i++) {
        if (opcode->operands[i].is_register && insn->operands[i].kind != OPERAND_REG) {
            buf_printf(why, "operand %d of %s must be a register", i, opcode->name);
            return false;
        }
    }
    return true;
}

/* llvm-exegesis writes %noreg for an immediate that it has no values for; LLVM reads it as 0. */
static void zero_unset_immediates(Insn *insn)
{
    for (int i = 0; i < insn->opcode->noperands && i < insn->noperands; i++)
        if (!insn->opcode->operands[i].is_register && insn->operands[i].kind == OPERAND_REG &&
            !insn->operands[i].reg)
            insn->operands[i].kind = OPERAND_IMM;
}

static uint8_t parse_prefixes(const char *text)
{
    uint8_t prefixes = 0;

    for (; *text; text++) {
        if (!strncasecmp(text, "lock", 4))
            prefixes |= PREFIX_LOCK;
        else if (!strncasecmp(text, "rep", 3))
            prefixes |= PREFIX_REP;
    }
    return prefixes;
}

bool insn_parse(Isa *isa, const char *text, const char *prefixes, Insn *insn, Buf *why)
{
    size_t length = word_at(&text);

    insn->opcode = isa_find_opcode_n(isa, text, length);
    insn->prefixes = parse_prefixes(prefixes);
    insn->noperands = 0;
    if (length == 0) {
        buf_puts(why, "no instruction");
        return false;
    }
    if (!insn->opcode) {
        char name[SHOWN + 1];
        snprintf(name, sizeof name, "%.*s", (int)length, text);
        buf_printf(why, "unknown opcode %s", name);
        isa_suggest_opcode(isa, name, why);
        return false;
    }
    for (text += length; (length = word_at(&text)); text += length) {
        if (insn->noperands == OPERAND_LIMIT) {
            buf_printf(why, "%s has more than %d operands", insn->opcode->name, OPERAND_LIMIT);
            return false;
        }
        if (!parse_operand(isa, text, length, &insn->operands[insn->noperands++], why))
            return false;
    }
    zero_unset_immediates(insn);
    return operands_fit(insn, why);
}
