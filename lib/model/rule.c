#include "lib/model/rule.h"

#include "lib/model/hints.h"
#include "lib/text.h"

#include <string.h>

typedef enum { TEST_PREFIX, TEST_HINT, TEST_CLASS, TEST_SAME, TEST_VALUE } TestKind;

/* Operands of a kind, from low to high; a register's value is its id. */
typedef struct {
    OperandKind kind;
    int64_t low, high;
} ValueRange;

struct OperandTest {
    TestKind kind;
    bool negated;
    uint8_t operand, other;
    uint8_t prefix;
    const char *hint;
    const ValueRange *ranges;
    size_t nranges;
};

struct RuleCase {
    Condition condition;
    uint64_t answer;
};

static size_t count_pieces(const char *text, char separator)
{
    size_t count = 1;
    while (*text)
        count += *text++ == separator;
    return count;
}

bool parse_operand_name(const char *text, uint8_t *operand)
{
    int64_t number;
    const bool memory = !strncmp(text, "mem", 3);
    if ((!memory && strncmp(text, "op", 2) != 0) ||
        !parse_int(text + (memory ? 3 : 2), 0, OPERAND_LIMIT - 1, &number))
        return false;
    *operand = (uint8_t)(number + (memory ? OPERAND_LIMIT : 0));
    return true;
}

static bool parse_range(Isa *isa, char *text, ValueRange *range, Buf *why)
{
    char *dots = strstr(text, "..");

    if (dots)
        *dots = '\0';
    *range = (ValueRange){.kind = OPERAND_IMM};
    if (parse_int(text, INT64_MIN, INT64_MAX, &range->low) &&
        parse_int(dots ? dots + 2 : text, range->low, INT64_MAX, &range->high))
        return true;
    if (dots) {
        buf_printf(why, "\"%s..%s\" is not a range of numbers", text, dots + 2);
        return false;
    }
    if (!strcmp(text, "symbol")) {
        *range = (ValueRange){OPERAND_SYMBOL, INT64_MIN, INT64_MAX};
        return true;
    }
    RegId reg;
    if (!isa_parse_register(isa, text, strlen(text), &reg, why))
        return false;
    *range = (ValueRange){OPERAND_REG, reg, reg};
    return true;
}

static bool parse_test(Isa *isa, Arena *arena, char *text, struct OperandTest *test, Buf *why)
{
    test->negated = *text == '!';
    text += test->negated;
    if (!strcmp(text, "lock") || !strcmp(text, "rep")) {
        test->prefix = *text == 'l' ? PREFIX_LOCK : PREFIX_REP;
        return true;
    }
    if (!strncmp(text, "lmul=", 5) || !strncmp(text, "sew=", 4)) {
        test->kind = TEST_HINT;
        test->hint = text;
        return true;
    }
    char *values = strchr(text, '=');
    if (values && values > text && values[-1] == '!') {
        test->negated = !test->negated;
        values[-1] = '\0';
    }
    if (values)
        *values++ = '\0';
    test->kind = strcmp(text, "class") != 0 ? TEST_VALUE : TEST_CLASS;
    if (!values || !*values ||
        (test->kind == TEST_VALUE && !parse_operand_name(text, &test->operand))) {
        buf_printf(why, "\"%s\" is not a condition such as op1=op2, op2=0..4, op1=RAX or lock",
                   text);
        return false;
    }
    if (test->kind == TEST_VALUE && parse_operand_name(values, &test->other)) {
        test->kind = TEST_SAME;
        return true;
    }
    ValueRange *ranges = arena_alloc(arena, count_pieces(values, '|'), sizeof *ranges);
    test->ranges = ranges;
    for (char *value; (value = next_word(&values, "|"));)
        if (!parse_range(isa, value, &ranges[test->nranges++], why))
            return false;
    return true;
}

bool condition_parse(Isa *isa, Arena *arena, char *text, Condition *condition, Buf *why)
{
    *condition = (Condition){0};
    if (!*text)
        return true;
    struct OperandTest *tests = arena_alloc(arena, count_pieces(text, ' '), sizeof *tests);
    condition->tests = tests;
    for (char *word; (word = next_word(&text, " "));)
        if (!parse_test(isa, arena, word, &tests[condition->ntests++], why))
            return false;
    return true;
}

bool parse_class_answer(char *text, uint64_t *answer, Buf *why)
{
    int64_t id;
    if (!parse_int(text, 0, UINT16_MAX, &id)) {
        buf_printf(why, "\"%s\" is not the number of a class", text);
        return false;
    }
    *answer = (uint64_t)id;
    return true;
}

bool parse_idiom_answer(char *text, uint64_t *answer, Buf *why)
{
    *answer = 0;
    for (const char *word; (word = next_word(&text, " "));) {
        int64_t reads;
        if (!strcmp(word, "zero")) {
            *answer |= IDIOM_ZERO | IDIOM_BREAKS;
        } else if (!strcmp(word, "breaks")) {
            *answer |= IDIOM_BREAKS;
        } else if (!strcmp(word, "move")) {
            *answer |= IDIOM_MOVE;
        } else if (!strcmp(word, "call")) {
            *answer |= IDIOM_CALL;
        } else if (!strncmp(word, "reads=", 6) && parse_int(word + 6, 0, UINT32_MAX, &reads)) {
            *answer |= (uint64_t)reads << IDIOM_READS_SHIFT;
        } else if (strcmp(word, "none") != 0) {
            buf_printf(why, "\"%s\" is not zero, breaks, reads=MASK, move, call or none", word);
            return false;
        }
    }
    return true;
}

bool rule_parse(Isa *isa, Arena *arena, char *text, AnswerParser *parse, Rule *rule, Buf *why)
{
    struct RuleCase *cases = arena_alloc(arena, count_pieces(text, ';'), sizeof *cases);

    *rule = (Rule){cases, 0};
    for (char *piece; (piece = next_word(&text, ";"));) {
        struct RuleCase *next = &cases[rule->ncases++];
        char *answer = strchr(piece, ':');
        if (answer) {
            *answer++ = '\0';
            if (!condition_parse(isa, arena, piece, &next->condition, why))
                return false;
        }
        if (!parse(answer ? answer : piece + strspn(piece, " "), &next->answer, why))
            return false;
    }
    return true;
}

static int64_t operand_value(const Operand *operand)
{
    return operand->kind == OPERAND_REG ? operand->reg : operand->value;
}

static bool in_ranges(const struct OperandTest *test, OperandKind kind, int64_t value)
{
    for (size_t i = 0; i < test->nranges; i++)
        if (test->ranges[i].kind == kind && value >= test->ranges[i].low &&
            value <= test->ranges[i].high)
            return true;
    return false;
}

/* `hint` is a whole word, such as "lmul=M2". */
static bool has_hint(const char *hints, const char *hint)
{
    const char *wanted = strchr(hint, '=') + 1;
    size_t length;
    const char *value = hint_find(hints, hint, &length);

    return value && length == strlen(wanted) && !memcmp(value, wanted, length);
}

static bool test_holds(const struct OperandTest *test, const RuleInput *input)
{
    const Insn *insn = input->insn;

    if (test->kind == TEST_CLASS)
        return in_ranges(test, OPERAND_IMM, input->class_id);
    if (test->kind == TEST_HINT)
        return has_hint(input->hints, test->hint);
    if (test->kind == TEST_PREFIX)
        return insn && insn->prefixes & test->prefix;
    const Operand *operand = insn ? named_operand(insn, test->operand) : NULL;
    const Operand *other = insn ? named_operand(insn, test->other) : NULL;
    if (!operand || !other)
        return false;
    if (test->kind == TEST_SAME)
        return operand->kind == other->kind && operand_value(operand) == operand_value(other);
    return in_ranges(test, operand->kind, operand_value(operand));
}

bool condition_holds(const Condition *condition, const RuleInput *input)
{
    for (size_t i = 0; i < condition->ntests; i++)
        if (test_holds(&condition->tests[i], input) == condition->tests[i].negated)
            return false;
    return true;
}

uint64_t rule_answer(const Rule *rule, const RuleInput *input, uint64_t otherwise)
{
    for (size_t i = 0; i < rule->ncases; i++)
        if (condition_holds(&rule->cases[i].condition, input))
            return rule->cases[i].answer;
    return otherwise;
}
