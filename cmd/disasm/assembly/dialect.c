/* Tells from the text which assembler it was written for, and for which architecture. */
#include "assembler.h"

#include <stdlib.h>

static const char gnu_directives[] =
    ".text .globl .global .section .p2align .type .file .cfi_* .macro .intel_syntax .att_syntax";
static const char nasm_directives[] = "section segment global extern bits default cpu struc use64";
static const char data_words[] = "db dw dd dq dt resb resw resd resq times equ align alignb";

/* A line without its label and its comment. It may have no words. */
typedef struct {
    const char *start, *end;
    Word label, first, second;
} Line;

/* What the lines of a file show. */
typedef struct {
    bool att, intel; /* x86 registers with and without a % */
    bool gnu, intel_directive, masm, nasm, data, ptr;
    bool nasm_operand;          /* a size without ptr, or rel */
    unsigned long comment_line; /* the first that starts with a semicolon */
    bool repeated_label;        /* NASM's .name belongs to the label before it */
    unsigned long symbol; /* the first line with an operand that NASM and GNU as read differently */
    Map labels;
} Signs;

static Line split_line(const char *text)
{
    static const char stops[] = BLANKS ",;#\r\n";
    const Word name = word_at(after_blanks(text));
    Line line = {.start = name.text};

    if (name.length > 0 && *word_end(name) == ':')
        line.label = name;
    line.first = word_until(line.label.text ? after_blanks(word_end(name) + 1) : name.text, stops);
    line.second = word_until(after_word(line.first), stops);
    line.end = line.first.text + strcspn(line.first.text, ";#/\"\r\n");
    return line;
}

/* Moves on to the line's next word. Start from an empty one. */
static bool next_in_line(const Line *line, Word *word)
{
    for (const char *text = word_end(*word); text < line->end; text++)
        if ((*word = word_at(text)).length > 0)
            return true;
    return false;
}

/* Outside brackets, a name is its address to NASM and what is stored there to GNU as. And only
 * to GNU as is 010 eight. */
static bool reads_differently(Word word)
{
    if (isdigit((unsigned char)*word.text))
        return *word.text == '0' && word.length > 1 && strspn(word.text, DIGITS) >= word.length;
    return !x86_is_register(word) && !x86_size_name(word) && word.text[-1] != '{' &&
           !word_is(word, "sae offset");
}

static void read_operands(Signs *signs, const Line *line, unsigned long number)
{
    const bool has_plain_operands =
        isalpha((unsigned char)*line->first.text) &&
        !word_is(line->first, "j* call* loop* xbegin rep* lock notrack bnd");
    const char *seen = line->second.text;
    bool in_brackets = false;

    for (Word word = {seen, 0}; next_in_line(line, &word);) {
        const char before = word.text[-1], next = *after_word(word);

        for (; seen < word.text; seen++)
            in_brackets = *seen == '[' || (in_brackets && *seen != ']');
        signs->att |= before == '%' && x86_is_register(word);
        signs->intel |= before != '%' && x86_is_register(word);
        signs->ptr |= word_is(word, "ptr");
        signs->nasm_operand |=
            (next == '[' && x86_size_name(word)) || (before == '[' && word_is(word, "rel"));
        if (!signs->symbol && has_plain_operands && !in_brackets && next != '[' && before != '$' &&
            reads_differently(word))
            signs->symbol = number;
    }
}

/* Compiler Explorer's "int f(int) PROC" */
static bool ends_in_proc(const Line *line)
{
    const char *end = back_over(line->first.text, line->end, SPACES);

    return end - line->first.text > 5 && past_prefix(end - 5, " PROC");
}

static void read_line(Signs *signs, const Line *line, unsigned long number)
{
    const Word first = word_at(line->first.text + (*line->first.text == '[')), label = line->label;
    const bool names_second = !word_is(first, ".* j* call* b bl");
    const bool assigns = *line->second.text == '=';

    if (!signs->comment_line && *line->start == ';')
        signs->comment_line = number;
    signs->gnu |= word_is(first, gnu_directives);
    signs->intel_directive |= word_is(first, ".intel_syntax");
    signs->masm |= (names_second && word_is(line->second, "proc endp segment")) ||
                   word_is(first, "npad includelib extrn .code") || ends_in_proc(line) ||
                   (label.text && past_prefix(label.text, "G_M")) || /* .NET's */
                   (past_prefix(line->start, "$L") && memchr(first.text, '@', line->first.length));
    signs->nasm |= (*first.text == '%' && isalpha((unsigned char)first.text[1])) ||
                   (word_is(first, nasm_directives) && !assigns);
    signs->data |= (word_is(first, data_words) && !assigns) ||
                   (names_second && word_is(line->second, data_words));
    if (label.text && *label.text == '.')
        signs->repeated_label |= !map_is_new(&signs->labels, label.text, label.length);
    if (line->first.length > 0)
        read_operands(signs, line, number);
}

static Dialect x86_dialect(const Signs *signs, const char *file)
{
    const char *chosen = getenv("AS");
    const bool looks_like_nasm = signs->nasm_operand || (signs->comment_line && !signs->ptr);

    if (chosen && program_is(chosen, "nasm"))
        return DIALECT_NASM;
    if (signs->gnu || signs->att)
        return DIALECT_GNU;
    if (signs->masm || (signs->data && signs->ptr))
        return DIALECT_MASM;
    if (signs->nasm || signs->data || (looks_like_nasm && (signs->symbol || signs->repeated_label)))
        return DIALECT_NASM;
    if (signs->symbol && signs->intel && !signs->ptr)
        warn_at((Place){file, signs->symbol},
                "a name or number here is read as by GNU as, to which a bare name is a load; "
                "start the file with \"bits 64\" for NASM, or with \".intel_syntax\"");
    return DIALECT_GNU;
}

void dialect_detect(Assembly *assembly, const char *text)
{
    Signs signs = {0};
    unsigned long number = 0;

    for (; *text; text = line_after(text)) {
        const Line line = split_line(text);

        read_line(&signs, &line, ++number);
    }
    map_free(&signs.labels);
    if (assembly->target == &target_x86_64)
        assembly->dialect = x86_dialect(&signs, assembly->file);
    if (assembly->dialect == DIALECT_MASM || (signs.att && !signs.intel_directive))
        assembly->semicolon = SEMICOLON_SEPARATES;
    else if (!signs.gnu && (signs.comment_line || signs.nasm_operand))
        assembly->semicolon = SEMICOLON_COMMENTS;
    else
        assembly->semicolon = SEMICOLON_UNSURE;
    if (signs.att && signs.comment_line && !signs.gnu)
        warn_at((Place){assembly->file, signs.comment_line},
                "in AT&T syntax a \";\" starts no comment; \"#\" does");
    assembly->is_declared_gnu = signs.gnu;
}

/* "x5" for the letters "xw" */
static bool is_numbered(Word word, const char *letters)
{
    const size_t digits = word.length > 1 ? strspn(word.text + 1, DIGITS) : 0;

    return strchr(letters, tolower((unsigned char)*word.text)) && digits > 0 && digits < 3 &&
           (1 + digits == word.length || word.text[1 + digits] == '.');
}

/* Registers such as x5 and v1 are on two architectures, so RISC-V's mnemonics go first. */
static const Target *target_of_line(const Line *line)
{
    static const char riscv[] = "addi* addw li lui auipc mv ld sd lw lwu sw lbu sb slli* srli* "
                                "beqz bnez bltu bgeu jalr fld fsd flw fsw vset* vle* vse*";
    const Target *found = NULL;

    if (!isalpha((unsigned char)*line->first.text))
        return NULL;
    if (word_is(line->first, riscv))
        found = &target_riscv64;
    for (Word word = {line->second.text, 0}; next_in_line(line, &word);) {
        if (x86_is_register(word) && !word_is(word, "sp fs"))
            return &target_x86_64;
        if (is_numbered(word, "at") || word_is(word, "ra zero") ||
            (*word.text == 'f' && is_numbered((Word){word.text + 1, word.length - 1}, "ats")))
            found = &target_riscv64;
        else if (!found && is_numbered(word, "xwvqdz"))
            found = *line->first.text == 'v' ? &target_riscv64 : &target_aarch64;
    }
    return found;
}

static const Target *target_named_by(const Line *line)
{
    if (word_is(line->first, ".arch .cpu") &&
        word_is(line->second, "armv8* armv9* cortex-* neoverse-* apple-*"))
        return &target_aarch64;
    if (word_is(line->first, ".attribute") && past_prefix(line->end, "\"rv64"))
        return &target_riscv64;
    return word_is(line->first, ".intel_syntax .att_syntax .code64") ? &target_x86_64 : NULL;
}

void warn_of_guess(const char *file, const Target *target)
{
    warn_at((Place){file, 0}, "guessing that this is %s code; -t names the architecture",
            target->name);
}

const Target *target_of_text(const char *text, const Target *usual, const char *file)
{
    enum { LINE_SAMPLE = 2000, MAJORITY = 4 };
    size_t votes[TARGET_COUNT] = {0}, cast = 0, best = 0, for_usual = 0;

    for (; *text && cast < LINE_SAMPLE; text = line_after(text)) {
        const Line line = split_line(text);
        const Target *named = target_named_by(&line), *voted = target_of_line(&line);

        if (named)
            return named;
        for (size_t i = 0; i < TARGET_COUNT; i++) {
            votes[i] += targets[i] == voted;
            best = votes[i] > votes[best] ? i : best;
        }
        cast += voted != NULL;
        for_usual += voted == usual;
    }
    if (votes[best] <= MAJORITY * for_usual)
        return usual;
    warn_of_guess(file, targets[best]);
    return targets[best];
}
