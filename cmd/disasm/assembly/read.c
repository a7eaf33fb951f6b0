/* Assembles the text, then walks its statements and their bytes side by side. */
#include "assembler.h"
#include "cmd/disasm/object/missing.h"
#include "cmd/disasm/object/object.h"
#include "markers.h"
#include "prepass.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const Request *request;
    Rows *rows;
    Source source;
    Listing listing;
    uint64_t address, end; /* of the next step, and of all the code */
    Markers markers;
    Region *functions;
    size_t nfunctions, functions_capacity;
    Map files; /* the compiler's, by the number in .file */
    const char *source_file;
    uint64_t source_line;
} Assembly;

/* Gives each statement the address of our label before it, and finds the code. */
static Span place_statements(Assembly *assembly, const Object *object)
{
    Source *source = &assembly->source;
    const size_t length = strlen(PLACE_LABEL);
    Span span = {0};

    for (size_t i = 0; i < object->nsymbols; i++) {
        const Symbol *symbol = &object->symbols[i];
        const Section *section = &object->sections[symbol->section];

        if (!symbol->name || strncmp(symbol->name, PLACE_LABEL, length) != 0 ||
            strcmp(section->name, ".text") != 0 ||
            (span.bytes && span.bytes != section->span.bytes))
            continue;

        const size_t index = strtoul(symbol->name + length, NULL, 10);

        span = section->span;
        if (index < source->count)
            source->statements[index].address = symbol->address;
        assembly->end = symbol->address;
    }
    return span;
}

/* .file NUMBER ["FOLDER"] "NAME" and .loc NUMBER LINE */
static void read_compiled_line(Assembly *assembly, const Statement *statement)
{
    char *rest;
    const char *operands = statement_operands(statement);
    const uint64_t number = strtoull(operands, &rest, 10);
    char *name = NULL;

    if (rest == operands)
        return;
    if (statement_is(statement, ".loc")) {
        const MapEntry *file = map_find(&assembly->files, &number, sizeof number);

        assembly->source_file = file ? file->value : NULL;
        assembly->source_line = strtoull(rest, NULL, 10);
        return;
    }
    for (int i = 0; i < 2 && *(rest += strspn(rest, " \t")) == '"'; i++) {
        name = rest + 1;
        if (!(rest = strchr(name, '"')))
            return;
        *rest++ = '\0';
    }
    map_add(&assembly->files, &number, sizeof number)->value = name;
}

static void end_function(Assembly *assembly)
{
    assembly->functions[assembly->nfunctions - 1].end = assembly->listing.count;
}

static const char *without_quotes(char *name)
{
    const size_t length = strlen(name);

    if (length < 3 || name[0] != '"' || name[length - 1] != '"')
        return name;
    name[length - 1] = '\0';
    return name + 1;
}

static void start_function(Assembly *assembly, const char *name)
{
    if (assembly->nfunctions > 0)
        end_function(assembly);
    RESERVE(assembly->functions, assembly->functions_capacity, assembly->nfunctions + 1);
    assembly->functions[assembly->nfunctions++] =
        (Region){.name = name, .first = assembly->listing.count};
}

static bool take_byte_marker(Assembly *assembly, Place at)
{
    const Target *target = assembly->source.target;
    const uint8_t *bytes = span_at(&assembly->listing.span, assembly->address);

    if (assembly->end - assembly->address < MARKER_SIZE)
        return false;
    if (memcmp(bytes, target->begin_marker, MARKER_SIZE) == 0)
        markers_begin(&assembly->markers, &assembly->listing, "", at);
    else if (memcmp(bytes, target->end_marker, MARKER_SIZE) == 0)
        markers_end(&assembly->markers, &assembly->listing, "", at);
    else
        return false;
    assembly->address += MARKER_SIZE;
    return true;
}

/* An instruction belongs to the statement that holds its last byte: a prefix may stand apart. */
static void list_statement(Assembly *assembly, const Statement *statement, uint64_t end)
{
    while (assembly->address < end) {
        if (take_byte_marker(assembly, (Place){assembly->source.file, statement->line}))
            continue;

        Step step = listing_read(&assembly->listing, assembly->address, assembly->end);

        if (step.decodes && step.address + step.size > end)
            return;
        /* What the assembler made of one line is unknown as a whole. */
        if (!step.decodes && statement->kind == INSTRUCTION)
            step.size = end - step.address;
        step.line = statement->line;
        step.source_file = assembly->source_file;
        step.source_line = assembly->source_line;
        if (statement->missing && step.has_target) {
            step.missing = statement->missing;
            step.has_target = false;
            step.leaves = true;
        }
        listing_add(&assembly->listing, step);
        assembly->address += step.size;
    }
}

static void list_statements(Assembly *assembly)
{
    const Source *source = &assembly->source;
    size_t next = 0; /* the next statement that has an address */

    start_function(assembly, WHOLE_REGION);
    for (size_t i = 0; i < source->count; i++) {
        const Statement *statement = &source->statements[i];

        while (next < source->count &&
               (next <= i || source->statements[next].address == NOT_PLACED))
            next++;
        if (statement->error)
            listing_add(&assembly->listing, (Step){.address = assembly->address,
                                                   .line = statement->line,
                                                   .error = statement->error});
        else if (statement->kind == COMMENT)
            markers_read_comment(&assembly->markers, &assembly->listing, statement->text,
                                 (Place){source->file, statement->line});
        else if (statement->is_function)
            start_function(assembly, without_quotes(statement->text));
        else if (statement->is_compiled_line)
            read_compiled_line(assembly, statement);
        else if (statement->address != NOT_PLACED)
            list_statement(assembly, statement,
                           next < source->count ? source->statements[next].address : assembly->end);
    }
    end_function(assembly);
}

static void put_region(Assembly *assembly, const Region *region)
{
    const char *name = *region->name ? region->name : UNNAMED_REGION;
    const size_t end = region->end == STILL_OPEN ? assembly->listing.count : region->end;

    if (region->first == end && region->line > 0)
        warn_at((Place){assembly->source.file, region->line}, "region \"%s\" is empty", name);
    rows_put_code(assembly->rows, &assembly->listing, name, region->first, end,
                  assembly->request->loops);
}

static bool put_symbol(Assembly *assembly, const char *name)
{
    for (size_t i = 1; i < assembly->nfunctions; i++) {
        if (strcmp(assembly->functions[i].name, name) == 0) {
            put_region(assembly, &assembly->functions[i]);
            return true;
        }
    }

    Missing missing = {.nearest.word = name};

    for (size_t i = 1; i < assembly->nfunctions; i++)
        missing_offer(&missing, assembly->functions[i].name);
    missing_report(&missing, assembly->source.file, "");
    return false;
}

static void put_regions(Assembly *assembly)
{
    const Request *request = assembly->request;
    const unsigned long before = assembly->rows->regions;
    bool found = true;

    if (request->nsymbols > 0)
        for (size_t i = 0; i < request->nsymbols; i++)
            found &= put_symbol(assembly, request->symbols[i]);
    else if (request->loops)
        for (size_t i = 0; i < assembly->nfunctions; i++)
            put_region(assembly, &assembly->functions[i]);
    else if (assembly->markers.count > 0)
        for (size_t i = 0; i < assembly->markers.count; i++)
            put_region(assembly, &assembly->markers.regions[i]);
    else
        put_region(assembly, &(Region){.name = WHOLE_REGION, .end = STILL_OPEN});
    if (found && assembly->rows->regions == before)
        rows_found_nothing(assembly->rows, request->loops);
}

static void read_object(Assembly *assembly, FILE *file)
{
    Elf *elf = elf_begin(fileno(file), ELF_C_READ_MMAP, NULL);
    Object object;

    if (object_open(&object, elf) || object.target != assembly->source.target) {
        fail_at((Place){assembly->source.file, 0}, "the assembler wrote no ELF object for %s",
                assembly->source.target->name);
    } else {
        assembly->listing = request_listing(assembly->request, object.target,
                                            object.isa ? object.isa : object.target->llvm_mc_isa);
        listing_start(&assembly->listing, place_statements(assembly, &object));
        list_statements(assembly);
        put_regions(assembly);
    }
    object_close(&object);
    elf_end(elf);
}

void read_assembly(const Request *request, const char *text, Rows *rows)
{
    Assembly assembly = {
        .request = request,
        .rows = rows,
        .markers = {.are_ignored = request->loops || request->nsymbols > 0},
        .source = {.file = rows->file, .target = request->target, .is_mach_o = request->is_mach_o}};

    if (request->nranges > 0) {
        fail_at((Place){rows->file, 0}, "-r is for ELF files; assembly takes -s or markers");
        return;
    }
    source_split(&assembly.source, text);
    prepass_classify(&assembly.source);
    prepass_link(&assembly.source);

    FILE *object = assemble(&assembly.source, request->isa);

    if (object) {
        read_object(&assembly, object);
        fclose(object);
    }
    source_free(&assembly.source);
    listing_free(&assembly.listing);
    markers_free(&assembly.markers);
    free(assembly.functions);
    map_free(&assembly.files);
}
