/* The samples that `perf script` prints, and where they lie in a binary. */
#ifndef DISASM_PERF_H
#define DISASM_PERF_H

#include "cmd/disasm/input.h"

/* All the samples at one address. */
typedef struct {
    uint64_t address; /* in the process, unless it is an offset */
    bool is_offset;   /* in the file, by an mmap event */
    double weight;
    const char *symbol; /* NULL unless perf gave a name and an offset from it */
    uint64_t symbol_offset;
} PerfSample;

typedef struct {
    uint64_t start, size, offset;
} PerfMapping;

/* The samples in the files of one base name. */
typedef struct {
    PerfSample *samples;
    Map indices; /* of the samples, by address */
    PerfMapping *mappings;
    size_t count, nmappings;
} PerfFile;

/* Owns everything. Start from {0}. */
typedef struct {
    Map files; /* PerfFile, by base name; "" has the samples that perf gave only a function */
    double total, kernel;
    Arena arena;
} PerfProfile;

/* Reports the lines that it cannot read. */
void perf_read(PerfProfile *profile, Lines *lines);
void perf_free(PerfProfile *profile);

/* The samples at the addresses that one binary has for them, in order; the caller frees them.
 * It reports a file that has none. */
Sample *samples_of_file(const PerfProfile *profile, const Request *request, const char *path,
                        size_t *count);

#endif
