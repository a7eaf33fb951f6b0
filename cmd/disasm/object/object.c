#include "object.h"

#include "lib/order.h"

#include <stdlib.h>

Section *sections_add(Sections *sections, const char *name, Span span)
{
    PUSH(sections->at, sections->count, (Section){span, name});
    return &sections->at[sections->count - 1];
}

Section *sections_find(const Sections *sections, size_t number)
{
    if (number == 0)
        return NULL;

    const size_t i = COUNT_BELOW(sections->at, sections->count, span.section, number);

    return i < sections->count && sections->at[i].span.section == number ? &sections->at[i] : NULL;
}

const Section *object_section_at(const Object *object, const Sections *sections, size_t number,
                                 uint64_t address)
{
    const Section *numbered = sections_find(sections, number);

    if (numbered && span_holds(&numbered->span, address))
        return numbered;
    for (size_t i = 0; i < sections->count && !object->is_relocatable; i++)
        if (span_holds(&sections->at[i].span, address))
            return &sections->at[i];
    return NULL;
}

void symbols_add(Symbols *symbols, const Object *object, const Section *section, Symbol symbol)
{
    if (!section || symbol.address - section->span.address > section->span.size)
        return;
    symbol.section = (size_t)(section - object->code.at);
    PUSH(symbols->at, symbols->count, symbol);
}

void object_add_symbol(Object *object, Symbol symbol)
{
    symbols_add(&object->symbols, object,
                object_section_at(object, &object->code, 0, symbol.address), symbol);
}

int symbols_compare(const void *a, const void *b)
{
    const Symbol *x = a, *y = b;

    ORDER_BY(x->section, y->section);
    ORDER_BY(x->address, y->address);
    ORDER_BY(x->rank, y->rank);
    if (!x->name || !y->name)
        return 0;
    ORDER_BY(x->name[0] == '_', y->name[0] == '_');
    return strcmp(x->name, y->name);
}

void symbols_sort(Symbols *symbols)
{
    if (symbols->count > 0)
        qsort(symbols->at, symbols->count, sizeof *symbols->at, symbols_compare);
}

size_t symbols_before(const Symbols *symbols, size_t section, uint64_t address)
{
    size_t low = 0, high = symbols->count;

    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        const Symbol *symbol = &symbols->at[middle];

        if (symbol->section < section || (symbol->section == section && symbol->address < address))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

uint64_t symbol_end(const Object *object, const Symbols *symbols, const Symbol *symbol)
{
    const Span *span = &object->code.at[symbol->section].span;
    const uint64_t limit = span->address + span->size;
    const Symbol *last = symbols->at + symbols->count;

    if (symbol->size > 0)
        return symbol->address + MIN(symbol->size, limit - symbol->address);
    for (const Symbol *next = symbol; next < last && next->section == symbol->section; next++)
        if (next->address > symbol->address && next->rank != RANK_LABEL &&
            (next->name || next->rank != RANK_DATA))
            return next->address;
    return limit;
}

static int compare_fixups(const void *a, const void *b)
{
    const Fixup *x = a, *y = b;

    ORDER_BY(x->address, y->address);
    return COMPARE(y->value, x->value);
}

void span_take_fixups(Span *span, Fixup *fixups, size_t count)
{
    if (count > 0)
        qsort(fixups, count, sizeof *fixups, compare_fixups);
    span->fixups = fixups;
    span->nfixups = count;
}

/* In the notation for instructions, a blank ends an operand and a semicolon an instruction. */
const char *fixup_name(Object *object, const char *symbol)
{
    static const char breaks[] = " \t\n\r;";

    if (!strpbrk(symbol, breaks))
        return *symbol ? symbol : "_";

    char *copy = arena_strdup(&object->arena, symbol);

    for (char *p = copy; (p = strpbrk(p, breaks));)
        *p = '_';
    return copy;
}
