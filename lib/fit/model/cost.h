/* The figures of an instruction that timings can confirm or correct, and their spelling. */
#ifndef FIT_COST_H
#define FIT_COST_H

#include "ports.h"

/* Reads and results are numbered as in LLVM: the explicit ones first, then the implicit. Those
 * beyond these limits keep what their class says. */
enum { READ_LIMIT = 16, RESULT_LIMIT = 8, ALL_READS = (1 << READ_LIMIT) - 1 };
enum { DECIMALS = 4 };

typedef enum { LATENCY, THROUGHPUT, QUANTITIES } Quantity;

/* The fields of a patch, in the order in which its rows must come. */
typedef enum {
    FIELD_LATENCY,
    FIELD_LATENCIES,
    FIELD_ADVANCES,
    FIELD_UOPS,
    FIELD_RESOURCES,
    FIELD_COUNT
} Field;
extern const char *const field_names[FIELD_COUNT];

/* The cycles by which reads are needed late, whatever wrote them. */
typedef struct {
    uint16_t known; /* a bit for each read; the others keep the class's advances */
    int16_t cycles[READ_LIMIT];
} Advances;

typedef struct {
    int16_t count; /* 0: the class's own, as a `latency` row leaves them */
    int16_t cycles[RESULT_LIMIT];
} Latencies;

/* It amends a class, which the functions below take beside it. */
typedef struct {
    double latency; /* the longest; it may be an average, and is negative if unknown */
    Latencies results;
    Advances advances;
    Ports ports;
} Cost;

Cost cost_of_class(const Model *model, const SchedClass *class);

static inline Quantity field_quantity(Field field)
{
    return field < FIELD_UOPS ? LATENCY : THROUGHPUT;
}

bool field_equal(Field field, const Cost *a, const Cost *b);
void field_copy(Field field, Cost *to, const Cost *from);
/* Whether they are equal in every field of the quantity. */
bool costs_agree(Quantity quantity, const Cost *a, const Cost *b);
/* Appends the field's value as a patch has it; nothing for an empty list. */
void field_spell(Field field, const Model *model, const SchedClass *class, const Cost *cost,
                 Buf *text);

int result_latency(const SchedClass *class, size_t result);
/* The cycles by which a read is late for that result of an instruction of the same class. */
int advance_between(const SchedClass *class, size_t read, size_t result);
int cost_result(const SchedClass *class, const Cost *cost, size_t result);
int cost_advance(const SchedClass *class, const Cost *cost, size_t read, size_t result);
/* The longest way from one of a set of reads to one of a set of results, in cycles. */
int cost_path(const SchedClass *class, const Cost *cost, uint64_t reads, uint64_t results);

/* Append to a list of words, or of key=value, joined by spaces. */
void list_add_word(Buf *list, const char *word);
void list_add_pair(Buf *list, const char *key, double value);

#endif
