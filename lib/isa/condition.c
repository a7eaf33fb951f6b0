#include "lib/isa/condition.h"

#include "lib/isa/hints.h"
#include "lib/text.h"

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

bool parse_operand_name(const char *text, uint8_t *operand)
{
    int64_t number;
    const char *memory = past_prefix(text, "mem"),
               *digits = memory ? memory : past_prefix(text, "op");

    if (!digits || !parse_int(digits, 0, OPERAND_LIMIT - 1, &number))
        return false;
    *operand = (uint8_t)(number + (memory ? OPERAND_LIMIT : 0));
    return true;
}

static ValueRange parse_range(Isa *isa, RowPlace from, char *text)
{
    const char *last = cut_at(text, "..");
    ValueRange range = {.kind = OPERAND_IMM};

    if (parse_int(text, INT64_MIN, INT64_MAX, &range.low) &&
        parse_int(last ? last : text, range.low, INT64_MAX, &range.high))
        return range;
    if (last)
        REJECT(from, "\"%s..%s\" is not a range of numbers", text, last);
    if (!strcmp(text, "symbol"))
        return (ValueRange){OPERAND_SYMBOL, INT64_MIN, INT64_MAX};
    const RegId reg = isa_need_register(isa, from, text);
    return (ValueRange){OPERAND_REG, reg, reg};
}

static struct OperandTest parse_test(Isa *isa, Arena *arena, RowPlace from, char *text)
{
    struct OperandTest test = {.negated = *text == '!'};

    text += test.negated;
    if (!strcmp(text, "lock") || !strcmp(text, "rep")) {
        test.prefix = *text == 'l' ? PREFIX_LOCK : PREFIX_REP;
        return test;
    }
    if (past_prefix(text, "lmul=") || past_prefix(text, "sew=")) {
        test.kind = TEST_HINT;
        test.hint = text;
        return test;
    }
    char *unequal = cut_at(text, "!="), *values = unequal ? unequal : cut_at(text, "=");
    test.negated ^= unequal != NULL;
    test.kind = strcmp(text, "class") != 0 ? TEST_VALUE : TEST_CLASS;
    if (!values || !*values ||
        (test.kind == TEST_VALUE && !parse_operand_name(text, &test.operand)))
        REJECT(from, "\"%s\" is not a condition such as op1=op2, op2=0..4, op1=RAX or lock", text);
    if (test.kind == TEST_VALUE && parse_operand_name(values, &test.other)) {
        test.kind = TEST_SAME;
        return test;
    }
    ValueRange *ranges = arena_alloc(arena, count_parts(values, '|'), sizeof *ranges);
    test.ranges = ranges;
    for (char *value; (value = next_word(&values, "|"));)
        ranges[test.nranges++] = parse_range(isa, from, value);
    return test;
}

Condition parse_condition(Isa *isa, Arena *arena, RowPlace from, char *text)
{
    struct OperandTest *tests =
        arena_alloc(arena, *text ? count_parts(text, ' ') : 0, sizeof *tests);
    size_t count = 0;

    for (char *word; (word = next_word(&text, " "));)
        tests[count++] = parse_test(isa, arena, from, word);
    return (Condition){tests, count};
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
