/* What the gates on loops and on whole runs share: the flags, and the kinds of field. */
#ifndef CYCLEDIFF_COMMON_H
#define CYCLEDIFF_COMMON_H

#include "lib/map.h"
#include "lib/tsv.h"

typedef struct {
    double tolerance;              /* in percent; NaN for the default */
    const char *old_cpu, *new_cpu; /* NULL, to compare each CPU with itself */
    const char *benchmark;
    bool keep;   /* a loop must not vanish */
    bool strict; /* no region may appear or vanish */
} Options;

/* A file's name without its folder, which differs between machines. The line is 0 if unknown. */
typedef struct {
    const char *file;
    size_t length;
    long line;
} SourceLine;

SourceLine parse_source_line(const char *source);
/* The CPU's entry in `cpus`. Letter case and stray spaces do not part equal CPUs. */
MapEntry *read_cpu(const Tsv *in, int column, Map *cpus);
/* A number that is not negative. An empty field is `unknown`, and any other a failure. */
double read_amount(const Tsv *in, int column, double unknown);
/* Appends a function's name as it stays from build to build: without the suffixes of the
 * compiler's clones, and without Rust's hashes. */
void add_stable_name(Buf *out, const char *text);

#endif
