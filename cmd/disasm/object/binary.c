#include "binary.h"
#include "lib/demangle.h"
#include "open.h"

#include <stdlib.h>

enum { LONGEST_STUB = 24 }; /* AArch64's, with BTI and signed pointers */

static Symbols outermost_functions(const Object *object, const Symbols *symbols)
{
    Symbols functions = {0};

    for (size_t i = 0; i < symbols->count; i++) {
        Symbol symbol = symbols->at[i];
        const Symbol *last = functions.count > 0 ? &functions.at[functions.count - 1] : NULL;

        if (!symbol_is_function(&symbol) || (last && last->section == symbol.section &&
                                             symbol.address < last->address + last->size))
            continue;
        symbol.size = symbol_end(object, symbols, &symbols->at[i]) - symbol.address;
        if (symbol.size > 0)
            PUSH(functions.at, functions.count, symbol);
    }
    return functions;
}

Binary *binary_of(Contents contents, const char *path, const char **fault)
{
    Binary *binary = xcalloc(1, sizeof *binary);

    binary->path = path;
    if ((*fault = object_open(&binary->object, contents))) {
        binary_close(binary);
        return NULL;
    }
    for (size_t i = 0; i < binary->object.data.count; i++)
        binary->is_go |= strstr(binary->object.data.at[i].name, "gopclntab") != NULL;
    debug_file_open(&binary->debug_file, &binary->object, path);
    binary->functions = outermost_functions(&binary->object, &binary->object.symbols);
    binary->debug_functions = outermost_functions(&binary->object, &binary->debug_file.symbols);
    return binary;
}

Binary *binary_open(const char *path)
{
    const Contents contents = contents_map_path(path);
    const char *fault;
    Binary *binary = binary_of(contents, path, &fault);

    if (binary)
        binary->mapped = contents;
    else
        contents_unmap(contents);
    return binary;
}

void binary_close(Binary *binary)
{
    if (!binary)
        return;
    debug_close(binary->debug);
    debug_file_close(&binary->debug_file);
    object_close(&binary->object);
    contents_unmap(binary->mapped);
    free(binary->functions.at);
    free(binary->debug_functions.at);
    buf_free(&binary->name);
    free(binary);
}

const Span *binary_span(void *file, size_t number, uint64_t address)
{
    const Object *object = &((Binary *)file)->object;
    const Section *section = object_section_at(object, &object->code, number, address);

    if (!section)
        section = object_section_at(object, &object->data, number, address);
    return section ? &section->span : NULL;
}

/* The last one of its section that starts at or before the address, or NULL. */
static const Symbol *symbol_before(const Object *object, const Symbols *symbols, const Span *span,
                                   uint64_t address)
{
    const Section *section = object_section_at(object, &object->code, span->section, address);

    if (!section)
        return NULL;

    const size_t index = (size_t)(section - object->code.at);
    const size_t after = symbols_before(symbols, index, address + 1);

    return after > 0 && symbols->at[after - 1].section == index ? &symbols->at[after - 1] : NULL;
}

static const Symbol *symbol_holding(const Object *object, const Symbols *symbols, const Span *span,
                                    uint64_t address)
{
    const Symbol *symbol = symbol_before(object, symbols, span, address);

    return symbol && address - symbol->address < symbol->size ? symbol : NULL;
}

bool binary_function(void *file, const Span *span, uint64_t address, Function *found)
{
    const Binary *binary = file;
    const Object *object = &binary->object;
    const Symbol *symbol = symbol_holding(object, &object->stubs, span, address);

    if (!symbol && !(symbol = symbol_holding(object, &binary->functions, span, address)))
        return false;
    *found = (Function){symbol->name, symbol->address, symbol->address + symbol->size};
    return true;
}

static const Symbol *named_function(const Binary *binary, const Span *span, uint64_t address)
{
    const Symbol *symbol = symbol_holding(&binary->object, &binary->functions, span, address);

    if (!symbol || !symbol->name)
        symbol = symbol_holding(&binary->object, &binary->debug_functions, span, address);
    return symbol && symbol->name ? symbol : NULL;
}

Owner binary_owner(const Binary *binary, const Span *span, uint64_t address)
{
    const Symbol *symbol = symbol_before(&binary->object, &binary->object.stubs, span, address);

    if (symbol && address - symbol->address < LONGEST_STUB)
        return (Owner){symbol->name, symbol->address, .is_stub = true};
    if ((symbol = named_function(binary, span, address)))
        return (Owner){symbol->name, symbol->address, .may_be_clone = !binary->is_go};
    if (!(symbol = symbol_before(&binary->object, &binary->functions, span, address)))
        return (Owner){.start = span->address, .is_gap = true};

    const bool is_gap = address - symbol->address >= symbol->size;

    return (Owner){.start = symbol->address + (is_gap ? symbol->size : 0), .is_gap = is_gap};
}

static const char *function_name(Binary *binary, const Span *span, uint64_t address)
{
    const Symbol *symbol = binary->symbol;

    if (!symbol || span != binary->span || address - symbol->address >= symbol->size) {
        if (!(symbol = named_function(binary, span, address)))
            return NULL;
        demangle(&binary->name, symbol->name, NAME_WITH_TYPES,
                 binary->object.format == OBJECT_MACH_O);
        binary->symbol = symbol;
        binary->span = span;
    }
    return buf_text(&binary->name);
}

/* DWARF can take long to unpack, so that waits for the first row. */
static Debug *debug_of(Binary *binary)
{
    if (!binary->has_tried_debug)
        binary->debug = debug_open(&binary->object, binary->debug_file.dwarf, binary->path);
    binary->has_tried_debug = true;
    return binary->debug;
}

const Frame *binary_frames(Binary *binary, const Span *span, uint64_t address, size_t *count)
{
    return debug_frames(debug_of(binary), span->section, address, count);
}

Origin binary_origin(void *file, const Span *span, uint64_t address)
{
    Binary *binary = file;
    Origin origin = debug_origin(debug_of(binary), span->section, address);

    origin.function = function_name(binary, span, address);
    return origin;
}

Image binary_image(Binary *binary)
{
    return (Image){binary, binary_span, binary_function, binary_origin};
}

bool binary_address_of_offset(const Binary *binary, uint64_t offset, uint64_t *address)
{
    const Object *object = &binary->object;

    for (size_t i = 0; i < object->code.count; i++) {
        const Span *span = &object->code.at[i].span;
        const uint64_t start = (uintptr_t)span->bytes - (uintptr_t)object->contents.bytes;

        if (offset - start < span->size) {
            *address = span->address + (offset - start);
            return true;
        }
    }
    return false;
}
