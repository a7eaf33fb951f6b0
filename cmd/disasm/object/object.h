/* The code of an ELF file, with its symbols and relocations. */
#ifndef DISASM_OBJECT_H
#define DISASM_OBJECT_H

#include "cmd/disasm/input.h"

#include <gelf.h>

typedef struct {
    const char *name;
    Span span;
} Section;

/* The better name for an address sorts first. */
typedef enum { RANK_GLOBAL, RANK_WEAK, RANK_LOCAL, RANK_UNNAMED, RANK_DATA, RANK_LABEL } Rank;

typedef struct {
    const char *name; /* NULL for a function that only the unwinding tables know */
    size_t section;   /* an index into Object.sections */
    uint64_t address, size;
    Rank rank;
    bool is_resolver; /* an ifunc */
} Symbol;

/* It borrows the Elf, which holds the bytes and names, and owns the rest. */
typedef struct {
    Elf *elf;
    const Target *target;
    const char *isa;      /* from RISC-V's attributes, or NULL */
    bool has_damaged_isa; /* so isa is NULL */
    bool is_relocatable;
    Section *sections; /* those that hold code, by number */
    size_t nsections, sections_capacity;
    Symbol *symbols; /* those in code, by section, address and rank */
    size_t nsymbols, symbols_capacity;
    Arena arena;
} Object;

/* Returns NULL, or why the file cannot be used. Call object_close() in either case. */
const char *object_open(Object *object, Elf *elf);
void object_close(Object *object);

/* Any section's contents, unpacked, with its relocations; empty if there is none. */
Span object_named_span(Object *object, const char *name);

/* A little-endian number of up to 8 bytes. */
uint64_t read_little_endian(const uint8_t *bytes, size_t size);

#endif
