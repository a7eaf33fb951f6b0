/* The issue stage: wakes the ops whose sources have come, and offers them to the ports. */
#ifndef SIMULATE_ISSUE_H
#define SIMULATE_ISSUE_H

#include "observer.h"

static inline void insert_sorted(Node *after, Node *node)
{
    while (after->rank > node->rank)
        after = after->previous;
    node->previous = after;
    node->next = after->next;
    after->next->previous = node;
    after->next = node;
}

static inline void unlink_node(const Node *node)
{
    node->previous->next = node->next;
    node->next->previous = node->previous;
}

static inline void enqueue(Core *core, Slot *slot)
{
    Queue *queue = slot->queue;

    core->scheduler.active[core->scheduler.nactive] = queue;
    core->scheduler.nactive += queue->line.next == &queue->line;
    insert_sorted(queue->line.previous, &slot->node);
}

/* For an op whose producers have all issued. `by`: it may be queued if it is ready by then. */
static inline void schedule(Core *core, Slot *slot, Cycle by)
{
    if (slot->ready <= by) {
        enqueue(core, slot);
        return;
    }
    const int spoke = (int)(slot->ready & (WHEEL_SIZE - 1));
    slot->node.next = core->scheduler.wheel[spoke];
    core->scheduler.wheel[spoke] = &slot->node;
    core->scheduler.sleepers |= bit_at(spoke);
}

static inline void wake_sleepers(Core *core)
{
    const int spoke = (int)(core->now & (WHEEL_SIZE - 1));
    Node *node = core->scheduler.wheel[spoke];

    core->scheduler.wheel[spoke] = NULL;
    core->scheduler.sleepers &= ~bit_at(spoke);
    while (node) {
        Node *next = node->next;
        schedule(core, (Slot *)node, core->now);
        node = next;
    }
}

static inline void wait_in(Core *core, Waiter **list, Slot *slot, int delay)
{
    Waiter *waiter = core->scheduler.spare_waiters;

    if (waiter)
        core->scheduler.spare_waiters = waiter->next;
    else
        waiter = arena_alloc(&core->scheduler.waiters, 1, sizeof *waiter);
    *waiter = (Waiter){*list, slot, delay};
    *list = waiter;
    slot->missing++;
}

/* Each waiter may go `scale` times its delay after `start`. */
static inline void release_waiters(Core *core, Waiter *first, Cycle start, Cycle scale)
{
    if (!first)
        return;
    for (Waiter *waiter = first;; waiter = waiter->next) {
        Slot *slot = waiter->slot;

        slot->ready = later(slot->ready, start + scale * waiter->delay);
        if (--slot->missing == 0)
            schedule(core, slot, core->now);
        if (!waiter->next) {
            waiter->next = core->scheduler.spare_waiters;
            core->scheduler.spare_waiters = first;
            return;
        }
    }
}

static inline void issue(Core *core, Slot *slot, const Usage *usage)
{
    const Step *step = slot->step;
    const bool late = step->flags & OP_WAKES_LATE && step->usage->queues & core->ports.were_full;

    ports_leave_buffers(&core->ports, step->usage);
    ports_take(&core->ports, usage, core->now);
    slot->issued = core->now;
    slot->done = core->now + step->latency + late;
    core->scheduler.nissued++;
    release_waiters(core, slot->waiters, core->now + late, 1);
    if (step->flags & STEP_ASSIGNED)
        lane_report(&core->assignment.lanes[usage->port], -1,
                    core->plan->machine->params[PARAM_UNCOUNT_DELAY]);
    if (step->flags & STEP_ORDERED) {
        MemoryGroup *group = slot->group;
        if (group_issue(group, slot_number(core, slot), core->now, slot->done))
            release_waiters(core, group->waiters, core->now, group->done - core->now);
    }
    if (core->observer)
        observer_issue(core, slot);
}

/* Of the queues from `first` up to `end`, the one whose first op has the best rank. */
static inline Queue **best_queue(Queue **first, Queue **end)
{
    Queue **best = first;
    int64_t rank = (*first)->line.next->rank;

    while (++first < end) {
        const int64_t other = (*first)->line.next->rank;

        best = other < rank ? first : best;
        rank = MIN(other, rank);
    }
    return best;
}

/* For the first op of a queue, which must then issue. */
static inline bool finds_bus(Core *core, const Queue *queue)
{
    const Step *step = ((const Slot *)queue->line.next)->step;

    return !(step->flags & STEP_TAKES_BUS) ||
           reserve_bus(&core->assignment, queue->usage->port, step->first_write);
}

/* The queues that the ports have refused in this cycle gather at the start of `active`. */
static inline void issue_ready(Core *core)
{
    Queue **const active = core->scheduler.active;
    bool retry = false; /* overlapping groups may come to fit when fewer units are free */

    for (size_t refused = 0; refused < core->scheduler.nactive;) {
        Queue **best = best_queue(active + refused, active + core->scheduler.nactive),
              *queue = *best;

        if (!ports_accept(&core->ports, queue->usage) || !finds_bus(core, queue)) {
            *best = active[refused];
            active[refused++] = queue;
            retry |= queue->usage->overlapping;
            continue;
        }
        Node *node = queue->line.next;
        unlink_node(node);
        node->previous = node;
        if (node->next == &queue->line)
            *best = active[--core->scheduler.nactive];
        issue(core, (Slot *)node, queue->usage);
        refused = retry ? 0 : refused;
        retry = false;
    }
}

#endif
