/* x86-64: two syntaxes. */
#include "syntax.h"

bool x86_is_register(Word word)
{
    static const char unnumbered[] =
        "rax rbx rcx rdx rsi rdi rbp rsp rip riz eax ebx ecx edx esi edi ebp esp eip eiz "
        "ax bx cx dx si di bp sp al bl cl dl ah bh ch dh sil dil bpl spl cs ds es fs gs ss st";
    size_t letters = 0;

    while (letters < word.length && isalpha((unsigned char)word.text[letters]))
        letters++;
    if (letters == word.length)
        return word.length <= 3 && word_is(word, unnumbered);

    const size_t end = letters + strspn(word.text + letters, DIGITS);

    if (end == letters || end > letters + 2)
        return false;
    if (end + 1 == word.length)
        return word_in(word.text, letters, "r") && word_in(word.text + end, 1, "b w d");
    return end == word.length && word_in(word.text, letters, "r xmm ymm zmm mm k tmm bnd cr dr");
}

const char *x86_size_name(Word word)
{
    static const char *const names[][2] = {
        {"byte", "byte"},
        {"word", "word"},
        {"dword real4", "dword"},
        {"qword mmword real8 gword bword", "qword"},
        {"tbyte tword", "tbyte"},
        {"xmmword oword", "xmmword"},
        {"ymmword yword", "ymmword"},
        {"zmmword zword", "zmmword"},
    };

    for (size_t i = 0; word.length >= 4 && word.length <= 7 && i < COUNT(names); i++)
        if (word_is(word, names[i][0]))
            return names[i][1];
    return NULL;
}

static bool names_bare_register(const char *text)
{
    for (Word word = word_from(text); word.length > 0; word = word_from(word_end(word)))
        if (x86_is_register(word) || word_is(word, "ptr"))
            return true;
    return strchr(text, '[');
}

/* In AT&T syntax "inc eax" is no error: it increments a variable of that name. */
static void write_preamble(const Assembly *assembly, FILE *out)
{
    bool is_intel = false;

    for (size_t i = 0; i < assembly->count; i++) {
        const Statement *statement = &assembly->statements[i];

        if (is_directive(statement, ".intel_syntax .att_syntax"))
            break;
        if (statement->kind != INSTRUCTION)
            continue;
        if (strchr(statement->text, '%'))
            return;
        is_intel = is_intel || names_bare_register(statement_operands(statement));
    }
    if (is_intel)
        fputs(".intel_syntax noprefix", out);
}

static bool extends_32_bits(const Statement *statement)
{
    const char *comma = strchr(statement->text, ',');

    return comma && statement_is(statement, "movsx") && !strchr(statement->text, '%') &&
           first_word_is(after_blanks(comma + 1), "dword eax ebx ecx edx esi edi ebp esp "
                                                  "r8d r9d r10d r11d r12d r13d r14d r15d");
}

/* Intel's manuals write 0ffh and 101b. */
static void write_word(const Statement *statement, Word word, FILE *out)
{
    const Word digits = {word.text, word.length - 1};
    const int base = isdigit((unsigned char)*word.text) ? *word_end(digits) : '\0';

    if ((base == 'h' || base == 'H') && strspn(word.text, HEX_DIGITS) == digits.length)
        fprintf(out, "0x%.*s", PRINTED(digits));
    else if (base == 'b' && !statement->refers_back && strspn(word.text, "01") == digits.length)
        fprintf(out, "0b%.*s", PRINTED(digits));
    else
        fwrite(word.text, 1, word.length, out);
}

/* To GNU as a size without "ptr" is a number, so NASM's "dword [rdi]" would be [rdi+4].
 * False if the word is no keyword to write or to leave out. */
static bool write_nasm_keyword(Word word, bool in_brackets, FILE *out)
{
    const char *next = after_word(word), *size = x86_size_name(word);
    const bool has_operand =
        *next == '[' || (next > word_end(word) && (word_length(next) > 0 || *next == '-'));

    if (size && first_word_is(next, "ptr")) /* .NET's gword is a qword */
        return fputs(size, out) >= 0;
    if (!has_operand || first_word_is(next, "ptr bcst"))
        return false;
    if (size && !in_brackets && next[strcspn(next, "[,")] == '[')
        fprintf(out, "%s ptr ", size);
    else if (in_brackets && word_is(word, "rel reloc"))
        fputs("rip+", out);
    else
        return size || word_is(word, in_brackets ? "abs nosplit" : "near short strict");
    return true;
}

static void write_operands(const Statement *statement, const char *text, FILE *out)
{
    const bool is_intel = !strchr(text, '%');
    bool in_brackets = false;

    while (*text) {
        const Word word = word_at(text);

        if (past_prefix(text, "FLAT:")) { /* GCC's, which LLVM does not read */
            text += 5;
        } else if (*text == '@' && first_word_is(text + 1, "TLVP SECREL32 IMGREL")) {
            text += 1 + word_length(text + 1); /* Mach-O's and COFF's */
        } else if (word.length == 0) {
            in_brackets = *text == '[' || (in_brackets && *text != ']');
            fputc(*text++, out);
        } else {
            if (!is_intel || !write_nasm_keyword(word, in_brackets, out))
                write_word(statement, word, out);
            text += word.length;
        }
    }
}

static void write_statement(const Statement *statement, FILE *out)
{
    if (statement_is(statement, ".intel_syntax") && !*statement_operands(statement)) {
        fputs(".intel_syntax noprefix", out);
    } else if (statement->kind != INSTRUCTION) {
        fputs(statement->text, out);
    } else if (extends_32_bits(statement)) { /* GCC calls it movsx; LLVM does not */
        fputs("movsxd ", out);
        write_operands(statement, statement_operands(statement), out);
    } else {
        write_operands(statement, statement->text, out);
    }
}

const Syntax syntax_x86_64 = {
    .gnu_as = "x86_64-linux-gnu-as",
    .package = "binutils-x86-64-linux-gnu",
    .gnu_flags = {"--64"},
    .llvm_triple = "x86_64-linux-gnu",
    .llvm_mc_flags = "",
    .clang_flags = "",
    .branches = "j* loop*",
    .exits = "ret* jmp* ud2",
    .write_preamble = write_preamble,
    .write_statement = write_statement,
};
