#include "lib/patterns.h"

#include <fnmatch.h>
#include <string.h>

bool name_matches(const char *name, const char *patterns)
{
    while (*patterns) {
        const size_t length = strcspn(patterns, " ");
        char pattern[64] = "";

        memcpy(pattern, patterns, length < sizeof pattern ? length : sizeof pattern - 1);
        if (fnmatch(pattern, name, 0) == 0)
            return true;
        patterns += length + (patterns[length] == ' ');
    }
    return false;
}
