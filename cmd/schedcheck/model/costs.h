/* The figures of a class that measurements can confirm or correct, and their spelling. */
#ifndef SCHEDCHECK_COSTS_H
#define SCHEDCHECK_COSTS_H

#include "records.h"

enum { DECIMALS = 4 };

typedef struct {
    double latency; /* whole, unless a patch gives an average; negative if unknown */
    int uops;
    int cycles[RESOURCE_LIMIT]; /* as class_own_cycles() */
} Costs;

Costs class_costs(const Model *model, const Records *records, const SchedClass *class);

/* Reads and results are numbered as in LLVM: the explicit ones first, then the implicit. */
int result_latency(const SchedClass *class, size_t result);
/* The cycles by which a read is late for that result of an instruction of the same class. */
int advance_between(const SchedClass *class, size_t read, size_t result);
/* The longest way from one of a set of reads to one of a set of results, in cycles. */
int path_latency(const SchedClass *class, uint64_t reads, uint64_t results);

/* Append to a list of words, or of key=value, joined by spaces. */
void list_add_word(Buf *list, const char *word);
void list_add_pair(Buf *list, const char *key, double value);
void list_add_cycles(Buf *list, const Model *model, const int cycles[RESOURCE_LIMIT]);
/* As a patch spells them. */
void list_add_latencies(Buf *list, const SchedClass *class);
void list_add_advances(Buf *list, const SchedClass *class);

#endif
