#include "order.h"

#include "cmd/simulate/plan/plan.h"

void order_reset(Order *order, int64_t window, bool alias)
{
    size_t size = 8;

    while (size < 2 * (size_t)window + 2)
        size *= 2;
    RESERVE(order->ring, order->room, size);
    *order = (Order){.ring = order->ring, .room = order->room, .mask = size - 1, .alias = alias};
}

static Batch *batch_at(const Order *order, uint64_t number)
{
    return &order->ring[number & order->mask];
}

/* The number, or 0 if that batch has executed. */
static uint64_t pending(const Order *order, uint64_t number, Cycle now)
{
    const Batch *batch = batch_at(order, number);

    if (!number || order->count - number > order->mask)
        return 0;
    return batch->unissued || batch->done > now ? number : 0;
}

static uint64_t last_loads(const Order *order, Cycle now)
{
    const uint64_t loads = pending(order, order->load, now);
    return loads ? loads : pending(order, order->load_barrier, now);
}

static Precedent *precede(const Order *order, Precedent *next, uint64_t number, bool data)
{
    if (number)
        *next++ = (Precedent){batch_at(order, number), data};
    return next;
}

size_t order_precedents(const Order *order, uint32_t flags, Cycle now,
                        Precedent precedents[PRECEDENT_LIMIT])
{
    Precedent *next = precedents;

    if (flags & OP_STORE) {
        next = precede(order, next, last_loads(order, now), order->alias);
        next = precede(order, next, pending(order, order->store_barrier, now), true);
        if (order->store != order->store_barrier)
            next = precede(order, next, pending(order, order->store, now), order->alias);
        return (size_t)(next - precedents);
    }
    if (order->alias)
        next = precede(order, next, pending(order, order->store, now), true);
    if (flags & OP_LOAD_BARRIER)
        next = precede(order, next, last_loads(order, now), true);
    else
        next = precede(order, next, pending(order, order->load_barrier, now), true);
    return (size_t)(next - precedents);
}

static bool joins_last_loads(const Order *order, uint32_t flags)
{
    return !(flags & (OP_STORE | OP_LOAD_BARRIER)) && order->load > order->store &&
           order->load > order->load_barrier && batch_at(order, order->load)->unissued;
}

Batch *order_join(Order *order, uint32_t flags, Cycle now, bool *opens)
{
    *opens = !joins_last_loads(order, flags);
    if (*opens)
        *batch_at(order, ++order->count) = (Batch){.opened = now, .done = -1};
    if (flags & OP_STORE) {
        order->store = order->count;
        if (flags & OP_STORE_BARRIER)
            order->store_barrier = order->count;
    }
    if (flags & OP_LOAD) {
        order->load = order->count;
        if (flags & OP_LOAD_BARRIER)
            order->load_barrier = order->count;
    }

    Batch *batch = batch_at(order, order->count);
    batch->unissued++;
    return batch;
}
