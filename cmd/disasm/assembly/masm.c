/* MASM, as MSVC writes it in its listings and as people write it without macros. */
#include "passes.h"

#include "lib/order.h"

#include <stdlib.h>

static const char ignored[] =
    "public extrn extern externdef include includelib title option "
    "assume comm alias org end .listall .list .xmm .allocstack .endprolog "
    ".pushreg .pushframe .savereg .savexmm128 .setframe";

enum { EQUATE_LIMIT = 256 };

typedef struct {
    Buf *out;
    Map labels;  /* under the names that they get; the first pass finds them */
    Map equates; /* each to its latest value */
    Arena values;
    Buf key;
    unsigned long procedure, file; /* how many have begun */
    bool in_data, has_machine_code, ended;
    bool has_padding; /* MSVC's npad counts from the start of a function */
} Translator;

static Word token_at(const char *text)
{
    Word token = {after_blanks(text), 0};

    if (*token.text == '`') { /* as in `string' */
        token = word_until(token.text, "'\"");
        token.length += *word_end(token) == '\'';
    }
    for (char c; (c = *word_end(token)); token.length++)
        if (!isalnum((unsigned char)c) && !strchr("_.$@?<>", c))
            break;
    return token;
}

static Word token_after(Word token)
{
    return token_at(word_end(token));
}

/* Compiler Explorer demangles names, so that one may hold anything. All up to `end`. */
static Word whole_name(const char *text, const char *end)
{
    const char *last = back_over(text, end, SPACES), *quote = text + strcspn(text, "\"");

    return word_between(text, MIN(last, quote));
}

/* The word after a function's name: the second, or else the last. */
static Word procedure_keyword(Word first)
{
    const Word second = token_after(first), all = whole_name(first.text, strchr(first.text, '\0'));

    return word_is(second, "proc endp") ? second
                                        : token_at(back_until(all.text, word_end(all), SPACES));
}

/* A label belongs to its procedure. */
static const char *local_name(Translator *translator, Word label)
{
    Buf *key = &translator->key;

    buf_format(key, ".L%lu.", translator->procedure);
    for (size_t i = 0; i < label.length; i++)
        buf_putc(key, isalnum((unsigned char)label.text[i]) ? label.text[i] : '_');
    return buf_text(key);
}

static void put_symbol(Translator *translator, Word name)
{
    const char *quote = word_length(name.text) == name.length ? "" : "\"";

    buf_printf(translator->out, "%s%.*s%s", quote, PRINTED(name), quote);
}

static bool is_symbol(const Translator *translator, Word token)
{
    return token.length > 0 && !isdigit((unsigned char)*token.text) && !x86_is_register(token) &&
           !x86_size_name(token) && !word_is(token, "ptr bcst reloc $") &&
           !map_find(&translator->equates, token.text, token.length);
}

static void put_token(Translator *translator, Word token)
{
    const MapEntry *equate = map_find(&translator->equates, token.text, token.length);
    const char *local = local_name(translator, token);

    if (equate)
        buf_puts(translator->out, equate->value);
    else if (word_is(token, "@B @F"))
        buf_puts(translator->out, word_is(token, "@B") ? "1b" : "1f");
    else if (map_find(&translator->labels, TEXT_KEY(local)))
        buf_puts(translator->out, local);
    else if (is_symbol(translator, token))
        put_symbol(translator, token);
    else if (token.length > 1 && strspn(token.text, DIGITS) == token.length) /* not octal */
        buf_printf(translator->out, "%llu", strtoull(token.text, NULL, 10));
    else
        buf_add(translator->out, token.text, token.length);
}

static void put_expression(Translator *translator, const char *text, const char *end)
{
    while (text < end) {
        const Word token = token_at(text);

        if (token.text > text || token.length == 0) {
            buf_putc(translator->out, *text++);
        } else {
            put_token(translator, token);
            text += token.length;
        }
    }
}

/* A variable's bare name stands for its contents, found relative to the instruction. */
static void put_operand(Translator *translator, Word mnemonic, const char *text, const char *end)
{
    Word token = token_at(text);
    bool is_value = word_is(mnemonic, "j* call loop*");

    for (; token.text < end; token = token_at(after_word(token) + (*after_word(token) == ':'))) {
        if (word_is(token, "offset") && !word_is(mnemonic, "lea")) {
            buf_puts(translator->out, "offset ");
            is_value = true;
        } else if (x86_size_name(token) || word_is(token, "ptr bcst")) {
            buf_printf(translator->out, "%.*s ", PRINTED(token));
            is_value = false;
        } else if (!word_is(token, "offset flat short imagerel")) {
            break;
        }
    }

    const bool is_variable = !is_value && token.text < end && is_symbol(translator, token) &&
                             !memchr(text, '[', (size_t)(end - text));

    buf_puts(translator->out, is_variable ? "[rip+" : "");
    put_expression(translator, token.text, end);
    buf_puts(translator->out, is_variable ? "]" : "");
}

/* .NET calls through "[Type:Method(int[])]", or "[rax+0x20]Type:Method()". */
static void put_method_slot(Translator *translator, const char *text)
{
    const char *end = strrchr(text, ']');

    if (x86_is_register(token_at(text))) {
        buf_printf(translator->out, "[%.*s]", (int)strcspn(text, "]"), text);
        return;
    }
    buf_puts(translator->out, "[rip+");
    put_symbol(translator, whole_name(text, end ? end : text));
    buf_putc(translator->out, ']');
}

static void put_operands(Translator *translator, Word mnemonic, const char *text)
{
    while (*text) {
        const char *end = text + strcspn(text, ",");

        if (word_is(mnemonic, "db dw dd dq"))
            put_expression(translator, text, end);
        else
            put_operand(translator, mnemonic, text, end);
        buf_puts(translator->out, *end ? "," : "");
        text = end + (*end != '\0');
    }
}

static void put_instruction(Translator *translator, Word mnemonic)
{
    static const char *const spellings[][2] = {
        /* theirs and ours */
        {"npad", ".nops"},        {"align", ".balign"}, {"db", ".byte"},     {"dw", ".short"},
        {"dd", ".long"},          {"dq", ".quad"},      {"movsdx", "movsd"}, {"fatret", "rep ret"},
        {"rex_jmp", "rex.w jmp"}, {"tail.jmp", "jmp"},
    };

    for (; word_is(mnemonic, X86_PREFIXES); mnemonic = token_after(mnemonic))
        buf_printf(translator->out, "%.*s ", PRINTED(mnemonic));

    const char *operands = after_word(mnemonic);
    const bool names_method = word_is(mnemonic, "call jmp tail.jmp") && strchr(operands, '(');
    Word ours = mnemonic;

    for (size_t i = 0; i < COUNT(spellings); i++)
        if (word_is(mnemonic, spellings[i][0]))
            ours = word_until(spellings[i][1], "");
    buf_add(translator->out, ours.text, ours.length);
    translator->has_padding |= word_is(mnemonic, "npad");
    if (word_is(mnemonic, "ret fatret") && word_is(token_at(operands), "0"))
        return;
    buf_putc(translator->out, ' ');
    if (names_method && *operands == '[')
        put_method_slot(translator, operands + 1);
    else if (names_method && !strstr(operands, "PTR"))
        put_symbol(translator, whole_name(operands, strchr(operands, '\0')));
    else
        put_operands(translator, mnemonic, operands);
}

/* /FAc puts an offset and bytes first, and runs a long instruction's bytes on to a second line. */
static const char *after_machine_code(Translator *translator, const char *line)
{
    static const char hex[] = "0123456789abcdef";
    const char *text = after_blanks(line);

    if (text > line && strspn(text, hex) == 5 && isspace((unsigned char)text[5]))
        text = after_blanks(text + 5);
    else if (!translator->has_machine_code)
        return line;
    translator->has_machine_code = true;
    while (strspn(text, hex) == 2 && (!text[2] || isspace((unsigned char)text[2])))
        text = after_blanks(text + 2);
    return text;
}

/* Each may be made of earlier ones, and so double with each line. The assembler refuses "(?". */
static void define_equate(Translator *translator, Word name, const char *value)
{
    Buf *out = translator->out;
    const size_t start = out->length;

    put_expression(translator, value, value + strlen(value));
    map_add(&translator->equates, name.text, name.length)->value =
        out->length - start < EQUATE_LIMIT ? arena_strdup(&translator->values, out->data + start)
                                           : "(?";
    out->data[out->length = start] = '\0';
}

static void start_procedure(Translator *translator, Word name)
{
    translator->procedure++;
    translator->in_data = false;
    buf_puts(translator->out, translator->has_padding ? ".balign 16; .globl " : ".globl ");
    put_symbol(translator, name);
    buf_puts(translator->out, "; ");
    put_symbol(translator, name);
    buf_putc(translator->out, ':');
}

/* Gives the text after the label. */
static const char *put_label(Translator *translator, Word label)
{
    const char *rest = after_word(label), *local = local_name(translator, label);

    if (word_is(label, "@@")) {
        buf_puts(translator->out, "1: ");
    } else if (rest[1] == ':') { /* one that other procedures can see */
        put_symbol(translator, label);
        buf_puts(translator->out, ": ");
    } else {
        map_add(&translator->labels, TEXT_KEY(local));
        buf_printf(translator->out, "%s: ", local);
    }
    return rest + strspn(rest, ":");
}

static void put_statement(Translator *translator, const char *text)
{
    Word first = token_at(text);

    if (first.length > 0 && *after_word(first) == ':' && !translator->in_data &&
        !word_is(procedure_keyword(first), "proc endp"))
        first = token_at(put_label(translator, first));

    const Word second = token_after(first), keyword = procedure_keyword(first);
    const char *rest = after_word(first);
    /* Else the second word is an operand, whatever it is. */
    const bool is_named = !word_is(first, "call jmp db dw dd dq");

    if (*rest == '=' || word_is(second, "equ"))
        define_equate(translator, first,
                      *rest == '=' ? after_blanks(rest + 1) : after_word(second));
    else if (is_named && word_is(keyword, "proc") && keyword.text > first.text &&
             !word_is(first, ignored))
        start_procedure(translator, whole_name(first.text, keyword.text));
    else if (is_named && word_is(second, "segment"))
        translator->in_data = !word_is(first, "_TEXT* text* .text* code*");
    else if (word_is(first, ".code .data* .const"))
        translator->in_data = !word_is(first, ".code");
    else if (word_is(first, "align") && *rest == '[') /* .NET's "align [3 bytes for IG03]" */
        buf_printf(translator->out, ".nops %lu", strtoul(rest + 1, NULL, 10) % 64);
    else if (word_is(first, ".model .386* .486* .586* .686*"))
        buf_puts(translator->out, ".code32");
    else if (*first.text && !translator->in_data && !word_is(first, ignored) &&
             !(is_named && (word_is(keyword, "endp") || word_is(second, "ends db dw dd dq"))))
        put_instruction(translator, first);
    translator->ended = word_is(first, "end");
}

/* MSVC's comments give the source: "File NAME", and then "Line 4" or "4    : the line's text". */
static void put_comment(Translator *translator, char *comment)
{
    const Word first = token_at(comment);
    const char *method = past_prefix(first.text, "Assembly listing for method "); /* .NET's */
    const char *rest = after_word(first);
    const char *number = word_is(first, "Line") ? rest : *rest == ':' ? first.text : "";

    if (word_is(first, "File") && strpbrk(comment, "\\/") && !strchr(comment, '"')) {
        for (char *p = comment; (p = strchr(p, '\\'));)
            *p = '/';
        buf_printf(translator->out, "; .file %lu \"%s\"", ++translator->file, rest);
    } else if (method) {
        buf_puts(translator->out, "; ");
        start_procedure(translator, whole_name(method, method + strcspn(method, "(")));
    } else if (isdigit((unsigned char)*number)) {
        buf_printf(translator->out, "; .loc %lu %lu", translator->file, strtoul(number, NULL, 10));
    } else {
        buf_printf(translator->out, " # %s", first.text);
    }
}

static void translate_lines(Translator *translator, const char *text)
{
    SCOPED(buf_free) Buf line = {0};

    buf_puts(translator->out, ".intel_syntax noprefix; ");
    for (; *text && !translator->ended; text = line_after(text)) {
        buf_clear(&line);
        buf_add(&line, text, strcspn(text, "\r\n"));

        char *comment = strchr(line.data, ';');

        if (comment)
            *comment++ = '\0';
        put_statement(translator, after_machine_code(translator, line.data));
        if (comment)
            put_comment(translator, comment);
        buf_putc(translator->out, '\n');
    }
}

/* The first pass only finds the labels, and whether there is padding. */
const char *masm_translate(Buf *out, const char *text)
{
    Translator translator = {0};

    for (int pass = 0; pass < 2; pass++) {
        buf_clear(out);
        translator = (Translator){out, translator.labels, .has_padding = translator.has_padding};
        translate_lines(&translator, text);
        map_free(&translator.equates);
        arena_free(&translator.values);
        buf_free(&translator.key);
    }
    map_free(&translator.labels);
    return buf_text(out);
}
