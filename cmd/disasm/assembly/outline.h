/* Code that came as text: its steps, functions and markers, and which of them become regions. */
#ifndef DISASM_OUTLINE_H
#define DISASM_OUTLINE_H

#include "cmd/disasm/code/wanted.h"
#include "cmd/disasm/output/rows.h"

#define STILL_OPEN SIZE_MAX

/* Steps from `first` up to `end`. */
typedef struct {
    const char *name; /* borrowed; "" if it has none */
    unsigned long line;
    size_t first, end;
} Region;

/* From this step on, addresses are real modulo `alignment`. */
typedef struct {
    uint64_t first, alignment;
} Stretch;

typedef struct {
    Region *regions; /* in the order in which they begin */
    size_t count;
    Map latest;             /* by name, the index of the last region to begin */
    size_t nopen, open_sum; /* the sum of their indices tells which, when only one is open */
} Markers;

/* A file may come in several pieces, each from outline_start() to outline_put(). */
typedef struct {
    const Request *request;
    Rows *rows;
    bool is_mach_o;
    bool has_functions; /* they are the regions, unless markers or flags say otherwise */
    Listing listing;
    Markers markers;
    Region *functions; /* the first is the code before any */
    Stretch *stretches;
    size_t nfunctions, nstretches;
    Wanted wanted;
    unsigned long regions_before;
    Arena names;
} Outline;

/* `isa` is as for request_listing(). */
Outline outline_open(const Request *request, Rows *rows, const Target *target, const char *isa);
void outline_start(Outline *outline, Span span);
/* The addresses that steps jump or branch to, as the keys of a map that the caller frees. */
Map outline_jump_targets(const Outline *outline);
/* A function starts at a step of the listing, or at its end. The name is borrowed. */
void outline_function(Outline *outline, const char *name, size_t first);
/* Takes from each function the filler after its last jump or return. */
void outline_trim(Outline *outline);
/* For the steps that are added next. */
void outline_align(Outline *outline, uint64_t alignment);
void outline_put(Outline *outline);
/* Reports what the flags asked for in vain. */
void outline_close(Outline *outline);

/* Each marks the place after the last step, unless the flags choose the regions. */
void markers_begin(Outline *outline, const char *name, unsigned long line);
void markers_end(Outline *outline, const char *name, unsigned long line);
/* Acts on a comment, if it is a marker or a hint. */
void markers_read_comment(Outline *outline, const char *comment, unsigned long line);
void markers_clear(Markers *markers);

#endif
