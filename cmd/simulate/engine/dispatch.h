/* The dispatch stage: ops take their entries in order, and are linked to their producers. */
#ifndef SIMULATE_DISPATCH_H
#define SIMULATE_DISPATCH_H

#include "issue.h"

/* An op's rank is its number less its users, and of two equal ranks the older op goes first. */
#define RANK_STEP (INT64_C(1) << 24)

/* Why dispatch ended in a cycle. */
typedef enum { OUT_OF_SLOTS, OUT_OF_CREDIT, OUT_OF_ROOM, OUT_OF_OPS } Halt;

static inline void add_users(Slot *producer, int users)
{
    Node *node = &producer->node;

    node->rank -= users * (RANK_STEP - 1);
    if (node->previous->rank > node->rank) {
        unlink_node(node);
        insert_sorted(node->previous, node);
    }
}

static inline void link_producers(Core *core, Slot *slot, int64_t number)
{
    const Step *step = slot->step;
    Cycle ready = core->now;

    for (const Link *link = step->links, *end = link + step->nlinks; link < end; link++) {
        const int64_t from = number - link->back;
        Slot *producer = slot_at(core, from);

        if (from < 0)
            continue;
        if (producer->issued == NEVER) {
            wait_in(core, &producer->waiters, slot, link->delay);
            add_users(producer, link->users);
        } else {
            ready = later(ready, link_release(core, link, from));
        }
    }
    slot->ready = slot->floor = ready;
}

static inline void link_memory(Core *core, Slot *slot)
{
    const uint32_t flags = slot->step->flags;
    Predecessor predecessors[PREDECESSOR_LIMIT];
    const size_t count = order_predecessors(&core->order, flags, core->now, predecessors);

    for (size_t i = 0; i < count; i++) {
        MemoryGroup *group = predecessors[i].group;

        if (group->unissued)
            wait_in(core, &group->waiters, slot, predecessors[i].data);
        else if (predecessors[i].data)
            slot->ready = later(slot->ready, group->done);
    }
    if (core->observer && core->observer->bottleneck)
        bottleneck_predecessors(core->observer->bottleneck, core, slot, predecessors, count);
    slot->group = order_join(&core->order, flags, core->now, &slot->opens_group);
}

/* The op is counted until it issues, which the depth of the pipeline delays. */
static inline void assign_port(Core *core, Slot *slot, int position)
{
    const Machine *machine = core->plan->machine;
    const Usage *usage = slot->step->usage;

    if (usage->options)
        usage = usage->narrowed[choose_port(&core->assignment, machine, usage->options, position)];
    slot->queue = &core->scheduler.queues[usage->id];
    lane_report(&core->assignment.lanes[usage->port], 1, 1 + machine->params[PARAM_COUNT_DELAY]);
    slot->floor = slot->ready = later(slot->ready, core->now + machine->params[PARAM_ISSUE_DELAY]);
}

/* `position`: its slot in the cycle. */
static inline void dispatch_one(Core *core, const Step *step, int position)
{
    const int64_t number = core->rob.tail++;
    Slot *slot = slot_at(core, number);

    slot->node.rank = number * RANK_STEP;
    slot->node.previous = &slot->node;
    slot->step = step;
    slot->queue = &core->scheduler.queues[step->usage_id];
    slot->issued = slot->done = NEVER;
    slot->waiters = NULL;
    slot->missing = 0;
    core->dispatch.step = step->next;
    core->front.credit -= step->fetch_cost;
    core->dispatch.room.words[0] -= step->takes.words[0];
    core->dispatch.room.words[1] -= step->takes.words[1];
    ports_enter_buffers(&core->ports, step->usage);
    link_producers(core, slot, number);
    if (step->flags & STEP_ASSIGNED)
        assign_port(core, slot, position);
    if (core->observer)
        observer_dispatch(core, slot);
    if (step->flags & STEP_ORDERED)
        link_memory(core, slot);

    if (slot->missing)
        return;
    if (step->flags & STEP_IMMEDIATE && slot->ready <= core->now &&
        ports_accept(&core->ports, slot->queue->usage))
        issue(core, slot, slot->queue->usage);
    else
        schedule(core, slot, core->now + 1); /* this cycle's issue is over */
}

/* Dispatches ops below number `limit`. */
static inline Halt dispatch(Core *core, int64_t limit, int width)
{
    const int spilt = MIN(core->dispatch.carry, width);
    int left = width - spilt;

    core->dispatch.carry -= spilt;
    if (core->observer)
        observer_spill(core, spilt);
    while (core->rob.tail < limit) {
        const Step *step = core->dispatch.step;

        if (left < step->opening)
            return OUT_OF_SLOTS;
        if (core->front.credit < step->credit)
            return OUT_OF_CREDIT;
        if (!entries_cover(core->dispatch.room, step->needs) || step->gate & core->ports.full)
            return OUT_OF_ROOM;
        const int position = width - left;
        left -= step->slots;
        if (left < 0 || step->flags & OP_END_GROUP) {
            core->dispatch.carry -= left < 0 ? left : 0;
            left = 0;
        }
        dispatch_one(core, step, position);
    }
    return OUT_OF_OPS;
}

/* The same behind the queue of mca_uop_queue.c. */
Halt dispatch_through_queue(Core *core, int64_t limit, int width);

#endif
