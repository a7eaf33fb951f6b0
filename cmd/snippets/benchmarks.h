/* The snippets of one form: for its throughput, and for the latency of each pair of operands. */
#ifndef SNIPPETS_BENCHMARKS_H
#define SNIPPETS_BENCHMARKS_H

#include "operands.h"

typedef enum { PART_SUBJECT, PART_HELPER, PART_BREAKER } PartKind;

enum { PART_LIMIT = 128, UNKNOWN_LATENCY = -1 };

typedef struct {
    const Form *form;
    bool is_latency;
    const char *from, *to; /* the ports' names; "" for a throughput */
    const char *special;   /* the column `case` */
    int helper_latency;
    Buf setup, body;
    /* Each instruction of the body. */
    PartKind kinds[PART_LIMIT];
    size_t ends[PART_LIMIT];
    size_t nparts;
} Benchmark;

/* A benchmark is valid only during the call. */
typedef struct {
    void (*take)(void *context, const Benchmark *benchmark);
    void *context;
} Sink;

void write_throughput(const Operands *operands, Sink sink);
void write_latencies(const Operands *operands, Sink sink);

#endif
