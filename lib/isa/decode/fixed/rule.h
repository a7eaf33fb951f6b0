/* The notation in which the AArch64 and RISC-V tables turn an instruction word's bits into text:
 * sums of bit fields, conditions on them, and templates. See contrib/llvm-export/ENCODINGS. */
#ifndef DISASM_FIXED_RULE_H
#define DISASM_FIXED_RULE_H

#include "lib/isa/field.h"

/* Owns every rule that it parsed, and the maps of names that they use. */
typedef struct {
    Table map_table;
    Map maps;
    Arena arena;
} RuleBook;

typedef struct Rule Rule;

/* What to write in place of the slots that read any of `bits`. */
typedef struct {
    uint32_t bits;
    const char *text;
} Substitute;

void rulebook_open(RuleBook *book, const char *arch);
void rulebook_close(RuleBook *book);

/* `when` is cut up, and `template` is too and must outlive the rule. Errors are fatal, at `row`. */
const Rule *rule_parse(RuleBook *book, const Cursor *row, char *when, char *template);
/* Whether the conditions hold and each map has an entry for the word. */
bool rule_covers(const Rule *rule, uint32_t word);
/* Appends the template, filled in. The rule must cover the word. */
void rule_write(const Rule *rule, uint32_t word, Substitute substitute, Buf *out);
/* The value of the first slot, or 0. */
uint64_t rule_value(const Rule *rule, uint32_t word);
/* The bits of the number that has most of them, or 0. */
uint32_t rule_widest_number(const Rule *rule);

#endif
