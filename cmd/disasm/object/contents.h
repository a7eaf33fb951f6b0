/* The bytes of a binary file. */
#ifndef DISASM_CONTENTS_H
#define DISASM_CONTENTS_H

#include <gelf.h>
#include <stdint.h>

/* They are a private copy, which libelf and libdw write to. Absent contents are {0}. */
typedef struct {
    uint8_t *bytes;
    size_t size;
} Contents;

/* Each gives {0} for anything but a regular file with some bytes. */
Contents contents_map(int fd);
Contents contents_map_path(const char *path);
void contents_unmap(Contents contents);

/* NULL or a handle for elf_end(). */
Elf *contents_elf(Contents contents);
/* A number of up to 8 bytes. */
uint64_t read_little_endian(const uint8_t *bytes, size_t size);

#endif
