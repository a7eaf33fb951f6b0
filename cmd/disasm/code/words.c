#include "words.h"

#include <strings.h>

size_t word_length(const char *text)
{
    size_t n = 0;

    while (isalnum((unsigned char)text[n]) || text[n] == '_' || text[n] == '.' ||
           (text[n] == '$' && n > 0) || (unsigned char)text[n] > 0x7f)
        n++;
    return n;
}

bool word_in(const char *word, size_t length, const char *list)
{
    while (*list) {
        size_t n = strcspn(list, " ");
        bool is_stem = list[n - 1] == '*';
        size_t stem = n - is_stem;

        if ((is_stem ? length >= stem : length == stem) && strncasecmp(word, list, stem) == 0)
            return true;
        list += n + (list[n] == ' ');
    }
    return false;
}

const char *line_after(const char *text)
{
    text += strcspn(text, "\r\n");
    return text + (text[0] == '\r' && text[1] == '\n' ? 2 : *text != '\0');
}
