/* An object, executable or library in any format: its sections, symbols and relocations. */
#ifndef DISASM_OBJECT_H
#define DISASM_OBJECT_H

#include "cmd/disasm/code/listing.h"
#include "contents.h"

/* A relocatable file's sections may all start at 0, so DWARF gets their numbers in these bits. */
enum { SECTION_SHIFT = 32 };
enum { UUID_SIZE = 16 };

typedef enum { OBJECT_NONE, OBJECT_ELF, OBJECT_MACH_O, OBJECT_COFF } ObjectFormat;

typedef struct {
    Span span;
    const char *name;
} Section;

typedef struct {
    Section *at; /* by number */
    size_t count;
} Sections;

/* The better name for an address sorts first. */
typedef enum { RANK_GLOBAL, RANK_WEAK, RANK_LOCAL, RANK_UNNAMED, RANK_DATA, RANK_LABEL } Rank;

typedef struct {
    const char *name;       /* NULL for a function or for data that has none */
    size_t section;         /* an index into Object.code */
    uint64_t address, size; /* the size is 0 if the file does not tell it */
    Rank rank;
    bool is_resolver; /* an ifunc */
} Symbol;

typedef struct {
    Symbol *at; /* by section, address and rank */
    size_t count;
} Symbols;

/* It borrows the contents, which hold the bytes and names, and owns the rest. */
typedef struct {
    Contents contents;
    ObjectFormat format;
    Elf *elf; /* or NULL */
    const Target *target;
    const char *isa;      /* from RISC-V's attributes, or NULL */
    bool has_damaged_isa; /* so isa is NULL */
    bool is_relocatable;
    const uint8_t *uuid; /* Mach-O's, or NULL */
    Sections code, data;
    Sections dwarf;  /* named as in ELF, which itself leaves this empty */
    Symbols symbols; /* those in code */
    Symbols stubs;   /* code that jumps into a shared library, under the name that it goes to */
    Arena arena;
} Object;

/* Sections must come in the order of their numbers. */
Section *sections_add(Sections *sections, const char *name, Span span);
Section *sections_find(const Sections *sections, size_t number);
/* Ignores a symbol that is not in `section`, which is of the object's code or NULL. */
void symbols_add(Symbols *symbols, const Object *object, const Section *section, Symbol symbol);
/* Adds one to a linked file, in whichever section of code holds its address. */
void object_add_symbol(Object *object, Symbol symbol);
/* By place, and then with the better name first. */
int symbols_compare(const void *a, const void *b);
void symbols_sort(Symbols *symbols);
/* Sorts fixups that last as long as the object, and gives them to the span. */
void span_take_fixups(Span *span, Fixup *fixups, size_t count);
/* A symbol as a fixup names it. */
const char *fixup_name(Object *object, const char *symbol);

/* The code or data at an address, or NULL. Only a relocatable file needs the section's number. */
const Section *object_section_at(const Object *object, const Sections *sections, size_t number,
                                 uint64_t address);
/* The index of the first symbol at or after an address. */
size_t symbols_before(const Symbols *symbols, size_t section, uint64_t address);
/* One without a size lasts until the next function. */
uint64_t symbol_end(const Object *object, const Symbols *symbols, const Symbol *symbol);

static inline bool symbol_is_function(const Symbol *symbol)
{
    return symbol->rank <= RANK_UNNAMED;
}

#endif
