/* The stream of instructions that disasm writes. */
#ifndef DISASM_ROWS_H
#define DISASM_ROWS_H

#include "cmd/disasm/code/listing.h"

#include "lib/tsv.h"

#define WHOLE_REGION "all"
#define UNNAMED_REGION "unnamed"

typedef struct {
    uint64_t address;
    double share; /* percent of the profile */
} Sample;

typedef struct {
    uint64_t address;
    bool is_found; /* in a loop */
} AskedAddress;

/* Which code the flags ask for. It borrows its arrays. */
typedef struct {
    bool all_paths;
    AskedAddress *addresses; /* only the loops around these */
    size_t naddresses;
    bool has_profile;      /* so only code with samples */
    const Sample *samples; /* of the current file, in order of address */
    size_t nsamples;
} Selection;

/* Start from {.out = tsv_writer(file)}. The header comes with the first row. */
typedef struct {
    TsvOut out;
    const char *file;
    bool names_files; /* regions are called FILE:NAME */
    Selection selection;
    const char *run; /* where the time of a profiled run went; may be NULL */
    bool has_header;
    Map names; /* to the number of the file's regions that have each */
    Buf unique, region, loop, scratch;
    unsigned long regions;
} Rows;

/* What holds for a whole region. Each but the name may be 0 or NULL. */
typedef struct {
    const char *name;
    const char *repeat; /* NULL for "loop" */
    const char *assumes;
    bool has_share;
    double share;
    bool is_path; /* the steps are in the order in which they run, and tell what is taken */
    const char *loop;
    uint64_t paths, trips;
    double weight;
} Heading;

void rows_start_file(Rows *rows, const char *file);
/* The second of one name in a file is called NAME#2, and so on. Valid until the next call. */
const char *rows_unique_name(Rows *rows, const char *name);
/* Bytes that do not decode are reported; an error from the assembler has been. */
void rows_put_region(Rows *rows, Listing *listing, const Heading *heading, const Step *steps,
                     size_t count);
/* The whole listing as a block of hex, which was timed unrolled. Its name may occur again. */
void rows_put_block(Rows *rows, Listing *listing, const char *name);
void rows_put_header(Rows *rows);
void rows_close(Rows *rows);

/* These are in regions.c. */

/* Whether code at these addresses can give a region, so that it is worth decoding. */
bool rows_want(const Rows *rows, uint64_t start, uint64_t end);
/* The steps from `first` up to `end`: as one region, or a region for each loop or path. */
void rows_put_code(Rows *rows, Listing *listing, const char *name, size_t first, size_t end,
                   bool loops);
/* Reports a file that gave no region. One without loops is no fault, and gets the header. */
void rows_found_nothing(Rows *rows, bool loops);

#endif
