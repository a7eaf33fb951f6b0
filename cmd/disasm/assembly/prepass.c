/*
 * All code goes into one section, in the order of the text.
 * Data is dropped, so that a reference to it becomes a relocation that bears its name.
 */
#include "passes.h"

static const char debugging[] = ".cfi_* .loc .loc_* .file .stab* .cv_* .seh_* .ident";
static const char padding[] = ".align .p2align* .balign*";
static const char other_padding[] = ".even .org .bundle_* .prefalign";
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
static const char integers[] = ".byte .short .hword .half .value .word .2byte .4byte .long .int "
                               ".quad .xword .dword .8byte .zero .space .skip .fill .ascii";
static const char other_data[] = ".octa .asciz .string* .float "
                                 ".single .double .tfloat .uleb128 .sleb128 .incbin .base64 .rva";
static const char block_starts[] = ".macro .rept .irp .irpc";
static const char block_ends[] = ".endm .endmacro .endr";

enum { SECTION_STACK = 64 };

typedef struct {
    uint32_t number;
    bool is_data;
} UserSection;

typedef struct {
    Map names; /* of sections */
    UserSection section, previous;
    UserSection pushed[SECTION_STACK];
    size_t push_count;
    size_t block_depth;
    bool falls_in; /* the code before this point runs on into it */
    bool ended;
} Walk;

static bool names_code_section(const char *operands)
{
    const char *name = operands + (*operands == '"');
    const char *flags = strchr(name, ',');

    if (word_is(word_until(name, BLANKS "\","), code_sections) || strstr(name, "__text") ||
        strstr(name, "pure_instructions"))
        return true;
    flags = flags ? strchr(flags, '"') : NULL;
    return flags && memchr(flags + 1, 'x', strcspn(flags + 1, "\""));
}

static UserSection named_section(Walk *walk, const char *name, bool is_data)
{
    const MapEntry *entry = map_add(&walk->names, name, strcspn(name, ", \t"));

    return (UserSection){(uint32_t)(entry - walk->names.entries), is_data};
}

static bool switch_section(Walk *walk, const Statement *statement)
{
    const UserSection before = walk->section;
    const char *operands = statement_operands(statement);

    if (statement_is(statement, ".pushsection") && walk->push_count < SECTION_STACK)
        walk->pushed[walk->push_count++] = before;
    if (statement_is(statement, ".section .pushsection"))
        walk->section = named_section(walk, operands, !names_code_section(operands));
    else if (statement_is(statement, ".popsection"))
        walk->section = walk->push_count > 0 ? walk->pushed[--walk->push_count] : (UserSection){0};
    else if (statement_is(statement, ".previous"))
        walk->section = walk->previous;
    else if (statement_is(statement, ".text .subsection") ||
             statement_is(statement, other_sections))
        walk->section =
            named_section(walk, statement->text, statement_is(statement, other_sections));
    else
        return false;
    walk->previous = before;
    return true;
}

static bool holds_only_numbers(const Statement *statement)
{
    const char *operands = statement_operands(statement);

    for (Word word = word_from(operands); word.length > 0; word = word_from(word_end(word))) {
        const size_t digits = strspn(word.text, DIGITS);

        if (digits == 0 || (digits == word.length - 1 && word.text[digits] == 'f'))
            return false;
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
                                     is_directive(&assembly->statements[end], integers)))
        end++;

    const bool runs_on = end < assembly->count && assembly->statements[end].kind == INSTRUCTION;
    const bool is_enclosed = walk->falls_in && runs_on; /* so whatever it is, it runs */

    walk->falls_in |= runs_on;
    for (size_t i = first; i < end; i++) {
        Statement *statement = &assembly->statements[i];

        statement->section = walk->section.number;
        if (!is_directive(statement, integers))
            continue;
        if (is_enclosed || (walk->falls_in && holds_only_numbers(statement)))
            statement->role = CODE;
        else
            statement->loses_bytes = true;
    }
    return end;
}

static Role directive_role(Walk *walk, Statement *statement)
{
    if (statement_is(statement, padding) || statement_is(statement, other_padding) ||
        statement_is(statement, ".size")) {
        const bool is_kept =
            !walk->section.is_data && walk->block_depth == 0 && statement_is(statement, padding);

        walk->falls_in = false;
        statement->loses_bytes =
            !walk->section.is_data && !is_kept && !statement_is(statement, ".size .prefalign");
        return is_kept ? PADDING : DROPPED;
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
    if (statement_is(statement, integers) || statement_is(statement, other_data)) {
        statement->loses_bytes = !walk->section.is_data;
        return walk->section.is_data ? DATA : DROPPED;
    }
    if (statement_is(statement, ".code16* .code32")) {
        statement->error = "only 64-bit code is supported";
        walk->ended = true;
    }
    walk->ended |= statement_is(statement, ".end");
    if (walk->ended)
        return DROPPED;
    return statement_is(statement, ".inst .insn .include .nop .nops") ? CODE : KEPT;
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
    return walk->section.is_data ? DATA : KEPT;
}

void prepass(Assembly *assembly)
{
    Walk walk = {.falls_in = true};
    size_t i = 0;

    map_intern(&walk.names, ".text");
    for (size_t j = 0; j < assembly->count; j++)
        walk.falls_in &= assembly->statements[j].kind != INSTRUCTION;
    while (i < assembly->count && !walk.ended) {
        Statement *statement = &assembly->statements[i];

        if (!walk.section.is_data && walk.block_depth == 0 && is_directive(statement, integers)) {
            i = classify_numbers(assembly, &walk, i);
            continue;
        }
        statement->role = role_of(assembly, &walk, statement);
        statement->section = walk.section.number;
        statement->in_data = walk.section.is_data;
        i++;
    }
    assembly->count = i;
    map_free(&walk.names);
    prepass_link(assembly);
    prepass_align(assembly);
}

static void write_statement(const Assembly *assembly, Statement statement, Buf *encoded, FILE *out)
{
    if (statement.missing) {
        fprintf(out, "%.*s.", (int)(statement.missing - statement.text), statement.text);
        return;
    }
    if (statement.kind != DIRECTIVE || statement.in_table || statement_is(&statement, ".globl"))
        statement.text = (char *)symbols_encode(encoded, statement.text);
    /* A reference to a global symbol keeps its name. */
    if (statement.kind == LABEL && statement.in_table && statement.role == DATA)
        fprintf(out, ".globl %s; ", statement.text);
    if (statement.kind == LABEL)
        fprintf(out, "%s:", statement.text);
    else if (assembly->syntax->write_statement)
        assembly->syntax->write_statement(&statement, out);
    else
        fputs(statement.text, out);
}

void prepass_write(const Assembly *assembly, FILE *out)
{
    SCOPED(buf_free) Buf encoded = {0};

    if (assembly->syntax->write_preamble)
        assembly->syntax->write_preamble(assembly, out);
    fputs("\n.text\n", out);
    for (size_t i = 0; i < assembly->count; i++) {
        const Statement *statement = &assembly->statements[i];
        const bool is_overridden = assembly->isa && statement_is(statement, ".attribute");

        if (is_placed(statement))
            fprintf(out, PLACE_LABEL "%zu: ", i);
        if (statement->role != DROPPED && !statement->error && !is_overridden) {
            fputs(statement->role == DATA ? ".data; " : "", out);
            write_statement(assembly, *statement, &encoded, out);
            fputs(statement->role == DATA ? "; .text" : "", out);
        }
        fputc('\n', out);
    }
    /* A literal pool may follow the last instruction. */
    fprintf(out, PLACE_LABEL "%zu:\n", assembly->count);
}
