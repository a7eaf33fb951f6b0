/* The order among loads and stores as LLVM's MCA library keeps it, knowing no address. They form
 * groups: a store or a barrier is one by itself, and loads share one until a store or a barrier
 * comes or all of them have issued. An op waits for whole groups:
 *
 *   - a store for the newest loads and the newest store to issue, or with may_alias to finish;
 *   - a load, with may_alias, for the newest store to finish;
 *   - each for the newest barrier of its kind to finish, and a load barrier for the newest loads.
 *
 * effects/memory.c orders by address instead, with edges. Groups cannot be edges, because which
 * loads share one depends on when they issue. */
#ifndef SIMULATE_ORDER_H
#define SIMULATE_ORDER_H

#include "ports.h"

typedef struct {
    struct Waiter *waiters;
    int unissued;
    Cycle opened;
    Cycle issued, done; /* the latest among the members so far */
    int64_t slowest;    /* the number of the op that set `done` */
} MemoryGroup;

/* Groups are numbered from 1, and kept in a ring that outlasts any op in flight. */
typedef struct {
    MemoryGroup *ring;
    size_t room;
    uint64_t mask, count;
    uint64_t load, store, load_barrier, store_barrier; /* the newest of each, or 0 */
    bool alias;
} MemoryOrder;

/* An op waits until all of a group has issued or, if it needs the data, has executed. */
typedef struct {
    MemoryGroup *group;
    bool data;
} Predecessor;

enum { PREDECESSOR_LIMIT = 3 };

void order_reset(MemoryOrder *order, int64_t window, bool alias);
/* What an op with these OP_* flags must wait for, if it comes next. Returns how many. */
size_t order_predecessors(const MemoryOrder *order, uint32_t flags, Cycle now,
                          Predecessor predecessors[PREDECESSOR_LIMIT]);
/* Adds the op to its group; *opens tells whether that is a new one. */
MemoryGroup *order_join(MemoryOrder *order, uint32_t flags, Cycle now, bool *opens);

/* Op number `number` has issued. Returns whether it was the last of its group to do so. */
static inline bool group_issue(MemoryGroup *group, int64_t number, Cycle now, Cycle done)
{
    group->issued = now;
    if (done > group->done) {
        group->done = done;
        group->slowest = number;
    }
    return --group->unissued == 0;
}

#endif
