/* Compilers copy and move the comments of inline assembly, so a stray marker is only a warning. */
#include "outline.h"

#include <stdlib.h>
#include <strings.h>

enum { LATENCY_LIMIT = 10000 };

static bool are_ignored(const Request *request)
{
    return request->loops || request->nsymbols + request->nranges > 0;
}

static Region *open_region(const Markers *markers, const char *name)
{
    const size_t *index = map_get(&markers->latest, TEXT_KEY(name));

    return index && markers->regions[*index].end == STILL_OPEN ? &markers->regions[*index] : NULL;
}

static Region *add_region(Markers *markers, Region region)
{
    size_t *index = map_object(&markers->latest, TEXT_KEY(region.name), sizeof *index);

    *index = markers->count;
    markers->nopen++;
    markers->open_sum += *index;
    PUSH(markers->regions, markers->count, region);
    return &markers->regions[*index];
}

void markers_begin(Outline *outline, const char *name, unsigned long line)
{
    const Region *twin = open_region(&outline->markers, name);

    if (twin)
        warn_at((Place){outline->rows->file, line},
                "ignoring this marker: its region has been open since line %lu", twin->line);
    else if (!are_ignored(outline->request))
        add_region(&outline->markers, (Region){name, line, outline->listing.count, STILL_OPEN});
}

void markers_end(Outline *outline, const char *name, unsigned long line)
{
    const Place at = {outline->rows->file, line};
    Markers *markers = &outline->markers;
    Region *region = open_region(markers, name);

    if (are_ignored(outline->request))
        return;
    if (!*name && markers->nopen == 1)
        region = &markers->regions[markers->open_sum];
    if (!*name && markers->count == 0) {
        warn_at(at, "no region has begun, so this one starts at the top of the file");
        region = add_region(markers, (Region){WHOLE_REGION, line, 0, STILL_OPEN});
    }
    if (region) {
        region->end = outline->listing.count;
        markers->nopen--;
        markers->open_sum -= (size_t)(region - markers->regions);
    } else if (*name) {
        warn_at(at, "ignoring this marker: no region \"%s\" is open", name);
    } else if (markers->nopen == 0) {
        warn_at(at, "ignoring this marker: no region is open");
    } else {
        fail_at(at, "%zu regions are open: name the one that ends here", markers->nopen);
    }
}

/* What follows a keyword at the start of the text, or NULL. */
static const char *after(const char *text, const char *keyword)
{
    const size_t length = strlen(keyword);

    return strncasecmp(text, keyword, length) == 0 ? after_blanks(text + length) : NULL;
}

static void set_latency(Hints *hints, const char *value, Place at)
{
    char digits[HINT_SIZE] = "";
    int64_t cycles;

    if (parse_int(value, 0, LATENCY_LIMIT, &cycles))
        snprintf(digits, sizeof digits, "%d", (int)cycles);
    else if (*value)
        fail_at(at, "a latency is a whole number from 0 to %d, not \"%s\"", LATENCY_LIMIT, value);
    hints_set(hints, HINT_LATENCY, digits);
}

static void set_choice(Hints *hints, HintKind kind, const char *value, const char *choices,
                       Place at)
{
    char upper[HINT_SIZE] = "";

    if (!word_in(value, strlen(value), choices)) {
        fail_at(at, "\"%s\" is not one of %s", value, choices);
        return;
    }
    for (size_t i = 0; value[i]; i++)
        upper[i] = (char)toupper((unsigned char)value[i]);
    hints_set(hints, kind, upper);
}

void markers_read_comment(Outline *outline, const char *comment, unsigned long line)
{
    const Place at = {outline->rows->file, line};
    Listing *listing = &outline->listing;
    const bool has_vectors = listing->target->sets_hints;
    const char *rest;

    if ((rest = after(comment, "LLVM-MCA-BEGIN")) || (rest = after(comment, "OSACA-BEGIN")))
        markers_begin(outline, rest, line);
    else if ((rest = after(comment, "LLVM-MCA-END")) || (rest = after(comment, "OSACA-END")))
        markers_end(outline, rest, line);
    else if ((rest = after(comment, "LLVM-MCA-LATENCY")))
        set_latency(&listing->hints, rest, at);
    else if (has_vectors && (rest = after(comment, "LLVM-MCA-RISCV-LMUL")))
        set_choice(&listing->hints, HINT_LMUL, rest, "MF8 MF4 MF2 M1 M2 M4 M8", at);
    else if (has_vectors && (rest = after(comment, "LLVM-MCA-RISCV-SEW")))
        set_choice(&listing->hints, HINT_SEW, rest, "E8 E16 E32 E64", at);
    else if (past_prefix(comment, "LLVM-MCA-"))
        warn_at(at, "ignoring \"%s\", which is no marker for %s", comment, listing->target->name);
}

void markers_clear(Markers *markers)
{
    free(markers->regions);
    map_free(&markers->latest);
    *markers = (Markers){0};
}
