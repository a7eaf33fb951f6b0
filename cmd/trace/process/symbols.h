/* Where a function lies in a running process. */
#ifndef TRACE_SYMBOLS_H
#define TRACE_SYMBOLS_H

#include "maps.h"

#include "lib/text.h"

/* Start from {.nearest.word = the function's name, mangled or not}, and free `files`. */
typedef struct {
    Nearest nearest;
    Map files;       /* what each has, by path */
    bool is_defined; /* in some file so far */
    bool was_called; /* for the caller to set */
} SymbolFinder;

typedef struct {
    uint64_t address; /* 0 if no file that is mapped has it */
    bool is_resolver; /* of an ifunc, such as memcpy: it returns the function's address */
} Entry;

Entry symbols_find(SymbolFinder *finder, const Mapping mappings[], size_t count);
/* Fails, with the likely cause, unless `was_called` is set. */
void symbols_check_called(const SymbolFinder *finder, bool is_partial);

#endif
