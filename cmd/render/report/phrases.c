#include "words.h"

#include <math.h>

Phrase real(double value, int decimals)
{
    const double scale = pow(10, decimals);
    Phrase phrase;

    format_real(phrase.text, round(value * scale) / scale, decimals);
    return phrase;
}

Phrase fixed(double value)
{
    char exact[NUMBER_SIZE], shown[SHOWN_SIZE];
    Phrase phrase = {""};

    if (!isnan(value))
        snprintf(phrase.text, sizeof phrase.text, "%s",
                 shown_number(format_real(exact, value, 6), 2, shown));
    return phrase;
}

static Phrase followed_by(Phrase phrase, const char *space, const char *noun, const char *ending)
{
    const size_t length = strlen(phrase.text);

    snprintf(phrase.text + length, sizeof phrase.text - length, "%s%s%s", space, noun, ending);
    return phrase;
}

Phrase amount(double value, const char *noun)
{
    const Phrase number = real(value, value < 0.1 ? 3 : 2);

    return followed_by(number, " ", noun, !strcmp(number.text, "1") ? "" : "s");
}

Phrase percent(double value)
{
    return followed_by(real(value, value < 10 || value > 90), "", "%", "");
}

Phrase with_commas(size_t count)
{
    char digits[24];
    const int length = snprintf(digits, sizeof digits, "%zu", count);
    Phrase phrase = {""};
    char *to = phrase.text;

    for (int i = 0; i < length; *to++ = digits[i++])
        if (i && (length - i) % 3 == 0)
            *to++ = ',';
    return phrase;
}

Phrase counted(size_t count, const char *noun)
{
    const char *plural = has_suffix(noun, "s") ? "es" : "s";

    return followed_by(with_commas(count), " ", noun, count == 1 ? "" : plural);
}

/* To three digits, in the largest of these units that leaves at least 1. */
static Phrase in_thousands(double count, const char *const units[5])
{
    size_t unit = 0;

    for (; count >= 999.5 && unit < 4; unit++)
        count /= 1000;
    const int decimals = !unit || count >= 100 ? 0 : count >= 10 ? 1 : 2;
    return followed_by(real(count, decimals), "", units[unit], "");
}

Phrase in_words(double count)
{
    static const char *const units[] = {"", "", " million", " billion", " trillion"};

    return count >= 1e6 ? in_thousands(count, units) : with_commas((size_t)lround(fmax(count, 0)));
}

const char *count_cell(Arena *arena, double count)
{
    static const char *const units[] = {"", "k", "M", "G", "T"};

    return count >= 0.5 ? arena_strdup(arena, in_thousands(count, units).text) : "";
}

Phrase size_in_bytes(double bytes)
{
    static const char *const units[] = {"bytes", "KiB", "MiB", "GiB", "TiB"};
    size_t unit = 0;

    for (; fabs(bytes) >= 1024 && unit + 1 < COUNT(units); unit++)
        bytes /= 1024;
    return followed_by(real(bytes, fabs(bytes) < 10), " ", units[unit], "");
}
