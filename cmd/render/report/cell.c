#include "words.h"

#include <locale.h>
#include <math.h>
#include <wctype.h>

/* These would turn round the text that follows them, in other cells too. */
static bool sets_direction(wchar_t c)
{
    return (c >= 0x202a && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
}

size_t decode_character(const char *text, wchar_t *c)
{
    static bool have_locale;

    /* Loading it takes longer than drawing a small table, so ASCII goes without. */
    if (!have_locale)
        setlocale(LC_CTYPE, "C.UTF-8");
    have_locale = true;
    return mbrtowc(c, text, strnlen(text, 4), &(mbstate_t){0});
}

const char *printable_copy(Arena *arena, const char *text)
{
    size_t length = 0;

    while (text[length] >= ' ' && text[length] <= '~')
        length++;
    if (!text[length])
        return length ? arena_copy(arena, text, length) : "";
    SCOPED(buf_free) Buf clean = {0};
    for (; *text; text += length) {
        wchar_t c;
        length = decode_character(text, &c);
        if (length <= 4 && iswprint((wint_t)c) && !sets_direction(c)) {
            buf_add(&clean, text, length);
        } else {
            buf_printf(&clean, "\\x%02x", (unsigned char)*text);
            length = 1;
        }
    }
    return arena_strdup(arena, buf_text(&clean));
}

bool take_word(const char **list, char word[SHOWN_SIZE])
{
    *list += strspn(*list, " ");
    const size_t length = strcspn(*list, " ");
    size_t kept = length < SHOWN_SIZE ? length : SHOWN_SIZE - 1;

    while (((*list)[kept] & 0xc0) == 0x80)
        kept--;
    memcpy(word, *list, kept);
    word[kept] = '\0';
    *list += length;
    return length > 0;
}

double number_of(const char *text)
{
    double value;
    return parse_real(text, &value) && isfinite(value) ? value : NAN;
}

const char *decimal_point(const char *text)
{
    const char *start = text + (*text == '-' || *text == '+'), *point = start, *end;

    while (*point >= '0' && *point <= '9')
        point++;
    for (end = point + (*point == '.'); *end >= '0' && *end <= '9';)
        end++;
    return point > start && !*end ? point : NULL;
}

/* Works on the digits: that rounds a half upwards, and is far quicker than strtod and printf. */
const char *shown_number(const char *text, int decimals, char out[SHOWN_SIZE])
{
    const char *point = decimals ? decimal_point(text) : NULL;

    if (!point || point - text + decimals + 3 > SHOWN_SIZE)
        return text;
    const bool negative = *text == '-';
    const char *from = text + (negative || *text == '+');
    char *first = out + 2, *to = first;
    out[1] = '0';
    while (from < point)
        *to++ = *from++;
    *to++ = '.';
    from += *from == '.';
    for (int i = 0; i < decimals; i++)
        *to++ = (char)(*from ? *from++ : '0');
    *to-- = '\0';
    if (*from >= '5') {
        for (; *to == '9' || *to == '.'; to--)
            *to = (char)(*to == '.' ? '.' : '0');
        ++*to;
        first -= to < first;
    }
    if (negative && first[strspn(first, "0.")])
        *--first = '-';
    return first;
}
