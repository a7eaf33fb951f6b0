/* The in-order pipeline: an op is dispatched and issued at once, when nothing holds it up, and
 * retires when it has executed. */
#include "observer.h"
#include "period.h"

/* What is left of a cycle. */
typedef struct {
    int slots;
    bool started; /* an op has issued in it */
} Bundle;

static Cycle registers_ready(const Core *core, const Step *step)
{
    Cycle ready = core->now;

    for (const Link *link = step->links; link < step->links + step->nlinks; link++)
        if (link->back <= core->rob.tail)
            ready = later(ready, link_release(core, link, core->rob.tail - link->back));
    return ready;
}

static Cycle memory_ready(const Core *core, const Step *step)
{
    Predecessor predecessors[PREDECESSOR_LIMIT];
    Cycle ready = core->now;

    if (step->flags & STEP_ORDERED)
        for (size_t i = order_predecessors(&core->order, step->flags, core->now, predecessors);
             i--;)
            if (predecessors[i].data)
                ready = later(ready, predecessors[i].group->done);
    return ready;
}

/* The present cycle if the next op can issue; otherwise the next one that is worth a try. */
static Cycle earliest_issue(Core *core, const Step *step)
{
    const Cycle now = core->now, registers = registers_ready(core, step);

    if (registers > now) {
        if (core->observer)
            core->observer->stalls |= 1U << STALL_REGISTERS;
        return registers;
    }
    if (!ports_accept(&core->ports, step->usage)) {
        if (core->observer)
            core->observer->stalls |= 1U << STALL_GROUP;
        return core->ports.one_cycle ? now + 1 : core->ports.next_release;
    }
    const Cycle memory = memory_ready(core, step);
    return step->flags & OP_RETIRE_EARLY ? memory
                                         : later(memory, core->retired.written - step->first_write);
}

static void issue(Core *core, const Step *step, Bundle *bundle, int width)
{
    const int64_t number = core->rob.tail++;
    Slot *slot = slot_at(core, number);
    const Cycle now = core->now;

    slot->step = step;
    slot->ready = slot->floor = slot->issued = now;
    slot->done = now + step->latency;
    if (step->slots > bundle->slots) {
        core->dispatch.carry += step->slots - bundle->slots;
        slot->done = later(slot->done, now + (core->dispatch.carry + width - 1) / width);
        bundle->slots = 0;
    } else {
        bundle->slots = step->flags & OP_END_GROUP ? 0 : bundle->slots - step->slots;
        bundle->started |= step->slots > 0;
    }
    if (slot->done > now && !(step->flags & OP_RETIRE_EARLY))
        core->retired.written = now + step->latency;

    core->dispatch.step = step->next;
    core->scheduler.nissued++;
    core->front.credit -= step->fetch_cost;
    ports_take(&core->ports, step->usage, now);
    if (step->flags & STEP_ORDERED) {
        slot->group = order_join(&core->order, step->flags, now, &slot->opens_group);
        group_issue(slot->group, number, now, slot->done);
    }
    core_note_finish(core, step);
    if (core->observer) {
        observer_dispatch(core, slot);
        observer_issue(core, slot);
        if (slot->done == now)
            observer_retire(core, number);
    }
}

/* An op that is wider than the core spills into the following cycles. */
static Bundle open_bundle(Core *core, int width)
{
    Bundle bundle = {width, false};

    if (core->dispatch.carry) {
        const int spilt = MIN(core->dispatch.carry, width);
        const bool ends = slot_at(core, core->rob.tail - 1)->step->flags & OP_END_GROUP;

        core->dispatch.carry -= spilt;
        bundle.slots = ends ? 0 : width - spilt;
    }
    return bundle;
}

/* Returns the next cycle in which an op may issue. */
static Cycle issue_bundle(Core *core, int width)
{
    Bundle bundle = open_bundle(core, width);

    while (core->rob.tail < core->total) {
        const Step *step = core->dispatch.step;

        if (core->dispatch.carry || (step->slots > bundle.slots && step->slots <= width) ||
            (step->flags & OP_BEGIN_GROUP && bundle.started) ||
            core->rob.tail - core->rob.head >= core->program->window)
            return core->now + 1;
        if (core->front.credit < step->credit)
            return credit_due(core, step);

        const Cycle earliest = earliest_issue(core, step);
        if (earliest > core->now)
            return earliest;
        issue(core, step, &bundle, width);
    }
    return NEVER;
}

static void pass_executed(Core *core)
{
    while (core->rob.head < core->rob.tail && slot_at(core, core->rob.head)->done <= core->now)
        core->rob.head++;
}

static Cycle next_retirement(const Core *core)
{
    Cycle next = NEVER;

    for (int64_t number = core->rob.head; number < core->rob.tail; number++)
        if (slot_at(core, number)->done > core->now)
            next = earlier(next, slot_at(core, number)->done);
    return next;
}

void in_order_run(Core *core)
{
    const int width = core->plan->machine->issue_width;

    for (;;) {
        ports_begin_cycle(&core->ports, core->now);
        /* Ops leave in any order, and only an observer needs to know when. */
        for (int64_t op = core->rob.head; core->observer && op < core->rob.tail; op++)
            if (slot_at(core, op)->done == core->now)
                observer_retire(core, op);
        pass_executed(core);

        Cycle next = issue_bundle(core, width);
        pass_executed(core);
        if (core->rob.head == core->total) {
            if (core->observer)
                observer_cycles(core, 1);
            return;
        }
        /* A negative read advance counts anew when its producer retires. */
        if (core->observer || core->program->late || next == NEVER)
            next = earlier(next, next_retirement(core));
        if (core->plain)
            next = core->now + 1;
        if (core->observer)
            observer_cycles(core, next - core->now);
        if (core->rob.tail >= core->next_look && !period_look(core))
            return;
        core_advance(core, next);
    }
}
