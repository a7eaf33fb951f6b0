/* Chooses the regions of an ELF file: symbols, ranges, marked code, or else every function. */
#include "cmd/disasm/input.h"
#include "debug.h"
#include "missing.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { NAME_SIZE = 48 };

typedef struct {
    const Request *request;
    Rows *rows;
    Object object;
    Debug *debug;
    Listing listing;
    unsigned long scanned;
} Binary;

static uint64_t end_of(const Span *span)
{
    return span->address + span->size;
}

static bool is_function(const Symbol *symbol)
{
    return symbol->rank <= RANK_UNNAMED;
}

/* The index of the first symbol at or after an address. */
static size_t first_symbol(const Object *object, size_t section, uint64_t address)
{
    size_t low = 0, high = object->nsymbols;

    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        const Symbol *symbol = &object->symbols[middle];

        if (symbol->section < section || (symbol->section == section && symbol->address < address))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* One without a size lasts until the next function. */
static uint64_t symbol_end(const Object *object, const Symbol *symbol)
{
    const uint64_t limit = end_of(&object->sections[symbol->section].span);
    const Symbol *last = object->symbols + object->nsymbols;

    if (symbol->size > 0)
        return symbol->size < limit - symbol->address ? symbol->address + symbol->size : limit;
    for (const Symbol *next = symbol; next < last && next->section == symbol->section; next++)
        if (next->address > symbol->address && next->rank != RANK_LABEL)
            return next->address;
    return limit;
}

/* Scans all but the data: objects, and what lies between the mapping symbols $d and $x. */
static void scan(Binary *binary, size_t section, uint64_t start, uint64_t end)
{
    const Object *object = &binary->object;
    const size_t last = first_symbol(object, section, end);
    bool in_data = false;

    listing_start(&binary->listing, object->sections[section].span);
    for (size_t i = first_symbol(object, section, start); i < last; i++) {
        const Symbol *symbol = &object->symbols[i];
        const bool is_mapping = symbol->rank == RANK_LABEL && symbol->name[0] == '$';

        if (symbol->address < start || (!is_mapping && symbol->rank != RANK_DATA))
            continue;
        if (!in_data)
            listing_scan(&binary->listing, start, symbol->address);
        in_data = is_mapping && symbol->name[1] == 'd';
        start = is_mapping ? symbol->address : symbol_end(object, symbol);
    }
    if (!in_data)
        listing_scan(&binary->listing, start, end);
    progress(++binary->scanned, "functions");
}

static void put_steps(Binary *binary, const char *name, size_t first, size_t end)
{
    rows_put_code(binary->rows, &binary->listing, name, first, end, binary->request->loops);
}

static void put_range(Binary *binary, const char *name, size_t section, uint64_t start,
                      uint64_t end)
{
    scan(binary, section, start, end);
    put_steps(binary, name, 0, binary->listing.count);
}

static const char *name_of_address(char name[NAME_SIZE], uint64_t address)
{
    snprintf(name, NAME_SIZE, "sub_%" PRIx64, address);
    return name;
}

static void put_function(Binary *binary, const Symbol *symbol)
{
    char unnamed[NAME_SIZE];

    put_range(binary, symbol->name ? symbol->name : name_of_address(unnamed, symbol->address),
              symbol->section, symbol->address, symbol_end(&binary->object, symbol));
}

/* Linkers fill gaps with no-ops, traps or zeros. */
static bool is_filler(const Listing *listing, const Step *step)
{
    const uint8_t *bytes = span_at(&listing->span, step->address);
    size_t zeros = 0;

    while (zeros < step->size && bytes[zeros] == 0)
        zeros++;
    return step->flow == FLOW_NOP || zeros == step->size || (step->size == 1 && *bytes == 0xcc);
}

/* Code that no symbol covers. */
static void put_gap(Binary *binary, size_t section, uint64_t start, uint64_t end)
{
    const Listing *listing = &binary->listing;
    const Section *whole = &binary->object.sections[section];
    char unnamed[NAME_SIZE];
    size_t first = 0;

    if (start >= end)
        return;
    scan(binary, section, start, end);

    size_t last = listing->count;

    if (end - start == whole->span.size) {
        put_steps(binary, whole->name, first, last);
        return;
    }

    while (first < last && is_filler(listing, &listing->steps[first]))
        first++;
    while (first < last && is_filler(listing, &listing->steps[last - 1]))
        last--;
    if (first < last && start == whole->span.address)
        put_steps(binary, whole->name, first, last);
    else if (first < last)
        put_steps(binary, name_of_address(unnamed, listing->steps[first].address), first, last);
}

static void put_functions(Binary *binary)
{
    const Object *object = &binary->object;
    size_t i = 0;

    for (size_t section = 0; section < object->nsections; section++) {
        const Span *span = &object->sections[section].span;
        uint64_t done = span->address;

        /* The stubs of a PLT all jump back to its start, which would look like a loop. */
        if (binary->request->loops && strcmp(object->sections[section].name, ".plt") == 0)
            done = end_of(span);
        for (; i < object->nsymbols && object->symbols[i].section == section; i++) {
            const Symbol *symbol = &object->symbols[i];

            if (!is_function(symbol) || symbol->address < done)
                continue;
            put_gap(binary, section, done, symbol->address);
            put_function(binary, symbol);
            done = symbol_end(object, symbol);
        }
        put_gap(binary, section, done, end_of(span));
    }
}

static void put_symbol(Binary *binary, const char *name)
{
    const Object *object = &binary->object;
    const Symbol *found = NULL;
    Missing missing = {.nearest.word = name};

    for (size_t i = 0; i < object->nsymbols; i++) {
        const Symbol *symbol = &object->symbols[i];
        char unnamed[NAME_SIZE];

        if (strcmp(symbol->name ? symbol->name : name_of_address(unnamed, symbol->address), name) !=
            0)
            continue;
        if (!found || found->section != symbol->section || found->address != symbol->address)
            put_function(binary, symbol);
        if (symbol->is_resolver)
            warn_at((Place){binary->rows->file, 0},
                    "this %s is an ifunc: it only chooses the code that runs", name);
        found = symbol;
    }
    if (found)
        return;
    for (size_t i = 0; i < object->nsymbols; i++)
        if (object->symbols[i].name && is_function(&object->symbols[i]))
            missing_offer(&missing, object->symbols[i].name);
    missing_report(&missing, binary->rows->file, "; -r takes addresses");
}

static void put_addresses(Binary *binary, Range range)
{
    const Object *object = &binary->object;
    char name[NAME_SIZE];
    bool found = false;

    snprintf(name, sizeof name, "0x%" PRIx64 "-0x%" PRIx64, range.start, range.end);
    for (size_t i = 0; i < object->nsections && !(found && object->is_relocatable); i++) {
        const Span *span = &object->sections[i].span;
        const uint64_t start = range.start > span->address ? range.start : span->address;
        const uint64_t end = range.end < end_of(span) ? range.end : end_of(span);

        if (start < end) {
            put_range(binary, name, i, start, end);
            found = true;
        }
    }
    if (!found)
        fail_at((Place){binary->rows->file, 0}, "no code at %s", name);
}

/* The address of the next marker from `start` on, or the end of the span. */
static uint64_t find_marker(const Span *span, uint64_t start, const uint8_t *marker)
{
    const uint8_t *end = span->bytes + span->size;

    for (const uint8_t *p = span_at(span, start); (p = memchr(p, *marker, (size_t)(end - p))); p++)
        if (end - p >= MARKER_SIZE && memcmp(p, marker, MARKER_SIZE) == 0)
            return span->address + (uint64_t)(p - span->bytes);
    return end_of(span);
}

/* False if there is no marker. */
static bool put_marked(Binary *binary)
{
    const Target *target = binary->object.target;
    bool found = false;

    for (size_t i = 0; i < binary->object.nsections; i++) {
        const Span *span = &binary->object.sections[i].span;
        uint64_t start, end = span->address;

        while ((start = find_marker(span, end, target->begin_marker)) < end_of(span)) {
            end = find_marker(span, start + MARKER_SIZE, target->end_marker);
            if (end == end_of(span) || end == start + MARKER_SIZE) {
                warn_at((Place){binary->rows->file, 0}, "the marker at 0x%" PRIx64 " has %s", start,
                        end == end_of(span) ? "no end" : "no code before its end");
                continue;
            }
            put_range(binary, UNNAMED_REGION, i, start + MARKER_SIZE, end);
            found = true;
        }
    }
    return found;
}

static void put_regions(Binary *binary)
{
    const Request *request = binary->request;
    const unsigned long before = binary->rows->regions;

    for (size_t i = 0; i < request->nsymbols; i++)
        put_symbol(binary, request->symbols[i]);
    for (size_t i = 0; i < request->nranges; i++)
        put_addresses(binary, request->ranges[i]);
    if (request->nsymbols + request->nranges == 0 && (request->loops || !put_marked(binary)))
        put_functions(binary);
    if (binary->rows->regions == before && binary->scanned > 0)
        rows_found_nothing(binary->rows, request->loops);
}

static Origin origin_at(void *file, const Span *span, uint64_t address)
{
    return debug_origin(((Binary *)file)->debug, span->section, address);
}

void read_binary(const Request *request, Contents contents, Rows *rows)
{
    const Place at = {rows->file, 0};
    Binary binary = {.request = request, .rows = rows};
    Object *object = &binary.object;
    const char *fault = object_open(object, contents);

    if (fault) {
        fail_at(at, "%s", fault);
    } else if (request->target_given && request->target != object->target) {
        fail_at(at, "this is %s code, not %s", object->target->name, request->target->name);
    } else if (object->nsections == 0) {
        fail_at(at, "no code in this ELF file");
    } else {
        if (object->has_damaged_isa && !request->isa)
            warn_at(at, "the ISA string in the attributes is damaged, so the default applies");
        binary.listing = request_listing(request, object->target, object->isa);
        binary.debug = debug_open(object, rows->file);
        binary.listing.image = (Image){.file = &binary, .origin = origin_at};
        put_regions(&binary);
    }
    debug_close(binary.debug);
    listing_free(&binary.listing);
    object_close(object);
}
