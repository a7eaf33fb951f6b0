#include "maps.h"

#include <fcntl.h>
#include <gelf.h>
#include <stdlib.h>
#include <unistd.h>

bool maps_file_address(const char *path, uint64_t offset, uint64_t *address)
{
    const int fd = open(path, O_RDONLY | O_NONBLOCK);
    Elf *elf = fd < 0 || !elf_version(EV_CURRENT) ? NULL : elf_begin(fd, ELF_C_READ, NULL);
    GElf_Phdr header;
    bool found = false;

    for (int i = 0; elf && !found && gelf_getphdr(elf, i, &header); i++) {
        found = header.p_type == PT_LOAD && (header.p_flags & PF_X) &&
                offset + PAGE > header.p_offset && offset < header.p_offset + header.p_filesz;
        *address = header.p_vaddr + offset - header.p_offset;
    }
    elf_end(elf);
    if (fd >= 0)
        close(fd);
    return found;
}

/* `rest` is a line's "OFFSET DEVICE INODE PATH", which tells a segment from all others. Where there
 * is no file to ask, addresses are taken to be offsets, as they are in most libraries. */
static void find_file(Maps *maps, const char *rest, Mapping *mapping)
{
    const char *path = strchr(rest, '/') ? strchr(rest, '/') : strstr(rest, "[vdso]");
    Mapping *first = path ? map_object(&maps->segments, TEXT_KEY(rest), sizeof *first) : NULL;

    if (!first)
        return;
    if (first->end == 0) {
        const bool has_no_file =
            *path == '[' || (strstr(path, " (deleted)") && !mapping->can_change);

        *first = *mapping;
        first->file_address = strtoull(rest, NULL, 16);
        if (has_no_file || maps_file_address(path, first->file_address, &first->file_address))
            first->file = map_find(&maps->segments, TEXT_KEY(rest))->key + (path - rest);
    }
    mapping->file = first->file;
    mapping->file_address = first->file_address;
    mapping->first_start = first->start;
}

void maps_read(Maps *maps, FILE *file)
{
    OWNED char *line = NULL;
    size_t capacity = 0;

    maps->count = 0;
    while (file && getline(&line, &capacity, file) > 0) {
        char *rest;
        const uint64_t start = strtoull(line, &rest, 16), end = strtoull(rest + 1, &rest, 16);

        rest[strcspn(rest, "\n")] = '\0';
        if (strlen(rest) < strlen(" r-xp ") || rest[3] != 'x')
            continue;
        RESERVE(maps->mappings, maps->capacity, maps->count + 1);
        maps->mappings[maps->count] =
            (Mapping){start, end, .can_change = rest[2] == 'w' || rest[4] == 's'};
        find_file(maps, rest + strlen(" r-xp "), &maps->mappings[maps->count++]);
    }
}

const Mapping *maps_find(const Maps *maps, uint64_t address)
{
    for (size_t i = 0; i < maps->count; i++)
        if (address >= maps->mappings[i].start && address < maps->mappings[i].end)
            return &maps->mappings[i];
    return NULL;
}

void maps_free(Maps *maps)
{
    free(maps->mappings);
    map_free(&maps->segments);
}
