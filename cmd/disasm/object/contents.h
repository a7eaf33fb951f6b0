/* The bytes of a binary file. */
#ifndef DISASM_CONTENTS_H
#define DISASM_CONTENTS_H

#include "cmd/disasm/code/image.h"

#include <gelf.h>
#include <stdbool.h>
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

/* The readers see a file only through these, which give {0}, 0 or "" for what it lacks. */
Contents contents_part(Contents contents, uint64_t offset, uint64_t size);
Contents contents_from(Contents contents, uint64_t offset);
/* Little-endian, of up to 8 bytes. */
uint64_t contents_number(Contents contents, uint64_t offset, size_t size);
const char *contents_string(Contents contents, uint64_t offset);
bool contents_start_with(Contents contents, const char *magic);

/* The low bits as a signed number, modulo 2^64. */
uint64_t sign_extend(uint64_t value, size_t bits);
Contents span_contents(const Span *span);
uint64_t span_signed(const Span *span, uint64_t offset, size_t size);

#endif
