/* Apple puts a vector's arrangement on the mnemonic, as in "smull.4s v0, v1, v2". It is the
 * result's, so each source's follows from the kind of instruction. */
#include "syntax.h"

#include <ctype.h>
#include <stdlib.h>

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
static bool read_arrangement(const char *text, size_t stem, size_t length, Arrangement *result)
{
    const char *first = text + length + strspn(text + length, " \t");
    const char *suffix = stem < length ? text + stem + 1 : first;
    const size_t size = stem < length ? length - stem - 1 : 1;

    if (stem == length &&
        !(word_in(text, length, "mov") && strchr(first, '[') && !strchr(first, '.')))
        return false;
    if (stem == 0 || !word_in(suffix, size, "8b 16b 2h 4h 8h 2s 4s 1d 2d 1q b h s d"))
        return false;
    result->element = (unsigned)(strchr(element_letters, tolower((unsigned char)suffix[size - 1])) -
                                 element_letters);
    result->bytes = (unsigned)strtoul(suffix, NULL, 10) << result->element;
    return true;
}

bool apple_write_vector(const char *text, FILE *out)
{
    const size_t length = word_length(text), dot = strcspn(text, "."),
                 stem = dot < length ? dot : length;
    Arrangement result;

    if (!read_arrangement(text, stem, length, &result))
        return false;

    const bool is_upper = text[stem - 1] == '2';
    Shape shape = LOOKUP;
    size_t operand = 0;
    bool in_list = false;

    while (shape != SAME && !word_in(text, stem - is_upper, mnemonics[shape]))
        shape--;
    fwrite(text, 1, stem, out);
    for (text += length; *text;) {
        const size_t n = word_length(text) > 0 ? word_length(text) : 1;

        fwrite(text, 1, n, out);
        in_list = *text == '{' || (in_list && *text != '}');
        operand += *text == ',' && !in_list;
        if (*text == 'v' && n > 1 && strspn(text + 1, "0123456789") == n - 1)
            write_arrangement(operand == 0 ? result
                                           : of_source(result, shape, is_upper, operand, in_list),
                              text[n] == '[', shape, out);
        text += n;
    }
    return true;
}
