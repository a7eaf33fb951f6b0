#include "lib/isa/extensions.h"

#include "lib/text.h"

#include <stdlib.h>

struct Extensions {
    Table table;
    bool listed; /* the table has a row for the CPU */
    Map present;
    const char **missing; /* by Opcode.number: NULL until it is asked for, then "" for none */
    size_t nmissing;
    Arena arena;
};

Extensions *extensions_open(const Isa *isa, const char *cpu)
{
    Extensions *extensions = xcalloc(1, sizeof *extensions);
    Arena *arena = &extensions->arena;

    if (!table_exists("extensions", isa_name(isa)))
        return extensions;
    table_open(&extensions->table, "extensions", isa_name(isa), "name\textensions");
    char *rest = table_value(&extensions->table, arena_printf(arena, "cpu:%s", cpu), arena);
    extensions->listed = rest != NULL;
    for (char *name; rest && (name = next_word(&rest, " "));)
        map_add(&extensions->present, TEXT_KEY(name))->value = name;
    return extensions;
}

void extensions_close(Extensions *extensions)
{
    table_close(&extensions->table);
    map_free(&extensions->present);
    arena_free(&extensions->arena);
    free(extensions->missing);
    free(extensions);
}

bool extensions_are_listed(const Extensions *extensions)
{
    return extensions->listed;
}

bool extensions_include(const Extensions *extensions, const char *name)
{
    return !extensions->listed || has_any_choice(&extensions->present, name);
}

static const char *first_missing(Extensions *extensions, const Opcode *opcode)
{
    char *rest = table_value(&extensions->table, opcode->name, &extensions->arena);

    for (const char *choices; rest && (choices = next_word(&rest, " "));)
        if (!has_any_choice(&extensions->present, choices))
            return choices;
    return "";
}

const char *extensions_missing(Extensions *extensions, const Opcode *opcode)
{
    if (!extensions->listed)
        return NULL;
    while (extensions->nmissing <= opcode->number)
        PUSH(extensions->missing, extensions->nmissing, NULL);
    const char **missing = &extensions->missing[opcode->number];
    if (!*missing)
        *missing = first_missing(extensions, opcode);
    return **missing ? *missing : NULL;
}
