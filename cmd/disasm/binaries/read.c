/* Chooses the regions of a binary: symbols, ranges, marked code, or else every function. */
#include "cmd/disasm/code/wanted.h"
#include "cmd/disasm/input.h"
#include "cmd/disasm/object/binary.h"
#include "container.h"

#include "lib/order.h"

#include <inttypes.h>

enum { NAME_SIZE = 48 };

typedef struct {
    const Request *request;
    Rows *rows;
    Wanted wanted;
    unsigned long scanned;
    bool has_code, has_fault;
    Listing listing;
    Buf isa; /* that the listing decodes */
    /* Of the object at hand, of which an archive has many. */
    Binary *binary;
    const Object *object;
} Reader;

static uint64_t end_of(const Span *span)
{
    return span->address + span->size;
}

/* On Windows, x86's jump tables follow their function with nothing to mark them, but for the
 * `lea table(%rip)` that takes their address, and entries that lead back into the function. */
static void drop_jump_tables(Listing *listing)
{
    uint64_t table = UINT64_MAX;

    for (size_t i = 0; i < listing->count; i++) {
        const Step *step = &listing->steps[i];
        const uint8_t *bytes = span_at(&listing->span, step->address);

        if (step->address == table)
            listing->count = i;
        if (step->size != 7 || bytes[1] != 0x8d || (bytes[2] & 0xc7) != 0x05)
            continue;

        const uint64_t offset = step->address - listing->span.address;
        const uint64_t distance = span_signed(&listing->span, offset + 3, 4);
        const uint64_t back = -span_signed(&listing->span, offset + 7 + distance, 4);

        if (!step_fixup(listing, step) && distance > 0 && distance < table - step->address - 7 &&
            back > 0 && back <= step->address + 7 + distance - listing->steps[0].address)
            table = step->address + 7 + distance;
    }
}

/* Scans all but the data: objects, and what lies between the mapping symbols $d and $x.
 * False if the flags want nothing from these addresses. */
static bool scan(Reader *reader, size_t section, uint64_t start, uint64_t end)
{
    if (!rows_want(reader->rows, start, end))
        return false;

    const Object *object = reader->object;
    const size_t last = symbols_before(&object->symbols, section, end);
    bool in_data = false;

    listing_start(&reader->listing, object->code.at[section].span);
    for (size_t i = symbols_before(&object->symbols, section, start); i < last; i++) {
        const Symbol *symbol = &object->symbols.at[i];
        const bool is_mapping = symbol->rank == RANK_LABEL && symbol->name[0] == '$';

        if (symbol->address < start || (!is_mapping && symbol->rank != RANK_DATA))
            continue;
        if (!in_data)
            listing_scan(&reader->listing, start, symbol->address);
        in_data = is_mapping && symbol->name[1] == 'd';
        start = is_mapping ? symbol->address : symbol_end(object, &object->symbols, symbol);
    }
    if (!in_data)
        listing_scan(&reader->listing, start, end);
    if (object->format == OBJECT_COFF && object->target == &target_x86_64)
        drop_jump_tables(&reader->listing);
    progress(++reader->scanned, "functions");
    return true;
}

static void put_steps(Reader *reader, const char *name, size_t first, size_t end)
{
    rows_put_code(reader->rows, &reader->listing, name, first, end, reader->request->loops);
}

static void put_range(Reader *reader, const char *name, size_t section, uint64_t start,
                      uint64_t end)
{
    if (scan(reader, section, start, end))
        put_steps(reader, name, 0, reader->listing.count);
}

static const char *name_of_address(char name[NAME_SIZE], uint64_t address)
{
    snprintf(name, NAME_SIZE, "sub_%" PRIx64, address);
    return name;
}

/* Only ELF tells where a function ends and the padding before the next begins. */
static void put_function(Reader *reader, const Symbols *symbols, const Symbol *symbol)
{
    const uint64_t end = symbol_end(reader->object, symbols, symbol);
    const Listing *listing = &reader->listing;
    char unnamed[NAME_SIZE];

    if (!scan(reader, symbol->section, symbol->address, end))
        return;
    put_steps(reader, symbol->name ? symbol->name : name_of_address(unnamed, symbol->address), 0,
              reader->object->format == OBJECT_ELF ? listing->count
                                                   : end_before_filler(listing, 0, listing->count));
}

/* Code that no symbol covers. */
static void put_gap(Reader *reader, size_t section, uint64_t start, uint64_t end)
{
    const Listing *listing = &reader->listing;
    const Section *whole = &reader->object->code.at[section];
    char unnamed[NAME_SIZE];

    if (start >= end || !scan(reader, section, start, end))
        return;

    size_t first = 0, last = listing->count;

    if (end - start < whole->span.size) {
        while (first < last && is_filler(listing, &listing->steps[first]))
            first++;
        last = end_before_filler(listing, first, last);
    }
    if (start == whole->span.address)
        put_steps(reader, whole->name, first, last);
    else if (first < last)
        put_steps(reader, name_of_address(unnamed, listing->steps[first].address), first, last);
}

static void put_functions(Reader *reader)
{
    const Sections *code = &reader->object->code;
    const Symbols *functions = &reader->binary->functions;

    for (size_t section = 0; section < code->count; section++) {
        const Span *span = &code->at[section].span;
        const char *name = code->at[section].name;
        const size_t end = symbols_before(functions, section + 1, 0);
        uint64_t done = span->address;

        /* The stubs of a PLT all jump back to its start, which would look like a loop. */
        if (reader->request->loops && word_in(name, strlen(name), ".plt __stub_helper"))
            continue;
        for (size_t i = symbols_before(functions, section, 0); i < end; i++) {
            const Symbol *symbol = &functions->at[i];

            put_gap(reader, section, done, symbol->address);
            put_function(reader, functions, symbol);
            done = symbol->address + symbol->size;
        }
        put_gap(reader, section, done, end_of(span));
    }
}

/* A function that has several matching names comes once. False if nothing matches. */
static bool put_matches(Reader *reader, Query *query, const Symbols *symbols, Match match)
{
    const Symbol *found = NULL;

    for (size_t i = 0; i < symbols->count; i++) {
        const Symbol *symbol = &symbols->at[i];
        char unnamed[NAME_SIZE];
        const char *name = symbol->name ? symbol->name : name_of_address(unnamed, symbol->address);

        if ((match == MATCH_LOOSE && !symbol_is_function(symbol)) ||
            !query_takes(query, name, match, reader->object->format == OBJECT_MACH_O) ||
            (found && found->section == symbol->section && found->address == symbol->address))
            continue;
        put_function(reader, symbols, found = symbol);
        if (symbol->is_resolver)
            warn_at((Place){reader->rows->file, 0},
                    "this %s is an ifunc: it only chooses the code that runs", name);
    }
    return found;
}

static void put_query(Reader *reader, Query *query)
{
    for (Match match = 0; match < MATCH_KINDS; match++)
        if (put_matches(reader, query, &reader->object->symbols, match) ||
            put_matches(reader, query, &reader->binary->debug_file.symbols, match))
            return;
}

/* False if there is no code. */
static bool put_addresses(Reader *reader, Range range)
{
    const Object *object = reader->object;
    char name[RANGE_NAME_SIZE];
    bool found = false;

    for (size_t i = 0; i < object->code.count && !(found && object->is_relocatable); i++) {
        const Span *span = &object->code.at[i].span;
        const uint64_t start = MAX(range.start, span->address), end = MIN(range.end, end_of(span));

        if (start < end) {
            put_range(reader, range_name(name, range), i, start, end);
            found = true;
        }
    }
    return found;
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
static bool put_marked(Reader *reader)
{
    const Target *target = reader->object->target;
    bool found = false;

    for (size_t i = 0; i < reader->object->code.count; i++) {
        const Span *span = &reader->object->code.at[i].span;
        uint64_t start, end = span->address;

        while ((start = find_marker(span, end, target->begin_marker)) < end_of(span)) {
            end = find_marker(span, start + MARKER_SIZE, target->end_marker);
            if (end == end_of(span) || end == start + MARKER_SIZE) {
                warn_at((Place){reader->rows->file, 0}, "the marker at 0x%" PRIx64 " has %s", start,
                        end == end_of(span) ? "no end" : "no code before its end");
                continue;
            }
            put_range(reader, UNNAMED_REGION, i, start + MARKER_SIZE, end);
            found = true;
        }
    }
    return found;
}

/* Opening a decoder takes longer than reading a small member, so the last one's is kept. */
static void choose_decoder(Reader *reader)
{
    const Object *object = reader->object;
    const char *isa = object->isa ? object->isa : "";

    if (reader->listing.target == object->target && strcmp(buf_text(&reader->isa), isa) == 0)
        return;
    listing_free(&reader->listing);
    isa = buf_format(&reader->isa, "%s", isa);
    reader->listing = request_listing(reader->request, object->target, object->isa ? isa : NULL);
}

static void put_regions(Reader *reader)
{
    const Request *request = reader->request;
    const Object *object = reader->object;

    if (object->has_damaged_isa && !request->isa)
        warn_at((Place){reader->rows->file, 0},
                "the ISA string in the attributes is damaged, so the default applies");
    reader->has_code = true;
    choose_decoder(reader);
    reader->listing.image = binary_image(reader->binary);
    map_free(&reader->listing.callees);
    for (size_t i = 0; i < request->nsymbols; i++)
        put_query(reader, &reader->wanted.queries[i]);
    for (size_t i = 0; i < request->nranges; i++)
        reader->wanted.range_found[i] |= put_addresses(reader, request->ranges[i]);
    if (request->nsymbols + request->nranges == 0 && (request->loops || !put_marked(reader)))
        put_functions(reader);
}

static void read_object(void *context, const char *name, Contents contents)
{
    Reader *reader = context;
    const Request *request = reader->request;
    const char *file = reader->rows->file, *fault;

    reader->rows->file = name;
    reader->binary = binary_of(contents, name, &fault);
    reader->object = reader->binary ? &reader->binary->object : NULL;

    const Target *target =
        reader->object && reader->object->code.count > 0 ? reader->object->target : NULL;
    const bool is_foreign = target && request->target_given && request->target != target;

    if (!reader->binary)
        fail_at((Place){name, 0}, "%s", fault);
    else if (is_foreign)
        fail_at((Place){name, 0}, "this is %s code, not %s", target->name, request->target->name);
    else if (target)
        put_regions(reader);
    reader->has_fault |= !reader->binary || is_foreign;
    binary_close(reader->binary);
    reader->rows->file = file;
}

void read_binary(const Request *request, Contents contents, Rows *rows)
{
    if (is_universal(contents) &&
        !(contents = universal_part(contents, rows->file, request->target, request->target_given))
             .bytes)
        return;

    const unsigned long before = rows->regions;
    Reader reader = {.request = request, .rows = rows, .wanted = wanted_open(request)};

    if (!is_archive(contents))
        read_object(&reader, rows->file, contents);
    else if (!archive_read(contents, rows->file, read_object, &reader))
        reader.has_fault = true;
    if (reader.has_code)
        wanted_report(&reader.wanted, rows->file, "; -r takes addresses");
    else if (!reader.has_fault)
        fail_at((Place){rows->file, 0},
                "no code in this file (after -flto, it is made only by the linker)");
    if (rows->regions == before && reader.scanned > 0)
        rows_found_nothing(rows, request->loops);
    wanted_free(&reader.wanted);
    listing_free(&reader.listing);
    buf_free(&reader.isa);
}
