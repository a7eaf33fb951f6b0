/* What a symbolic run has stored, found again by address. Start from {0}; it owns its arrays. */
#ifndef SIMULATE_EFFECTS_STORES_H
#define SIMULATE_EFFECTS_STORES_H

#include "values.h"

typedef struct {
    Value address, base, data;
    int width;       /* in bytes, at least 1 */
    uint32_t access; /* the caller's own, as is the pass */
    uint32_t pass;
} Stored;

typedef struct {
    struct Chained *links; /* a store has one for each granule of memory that it touches */
    size_t nlinks, links_capacity;
    uint32_t *buckets; /* 1 + the newest link of each */
    size_t nbuckets, buckets_capacity;
} Stores;

/* Empties it, and sizes it for about `expected` stores. */
void stores_reset(Stores *stores, size_t expected);
void stores_add(Stores *stores, const Stored *stored);
/* The newest store to any of these bytes, or NULL. It is valid until the next change. */
const Stored *stores_find(const Stores *stores, Value address, int width);

#endif
