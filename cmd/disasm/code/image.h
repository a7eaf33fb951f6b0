/* The bytes of a file, and what control flow may ask about those outside the function at hand. */
#ifndef DISASM_IMAGE_H
#define DISASM_IMAGE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A relocation, by address. */
typedef struct {
    uint64_t address;
    const char *symbol;
    int64_t addend;
    size_t section; /* the symbol's, by its number in the file; 0 if it is undefined */
    uint64_t value; /* the symbol's */
} Fixup;

/* A section's bytes. It borrows them, and its fixups, which are in order of address. */
typedef struct {
    const uint8_t *bytes;
    uint64_t address;
    size_t size;
    const Fixup *fixups;
    size_t nfixups;
    size_t section;
    uint64_t alignment; /* the power of two modulo which its addresses are real; 0 if unknown */
    uint64_t load_bias; /* how far it ran from its addresses in the file, which its text shows */
} Span;

static inline bool span_holds(const Span *span, uint64_t address)
{
    return address - span->address < span->size;
}

typedef struct {
    const char *name; /* as the file spells it; NULL if only the unwinding tables know it */
    uint64_t start, end;
} Function;

/* What the compiler made an instruction from. Each may be 0 or NULL. */
typedef struct {
    const char *function; /* demangled */
    const char *file;
    uint64_t line;
    const char *callers; /* where it was inlined, as "a.h:3 < b.c:9" */
} Origin;

/* Any of the calls may be NULL. A span or a name lasts as long as the file is open, and an
 * Origin's texts at least until the next call. */
typedef struct {
    void *file;
    /* The code or data that holds an address, or NULL. `section` counts only in a file that is
     * not linked yet. */
    const Span *(*span)(void *file, size_t section, uint64_t address);
    /* False if no function holds the address. A PLT stub has the name of what it leads to. */
    bool (*function)(void *file, const Span *span, uint64_t address, Function *found);
    Origin (*origin)(void *file, const Span *span, uint64_t address);
} Image;

#endif
