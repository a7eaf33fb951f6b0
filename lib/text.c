#include "lib/text.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

bool parse_int(const char *text, int64_t min, int64_t max, int64_t *value)
{
    const char *digits = text + (*text == '-' || *text == '+');
    char *end;

    if (!isdigit((unsigned char)*digits))
        return false;
    errno = 0;
    *value = strtoll(text, &end, digits[1] == 'x' || digits[1] == 'X' ? 16 : 10);
    return *end == '\0' && errno == 0 && *value >= min && *value <= max;
}

bool parse_real(const char *text, double *value)
{
    char *end;
    *value = strtod(text, &end);
    return end != text && *end == '\0';
}

/* Writes units / 10^decimals. */
static char *format_scaled(char *out, bool negative, uint64_t units, int decimals)
{
    char digits[24], *to = out;
    int count = 0;

    if (negative && units)
        *to++ = '-';
    for (; decimals && units % 10 == 0; decimals--)
        units /= 10;
    for (; units || count <= decimals; units /= 10)
        digits[count++] = (char)('0' + units % 10);
    while (count) {
        if (count == decimals)
            *to++ = '.';
        *to++ = digits[--count];
    }
    *to = '\0';
    return out;
}

char *format_real(char out[NUMBER_SIZE], double value, int decimals)
{
    static const double scales[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6};
    const double scaled = decimals >= 0 && decimals <= 6 ? fabs(value) * scales[decimals] : NAN;

    /* printf is slow, and needed only for large numbers and near ties. */
    if (scaled < 1e12 && fabs(scaled - (double)(int64_t)scaled - 0.5) > 1e-3)
        return format_scaled(out, value < 0, (uint64_t)(int64_t)(scaled + 0.5), decimals);
    int length = snprintf(out, NUMBER_SIZE, "%.*f", decimals, value);

    if (strchr(out, '.')) {
        while (out[length - 1] == '0')
            length--;
        out[length - (out[length - 1] == '.')] = '\0';
    }
    if (!strcmp(out, "-0"))
        memcpy(out, "0", 2);
    return out;
}

char *next_word(char **rest, const char *separators)
{
    char *word = *rest + strspn(*rest, separators);
    char *end = word + strcspn(word, separators);

    *rest = end + (*end != '\0');
    *end = '\0';
    return *word ? word : NULL;
}

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Levenshtein's distance, ignoring case; it gives up with limit + 1. */
static size_t edit_distance(const char *a, size_t na, const char *b, size_t nb, size_t limit)
{
    size_t row[NEAREST_NAME_SIZE];

    if (na > nb + limit || nb > na + limit)
        return limit + 1;
    for (size_t j = 0; j <= nb; j++)
        row[j] = j;
    for (size_t i = 0; i < na; i++) {
        size_t diagonal = row[0]++, best = row[0];
        for (size_t j = 0; j < nb; j++) {
            const bool differ = tolower((unsigned char)a[i]) != tolower((unsigned char)b[j]);
            const size_t cost = least(diagonal + differ, least(row[j], row[j + 1]) + 1);
            diagonal = row[j + 1];
            row[j + 1] = cost;
            best = least(best, cost);
        }
        if (best > limit)
            return limit + 1;
    }
    return row[nb];
}

void nearest_offer(Nearest *nearest, const char *name, size_t length)
{
    const size_t size = strnlen(nearest->word, NEAREST_NAME_SIZE);
    const size_t limit = nearest->count ? nearest->distance : size / 3 + 1;

    if (length >= NEAREST_NAME_SIZE)
        return;
    const size_t distance = edit_distance(nearest->word, size, name, length, limit);
    if (distance > limit)
        return;
    if (distance < nearest->distance)
        nearest->count = 0;
    nearest->distance = distance;
    for (size_t i = 0; i < nearest->count; i++)
        if (!strncmp(nearest->names[i], name, length) && !nearest->names[i][length])
            return;
    if (nearest->count < NEAREST_COUNT)
        snprintf(nearest->names[nearest->count++], NEAREST_NAME_SIZE, "%.*s", (int)length, name);
}

void nearest_suggest(const Nearest *nearest, Buf *message)
{
    for (size_t i = 0; i < nearest->count; i++) {
        buf_puts(message, i == 0 ? " (did you mean " : i + 1 < nearest->count ? ", " : " or ");
        buf_puts(message, nearest->names[i]);
    }
    if (nearest->count)
        buf_puts(message, "?)");
}

bool has_suffix(const char *text, const char *suffix)
{
    const size_t length = strlen(text), tail = strlen(suffix);

    return length >= tail && strcmp(text + length - tail, suffix) == 0;
}

int find_name(const char *const names[], size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(names[i], name) == 0)
            return (int)i;
    return -1;
}

bool has_word(const char *list, const char *word)
{
    const size_t length = strlen(word);

    for (const char *at = list; length && (at = strstr(at, word)); at++)
        if ((at == list || at[-1] == ' ') && (at[length] == ' ' || !at[length]))
            return true;
    return false;
}
