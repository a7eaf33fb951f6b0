/* The order among loads and stores. They form batches: a store or a barrier is one by itself, and
 * loads share one until a store comes or all of them have issued. An op waits for whole batches. */
#ifndef SIMULATE_ORDER_H
#define SIMULATE_ORDER_H

#include "ports.h"

typedef struct {
    struct Waiter *waiters;
    int unissued;
    Cycle opened;
    Cycle issued, done; /* the latest among the members so far */
    int64_t slowest;    /* the number of the op that set `done` */
} Batch;

/* Batches are numbered from 1, and kept in a ring that outlasts any op in flight. */
typedef struct {
    Batch *ring;
    size_t room;
    uint64_t mask, count;
    uint64_t load, store, load_barrier, store_barrier; /* the latest of each, or 0 */
    bool alias;
} Order;

/* An op waits until all of a batch has issued or, if it needs the data, has executed. */
typedef struct {
    Batch *batch;
    bool data;
} Precedent;

enum { PRECEDENT_LIMIT = 3 };

void order_reset(Order *order, int64_t window, bool alias);
/* What an op with these OP_* flags must wait for, if it comes next. Returns how many. */
size_t order_precedents(const Order *order, uint32_t flags, Cycle now,
                        Precedent precedents[PRECEDENT_LIMIT]);
/* Adds the op to its batch; *opens tells whether that is a new one. */
Batch *order_join(Order *order, uint32_t flags, Cycle now, bool *opens);

/* Op number `number` has issued. Returns whether it was the last of its batch to do so. */
static inline bool batch_issue(Batch *batch, int64_t number, Cycle now, Cycle done)
{
    batch->issued = now;
    if (done > batch->done) {
        batch->done = done;
        batch->slowest = number;
    }
    return --batch->unissued == 0;
}

#endif
