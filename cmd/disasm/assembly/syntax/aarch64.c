/* AArch64, with every extension. */
#include "syntax.h"

#include "lib/order.h"

#include <stdlib.h>

/* Apple puts a vector's arrangement on the mnemonic, as in "smull.4s v0, v1, v2". It is the
 * result's, so each source's follows from the kind of instruction. */
typedef enum { SAME, LONG, WIDE, NARROW, PAIRWISE, DOT, LOOKUP } Shape;

static const char *const mnemonics[] = {
    [LONG] = "sabal sabdl saddl ssubl uabal uabdl uaddl usubl smlal smlsl smull umlal umlsl umull "
             "sqdmlal sqdmlsl sqdmull sshll ushll shll sxtl uxtl pmull",
    [WIDE] = "saddw ssubw uaddw usubw",
    [NARROW] = "addhn raddhn subhn rsubhn shrn rshrn sqshrn sqrshrn sqshrun sqrshrun uqshrn "
               "uqrshrn xtn sqxtn sqxtun uqxtn",
    [PAIRWISE] = "saddlp uaddlp sadalp uadalp",
    [DOT] = "sdot udot usdot sudot",
    [LOOKUP] = "tbl tbx",
};

typedef struct {
    unsigned bytes;   /* of the vector; 0 if only an element is meant */
    unsigned element; /* its size is 2 to this power */
} Arrangement;

static const char element_letters[] = "bhsdq";

/* `is_upper` is for the forms that end in 2, which use all of the vector of narrow elements. */
static Arrangement of_source(Arrangement result, Shape shape, bool is_upper, size_t operand,
                             bool in_list)
{
    if (result.bytes == 0)
        return result;
    if (result.element > 0 && (shape == LONG || (shape == WIDE && operand == 2)))
        return (Arrangement){is_upper ? 16 : 8, result.element - 1};
    if (result.element > 0 && shape == PAIRWISE)
        return (Arrangement){result.bytes, result.element - 1};
    if (result.element < 4 && shape == NARROW)
        return (Arrangement){16, result.element + 1};
    if (shape == DOT)
        return (Arrangement){result.bytes, 0};
    return shape == LOOKUP && in_list ? (Arrangement){16, 0} : result;
}

static void write_arrangement(Arrangement arrangement, bool is_lane, Shape shape, FILE *out)
{
    const unsigned count =
        is_lane ? (shape == DOT ? 4 : 0) : arrangement.bytes >> arrangement.element;

    fprintf(out, ".%.0u%c", count, element_letters[arrangement.element]);
}

/* The suffix of the mnemonic. "mov s0, v1[2]" has none, but its result tells the element. */
static bool read_arrangement(Word mnemonic, size_t stem, Arrangement *result)
{
    const char *first = after_word(mnemonic);
    Word suffix = {first, 1};

    if (stem < mnemonic.length)
        suffix = word_between(mnemonic.text + stem + 1, word_end(mnemonic));
    else if (!word_is(mnemonic, "mov") || !strchr(first, '[') || strchr(first, '.'))
        return false;
    if (stem == 0 || !word_is(suffix, "8b 16b 2h 4h 8h 2s 4s 1d 2d 1q b h s d"))
        return false;
    result->element =
        (unsigned)(strchr(element_letters, tolower((unsigned char)word_end(suffix)[-1])) -
                   element_letters);
    result->bytes = (unsigned)strtoul(suffix.text, NULL, 10) << result->element;
    return true;
}

/* Writes it in Arm's syntax. False for any other instruction. */
static bool write_apple_vector(const char *text, FILE *out)
{
    const Word mnemonic = word_at(text);
    const size_t dot = strcspn(text, "."), stem = MIN(dot, mnemonic.length);
    Arrangement result;

    if (!read_arrangement(mnemonic, stem, &result))
        return false;

    const bool is_upper = text[stem - 1] == '2';
    Shape shape = LOOKUP;
    size_t operand = 0;
    bool in_list = false;

    while (shape != SAME && !word_in(text, stem - is_upper, mnemonics[shape]))
        shape--;
    fwrite(text, 1, stem, out);
    for (text = word_end(mnemonic); *text;) {
        const size_t n = word_length(text) > 0 ? word_length(text) : 1;

        fwrite(text, 1, n, out);
        in_list = *text == '{' || (in_list && *text != '}');
        operand += *text == ',' && !in_list;
        if (*text == 'v' && n > 1 && strspn(text + 1, DIGITS) == n - 1)
            write_arrangement(operand == 0 ? result
                                           : of_source(result, shape, is_upper, operand, in_list),
                              text[n] == '[', shape, out);
        text += n;
    }
    return true;
}

/* Mach-O writes name@PAGEOFF where ELF writes :lo12:name. */
static const struct {
    const char *suffix, *prefix;
} page_references[] = {
    {"@PAGEOFF", ":lo12:"},         {"@PAGE", ""},
    {"@GOTPAGEOFF", ":got_lo12:"},  {"@GOTPAGE", ":got:"},
    {"@TLVPPAGEOFF", ":got_lo12:"}, {"@TLVPPAGE", ":got:"},
};

static void write_statement(const Statement *statement, FILE *out)
{
    const char *text = statement->text;
    const char *at = strchr(text, '@');

    if (statement->kind == INSTRUCTION && write_apple_vector(text, out))
        return;
    for (size_t i = 0; at && i < COUNT(page_references); i++) {
        const char *rest = past_prefix(at, page_references[i].suffix);

        if (rest) {
            const char *name = back_until(text, at, BLANKS ",#");

            fprintf(out, "%.*s%s%.*s%s", (int)(name - text), text, page_references[i].prefix,
                    (int)(at - name), name, rest);
            return;
        }
    }
    fputs(text, out);
}

const Syntax syntax_aarch64 = {
    .gnu_as = "aarch64-linux-gnu-as",
    .package = "binutils-aarch64-linux-gnu",
    .gnu_flags = {"-march=all"},
    .llvm_triple = "aarch64-linux-gnu",
    .llvm_mc_flags = "-mattr=+all",
    .clang_flags =
        "-march=armv9-a+crypto+sve2-aes+sve2-sha3+sve2-sm4+sve2-bitperm+bf16+i8mm+memtag",
    .branches = "b b.* beq bne bcs bhs bcc blo bmi bpl bvs bvc bhi bls bge blt bgt ble "
                "cbz cbnz tbz tbnz",
    .exits = "ret* b br brk",
    .write_statement = write_statement,
};
