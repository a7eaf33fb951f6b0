#include "symbols.h"

#include "lib/demangle.h"

#include <elfutils/libdwfl.h>

typedef enum { NO_MATCH, CLONE, DEMANGLED, EXACT } Match;

static bool demangles_to(const char *symbol, const char *name, NameForm form)
{
    SCOPED(buf_free) Buf demangled = {0};

    return strcmp(demangle(&demangled, symbol, form, false), name) == 0;
}

/* A clone is such as f.constprop.0; f.cold is only a part. */
static Match match(const char *symbol, const char *name)
{
    const char *rest = past_prefix(symbol, name);

    if (rest && strchr("@", *rest))
        return EXACT;
    if (strstr(symbol, ".cold"))
        return NO_MATCH;
    if (rest && *rest == '.')
        return CLONE;
    return demangles_to(symbol, name, NAME_ALONE) || demangles_to(symbol, name, NAME_WITH_TYPES)
               ? DEMANGLED
               : NO_MATCH;
}

/* Addresses are the file's own. Symbols may be in a separate debug file. */
static Entry read_file(SymbolFinder *finder, const char *path)
{
    static const Dwfl_Callbacks callbacks = {.find_debuginfo = dwfl_standard_find_debuginfo};
    const char *name = finder->nearest.word;
    Dwfl *dwfl = dwfl_begin(&callbacks);
    Dwfl_Module *module = dwfl ? dwfl_report_elf(dwfl, path, path, -1, 0, true) : NULL;
    Entry entry = {0};
    Match best = NO_MATCH;

    for (int i = 1; module && i < dwfl_module_getsymtab(module); i++) {
        GElf_Sym symbol;
        GElf_Addr address;
        GElf_Word section;
        const char *other = dwfl_module_getsym_info(module, i, &symbol, &address, &section, 0, 0);

        if (!other || section == SHN_UNDEF || GELF_ST_TYPE(symbol.st_info) == STT_OBJECT ||
            GELF_ST_TYPE(symbol.st_info) == STT_FILE)
            continue;
        nearest_offer(&finder->nearest, other, strlen(other));

        const Match found = match(other, name);
        const bool resolves = GELF_ST_TYPE(symbol.st_info) == STT_GNU_IFUNC;

        if (found > best || (found == EXACT && resolves)) {
            best = found;
            entry = (Entry){address, resolves};
        }
    }
    dwfl_end(dwfl);
    return entry;
}

Entry symbols_find(SymbolFinder *finder, const Mapping mappings[], size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const char *path = mappings[i].file;

        /* The dynamic linker has its own strlen and the like, which nobody means. */
        if (!path || *path != '/' || past_prefix(strrchr(path, '/'), "/ld-"))
            continue;

        const size_t known = finder->files.count;
        Entry *entry = map_object(&finder->files, TEXT_KEY(path), sizeof *entry);

        if (finder->files.count > known)
            *entry = read_file(finder, path);

        const uint64_t offset = entry->address - mappings[i].file_address;

        if (entry->address != 0 && offset < mappings[i].end - mappings[i].start) {
            finder->is_defined = true;
            return (Entry){mappings[i].start + offset, entry->is_resolver};
        }
    }
    return (Entry){0};
}

void symbols_check_called(const SymbolFinder *finder, bool is_partial)
{
    const char *name = finder->nearest.word;
    SCOPED(buf_free) Buf nearest = {0};

    nearest_suggest(&finder->nearest, &nearest);
    if (!finder->was_called && is_partial)
        fail_at(NOWHERE, "%s was not called in the part of the run that was recorded", name);
    else if (!finder->is_defined)
        fail_at(NOWHERE, "no program or library that ran has a function %s%s", name,
                buf_text(&nearest));
    else if (!finder->was_called)
        fail_at(NOWHERE, "%s was never called; the compiler may have inlined it", name);
}
