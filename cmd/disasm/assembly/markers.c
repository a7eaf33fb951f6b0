/* Compilers copy and move the comments of inline assembly, so a stray marker is only a warning. */
#include "markers.h"
#include "cmd/disasm/output/rows.h"

#include "lib/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { LATENCY_LIMIT = 10000 };

static Region *open_region(const Markers *markers, const char *name)
{
    const MapEntry *entry = map_find(&markers->latest, name, strlen(name));
    Region *region =
        entry ? &markers->regions[markers->indices[entry - markers->latest.entries]] : NULL;

    return region && region->end == STILL_OPEN ? region : NULL;
}

static Region *add_region(Markers *markers, Region region)
{
    const size_t number = map_intern(&markers->latest, region.name);

    RESERVE(markers->indices, markers->indices_capacity, number + 1);
    RESERVE(markers->regions, markers->capacity, markers->count + 1);
    markers->indices[number] = markers->count;
    markers->nopen++;
    markers->open_sum += markers->count;
    markers->regions[markers->count] = region;
    return &markers->regions[markers->count++];
}

void markers_begin(Markers *markers, const Listing *listing, const char *name, Place at)
{
    const Region *twin = open_region(markers, name);

    if (markers->are_ignored)
        return;
    if (twin)
        warn_at(at, "ignoring this marker: its region has been open since line %lu", twin->line);
    else
        add_region(markers, (Region){name, at.line, listing->count, STILL_OPEN});
}

void markers_end(Markers *markers, const Listing *listing, const char *name, Place at)
{
    Region *region = open_region(markers, name);

    if (markers->are_ignored)
        return;
    if (!*name && markers->nopen == 1)
        region = &markers->regions[markers->open_sum];
    if (!*name && markers->count == 0) {
        warn_at(at, "no region has begun, so this one starts at the top of the file");
        region = add_region(markers, (Region){WHOLE_REGION, at.line, 0, STILL_OPEN});
    }
    if (region) {
        region->end = listing->count;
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

    if (strncasecmp(text, keyword, length) != 0)
        return NULL;
    return text + length + strspn(text + length, " \t");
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

void markers_read_comment(Markers *markers, Listing *listing, const char *comment, Place at)
{
    const bool has_vectors = listing->target->sets_hints;
    const char *rest;

    if ((rest = after(comment, "LLVM-MCA-BEGIN")) || (rest = after(comment, "OSACA-BEGIN")))
        markers_begin(markers, listing, rest, at);
    else if ((rest = after(comment, "LLVM-MCA-END")) || (rest = after(comment, "OSACA-END")))
        markers_end(markers, listing, rest, at);
    else if ((rest = after(comment, "LLVM-MCA-LATENCY")))
        set_latency(&listing->hints, rest, at);
    else if (has_vectors && (rest = after(comment, "LLVM-MCA-RISCV-LMUL")))
        set_choice(&listing->hints, HINT_LMUL, rest, "MF8 MF4 MF2 M1 M2 M4 M8", at);
    else if (has_vectors && (rest = after(comment, "LLVM-MCA-RISCV-SEW")))
        set_choice(&listing->hints, HINT_SEW, rest, "E8 E16 E32 E64", at);
    else if (strncmp(comment, "LLVM-MCA-", 9) == 0)
        warn_at(at, "ignoring \"%s\", which is no marker for %s", comment, listing->target->name);
}

void markers_free(Markers *markers)
{
    free(markers->regions);
    free(markers->indices);
    map_free(&markers->latest);
}
