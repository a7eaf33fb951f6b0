/*
 * All code goes into one section, in the order of the text, with no padding between.
 * Data is dropped, so that a reference to it becomes a relocation that bears its name.
 */
#include "prepass.h"
#include "syntax/syntax.h"

#include "lib/mem.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char debugging[] = ".cfi_* .loc .loc_* .file .stab* .cv_* .seh_* .ident";
static const char padding[] = ".align .p2align* .balign* .even .org .nops .bundle_* .prefalign";
/* .arch and .cpu would take extensions away. */
static const char bookkeeping[] =
    ".addrsig* .type .size .local .hidden .protected .internal .weak* .symver .comm .lcomm "
    ".tls_common .reloc .cg_profile .variant_pcs .variant_cc .gnu_attribute .aeabi_* .ltorg .pool "
    ".arch .arch_extension .cpu .tlsdesccall .extern .def .scl .endef .linkonce .secrel32 .secidx "
    ".subsections_via_symbols .build_version .macosx_version_min .ios_version_min "
    ".private_extern .no_dead_strip .alt_entry .zerofill .tbss .data_region .end_data_region "
    ".loh .indirect_symbol .linker_option .desc .reference .lazy_reference .cold";
static const char code_sections[] = ".text* .init .fini";
static const char other_sections[] =
    ".data .bss .rodata .rdata .const .const_data .cstring .literal* .static_data .tdata";
static const char integers[] = ".byte .short .hword .half .value .word .2byte .4byte .long .int";
static const char other_data[] =
    ".quad .xword .dword .8byte .octa .ascii .asciz .string* .zero .space .skip .fill .float "
    ".single .double .tfloat .uleb128 .sleb128 .incbin .base64 .rva";
static const char block_starts[] = ".macro .rept .irp .irpc";
static const char block_ends[] = ".endm .endmacro .endr";

enum { SECTION_STACK = 64 };

typedef struct {
    bool in_data, was_in_data;
    bool pushed[SECTION_STACK];
    size_t push_count;
    size_t block_depth;
    bool falls_in; /* the code before this point runs on into it */
    bool ended;
} Walk;

static bool names_code_section(const char *operands)
{
    const char *name = operands + (*operands == '"');
    const char *flags = strchr(name, ',');

    if (word_in(name, strcspn(name, "\", \t"), code_sections) || strstr(name, "__text") ||
        strstr(name, "pure_instructions"))
        return true;
    flags = flags ? strchr(flags, '"') : NULL;
    return flags && memchr(flags + 1, 'x', strcspn(flags + 1, "\""));
}

static bool switch_section(Walk *walk, const Statement *statement)
{
    const bool before = walk->in_data;

    if (statement_is(statement, ".pushsection") && walk->push_count < SECTION_STACK)
        walk->pushed[walk->push_count++] = before;
    if (statement_is(statement, ".section .pushsection"))
        walk->in_data = !names_code_section(statement_operands(statement));
    else if (statement_is(statement, ".popsection"))
        walk->in_data = walk->push_count > 0 && walk->pushed[--walk->push_count];
    else if (statement_is(statement, ".previous"))
        walk->in_data = walk->was_in_data;
    else if (statement_is(statement, ".text .subsection"))
        walk->in_data = false;
    else if (statement_is(statement, other_sections))
        walk->in_data = true;
    else
        return false;
    walk->was_in_data = before;
    return true;
}

static bool holds_only_numbers(const Statement *statement)
{
    for (const char *p = statement_operands(statement); *p; p++) {
        size_t n = word_length(p);

        if (n > 0 &&
            (!isdigit((unsigned char)*p) || (p[n - 1] == 'f' && strspn(p, "0123456789") == n - 1)))
            return false;
        p += n > 0 ? n - 1 : 0;
    }
    return true;
}

/*
 * Numbers among code are instructions spelt in bytes if the code runs into them or they
 * run into an instruction; else they are a table. Gives the index after the run.
 */
static size_t classify_numbers(Assembly *assembly, Walk *walk, size_t first)
{
    size_t end = first;

    while (end < assembly->count && (assembly->statements[end].kind == COMMENT ||
                                     statement_is(&assembly->statements[end], debugging) ||
                                     (assembly->statements[end].kind == DIRECTIVE &&
                                      statement_is(&assembly->statements[end], integers))))
        end++;
    walk->falls_in |= end < assembly->count && assembly->statements[end].kind == INSTRUCTION;
    for (size_t i = first; i < end; i++) {
        Statement *statement = &assembly->statements[i];

        if (statement->kind == DIRECTIVE && walk->falls_in && statement_is(statement, integers) &&
            holds_only_numbers(statement))
            statement->role = CODE;
    }
    return end;
}

static Role directive_role(Walk *walk, Statement *statement)
{
    if (statement_is(statement, padding) || statement_is(statement, ".size")) {
        walk->falls_in = false;
        return DROPPED;
    }
    if (statement_is(statement, debugging) || statement_is(statement, bookkeeping) ||
        strstr(statement->text, "@feat.00"))
        return DROPPED;
    if (statement_is(statement, block_starts))
        return walk->block_depth++ > 0 || statement_is(statement, ".macro") ? KEPT : CODE;
    if (walk->block_depth > 0) {
        walk->block_depth -= statement_is(statement, block_ends);
        return KEPT;
    }
    if (switch_section(walk, statement))
        return DROPPED;
    if (statement_is(statement, integers) || statement_is(statement, other_data))
        return walk->in_data ? DATA : DROPPED;
    if (statement_is(statement, ".code16* .code32")) {
        statement->error = xstrdup("only 64-bit code is supported");
        walk->ended = true;
    }
    walk->ended |= statement_is(statement, ".end");
    if (walk->ended)
        return DROPPED;
    return statement_is(statement, ".inst .insn .include .nop") ? CODE : KEPT;
}

static Role role_of(const Assembly *assembly, Walk *walk, Statement *statement)
{
    if (statement->kind == COMMENT || statement->error)
        return DROPPED;
    if (statement->kind == DIRECTIVE)
        return directive_role(walk, statement);
    if (walk->block_depth > 0)
        return KEPT;
    if (statement->kind == INSTRUCTION) {
        walk->falls_in = !statement_is(statement, assembly->syntax->exits);
        return CODE;
    }
    if (statement->text[0] != '"' && statement->text[word_length(statement->text)] != '\0')
        return DROPPED;
    return walk->in_data ? DATA : KEPT;
}

void prepass_classify(Assembly *assembly)
{
    Walk walk = {.falls_in = true};
    size_t i = 0;

    for (size_t j = 0; j < assembly->count; j++)
        walk.falls_in &= assembly->statements[j].kind != INSTRUCTION;
    while (i < assembly->count && !walk.ended) {
        Statement *statement = &assembly->statements[i];

        if (statement->kind == DIRECTIVE && !walk.in_data && walk.block_depth == 0 &&
            statement_is(statement, integers)) {
            i = classify_numbers(assembly, &walk, i);
            continue;
        }
        statement->role = role_of(assembly, &walk, statement);
        statement->in_data = walk.in_data;
        i++;
    }
    while (assembly->count > i)
        free(assembly->statements[--assembly->count].error);
}

static void write_statement(const Assembly *assembly, const Statement *statement, FILE *out)
{
    if (statement->missing)
        fprintf(out, "%.*s.", (int)(statement->missing - statement->text), statement->text);
    else if (statement->kind == LABEL)
        fprintf(out, "%s:", statement->text);
    else if (assembly->syntax->write_statement)
        assembly->syntax->write_statement(statement, out);
    else
        fputs(statement->text, out);
}

void prepass_write(const Assembly *assembly, const char *isa, FILE *out)
{
    if (assembly->syntax->write_preamble)
        assembly->syntax->write_preamble(assembly, isa, out);
    fputs("\n.text\n", out);
    for (size_t i = 0; i < assembly->count; i++) {
        const Statement *statement = &assembly->statements[i];
        const bool is_overridden = isa && statement_is(statement, ".attribute");

        if (statement->role == CODE)
            fprintf(out, PLACE_LABEL "%zu: ", i);
        if (statement->role != DROPPED && !statement->error && !is_overridden) {
            fputs(statement->role == DATA ? ".data; " : "", out);
            write_statement(assembly, statement, out);
            fputs(statement->role == DATA ? "; .text" : "", out);
        }
        fputc('\n', out);
    }
    /* A literal pool may follow the last instruction. */
    fprintf(out, PLACE_LABEL "%zu:\n", assembly->count);
}
