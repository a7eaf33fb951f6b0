#include "wanted.h"

#include "lib/demangle.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <stdlib.h>

/* The whole name, or its end after a "::", as gdb takes it. */
static bool ends_with_name(const char *name, const char *wanted)
{
    const size_t start = strlen(name) - strlen(wanted);

    return has_suffix(name, wanted) && (start == 0 || strchr(": ", name[start - 1]));
}

static bool matches(const char *name, const char *wanted)
{
    return ends_with_name(name, wanted) || fnmatch(wanted, name, FNM_NOESCAPE) == 0;
}

/* Cuts off a version and the suffix of a compiler's clone. Microsoft's ?f@@YAXXZ becomes f. */
static char *without_suffix(char *name)
{
    name[strcspn(name, "@")] = '\0';
    for (char *dot = name; (dot = strchr(dot, '.')); dot++)
        if (clone_suffix_at(dot))
            *dot = '\0';
    return name + (name[0] == '?');
}

static const char *without_template_arguments(char *name)
{
    char *out = name;
    size_t depth = 0;

    for (const char *p = name; *p; p++) {
        depth += *p == '<' || *p == '['; /* as in [abi:cxx11] */
        if (depth == 0)
            *out++ = *p;
        depth -= depth > 0 && (*p == '>' || *p == ']');
    }
    *out = '\0';
    return name;
}

static bool takes_loosely(Query *query, const char *symbol, bool is_mach_o)
{
    const char *wanted = query->nearest.word;
    SCOPED(buf_free) Buf name = {0};

    if (matches(symbol, wanted) ||
        matches(demangle(&name, symbol, NAME_WITH_TYPES, is_mach_o), wanted))
        return true;
    if (!*demangle(&name, symbol, NAME_ALONE, is_mach_o))
        return false;

    char *bare = without_suffix(name.data);

    nearest_offer(&query->nearest, bare, strlen(bare));
    return matches(bare, wanted) || matches(without_template_arguments(bare), wanted);
}

bool query_takes(Query *query, const char *symbol, Match match, bool is_mach_o)
{
    const bool takes = match == MATCH_EXACT ? strcmp(symbol, query->nearest.word) == 0
                                            : takes_loosely(query, symbol, is_mach_o);

    query->found |= takes;
    return takes;
}

/* If it took nothing, fails with a suggestion, or else with the advice. */
static void query_report(const Query *query, const char *file, const char *advice)
{
    SCOPED(buf_free) Buf suggestion = {0};

    nearest_suggest(&query->nearest, &suggestion);
    if (!query->found)
        fail_at((Place){file, 0}, "no function \"%s\"%s", query->nearest.word,
                suggestion.length > 0 ? buf_text(&suggestion) : advice);
}

Wanted wanted_open(const Request *request)
{
    const Wanted wanted = {request, xcalloc(request->nsymbols + 1, sizeof *wanted.queries),
                           xcalloc(request->nranges + 1, sizeof *wanted.range_found)};

    for (size_t i = 0; i < request->nsymbols; i++)
        wanted.queries[i].nearest.word = request->symbols[i];
    return wanted;
}

bool wanted_report(const Wanted *wanted, const char *file, const char *advice)
{
    const Request *request = wanted->request;
    char name[RANGE_NAME_SIZE];
    bool is_complete = true;

    for (size_t i = 0; i < request->nsymbols; i++) {
        query_report(&wanted->queries[i], file, advice);
        is_complete &= wanted->queries[i].found;
    }
    for (size_t i = 0; i < request->nranges; i++) {
        if (!wanted->range_found[i])
            fail_at((Place){file, 0}, "no code at %s", range_name(name, request->ranges[i]));
        is_complete &= wanted->range_found[i];
    }
    return is_complete;
}

void wanted_free(Wanted *wanted)
{
    free(wanted->queries);
    free(wanted->range_found);
}

const char *range_name(char name[RANGE_NAME_SIZE], Range range)
{
    snprintf(name, RANGE_NAME_SIZE, "0x%" PRIx64 "-0x%" PRIx64, range.start, range.end);
    return name;
}
