/* The parts of a region's name, such as "scale.constprop.0:loop2:path3". */
#ifndef CYCLEDIFF_NAMES_H
#define CYCLEDIFF_NAMES_H

#include "lib/mem.h"

#include <stdbool.h>

typedef enum { NAME_OTHER, NAME_LOOP, NAME_OUTER_LOOP } NameKind;

typedef struct {
    NameKind kind;
    size_t function; /* the length of "scale.constprop.0"; the whole name's unless it is a loop */
    size_t loop;     /* the length of "scale.constprop.0:loop2" */
    bool further_path;
} RegionName;

RegionName name_parts(const char *name);

/* Appends a function's symbol without what changes from build to build: the suffixes of the
 * compiler's clones, and Rust's hashes. */
void add_stable_name(Buf *out, const char *symbol, size_t length);

#endif
