#include "outline.h"

#include "lib/demangle.h"
#include "lib/order.h"

#include <stdlib.h>

Outline outline_open(const Request *request, Rows *rows, const Target *target, const char *isa)
{
    return (Outline){request, rows, .listing = request_listing(request, target, isa),
                     .wanted = wanted_open(request), .regions_before = rows->regions};
}

void outline_start(Outline *outline, Span span)
{
    listing_start(&outline->listing, span);
    markers_clear(&outline->markers);
    outline->nfunctions = outline->nstretches = 0;
    outline_function(outline, WHOLE_REGION, 0);
    outline_align(outline, span.alignment);
}

Map outline_jump_targets(const Outline *outline)
{
    const Step *steps = outline->listing.steps;
    Map found = {0};

    for (size_t i = 0; i < outline->listing.count; i++)
        if (steps[i].has_target && steps[i].flow != FLOW_CALL)
            map_add(&found, VALUE_KEY(steps[i].target));
    return found;
}

void outline_function(Outline *outline, const char *name, size_t first)
{
    if (outline->nfunctions > 0)
        outline->functions[outline->nfunctions - 1].end = first;
    PUSH(outline->functions, outline->nfunctions, (Region){name, 0, first, STILL_OPEN});
}

void outline_align(Outline *outline, uint64_t alignment)
{
    if (outline->nstretches == 0 ||
        outline->stretches[outline->nstretches - 1].alignment != alignment)
        PUSH(outline->stretches, outline->nstretches, (Stretch){outline->listing.count, alignment});
}

/* The least among the steps. */
static uint64_t alignment_of(const Outline *outline, size_t first, size_t end)
{
    size_t low = COUNT_BELOW(outline->stretches, outline->nstretches, first, first + 1) - 1;
    uint64_t least = outline->stretches[low].alignment;

    while (++low < outline->nstretches && outline->stretches[low].first < end)
        least = MIN(least, outline->stretches[low].alignment);
    return least;
}

static size_t end_of(const Outline *outline, const Region *region)
{
    return region->end == STILL_OPEN ? outline->listing.count : region->end;
}

void outline_trim(Outline *outline)
{
    for (size_t i = 0; i < outline->nfunctions; i++) {
        Region *function = &outline->functions[i];
        const size_t end =
            end_before_filler(&outline->listing, function->first, end_of(outline, function));

        if (end > function->first && outline->listing.steps[end - 1].flow != FLOW_NEXT)
            function->end = end;
    }
}

static void put_region(Outline *outline, const Region *region)
{
    const char *name = *region->name ? region->name : UNNAMED_REGION;
    const size_t end = end_of(outline, region);

    if (region->first == end && region->line > 0)
        warn_at((Place){outline->rows->file, region->line}, "region \"%s\" is empty", name);
    outline->listing.span.alignment = alignment_of(outline, region->first, end);
    rows_put_code(outline->rows, &outline->listing, name, region->first, end,
                  outline->request->loops);
}

static void name_steps(Outline *outline)
{
    SCOPED(buf_free) Buf name = {0};

    for (size_t i = 1; i < outline->nfunctions; i++) {
        const Region *function = &outline->functions[i];
        const char *shown = arena_strdup(
            &outline->names, demangle(&name, function->name, NAME_WITH_TYPES, outline->is_mach_o));

        for (size_t at = function->first; at < end_of(outline, function); at++)
            outline->listing.steps[at].origin.function = shown;
    }
}

static void put_query(Outline *outline, Query *query)
{
    bool found = false;

    for (Match match = 0; match < MATCH_KINDS && !found; match++) {
        for (size_t i = 1; i < outline->nfunctions; i++) {
            if (query_takes(query, outline->functions[i].name, match, outline->is_mach_o)) {
                put_region(outline, &outline->functions[i]);
                found = true;
            }
        }
    }
}

/* False if there is no code. */
static bool put_range(Outline *outline, Range range)
{
    const Listing *listing = &outline->listing;
    char name[RANGE_NAME_SIZE];
    Region region = {.name = range_name(name, range)};

    for (; region.end < listing->count && listing->steps[region.end].address < range.end;
         region.end++)
        region.first += listing->steps[region.end].address < range.start;
    put_region(outline, &region);
    return region.first < region.end;
}

void outline_put(Outline *outline)
{
    const Request *request = outline->request;

    name_steps(outline);
    for (size_t i = 0; i < request->nsymbols; i++)
        put_query(outline, &outline->wanted.queries[i]);
    for (size_t i = 0; i < request->nranges; i++)
        outline->wanted.range_found[i] |= put_range(outline, request->ranges[i]);
    if (request->nsymbols + request->nranges > 0)
        return;
    if (outline->markers.count > 0)
        for (size_t i = 0; i < outline->markers.count; i++)
            put_region(outline, &outline->markers.regions[i]);
    else if (request->loops || outline->has_functions)
        for (size_t i = 0; i < outline->nfunctions; i++)
            put_region(outline, &outline->functions[i]);
    else
        put_region(outline, &(Region){.name = WHOLE_REGION, .end = STILL_OPEN});
}

void outline_close(Outline *outline)
{
    if (wanted_report(&outline->wanted, outline->rows->file, "") &&
        outline->rows->regions == outline->regions_before)
        rows_found_nothing(outline->rows, outline->request->loops);
    wanted_free(&outline->wanted);
    listing_free(&outline->listing);
    markers_clear(&outline->markers);
    free(outline->functions);
    free(outline->stretches);
    arena_free(&outline->names);
}
