/* The stream of instructions that disasm writes. */
#ifndef DISASM_ROWS_H
#define DISASM_ROWS_H

#include "cmd/disasm/code/listing.h"

#include "lib/tsv.h"

#define WHOLE_REGION "all"
#define UNNAMED_REGION "unnamed"

/* Start from {.out = tsv_writer(file)}. The header comes with the first row. */
typedef struct {
    TsvOut out;
    const char *file;
    bool names_files; /* regions are called FILE:NAME */
    bool has_header;
    Map names; /* of the file's regions so far */
    size_t *uses, uses_capacity;
    Buf region, scratch;
    size_t index;
    unsigned long regions;
} Rows;

void rows_start_file(Rows *rows, const char *file);
/* The whole listing as a block of hex, which was timed unrolled. Its name may occur again. */
void rows_put_block(Rows *rows, Listing *listing, const char *name);
/* Whether code at these addresses can give a region, so that it is worth decoding. */
bool rows_want(const Rows *rows, uint64_t start, uint64_t end);
/* The steps from `first` up to `end`: as one region, or a region for each innermost loop. */
void rows_put_code(Rows *rows, Listing *listing, const char *name, size_t first, size_t end,
                   bool loops);
/* Reports a file that gave no region. One without loops is no fault, and gets the header. */
void rows_found_nothing(Rows *rows, bool loops);
void rows_free(Rows *rows);

#endif
