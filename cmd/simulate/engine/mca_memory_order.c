#include "mca_memory_order.h"

#include "cmd/simulate/plan/plan.h"

void order_reset(MemoryOrder *order, int64_t window, bool alias)
{
    const size_t size = power_of_two(2 * (size_t)window + 2);
    RESERVE(order->ring, order->room, size);
    *order =
        (MemoryOrder){.ring = order->ring, .room = order->room, .mask = size - 1, .alias = alias};
}

static MemoryGroup *group_at(const MemoryOrder *order, uint64_t number)
{
    return &order->ring[number & order->mask];
}

static bool pending(const MemoryOrder *order, uint64_t number, Cycle now)
{
    const MemoryGroup *group = group_at(order, number);

    return number && order->count - number <= order->mask && (group->unissued || group->done > now);
}

size_t order_predecessors(const MemoryOrder *order, uint32_t flags, Cycle now,
                          Predecessor predecessors[PREDECESSOR_LIMIT])
{
    const bool stores = flags & OP_STORE, alias = order->alias;
    const uint64_t loads = pending(order, order->load, now) ? order->load : order->load_barrier;
    const struct {
        bool applies, data;
        uint64_t group;
    } rules[] = {
        {stores, alias, loads},
        {stores, true, order->store_barrier},
        {stores ? order->store != order->store_barrier : alias, alias, order->store},
        {!stores, true, flags & OP_LOAD_BARRIER ? loads : order->load_barrier},
    };
    size_t count = 0;

    for (size_t i = 0; i < COUNT(rules); i++)
        if (rules[i].applies && pending(order, rules[i].group, now))
            predecessors[count++] = (Predecessor){group_at(order, rules[i].group), rules[i].data};
    return count;
}

static uint64_t newest(uint64_t before, uint64_t group, uint32_t flags, uint32_t kind)
{
    return (flags & kind) == kind ? group : before;
}

MemoryGroup *order_join(MemoryOrder *order, uint32_t flags, Cycle now, bool *opens)
{
    *opens = flags & (OP_STORE | OP_LOAD_BARRIER) || order->load <= order->store ||
             order->load <= order->load_barrier || !group_at(order, order->load)->unissued;
    const uint64_t number = order->count += *opens;
    MemoryGroup *group = group_at(order, number);

    if (*opens)
        *group = (MemoryGroup){.opened = now, .done = -1};
    group->unissued++;
    order->load = newest(order->load, number, flags, OP_LOAD);
    order->store = newest(order->store, number, flags, OP_STORE);
    order->load_barrier = newest(order->load_barrier, number, flags, OP_LOAD | OP_LOAD_BARRIER);
    order->store_barrier = newest(order->store_barrier, number, flags, OP_STORE | OP_STORE_BARRIER);
    return group;
}
