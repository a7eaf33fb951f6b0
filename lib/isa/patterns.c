#include "lib/isa/patterns.h"

#include <fnmatch.h>
#include <string.h>

static bool is_literal(char c)
{
    return c != '*' && c != '?' && c != '[' && c != '\\' && c != ' ' && c != '\0';
}

bool name_matches(const char *name, const char *patterns)
{
    for (const char *end; *patterns; patterns = end + (*end == ' ')) {
        char pattern[64];
        size_t same = 0;

        while (is_literal(patterns[same]) && patterns[same] == name[same])
            same++;
        for (end = patterns + same; *end && *end != ' ';)
            end++;
        /* Most patterns fail on their first letters, and fnmatch() is slow. */
        if (is_literal(patterns[same]) || end - patterns >= (long)sizeof pattern)
            continue;
        memcpy(pattern, patterns, (size_t)(end - patterns));
        pattern[end - patterns] = '\0';
        if (fnmatch(pattern, name, 0) == 0)
            return true;
    }
    return false;
}
