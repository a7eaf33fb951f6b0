#include "wanted.h"

#include <inttypes.h>
#include <stdlib.h>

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
