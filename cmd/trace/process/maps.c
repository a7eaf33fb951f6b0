#include "maps.h"

#include <fcntl.h>
#include <gelf.h>
#include <stdlib.h>
#include <unistd.h>

/* False unless the offset is in, or on the first page of, executable code of an ELF file. */
static bool address_of_offset(const char *path, uint64_t offset, uint64_t *address)
{
    enum { PAGE = 4096 };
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

/* `rest` is a line's "OFFSET DEVICE INODE PATH", which tells a segment from all others. */
static const Segment *find_segment(Maps *maps, const char *rest, uint64_t start)
{
    const char *path = strchr(rest, '/');
    const size_t known = maps->segments.count;
    Segment segment = {.first_start = start};

    if (!path)
        return NULL;

    MapEntry *entry = map_add(&maps->segments, rest, strlen(rest));

    segment.path = entry->key + (path - rest);
    if (maps->segments.count > known &&
        address_of_offset(path, strtoull(rest, NULL, 16), &segment.file_address))
        entry->value = arena_copy(&maps->arena, &segment, sizeof segment);
    return entry->value;
}

void maps_read(Maps *maps, const Thread *thread)
{
    char path[64], *line = NULL;
    size_t capacity = 0;

    snprintf(path, sizeof path, "/proc/%d/maps", thread->id);

    FILE *file = fopen(path, "r");

    maps->count = 0;
    while (file && getline(&line, &capacity, file) > 0) {
        char *rest;
        const uint64_t start = strtoull(line, &rest, 16), end = strtoull(rest + 1, &rest, 16);

        rest[strcspn(rest, "\n")] = '\0';
        if (strlen(rest) < strlen(" r-xp ") || rest[3] != 'x')
            continue;
        RESERVE(maps->mappings, maps->capacity, maps->count + 1);
        maps->mappings[maps->count++] =
            (Mapping){start, end, find_segment(maps, rest + strlen(" r-xp "), start)};
    }
    free(line);
    if (file)
        fclose(file);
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
    arena_free(&maps->arena);
}
