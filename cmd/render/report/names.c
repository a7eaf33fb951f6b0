#include "words.h"

#include "lib/demangle.h"

#include <math.h>

/* The first of the parts between colons that looks mangled, or NULL. */
static const char *find_symbol(const char *region)
{
    for (const char *part = region; *part; part += strcspn(part, ":"), part += *part == ':') {
        const size_t prefix = strspn(part, "_");
        if (*part == '?' || (prefix && (part[prefix] == 'Z' || part[prefix] == 'R')))
            return part;
    }
    return NULL;
}

static const char *demangled(Arena *arena, const char *symbol)
{
    const bool is_mach_o = strspn(symbol, "_") == 2;
    SCOPED(buf_free) Buf name = {0};

    if (strcmp(demangle(&name, symbol, NAME_WITH_TYPES, is_mach_o), symbol + is_mach_o) != 0)
        symbol = printable_copy(arena, buf_text(&name));
    return symbol;
}

const char *readable_region(Arena *arena, const char *region, const char *function)
{
    const char *symbol = find_symbol(region);

    if (*function && strstr(region, function))
        return region;
    if (!symbol)
        return *function ? arena_printf(arena, "%s in %s", region, function) : region;
    const size_t length = strcspn(symbol, ":");
    if (!*function)
        function = demangled(arena, arena_copy(arena, symbol, length));
    return arena_printf(arena, "%.*s%s%s", (int)(symbol - region), region, function,
                        symbol + length);
}

const char *region_title(Arena *arena, const char *region, const char *function)
{
    /* "all" is disasm's name for a file without markers. */
    if (!*region || !strcmp(region, "all"))
        return "the code";
    region = readable_region(arena, region, function);
    return isnan(number_of(region)) ? region : arena_printf(arena, "region %s", region);
}

void say_cpu(Buf *out, const char *cpu)
{
    if (!strcmp(cpu, "native"))
        cpu = "native, the core that fitmodel -w fitted to this machine";
    if (*cpu)
        buf_printf(out, "On %s, ", cpu);
}

const char *clipped(Arena *arena, const char *text, size_t limit)
{
    size_t length = strnlen(text, limit);

    while ((text[length] & 0xc0) == 0x80)
        length--;
    return text[length] ? arena_printf(arena, "%.*s…", (int)length, text) : text;
}

size_t place_parts(const char *place, int64_t *line)
{
    const char *colon = strrchr(place, ':');

    if (colon && parse_int(colon + 1, 0, INT32_MAX, line))
        return (size_t)(colon - place);
    *line = 0;
    return strlen(place);
}

const char *split_place(Arena *arena, const char *place, int64_t *line)
{
    const size_t length = place_parts(place, line);

    return place[length] ? arena_copy(arena, place, length) : place;
}

const char *short_place(const char *place)
{
    for (const char *at = place; *at; at++)
        if (*at == '/' || (*at == '\\' && at[1] != 'x'))
            place = at + 1;
    return place;
}

const char *brief_name(Arena *arena, const char *title)
{
    SCOPED(buf_free) Buf name = {0};

    return printable_copy(arena, abridge_name(&name, title));
}

const char *short_name(Arena *arena, const char *function)
{
    SCOPED(buf_free) Buf whole = {0};

    function = *function ? demangle(&whole, function, NAME_ALONE, false) : "(unknown)";
    return clipped(arena, brief_name(arena, function), NAME_LIMIT);
}
