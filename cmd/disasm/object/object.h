/* The code of an ELF file, with its symbols and relocations. */
#ifndef DISASM_OBJECT_H
#define DISASM_OBJECT_H

#include "cmd/disasm/code/listing.h"
#include "contents.h"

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

/* It borrows the contents, which hold the bytes and names, and owns the rest. */
typedef struct {
    Contents contents;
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
const char *object_open(Object *object, Contents contents);
void object_close(Object *object);

/* The code at an address, or NULL. Only a relocatable file needs the section's number. */
const Section *object_section_at(const Object *object, size_t number, uint64_t address);
Elf_Scn *elf_named_section(Elf *elf, const char *name, GElf_Shdr *header);

#endif
