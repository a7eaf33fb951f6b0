/* Source lines of an ELF file's code, from its DWARF line tables (versions 2 to 5). */
#ifndef DISASM_DWARF_H
#define DISASM_DWARF_H

#include "object.h"

typedef struct {
    size_t section; /* 0 unless the file is an object, whose sections all start at 0 */
    uint64_t address;
    size_t order;
    const char *file; /* in the Elf's memory; NULL where a run of code ends */
    uint64_t line;
} SourceLine;

typedef struct {
    SourceLine *lines;
    size_t count, capacity;
} SourceLines;

/* Reads what it can: code without a readable table has no lines. The caller frees `lines`. */
SourceLines dwarf_read_lines(Object *object);
/* The line in force at an address, or NULL. */
const SourceLine *dwarf_find_line(const SourceLines *table, size_t section, uint64_t address);

#endif
