#include "fields.h"

#include <stdlib.h>

#define BAR '\1' /* stands for U+2502 */

const char *plain_line(Buf *out, const char *line, size_t length)
{
    buf_clear(out);
    for (const char *end = line + length; line < end;) {
        const unsigned char *bytes = (const unsigned char *)line;

        if (bytes[0] == 0xe2 && end - line > 2 && bytes[1] >= 0x86 && bytes[1] <= 0x97) {
            buf_putc(out, bytes[1] == 0x94 && bytes[2] == 0x82 ? BAR : ' ');
            line += 3;
        } else {
            buf_putc(out, *line++);
        }
    }
    while (out->length > 0 && isspace((unsigned char)out->data[out->length - 1]))
        out->data[--out->length] = '\0';
    return buf_text(out);
}

size_t hex_length(const char *text)
{
    return strspn(text, HEX_DIGITS);
}

static bool ends_word(char c)
{
    return c == '\0' || c == ' ' || c == '\t';
}

static const char *after_gap(const char *text)
{
    return text + strspn(text, BLANKS "\1");
}

/* "k.c:3" and its like, up to the colon; else it is empty. */
static Word source_at(const char *text)
{
    const char *end = text + strcspn(text, BLANKS), *number = back_over(text, end, DIGITS "-");
    const bool is_source = number > text && number[-1] == ':' && isdigit((unsigned char)end[-1]);

    return word_between(text, is_source ? number - 1 : text);
}

bool is_source_line(const char *text)
{
    return source_at(text).length > 0 && !text[strcspn(text, BLANKS)];
}

/* A percentage has two decimals, after a point or a comma; a count has none, and needs the bar. */
Margin read_margin(const char *line)
{
    const char *start = after_blanks(line), *text = start;
    Margin margin = {0};
    bool is_percentage = false;

    if (source_at(text).length > 0) /* perf annotate -l */
        text = after_gap(text + strcspn(text, BLANKS));
    for (size_t digits; (digits = strspn(text, DIGITS)) > 0;) {
        const bool has_decimals =
            (text[digits] == '.' || text[digits] == ',') && strspn(text + digits + 1, DIGITS) == 2;
        const char *end = text + digits + (has_decimals ? 3 : 0);

        end += has_decimals && *end == '%';
        if ((!ends_word(*end) && *end != BAR && *end != '|') ||
            (is_percentage && !has_decimals && !strchr(":|\1", end[strspn(end, BLANKS DIGITS)])))
            break;
        if (!margin.has_share)
            margin.share = (double)strtoull(text, NULL, 10) +
                           (has_decimals ? (double)strtoull(text + digits + 1, NULL, 10) / 100 : 0);
        margin.has_share = true;
        is_percentage |= has_decimals;
        text = after_blanks(end);
    }
    margin.is_boxed = *text == BAR || (is_percentage && *text == '|');
    margin.is_ruled = *text == ':' && text > line && ends_word(text[-1]) && ends_word(text[1]);
    if (margin.is_boxed || margin.is_ruled)
        text++;
    else if (!is_percentage)
        return (Margin){.rest = start};
    margin.rest = after_gap(text);
    return margin;
}

const char *after_arrows(const char *text)
{
    const char *rest = text + strspn(text, BLANKS "\1|/\\,'`+->");

    while (rest[0] == 'X' && rest > text && rest[-1] == '-') /* a jump that is also a target */
        rest += 1 + strspn(rest + 1, BLANKS);
    return rest;
}

/* The first that ends a word. C++ names have others, as in "a<b<c> >::f()". */
static const char *closing_bracket(const char *text, const char *closing)
{
    while ((text = strstr(text + 1, closing)))
        if (ends_word(text[strlen(closing)]))
            break;
    return text;
}

/* "<total+0x28>", "<total+40>" or "<+40>". Gives the text after it, or NULL. */
static const char *read_symbol(const char *text, Address *address)
{
    const char *end = closing_bracket(text, ">:");

    if (!end)
        end = closing_bracket(text, ">");
    if (!end)
        return NULL;

    const char *sign = back_over(text, end, HEX_DIGITS "x") - 1;

    address->symbol = word_between(text + 1, *sign == '+' || *sign == '-' ? sign : end);
    return end + 1;
}

bool read_address(const char *text, Address *address)
{
    *address = (Address){.source = source_at(text)};
    if (address->source.length > 0)
        text = after_gap(text + strcspn(text, BLANKS));
    if (past_prefix(text, "=>") || past_prefix(text, "->"))
        text = after_gap(text + 2);

    const bool has_prefix = text[0] == '0' && tolower((unsigned char)text[1]) == 'x';
    const size_t digits = hex_length(text += has_prefix ? 2 : 0);
    const char *rest = text + digits;

    address->value = strtoull(text, NULL, 16);
    address->is_telling = has_prefix || digits == 16;
    if (digits == 0 || digits > 16 || address->value > UINT64_MAX - UINT16_MAX ||
        (address->source.length > 0 && !has_prefix))
        return false;
    if (address->is_telling && *after_gap(rest) == '<' &&
        !(rest = read_symbol(after_gap(rest), address)))
        return false;
    address->rest = after_arrows(rest + (*rest == ':'));
    address->is_go = has_prefix && rest == text + digits && ends_word(*rest) &&
                     hex_length(address->rest) % 2 == 0 &&
                     ends_word(address->rest[hex_length(address->rest)]);
    if (*rest == ':')
        return ends_word(rest[1]) && address->source.length == 0;
    return ends_word(*rest) && (address->is_go || digits == 16);
}

bool starts_with_bytes(const char *text)
{
    const size_t digits = hex_length(text);

    return digits > 0 && digits % 2 == 0 && ends_word(text[digits]);
}

bool is_only_bytes(const char *text)
{
    uint8_t bytes[16];

    return hex_length(text) == 2 && read_bytes(&text, bytes, sizeof bytes) > 0 && !*text;
}

/* Single bytes stand one blank apart, which tells the last from a mnemonic such as "dc". */
size_t read_bytes(const char **text, uint8_t *bytes, size_t most)
{
    const bool are_single = hex_length(*text) == 2;
    const char *p = *text;
    size_t size = 0;

    while (starts_with_bytes(p) && (size == 0 || (are_single && hex_length(p) == 2))) {
        for (; size < most && isxdigit((unsigned char)*p); p += 2)
            bytes[size++] = (uint8_t)strtoul((char[]){p[0], p[1], '\0'}, NULL, 16);
        if (*p != ' ' || size == most)
            break;
        p++;
    }
    *text = after_gap(p);
    return size;
}

const char *find_relocation(const char *text, uint64_t *address)
{
    for (const char *p = text; (p = strpbrk(p, ":]")); p++) {
        const char *type = after_gap(p + 1);

        if (!isupper((unsigned char)*type) ||
            !first_word_is(type, "R_* IMAGE_REL_* X86_64_RELOC_* ARM64_RELOC_*"))
            continue;

        const bool is_go = *p == ']'; /* [1:5]R_CALL:name */
        const char *number = is_go ? back_until(text, p, "[") : back_over(text, p, HEX_DIGITS);

        *address = strtoull(number, NULL, is_go ? 10 : 16);
        return is_go || number < p ? type : NULL;
    }
    return NULL;
}

bool is_local_label(const char *name)
{
    return name[0] == '$' || past_prefix(name, ".L") || past_prefix(name, "ltmp") ||
           (name[0] == 'L' && isdigit((unsigned char)name[1]));
}

/* On AArch64, # starts a number. objdump -w puts a relocation last, after its address. */
static const char *end_of_code(const Target *target, const char *text)
{
    uint64_t unused;
    const char *relocation = find_relocation(text, &unused), *slashes = strstr(text, "//");
    const char *leaders = target->hash_is_comment ? "#;" : ";",
               *end = text + strcspn(text, leaders);

    while (end > text && *end && !ends_word(end[-1])) /* {lambda()#1} */
        end += 1 + strcspn(end + 1, leaders);
    if (slashes && slashes < end)
        end = slashes;
    if (relocation && relocation < end)
        end = back_until(text, back_until(text, relocation, ":"), BLANKS);
    return back_over(text, end, BLANKS);
}

Operands read_operands(const Target *target, const char *text)
{
    const char *end = end_of_code(target, text), *bracket = memchr(text, '<', (size_t)(end - text));
    Word mnemonic = word_at(text);
    Operands operands = {0};
    char *number_end;

    while (word_is(mnemonic, "bnd notrack addr32 data16 rex* cs ds"))
        mnemonic = word_at(after_word(mnemonic));
    if (bracket && bracket > text && ends_word(bracket[-1]) && end[-1] == '>') {
        operands.symbol = word_between(bracket + 1, end - 1);
        end = back_over(text, bracket, BLANKS);
    }
    operands.code = word_between(text, end);
    operands.is_branch = word_is(mnemonic, syntax_of(target)->branches) ||
                         word_is(mnemonic, "call* xbegin bl jal bc.*");
    operands.last = back_until(text, end, BLANKS ",");
    if (operands.last <= mnemonic.text)
        operands.last = end;
    operands.address = strtoull(operands.last, &number_end, 16);
    operands.is_address = hex_length(operands.last) > 0 && number_end == end &&
                          (operands.is_branch || operands.symbol.text ||
                           (target == &target_aarch64 && *operands.last == '0' &&
                            word_is(mnemonic, "adr adrp ldr ldrsw prfm")));
    return operands;
}

bool is_data(const Target *target, const char *text)
{
    return first_word_is(text,
                         target->byte_aligned ? ".long" : ".byte .short .word .long .quad .dword");
}
