/* Assembles the text, then walks its statements and their bytes side by side. */
#include "assembler.h"
#include "cmd/disasm/input.h"
#include "cmd/disasm/names/query.h"
#include "cmd/disasm/object/object.h"
#include "markers.h"
#include "prepass.h"
#include "syntax/syntax.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const Request *request;
    Rows *rows;
    Assembly assembly;
    Listing listing;
    uint64_t address, end; /* of the next step, and of all the code */
    Markers markers;
    Region *functions;
    size_t nfunctions, functions_capacity;
    Map files; /* the compiler's, by the number in .file */
    const char *source_file;
    uint64_t source_line;
} Reader;

/* Gives each statement the address of our label before it, and finds the code. */
static Span place_statements(Reader *reader, const Object *object)
{
    Assembly *assembly = &reader->assembly;
    const size_t length = strlen(PLACE_LABEL);
    Span span = {0};

    for (size_t i = 0; i < object->symbols.count; i++) {
        const Symbol *symbol = &object->symbols.at[i];
        const Section *section = &object->code.at[symbol->section];

        if (!symbol->name || strncmp(symbol->name, PLACE_LABEL, length) != 0 ||
            strcmp(section->name, ".text") != 0 ||
            (span.bytes && span.bytes != section->span.bytes))
            continue;

        const size_t index = strtoul(symbol->name + length, NULL, 10);

        span = section->span;
        if (index < assembly->count)
            assembly->statements[index].address = symbol->address;
        reader->end = symbol->address;
    }
    return span;
}

/* .file NUMBER ["FOLDER"] "NAME" and .loc NUMBER LINE */
static void read_compiled_line(Reader *reader, const Statement *statement)
{
    char *rest;
    const char *operands = statement_operands(statement);
    const uint64_t number = strtoull(operands, &rest, 10);
    char *name = NULL;

    if (rest == operands)
        return;
    if (statement_is(statement, ".loc")) {
        const MapEntry *file = map_find(&reader->files, &number, sizeof number);

        reader->source_file = file ? file->value : NULL;
        reader->source_line = strtoull(rest, NULL, 10);
        return;
    }
    for (int i = 0; i < 2 && *(rest += strspn(rest, " \t")) == '"'; i++) {
        name = rest + 1;
        if (!(rest = strchr(name, '"')))
            return;
        *rest++ = '\0';
    }
    map_add(&reader->files, &number, sizeof number)->value = name;
}

static const char *without_quotes(char *name)
{
    const size_t length = strlen(name);

    if (length < 3 || name[0] != '"' || name[length - 1] != '"')
        return name;
    name[length - 1] = '\0';
    return name + 1;
}

static void start_function(Reader *reader, const char *name)
{
    if (reader->nfunctions > 0)
        reader->functions[reader->nfunctions - 1].end = reader->listing.count;
    RESERVE(reader->functions, reader->functions_capacity, reader->nfunctions + 1);
    reader->functions[reader->nfunctions++] =
        (Region){.name = name, .first = reader->listing.count, .end = STILL_OPEN};
}

static bool take_byte_marker(Reader *reader, Place at)
{
    const Target *target = reader->assembly.target;
    const uint8_t *bytes = span_at(&reader->listing.span, reader->address);

    if (reader->end - reader->address < MARKER_SIZE)
        return false;
    if (memcmp(bytes, target->begin_marker, MARKER_SIZE) == 0)
        markers_begin(&reader->markers, &reader->listing, "", at);
    else if (memcmp(bytes, target->end_marker, MARKER_SIZE) == 0)
        markers_end(&reader->markers, &reader->listing, "", at);
    else
        return false;
    reader->address += MARKER_SIZE;
    return true;
}

/* An instruction belongs to the statement that holds its last byte: a prefix may stand apart. */
static void list_statement(Reader *reader, const Statement *statement, uint64_t end)
{
    while (reader->address < end) {
        if (take_byte_marker(reader, (Place){reader->assembly.file, statement->line}))
            continue;

        Step step = listing_read(&reader->listing, reader->address, reader->end);

        if (step.decodes && step.address + step.size > end)
            return;
        /* What the assembler made of one line is unknown as a whole. */
        if (!step.decodes && statement->kind == INSTRUCTION)
            step.size = end - step.address;
        step.line = statement->line;
        step.source_file = reader->source_file;
        step.source_line = reader->source_line;
        if (statement->missing && step.has_target) {
            step.missing = statement->missing;
            step.has_target = false;
            step.leaves = true;
        }
        listing_add(&reader->listing, step);
        reader->address += step.size;
    }
}

static void list_statements(Reader *reader)
{
    const Assembly *assembly = &reader->assembly;
    size_t next = 0; /* the next statement that has an address */

    start_function(reader, WHOLE_REGION);
    for (size_t i = 0; i < assembly->count; i++) {
        const Statement *statement = &assembly->statements[i];

        while (next < assembly->count &&
               (next <= i || assembly->statements[next].address == NOT_PLACED))
            next++;
        if (statement->error)
            listing_add(&reader->listing, (Step){.address = reader->address,
                                                 .line = statement->line,
                                                 .error = statement->error});
        else if (statement->kind == COMMENT)
            markers_read_comment(&reader->markers, &reader->listing, statement->text,
                                 (Place){assembly->file, statement->line});
        else if (statement->is_function)
            start_function(reader, without_quotes(statement->text));
        else if (statement->kind == DIRECTIVE && statement_is(statement, ".file .loc"))
            read_compiled_line(reader, statement);
        else if (statement->address != NOT_PLACED)
            list_statement(reader, statement,
                           next < assembly->count ? assembly->statements[next].address
                                                  : reader->end);
    }
}

static void put_region(Reader *reader, const Region *region)
{
    const char *name = *region->name ? region->name : UNNAMED_REGION;
    const size_t end = region->end == STILL_OPEN ? reader->listing.count : region->end;

    if (region->first == end && region->line > 0)
        warn_at((Place){reader->assembly.file, region->line}, "region \"%s\" is empty", name);
    rows_put_code(reader->rows, &reader->listing, name, region->first, end, reader->request->loops);
}

static bool put_symbol(Reader *reader, const char *name)
{
    Query query = {.nearest.word = name};

    for (Match match = 0; match < MATCH_KINDS && !query.found; match++)
        for (size_t i = 1; i < reader->nfunctions; i++)
            if (query_takes(&query, reader->functions[i].name, match, reader->assembly.is_mach_o))
                put_region(reader, &reader->functions[i]);
    query_report(&query, reader->assembly.file, "");
    return query.found;
}

static void put_regions(Reader *reader)
{
    const Request *request = reader->request;
    const unsigned long before = reader->rows->regions;
    bool found = true;

    if (request->nsymbols > 0)
        for (size_t i = 0; i < request->nsymbols; i++)
            found &= put_symbol(reader, request->symbols[i]);
    else if (request->loops)
        for (size_t i = 0; i < reader->nfunctions; i++)
            put_region(reader, &reader->functions[i]);
    else if (reader->markers.count > 0)
        for (size_t i = 0; i < reader->markers.count; i++)
            put_region(reader, &reader->markers.regions[i]);
    else
        put_region(reader, &(Region){.name = WHOLE_REGION, .end = STILL_OPEN});
    if (found && reader->rows->regions == before)
        rows_found_nothing(reader->rows, request->loops);
}

static void read_object(Reader *reader, FILE *file)
{
    const Contents contents = contents_map(fileno(file));
    Object object;

    if (object_open(&object, contents) || object.target != reader->assembly.target) {
        fail_at((Place){reader->assembly.file, 0}, "the assembler wrote no ELF object for %s",
                reader->assembly.target->name);
    } else {
        reader->listing =
            request_listing(reader->request, object.target,
                            object.isa ? object.isa : reader->assembly.syntax->llvm_mc_isa);
        listing_start(&reader->listing, place_statements(reader, &object));
        list_statements(reader);
        put_regions(reader);
    }
    object_close(&object);
    contents_unmap(contents);
}

void read_assembly(const Request *request, const char *text, Rows *rows)
{
    Reader reader = {.request = request,
                     .rows = rows,
                     .markers = {.are_ignored = request->loops || request->nsymbols > 0},
                     .assembly = {.file = rows->file,
                                  .target = request->target,
                                  .is_mach_o = request->is_mach_o}};

    if (request->nranges > 0) {
        fail_at((Place){rows->file, 0}, "-r is for ELF files; assembly takes -s or markers");
        return;
    }
    assembly_split(&reader.assembly, text);
    prepass_classify(&reader.assembly);
    prepass_link(&reader.assembly);

    FILE *object = assemble(&reader.assembly, request->isa);

    if (object) {
        read_object(&reader, object);
        fclose(object);
    }
    assembly_free(&reader.assembly);
    listing_free(&reader.listing);
    markers_free(&reader.markers);
    free(reader.functions);
    map_free(&reader.files);
}
