/* The regions and hints that an assembly file's comments and byte markers give. */
#ifndef DISASM_MARKERS_H
#define DISASM_MARKERS_H

#include "cmd/disasm/code/listing.h"

/* Steps from `first` up to `end`. */
typedef struct {
    const char *name; /* borrowed; "" if it has none */
    unsigned long line;
    size_t first, end;
} Region;

#define STILL_OPEN SIZE_MAX

/* Start from {0}. */
typedef struct {
    Region *regions; /* in the order in which they begin */
    size_t count, capacity;
    Map latest; /* by name, the index of the last region to begin */
    size_t *indices, indices_capacity;
    size_t nopen, open_sum; /* the sum of their indices tells which, when only one is open */
    bool are_ignored;       /* the flags choose the regions; hints still count */
} Markers;

/* Each marks the place after the listing's last step. */
void markers_begin(Markers *markers, const Listing *listing, const char *name, Place at);
void markers_end(Markers *markers, const Listing *listing, const char *name, Place at);
/* Acts on a comment, if it is a marker or a hint. */
void markers_read_comment(Markers *markers, Listing *listing, const char *comment, Place at);
void markers_free(Markers *markers);

#endif
