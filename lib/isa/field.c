#include "lib/isa/field.h"

#include "lib/text.h"

#include <inttypes.h>
#include <strings.h>

int64_t need_int(RowPlace from, const char *text, int64_t min, int64_t max)
{
    int64_t value;

    if (!parse_int(text, min, max, &value))
        REJECT(from, "\"%s\" is not a whole number from %" PRId64 " to %" PRId64, text, min, max);
    return value;
}

int64_t cursor_int(const Cursor *cursor, const char *text, int64_t min, int64_t max)
{
    return need_int(ROW_PLACE(cursor), text ? text : "", min, max);
}

int need_name(RowPlace from, const char *name, const char *const names[], size_t count,
              const char *what)
{
    enum { CASE_BIT = 'a' - 'A' }; /* most names differ in the first letter, which spares a call */

    for (size_t i = 0; i < count; i++)
        if ((*name | CASE_BIT) == (*names[i] | CASE_BIT) && !strcasecmp(name, names[i]))
            return (int)i;

    Nearest nearest = {.word = name};
    Buf hint = {0};

    for (size_t i = 0; i < count; i++)
        nearest_offer(&nearest, names[i], strlen(names[i]));
    nearest_suggest(&nearest, &hint);
    REJECT(from, "unknown %s \"%s\"%s", what, name, buf_text(&hint));
}

int need_word(RowPlace from, const char *word, const char *words)
{
    int position = 0;

    for (const char *at = words; *at; position++) {
        const size_t length = strcspn(at, " ");
        if (!strncasecmp(at, word, length) && !word[length])
            return position;
        at += length + (at[length] == ' ');
    }
    REJECT(from, "\"%s\" is not one of: %s", word, words);
}

int need_words(RowPlace from, char *text, const char *words)
{
    int set = 0;

    for (const char *word; (word = next_word(&text, " "));)
        if (strcasecmp(word, "none") != 0)
            set |= 1 << need_word(from, word, words);
    return set;
}

char *cut_at(char *text, const char *mark)
{
    char *at = strstr(text, mark);

    if (at)
        *at = '\0';
    return at ? at + strlen(mark) : NULL;
}

char *next_field(char **rest, const char *separator)
{
    char *field = *rest, *end = field + strcspn(field, separator);

    *rest = end + (*end != '\0');
    *end = '\0';
    return field;
}

bool has_any_choice(const Map *map, const char *choices)
{
    for (size_t length; *choices; choices += length + (choices[length] == '|')) {
        length = strcspn(choices, "|");
        if (map_get(map, choices, length))
            return true;
    }
    return false;
}

size_t count_parts(const char *text, char separator)
{
    size_t count = 1;
    while (*text)
        count += *text++ == separator;
    return count;
}
