/* Ordinary C loops, all with one signature so that one driver can time them. */
#ifndef KERNELS_H
#define KERNELS_H

#include <stddef.h>
#include <stdint.h>

/* What the two inputs hold. The output starts out the same. */
typedef enum { BYTES, INTEGERS, INDICES, FLOATS, DOUBLES, TEXT, LIST } Contents;

/* `k` is 7: a number that the compiler does not know. */
typedef uint64_t Function(void *restrict out, const void *restrict first,
                          const void *restrict second, size_t n, uint32_t k);

typedef struct {
    const char *name;
    Function *function;
    Contents contents;
    size_t footprint; /* bytes of all its arrays for each element */
} Kernel;

typedef struct Node {
    const struct Node *next;
    uint64_t value;
} Node;

extern uint32_t table[256];

#endif
