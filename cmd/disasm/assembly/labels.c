/* The half of the pre-pass that looks at labels and at the references to them. */
#include "prepass.h"
#include "syntax/syntax.h"

#include "lib/map.h"

#include <ctype.h>
#include <string.h>

typedef struct {
    size_t first, last; /* statements that define it; a numeric label may have several */
    bool is_declared, is_branched_to, is_named;
} Label;

static Label *find_label(const Map *labels, const char *name, size_t length)
{
    const MapEntry *entry = map_find(labels, name, length);

    return entry ? entry->value : NULL;
}

static bool is_assignment(const Statement *statement)
{
    return statement->kind == DIRECTIVE && (statement_is(statement, ".set .equ .equiv .eqv") ||
                                            *statement_operands(statement) == '=');
}

static void collect_labels(const Assembly *assembly, Map *labels, Arena *arena)
{
    for (size_t i = 0; i < assembly->count; i++) {
        const Statement *statement = &assembly->statements[i];

        if (statement->kind != LABEL && !is_assignment(statement))
            continue;

        const bool is_first = statement->kind == LABEL || *statement_operands(statement) == '=';
        const char *name = is_first ? statement->text : statement_operands(statement);
        MapEntry *entry =
            map_add(labels, name, statement->kind == LABEL ? strlen(name) : word_length(name));

        if (!entry->value)
            entry->value = arena_copy(arena, &(Label){.first = i}, sizeof(Label));
        ((Label *)entry->value)->last = i;
    }
}

static const char *last_operand(const Statement *statement)
{
    const char *comma = strrchr(statement->text, ',');

    return comma ? comma + 1 + strspn(comma + 1, " \t") : statement_operands(statement);
}

/* "1b" and "1f" refer to the nearest "1:" before and after. */
static bool lacks_numeric_label(const Map *labels, const char *name, size_t at)
{
    const size_t digits = strspn(name, "0123456789");
    const Label *label = find_label(labels, name, digits);

    if (digits == 0)
        return false;
    if (strcmp(name + digits, "b") == 0)
        return !label || label->first > at;
    return strcmp(name + digits, "f") == 0 && (!label || label->last < at);
}

static bool refers_back(const Map *labels, const char *text, size_t at)
{
    for (const char *b = strchr(text, 'b'); b; b = strchr(b + 1, 'b')) {
        const char *digits = b;

        while (digits > text && isdigit((unsigned char)digits[-1]))
            digits--;

        const Label *label = digits < b ? find_label(labels, digits, (size_t)(b - digits)) : NULL;

        if (label && label->first < at && word_length(b) == 1)
            return true;
    }
    return false;
}

/* An assembler makes a branch to an unknown place long, or on RISC-V two instructions. */
static void link_branch(Assembly *assembly, const Map *labels, size_t at)
{
    Statement *statement = &assembly->statements[at];
    const char *name = last_operand(statement);
    const size_t length = word_length(name);
    Label *label = find_label(labels, name, length);
    bool is_missing;

    if (length == 0 || name[length] != '\0' || strcmp(name, ".") == 0)
        return;
    if (isdigit((unsigned char)*name))
        is_missing = lacks_numeric_label(labels, name, at);
    else if (statement_is(statement, assembly->syntax->exits))
        is_missing = !label && *name == '.'; /* else a register, or a tail call */
    else
        is_missing = !label;
    if (is_missing)
        statement->missing = name;
    if (label)
        label->is_branched_to = true;
}

/* Whether the statement subtracts the address of some data, as "length = . - text" does. */
static bool measures_data(const Assembly *assembly, const Map *labels, const Statement *statement)
{
    for (const char *p = strchr(statement->text, '-'); p; p = strchr(p, '-')) {
        p += 1 + strspn(p + 1, " \t");

        const Label *label = find_label(labels, p, word_length(p));

        if (label && !isdigit((unsigned char)*p) && assembly->statements[label->first].role == DATA)
            return true;
    }
    return false;
}

static bool mentions_own_address(const Statement *statement)
{
    for (const char *p = statement->text; *p; p += word_length(p) > 0 ? word_length(p) : 1)
        if (*p == '.' && word_length(p) == 1)
            return true;
    return false;
}

static bool starts_function(const Assembly *assembly, const Label *label)
{
    const Statement *statement = &assembly->statements[label->first];
    const char first = statement->text[0];

    if (statement->kind != LABEL || statement->in_data || statement->in_table || first == '.' ||
        isdigit((unsigned char)first))
        return false;
    if (assembly->is_mach_o)
        return first != 'L' && first != 'l';
    return label->is_declared || !label->is_branched_to;
}

/* Whether the entry names a place in the code. Mach-O's name an assignment that does. */
static bool names_code(const Assembly *assembly, const Map *labels, const Statement *entry)
{
    bool found = false;

    for (const char *p = statement_operands(entry); *p;
         p += word_length(p) > 0 ? word_length(p) : 1) {
        Label *label = isdigit((unsigned char)*p) ? NULL : find_label(labels, p, word_length(p));

        if (label && !assembly->statements[label->first].in_data) {
            label->is_branched_to = true;
            found = true;
        }
    }
    return found;
}

/* A table is the run of such entries after a label that an instruction names. */
static void keep_table(Assembly *assembly, const Map *labels, size_t label)
{
    static const char entries[] =
        ".byte .hword .short .2byte .word .long .4byte .quad .xword .dword .8byte";

    for (size_t i = label + 1; i < assembly->count && !assembly->statements[i].in_table; i++) {
        Statement *entry = &assembly->statements[i];

        if (entry->kind == COMMENT || is_assignment(entry))
            continue;
        if (entry->kind != DIRECTIVE || entry->role == KEPT || !statement_is(entry, entries) ||
            !names_code(assembly, labels, entry))
            return;
        assembly->statements[label].in_table = entry->in_table = true;
        entry->role = entry->in_data ? DATA : TABLE;
        entry->loses_bytes = false;
    }
}

static void keep_tables(Assembly *assembly, const Map *labels, const Statement *instruction)
{
    for (const char *p = statement_operands(instruction); *p;
         p += word_length(p) > 0 ? word_length(p) : 1) {
        Label *label = isdigit((unsigned char)*p) ? NULL : find_label(labels, p, word_length(p));

        if (label && !label->is_named && assembly->statements[label->first].kind == LABEL)
            keep_table(assembly, labels, label->first);
        if (label)
            label->is_named = true;
    }
}

void prepass_link(Assembly *assembly)
{
    Map labels = {0};
    Arena arena = {0};
    bool needs_data = false;

    collect_labels(assembly, &labels, &arena);
    for (size_t i = 0; i < assembly->count; i++) {
        Statement *statement = &assembly->statements[i];

        if (statement->kind == DIRECTIVE && statement_is(statement, ".type .globl .global")) {
            const char *name = statement_operands(statement);
            Label *label = find_label(&labels, name, word_length(name));

            if (label)
                label->is_declared = true;
        }
        if (statement->role == CODE && statement_is(statement, assembly->syntax->branches))
            link_branch(assembly, &labels, i);
        else if (statement->role == CODE && !assembly->target->byte_aligned &&
                 lacks_numeric_label(&labels, last_operand(statement), i))
            statement->missing = last_operand(statement); /* as in "ldr w0, 1f" */
        if (statement->kind == INSTRUCTION) {
            statement->refers_back = refers_back(&labels, statement->text, i);
            keep_tables(assembly, &labels, statement);
        }

        const bool assigns = is_assignment(statement);

        if (statement->role == CODE || assigns)
            needs_data |= measures_data(assembly, &labels, statement);
        if (statement->in_data && assigns && mentions_own_address(statement))
            statement->role = DATA;
    }
    for (size_t i = 0; i < labels.count; i++) {
        const Label *label = labels.entries[i].value;

        assembly->statements[label->first].is_function = starts_function(assembly, label);
    }
    for (size_t i = 0; i < assembly->count && !needs_data; i++)
        if (assembly->statements[i].role == DATA && !assembly->statements[i].in_table)
            assembly->statements[i].role = DROPPED;
    map_free(&labels);
    arena_free(&arena);
}
