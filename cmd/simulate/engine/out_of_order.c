/* The out-of-order pipeline. In each cycle it retires, issues, then dispatches. Nothing scans the
 * ops in flight: a producer wakes its consumers, and cycles in which nothing can happen are
 * skipped. */
#include "period.h"
#include "watch.h"

#include <limits.h>

/* An op's rank is its number less its users, and of two equal ranks the older op goes first. */
#define RANK_STEP (INT64_C(1) << 24)

/* Why dispatch ended in a cycle. */
typedef enum { OUT_OF_SLOTS, OUT_OF_CREDIT, OUT_OF_ROOM, OUT_OF_OPS } Halt;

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

    core->active[core->nactive] = queue;
    core->nactive += queue->line.next == &queue->line;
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
    slot->node.next = core->wheel[spoke];
    core->wheel[spoke] = &slot->node;
    core->sleepers |= bit_at(spoke);
}

static inline void wake_sleepers(Core *core)
{
    const int spoke = (int)(core->now & (WHEEL_SIZE - 1));
    Node *node = core->wheel[spoke];

    core->wheel[spoke] = NULL;
    core->sleepers &= ~bit_at(spoke);
    while (node) {
        Node *next = node->next;
        schedule(core, (Slot *)node, core->now);
        node = next;
    }
}

static inline void wait_in(Core *core, Waiter **list, Slot *slot, int delay)
{
    Waiter *waiter = core->spare_waiters;

    if (waiter)
        core->spare_waiters = waiter->next;
    else
        waiter = arena_alloc(&core->waiters, 1, sizeof *waiter);
    *waiter = (Waiter){*list, slot, delay};
    *list = waiter;
    slot->missing++;
}

/* Each waiter may go `scale` times its delay from now. */
static inline void release_waiters(Core *core, Waiter *first, Cycle scale)
{
    if (!first)
        return;
    for (Waiter *waiter = first;; waiter = waiter->next) {
        Slot *slot = waiter->slot;

        slot->ready = later(slot->ready, core->now + scale * waiter->delay);
        if (--slot->missing == 0)
            schedule(core, slot, core->now);
        if (!waiter->next) {
            waiter->next = core->spare_waiters;
            core->spare_waiters = first;
            return;
        }
    }
}

static inline void issue(Core *core, Slot *slot, const Usage *usage)
{
    const Step *step = slot->step;

    ports_leave_buffers(&core->ports, usage);
    ports_take(&core->ports, usage, core->now);
    slot->issued = core->now;
    slot->done = core->now + step->latency;
    core->nissued++;
    release_waiters(core, slot->waiters, 1);
    if (step->flags & STEP_ORDERED) {
        Batch *batch = slot->batch;
        if (batch_issue(batch, slot_number(core, slot), core->now, slot->done))
            release_waiters(core, batch->waiters, batch->done - core->now);
    }
    if (core->watch)
        watch_issue(core, slot);
}

/* Of the queues from `first` up to `end`, the one whose first op has the best rank. */
static inline Queue **best_queue(Queue **first, Queue **end)
{
    Queue **best = first;
    int64_t rank = (*first)->line.next->rank;

    while (++first < end) {
        const int64_t other = (*first)->line.next->rank;

        best = other < rank ? first : best;
        rank = other < rank ? other : rank;
    }
    return best;
}

/* The queues that the ports have refused in this cycle gather at the start of `active`. */
static inline void issue_ready(Core *core)
{
    Queue **const active = core->active;
    bool retry = false; /* overlapping groups may come to fit when fewer units are free */

    for (size_t refused = 0; refused < core->nactive;) {
        Queue **best = best_queue(active + refused, active + core->nactive), *queue = *best;

        if (!ports_accept(&core->ports, queue->usage)) {
            *best = active[refused];
            active[refused++] = queue;
            retry |= queue->usage->overlapping;
            continue;
        }
        Node *node = queue->line.next;
        unlink_node(node);
        node->previous = node;
        if (node->next == &queue->line)
            *best = active[--core->nactive];
        issue(core, (Slot *)node, queue->usage);
        refused = retry ? 0 : refused;
        retry = false;
    }
}

static inline void retire(Core *core, int width)
{
    for (; core->head < core->tail; core->head++) {
        const Slot *slot = slot_at(core, core->head);
        const Step *step = slot->step;

        if (slot->done >= core->now || (width -= !(step->flags & OP_FUSED)) < 0)
            return;
        core->room.words[0] += step->takes.words[0];
        core->room.words[1] += step->takes.words[1];
        core_note_finish(core, step);
        if (core->watch)
            watch_retire(core, core->head);
    }
}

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

static void link_memory(Core *core, Slot *slot)
{
    const uint32_t flags = slot->step->flags;
    Precedent precedents[PRECEDENT_LIMIT];
    const size_t count = order_precedents(&core->order, flags, core->now, precedents);

    for (size_t i = 0; i < count; i++) {
        Batch *batch = precedents[i].batch;

        if (batch->unissued)
            wait_in(core, &batch->waiters, slot, precedents[i].data);
        else if (precedents[i].data)
            slot->ready = later(slot->ready, batch->done);
    }
    if (core->watch)
        watch_precedents(core, slot, precedents, count);
    slot->batch = order_join(&core->order, flags, core->now, &slot->opens_batch);
}

static inline void dispatch_one(Core *core, const Step *step)
{
    const int64_t number = core->tail++;
    Slot *slot = slot_at(core, number);

    slot->node.rank = number * RANK_STEP;
    slot->node.previous = &slot->node;
    slot->step = step;
    slot->queue = &core->queues[step->usage_id];
    slot->issued = slot->done = NEVER;
    slot->waiters = NULL;
    slot->missing = 0;
    core->step = step->next;
    core->credit -= step->fetch_cost;
    core->room.words[0] -= step->takes.words[0];
    core->room.words[1] -= step->takes.words[1];
    ports_enter_buffers(&core->ports, step->usage);
    link_producers(core, slot, number);
    if (core->watch)
        watch_dispatch(core, slot);
    if (step->flags & STEP_ORDERED)
        link_memory(core, slot);

    if (slot->missing)
        return;
    if (step->flags & STEP_IMMEDIATE && slot->ready <= core->now &&
        ports_accept(&core->ports, step->usage))
        issue(core, slot, step->usage);
    else
        schedule(core, slot, core->now + 1); /* this cycle's issue is over */
}

/* Dispatches ops below number `limit`. */
static inline Halt dispatch(Core *core, int64_t limit, int width)
{
    const int spilt = core->carry < width ? core->carry : width;
    int left = width - spilt;

    core->carry -= spilt;
    if (core->watch)
        watch_spill(core, spilt);
    while (core->tail < limit) {
        const Step *step = core->step;

        if (left < step->opening)
            return OUT_OF_SLOTS;
        if (core->credit < step->credit)
            return OUT_OF_CREDIT;
        if (!tokens_cover(core->room, step->needs) || step->gate & core->ports.full)
            return OUT_OF_ROOM;
        left -= step->slots;
        if (left < 0 || step->flags & OP_END_GROUP) {
            core->carry -= left < 0 ? left : 0;
            left = 0;
        }
        dispatch_one(core, step);
    }
    return OUT_OF_OPS;
}

static int queue_entries(const Core *core, const Step *step)
{
    if (step->flags & OP_FUSED)
        return 0;
    return (int)later(earlier(step->slots, core->plan->machine->overrides.uop_queue), 1);
}

/* It fills the micro-op queue past the last op too, so that the state of the machine does not
 * depend on how near the end is. */
static void fill_queue(Core *core)
{
    const int decode_width = core->plan->machine->overrides.decode_width;
    int decoders = decode_width ? decode_width : INT_MAX;

    while (core->fetched - core->tail < core->program->window) {
        const int entries = queue_entries(core, core->fetch_step);

        if (entries > core->queue_room || (decoders -= entries > 0) < 0)
            return;
        core->queue_room -= entries;
        core->fetch_step = core->fetch_step->next;
        core->fetched++;
    }
}

static __attribute__((noinline)) Halt dispatch_through_queue(Core *core, int64_t limit, int width)
{
    const int64_t fetched = core->fetched, tail = core->tail;

    fill_queue(core);
    const Halt halt = dispatch(core, earlier(limit, core->fetched), width);
    for (int64_t number = tail; number < core->tail; number++)
        core->queue_room += queue_entries(core, slot_at(core, number)->step);
    if (halt == OUT_OF_ROOM && core->watch)
        watch_stall(core);
    return core->fetched > fetched || core->tail > tail ? OUT_OF_SLOTS : halt;
}

/* The next cycle in which something can happen. */
static inline Cycle next_event(const Core *core, Halt halt, bool dispatched)
{
    const Cycle soonest = core->now + 1;

    if (halt == OUT_OF_SLOTS || core->carry || (core->nactive && (core->ports.brief || dispatched)))
        return soonest;

    Cycle next = core->ports.next_release;
    if (core->head < core->tail)
        next = earlier(next, slot_at(core, core->head)->done + 1);
    if (core->sleepers) {
        const int spoke = (int)(soonest & (WHEEL_SIZE - 1));
        const uint64_t ahead = core->sleepers >> spoke | core->sleepers << (-spoke & 63);
        next = earlier(next, soonest + lowest_bit(ahead));
    }
    if (halt == OUT_OF_CREDIT)
        next = earlier(next, credit_due(core, core->step));
    return later(next, soonest);
}

__attribute__((flatten)) void out_of_order_run(Core *restrict core)
{
    const Machine *machine = core->plan->machine;
    const int retire_width = machine->retire_width ? machine->retire_width : INT_MAX;
    const int width = machine->dispatch_width;
    const bool queued = machine->overrides.uop_queue > 0;

    for (;;) {
        const int64_t tail = core->tail;

        retire(core, retire_width);
        if (core->head == core->total) {
            if (core->watch) {
                watch_spill(core, core->carry < width ? core->carry : width);
                watch_cycles(core, 1);
            }
            return;
        }
        ports_begin_cycle(&core->ports, core->now);
        wake_sleepers(core);
        issue_ready(core);
        if (core->watch)
            watch_ready(core);

        const int64_t limit = earlier(core->total, core->head + core->program->window);
        const Halt halt =
            queued ? dispatch_through_queue(core, limit, width) : dispatch(core, limit, width);
        const Cycle next = core->plain ? core->now + 1 : next_event(core, halt, core->tail > tail);
        if (core->watch) {
            if (halt == OUT_OF_ROOM)
                watch_stall(core);
            watch_cycles(core, next - core->now);
        }
        if (core->tail >= core->next_look && !period_look(core))
            return;
        core_advance(core, next);
    }
}
