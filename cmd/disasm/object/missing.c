#include "missing.h"

#include "lib/diag.h"

#include <stdio.h>
#include <string.h>

/* C++ and Rust put a name's length before it. Of "a::b(int)", b is looked for. */
static bool is_mangled(const char *function, const char *name)
{
    const char *end = name + strcspn(name, "(<"), *start = end;
    char part[256];

    while (start > name && start[-1] != ':')
        start--;
    snprintf(part, sizeof part, "%d%.*s", (int)(end - start), (int)(end - start), start);
    return end > start && strstr(function, "_Z") && strstr(function, part);
}

void missing_offer(Missing *missing, const char *function)
{
    nearest_offer(&missing->nearest, function, strlen(function));
    if (!missing->mangled && is_mangled(function, missing->nearest.word))
        missing->mangled = function;
}

void missing_report(const Missing *missing, const char *file, const char *advice)
{
    Buf suggestion = {0};

    if (missing->mangled)
        buf_printf(&suggestion, " (did you mean %s?)", missing->mangled);
    else
        nearest_suggest(&missing->nearest, &suggestion);
    fail_at((Place){file, 0}, "no function \"%s\"%s", missing->nearest.word,
            suggestion.length > 0 ? buf_text(&suggestion) : advice);
    buf_free(&suggestion);
}
