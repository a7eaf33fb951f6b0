/* Finds an object's DWARF: in the file, or where a debugger would look on this machine.
 * libdwfl's own search would also ask the servers in $DEBUGINFOD_URLS. */
#include "debug.h"
#include "open.h"

#include "lib/isa/decode/hex.h"

#include <elfutils/libdwelf.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <zlib.h>

enum { BUILD_ID_LIMIT = 64 };

typedef struct {
    char build_id[2 * BUILD_ID_LIMIT + 1]; /* "" if there is none */
    GElf_Word crc;
} Identity;

static void read_build_id(Elf *elf, Identity *identity)
{
    const void *bytes = NULL;
    const ssize_t size = dwelf_elf_gnu_build_id(elf, &bytes);

    hex_encode(identity->build_id, bytes, size > 0 && size <= BUILD_ID_LIMIT ? (size_t)size : 0);
}

/* The file at a path in three parts, unless it is from another build. */
static Contents map_if_same(const Identity *wanted, const char *root, const char *folder,
                            const char *name)
{
    SCOPED(buf_free) Buf path = {0};
    const Contents contents = contents_map_path(buf_format(&path, "%s%s/%s", root, folder, name));
    Elf *elf = contents_elf(contents);
    Identity found;

    read_build_id(elf, &found);
    elf_end(elf);
    if (*wanted->build_id ? strcmp(found.build_id, wanted->build_id) == 0
                          : crc32_z(0, contents.bytes, contents.size) == wanted->crc)
        return contents;
    contents_unmap(contents);
    return (Contents){0};
}

static Contents find_elf_file(Elf *elf, const char *path)
{
    const char *chosen = getenv("UOPKIT_DEBUG_ROOT");
    const char *root = chosen ? chosen : "/usr/lib/debug";
    Identity wanted = {0};
    const char *link = dwelf_elf_gnu_debuglink(elf, &wanted.crc);
    char name[PATH_MAX];
    Contents contents = {0};

    read_build_id(elf, &wanted);
    snprintf(name, sizeof name, "%.2s/%s.debug", wanted.build_id, wanted.build_id + 2);
    if (*wanted.build_id)
        contents = map_if_same(&wanted, root, "/.build-id", name);
    if (contents.bytes || !link || !realpath(path, name))
        return contents;

    const char *folder = dirname(name);
    const char *const places[][2] = {{"", folder}, {folder, "/.debug"}, {root, folder}};

    for (size_t i = 0; i < COUNT(places) && !contents.bytes; i++)
        contents = map_if_same(&wanted, places[i][0], places[i][1], link);
    return contents;
}

/* Only the addresses of code are left to do: an offset into another section stands in place. */
static void relocate(uint8_t *copy, const Span *span, const Object *object)
{
    for (size_t i = 0; i < span->nfixups; i++) {
        const Fixup *fixup = &span->fixups[i];
        const uint64_t address =
            ((uint64_t)fixup->section << SECTION_SHIFT) + fixup->value + (uint64_t)fixup->addend;

        if (sections_find(&object->code, fixup->section) &&
            fixup->address + sizeof address <= span->size)
            memcpy(copy + fixup->address, &address, sizeof address);
    }
}

static void add_section(Buf *elf, Buf *headers, Elf64_Shdr header, const void *bytes)
{
    header.sh_offset = elf->length;
    buf_add(headers, &header, sizeof header);
    buf_add(elf, bytes, header.sh_size);
}

/* libdw reads only ELF, so the DWARF of Mach-O and COFF is handed to it in that form, with its
 * relocations done. */
static void wrap_dwarf(Buf *elf, const Object *object)
{
    Elf64_Ehdr header = {
        .e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
        .e_type = ET_EXEC,
        .e_version = EV_CURRENT,
        .e_ehsize = sizeof header,
        .e_shentsize = sizeof(Elf64_Shdr)};
    SCOPED(buf_free) Buf headers = {0}, names = {0};

    buf_add(elf, &header, sizeof header);
    buf_add(&headers, &(Elf64_Shdr){0}, sizeof(Elf64_Shdr));
    buf_putc(&names, '\0');
    /* Sections of a damaged file may overlap, and so outgrow it. */
    for (size_t i = 0; i < object->dwarf.count && elf->length <= object->contents.size; i++) {
        const Section *section = &object->dwarf.at[i];

        add_section(elf, &headers,
                    (Elf64_Shdr){.sh_name = (Elf64_Word)names.length,
                                 .sh_type = SHT_PROGBITS,
                                 .sh_size = section->span.size},
                    section->span.bytes);
        relocate((uint8_t *)elf->data + elf->length - section->span.size, &section->span, object);
        buf_add(&names, section->name, strlen(section->name) + 1);
    }
    header.e_shstrndx = (Elf64_Half)(headers.length / sizeof(Elf64_Shdr));
    header.e_shnum = (Elf64_Half)(header.e_shstrndx + 1);
    add_section(elf, &headers, (Elf64_Shdr){.sh_type = SHT_STRTAB, .sh_size = names.length},
                names.data);
    while (elf->length % sizeof(uint64_t) != 0)
        buf_putc(elf, '\0');
    header.e_shoff = elf->length;
    buf_add(elf, headers.data, headers.length);
    memcpy(elf->data, &header, sizeof header);
}

/* Apple's linker leaves the DWARF behind, and dsymutil gathers it in a bundle beside the file. */
static void find_bundle(DebugFile *file, const Object *object, const char *path)
{
    const char *slash = strrchr(path, '/');
    SCOPED(buf_free) Buf name = {0};
    Object bundle;

    buf_printf(&name, "%s.dSYM/Contents/Resources/DWARF/%s", path, slash ? slash + 1 : path);
    file->mapped = contents_map_path(buf_text(&name));
    if (!object_open(&bundle, file->mapped) && bundle.uuid &&
        memcmp(bundle.uuid, object->uuid, UUID_SIZE) == 0)
        wrap_dwarf(&file->wrapped, &bundle);
    object_close(&bundle);
}

Elf_Scn *elf_line_table(Elf *elf)
{
    Elf_Scn *table = elf_named_section(elf, ".debug_line");

    return table ? table : elf_named_section(elf, ".zdebug_line");
}

void debug_file_open(DebugFile *file, const Object *object, const char *path)
{
    *file = (DebugFile){0};
    if (object->format != OBJECT_ELF) {
        if (object->dwarf.count > 0)
            wrap_dwarf(&file->wrapped, object);
        else if (object->uuid)
            find_bundle(file, object, path);
        file->dwarf = (Contents){(uint8_t *)file->wrapped.data, file->wrapped.length};
    } else if (elf_line_table(object->elf)) {
        file->dwarf = object->contents;
    } else {
        file->dwarf = file->mapped = find_elf_file(object->elf, path);
        file->elf = contents_elf(file->mapped);
        elf_read_symbols(object, file->elf, &file->symbols);
        symbols_sort(&file->symbols);
    }
}

void debug_file_close(DebugFile *file)
{
    elf_end(file->elf);
    contents_unmap(file->mapped);
    free(file->symbols.at);
    buf_free(&file->wrapped);
}
