/* Where a function lies in a running process. */
#ifndef TRACE_SYMBOLS_H
#define TRACE_SYMBOLS_H

#include "cmd/trace/process/maps.h"

#include "lib/text.h"

/* Start from {.nearest.word = the function's name, mangled or not}. */
typedef struct {
    Nearest nearest;
    Map files;       /* what each has, by path */
    bool is_defined; /* in some file so far */
    Arena arena;
} SymbolFinder;

typedef struct {
    uint64_t function; /* 0 if no file that is mapped has it */
    uint64_t loader;   /* what the dynamic linker calls when it has mapped more; may be 0 */
} Entries;

Entries symbols_find(SymbolFinder *finder, const Maps *maps);
void symbols_free(SymbolFinder *finder);

#endif
