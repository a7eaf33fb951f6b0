#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for memmem */
#include "sources.h"
#include "cmd/disasm/code/source_path.h"

#include "lib/text.h"

#include <dwarf.h>
#include <limits.h>
#include <stdlib.h>

enum { DIGEST_SIZE = 16, SOURCE_LIMIT = 32 << 20 };

/* libiberty's, whose header Debian does not ship. */
void *md5_buffer(const char *bytes, size_t size, void *digest);

static bool holds(Contents contents, const void *bytes, size_t size)
{
    return contents.bytes && memmem(contents.bytes, contents.size, bytes, size);
}

/*
 * libdw skips the checksums of DWARF 5. They stand whole in the header of a unit's line table, so
 * it is enough to look for a file's digest there. This gives that header if it has one for every
 * file, or else {0}. GNU as writes zeros for a file that came without.
 */
static Contents checksums_of(const Sources *sources, Dwarf_Die *unit)
{
    enum { VERSION_AT = 4, LENGTH_AT = 8, FIELDS_AT = 12 };
    static const uint8_t none[DIGEST_SIZE],
        format[] = {DW_LNCT_directory_index, DW_FORM_udata, DW_LNCT_MD5, DW_FORM_data16};
    Dwarf_Attribute attribute;
    Dwarf_Word offset;

    if (dwarf_formudata(dwarf_attr(unit, DW_AT_stmt_list, &attribute), &offset) != 0)
        return (Contents){0};

    const Contents table = contents_from(sources->line_tables, offset);
    const Contents header = contents_part(table, FIELDS_AT, contents_number(table, LENGTH_AT, 4));

    return contents_number(table, VERSION_AT, 2) == 5 && holds(header, format, sizeof format) &&
                   !holds(header, none, sizeof none)
               ? header
               : (Contents){0};
}

/* NULL if the file cannot be read. */
static const uint8_t *digest_of(Sources *sources, const char *path)
{
    MapEntry *entry = map_add(&sources->digests, TEXT_KEY(path));
    const Contents text = entry->value ? (Contents){0} : contents_map_path(path);

    if (text.bytes && text.size <= SOURCE_LIMIT)
        entry->value = md5_buffer((const char *)text.bytes, text.size,
                                  arena_alloc(&sources->arena, DIGEST_SIZE, 1));
    contents_unmap(text);
    return entry->value;
}

/* GNU as writes a digest backwards. */
static bool holds_digest(Contents checksums, const uint8_t *digest)
{
    uint8_t reversed[DIGEST_SIZE];

    for (size_t i = 0; i < DIGEST_SIZE; i++)
        reversed[i] = digest[DIGEST_SIZE - 1 - i];
    return holds(checksums, digest, DIGEST_SIZE) || holds(checksums, reversed, DIGEST_SIZE);
}

static const char *checked(Sources *sources, Dwarf_Die *unit, const char *path)
{
    const Contents checksums = checksums_of(sources, unit);
    const uint8_t *digest = checksums.bytes ? digest_of(sources, path) : NULL;
    const bool is_same = digest && holds_digest(checksums, digest);
    char other[PATH_MAX];

    /* Where the build hid its folder, the checksum can still show that it was this one. */
    if (is_same && *path != '/' && realpath(path, other))
        return arena_strdup(&sources->arena, other);
    return digest && !is_same && *path == '/' ? arena_printf(&sources->arena, "%s (changed)", path)
                                              : path;
}

const char *sources_path(Sources *sources, Dwarf_Die *unit, const char *name)
{
    MapEntry *entry = map_add(&sources->paths, VALUE_KEY(name));

    if (name && !entry->value) {
        Dwarf_Attribute attribute;
        const char *folder = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));
        /* libdw has put the compiler's folder before the names in it, but not before the others. */
        const char *rest = folder ? past_prefix(name, folder) : NULL;

        entry->value = (void *)checked(
            sources, unit,
            source_path(&sources->arena, rest && *rest == '/' ? NULL : folder, name));
    }
    return entry->value;
}

void sources_free(Sources *sources)
{
    map_free(&sources->paths);
    map_free(&sources->digests);
    arena_free(&sources->arena);
}
