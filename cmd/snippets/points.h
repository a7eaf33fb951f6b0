/* Writes benchmarks as a stream of points. Each instruction is named by decoding its bytes, so a
 * row says what will really run. */
#ifndef SNIPPETS_POINTS_H
#define SNIPPETS_POINTS_H

#include "lib/tsv.h"
#include "target.h"

typedef enum { PART_SUBJECT, PART_HELPER, PART_BREAKER, PART_BLOCKER } PartKind;

enum { PART_LIMIT = 256, UNKNOWN_LATENCY = -1 };

typedef struct {
    const Form *form;
    const char *from, *to; /* the ports' names; NULL unless it is a latency */
    const char *special;   /* the column `case`; NULL for the name of the form's variety */
    int helper_latency;
    const char *blocked; /* the set of ports; NULL unless the mode is uops */
    const Form *blocker; /* or NULL */
    unsigned nblockers;  /* after each copy; 0 if the blocker is what is timed */
    Buf setup, body;
    uint32_t is_set[FILE_COUNT], on_chain[FILE_COUNT]; /* a bit for each register */
    /* Each instruction of the body. */
    PartKind kinds[PART_LIMIT];
    size_t ends[PART_LIMIT];
    size_t nparts;
} Benchmark;

typedef struct {
    Machine *machine;
    TsvOut out;
    size_t ncolumns;
    unsigned long count;
    Buf instructions, lists[PART_BLOCKER + 1], code, text;
} PointWriter;

/* Writes the header, which has the columns of uops points if `blocks`. */
void points_open(PointWriter *writer, Machine *machine, bool blocks);
/* It drops a benchmark whose registers make its bytes another opcode. */
void points_write(PointWriter *writer, const Benchmark *benchmark);
/* Points that probe a core's structure, but for those with an instruction that the CPU lacks. Their
 * code comes from probes/ARCH.tsv among the models, which contrib/probes/assemble writes. */
void write_probes(PointWriter *writer);
void points_close(PointWriter *writer);

#endif
