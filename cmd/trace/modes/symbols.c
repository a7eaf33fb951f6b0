#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for dladdr() */
#include "symbols.h"

#include "lib/demangle.h"

#include <dlfcn.h>
#include <elfutils/libdwfl.h>
#include <stdlib.h>

typedef enum { NO_MATCH, CLONE, DEMANGLED, EXACT } Match;

static bool demangles_to(const char *symbol, const char *name, NameForm form)
{
    Buf demangled = {0};
    const bool same = strcmp(demangle(&demangled, symbol, form, false), name) == 0;

    buf_free(&demangled);
    return same;
}

/* A clone is such as f.constprop.0; f.cold is only a part. */
static Match match(const char *symbol, const char *name)
{
    const size_t length = strlen(name);

    if (strncmp(symbol, name, length) == 0 && strchr("@", symbol[length]))
        return EXACT;
    if (strstr(symbol, ".cold"))
        return NO_MATCH;
    if (strncmp(symbol, name, length) == 0 && symbol[length] == '.')
        return CLONE;
    return demangles_to(symbol, name, NAME_ALONE) || demangles_to(symbol, name, NAME_WITH_TYPES)
               ? DEMANGLED
               : NO_MATCH;
}

/* The C library chooses among its versions of memcpy or exp by the CPU, so its choice for us is
 * also the command's. 0 for a library that we have not loaded. */
static uint64_t chosen_version(const char *path, const char *name)
{
    void *library = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
    const char *chosen = library ? dlsym(library, name) : NULL;
    Dl_info found;

    if (!chosen || !dladdr(chosen, &found))
        return 0;
    return (uint64_t)(chosen - (const char *)found.dli_fbase);
}

/* Addresses are the file's own. Symbols may be in a separate debug file. */
static Entries read_file(SymbolFinder *finder, const char *path)
{
    static const Dwfl_Callbacks callbacks = {.find_debuginfo = dwfl_standard_find_debuginfo};
    const char *name = finder->nearest.word;
    Dwfl *dwfl = dwfl_begin(&callbacks);
    Dwfl_Module *module = dwfl ? dwfl_report_elf(dwfl, path, path, -1, 0, true) : NULL;
    Entries entries = {0};
    Match best = NO_MATCH;
    bool is_resolver = false;

    for (int i = 1; module && i < dwfl_module_getsymtab(module); i++) {
        GElf_Sym symbol;
        GElf_Addr address;
        GElf_Word section;
        const char *other = dwfl_module_getsym_info(module, i, &symbol, &address, &section, 0, 0);

        if (!other || section == SHN_UNDEF || GELF_ST_TYPE(symbol.st_info) == STT_OBJECT ||
            GELF_ST_TYPE(symbol.st_info) == STT_FILE)
            continue;
        if (strcmp(other, "_dl_debug_state") == 0)
            entries.loader = address;
        nearest_offer(&finder->nearest, other, strlen(other));

        const Match found = match(other, name);
        const bool resolves = GELF_ST_TYPE(symbol.st_info) == STT_GNU_IFUNC;

        if (found > best || (found == EXACT && resolves)) {
            best = found;
            entries.function = address;
            is_resolver = resolves;
        }
    }
    dwfl_end(dwfl);
    if (is_resolver && !(entries.function = chosen_version(path, name)))
        warn_at((Place){path, 0}, "%s is an ifunc: name the version that it chooses", name);
    return entries;
}

static uint64_t mapped(const Mapping *mapping, uint64_t file_address)
{
    const uint64_t offset = file_address - mapping->segment->file_address;

    return file_address != 0 && offset < mapping->end - mapping->start ? mapping->start + offset
                                                                       : 0;
}

Entries symbols_find(SymbolFinder *finder, const Maps *maps)
{
    Entries found = {0};

    for (const Mapping *mapping = maps->mappings; mapping < maps->mappings + maps->count;
         mapping++) {
        if (!mapping->segment || found.function != 0)
            continue;

        const char *path = mapping->segment->path;
        MapEntry *entry = map_add(&finder->files, path, strlen(path));

        if (!entry->value) {
            const Entries read = read_file(finder, path);

            entry->value = arena_copy(&finder->arena, &read, sizeof read);
        }

        const Entries *entries = entry->value;

        /* The dynamic linker has its own strlen and the like, which nobody means. */
        if (strncmp(strrchr(path, '/'), "/ld-", 4) != 0)
            found.function = mapped(mapping, entries->function);
        if (found.loader == 0)
            found.loader = mapped(mapping, entries->loader);
    }
    finder->is_defined |= found.function != 0;
    return found;
}

void symbols_free(SymbolFinder *finder)
{
    map_free(&finder->files);
    arena_free(&finder->arena);
}
