/* The half of the pre-pass that looks at labels and at the references to them. */
#include "passes.h"

typedef struct {
    Statement *first, *last; /* that define it; a numeric label may have several */
    bool is_declared, is_branched_to, is_named;
} Label;

/* NULL for a number too. */
static Label *label_named(const Map *labels, Word name)
{
    return isdigit((unsigned char)*name.text) ? NULL : map_get(labels, name.text, name.length);
}

static bool is_assignment(const Statement *statement)
{
    return statement->kind == DIRECTIVE && (statement_is(statement, ".set .equ .equiv .eqv") ||
                                            *statement_operands(statement) == '=');
}

static void define_label(Map *labels, Statement *statement)
{
    const char *operands = statement_operands(statement);
    const Word name = statement->kind == LABEL
                          ? word_until(statement->text, "")
                          : word_at(*operands == '=' ? statement->text : operands);
    Label *label = map_object(labels, name.text, name.length, sizeof *label);

    label->first = label->first ? label->first : statement;
    label->last = statement;
}

static const char *last_operand(const Statement *statement)
{
    const char *comma = strrchr(statement->text, ',');

    return comma ? after_blanks(comma + 1) : statement_operands(statement);
}

/* "1b" and "1f" refer to the nearest "1:" before and after. */
static bool lacks_numeric_label(const Map *labels, const char *name, const Statement *at)
{
    const size_t digits = strspn(name, DIGITS);
    const Label *label = map_get(labels, name, digits);

    if (digits == 0)
        return false;
    if (strcmp(name + digits, "b") == 0)
        return !label || label->first > at;
    return strcmp(name + digits, "f") == 0 && (!label || label->last < at);
}

static bool refers_back(const Map *labels, const Statement *at)
{
    for (const char *b = strchr(at->text, 'b'); b; b = strchr(b + 1, 'b')) {
        const Word digits = word_between(back_over(at->text, b, DIGITS), b);
        const Label *label = digits.length ? map_get(labels, digits.text, digits.length) : NULL;

        if (label && label->first < at && word_length(b) == 1)
            return true;
    }
    return false;
}

/* An assembler makes a branch to an unknown place long, or on RISC-V two instructions. */
static void link_branch(const Syntax *syntax, const Map *labels, Statement *branch)
{
    const char *name = last_operand(branch);
    const size_t length = word_length(name);
    Label *label = map_get(labels, name, length);
    bool is_missing = !label;

    if (length == 0 || name[length] != '\0' || strcmp(name, ".") == 0)
        return;
    if (isdigit((unsigned char)*name))
        is_missing = lacks_numeric_label(labels, name, branch);
    else if (statement_is(branch, syntax->exits))
        is_missing &= *name == '.'; /* else a register, or a tail call */
    if (is_missing)
        branch->missing = name;
    if (label)
        label->is_branched_to = true;
}

/* Whether the statement subtracts the address of some data, as "length = . - text" does. */
static bool measures_data(const Map *labels, const Statement *statement)
{
    for (const char *p = strchr(statement->text, '-'); p; p = strchr(p + 1, '-')) {
        const Label *label = label_named(labels, word_at(after_blanks(p + 1)));

        if (label && label->first->role == DATA)
            return true;
    }
    return false;
}

static bool mentions_own_address(const char *text)
{
    for (Word word = word_from(text); word.length > 0; word = word_from(word_end(word)))
        if (word_is(word, "."))
            return true;
    return false;
}

static bool starts_function(const Assembly *assembly, const Label *label)
{
    const Statement *statement = label->first;
    const char first = statement->text[0];

    if (statement->kind != LABEL || statement->in_data || statement->in_table || first == '.' ||
        isdigit((unsigned char)first))
        return false;
    if (assembly->is_mach_o)
        return first != 'L' && first != 'l';
    return label->is_declared || !label->is_branched_to;
}

/* Whether an entry names a place in the code. Mach-O's name an assignment that does. */
static bool names_code(const Map *labels, const char *operands)
{
    bool found = false;

    for (Word word = word_from(operands); word.length > 0; word = word_from(word_end(word))) {
        Label *label = label_named(labels, word);

        if (label && !label->first->in_data)
            found = label->is_branched_to = true;
    }
    return found;
}

/* A table is the run of such entries after a label that an instruction names. */
static void keep_table(Assembly *assembly, const Map *labels, Statement *label)
{
    static const char entries[] =
        ".byte .hword .short .2byte .word .long .4byte .quad .xword .dword .8byte";
    const Statement *end = assembly->statements + assembly->count;

    for (Statement *entry = label + 1; entry < end && !entry->in_table; entry++) {
        if (entry->kind == COMMENT || is_assignment(entry))
            continue;
        if (entry->role == KEPT || !is_directive(entry, entries) ||
            !names_code(labels, statement_operands(entry)))
            return;
        label->in_table = entry->in_table = true;
        entry->role = entry->in_data ? DATA : TABLE;
        entry->loses_bytes = false;
    }
}

static void keep_tables(Assembly *assembly, const Map *labels, const char *operands)
{
    for (Word word = word_from(operands); word.length > 0; word = word_from(word_end(word))) {
        Label *label = label_named(labels, word);

        if (label && !label->is_named && label->first->kind == LABEL)
            keep_table(assembly, labels, label->first);
        if (label)
            label->is_named = true;
    }
}

void prepass_link(Assembly *assembly)
{
    SCOPED(map_free) Map labels = {0};
    bool needs_data = false;

    for (size_t i = 0; i < assembly->count; i++)
        if (assembly->statements[i].kind == LABEL || is_assignment(&assembly->statements[i]))
            define_label(&labels, &assembly->statements[i]);
    for (size_t i = 0; i < assembly->count; i++) {
        Statement *statement = &assembly->statements[i];
        const bool assigns = is_assignment(statement);

        if (is_directive(statement, ".type .globl .global")) {
            Label *label = label_named(&labels, word_at(statement_operands(statement)));

            if (label)
                label->is_declared = true;
        }
        if (statement->role == CODE && statement_is(statement, assembly->syntax->branches))
            link_branch(assembly->syntax, &labels, statement);
        else if (statement->role == CODE && !assembly->target->byte_aligned &&
                 lacks_numeric_label(&labels, last_operand(statement), statement))
            statement->missing = last_operand(statement); /* as in "ldr w0, 1f" */
        if (statement->kind == INSTRUCTION) {
            statement->refers_back = refers_back(&labels, statement);
            keep_tables(assembly, &labels, statement_operands(statement));
        }
        if (statement->role == CODE || assigns)
            needs_data |= measures_data(&labels, statement);
        if (statement->in_data && assigns && mentions_own_address(statement->text))
            statement->role = DATA;
    }
    for (size_t i = 0; i < labels.count; i++) {
        const Label *label = labels.entries[i].value;

        label->first->is_function = starts_function(assembly, label);
    }
    for (size_t i = 0; i < assembly->count && !needs_data; i++)
        if (assembly->statements[i].role == DATA && !assembly->statements[i].in_table)
            assembly->statements[i].role = DROPPED;
}
