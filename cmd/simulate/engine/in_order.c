/* The in-order pipeline: an op is dispatched and issued at once, when nothing holds it up, and
 * retires when it has executed. */
#include "period.h"
#include "watch.h"

/* What is left of a cycle. */
typedef struct {
    int slots;
    bool started; /* an op has issued in it */
} Bundle;

static Cycle registers_ready(const Core *core, const Step *step)
{
    Cycle ready = core->now;

    for (const Link *link = step->links; link < step->links + step->nlinks; link++)
        if (link->back <= core->tail)
            ready = later(ready, link_release(core, link, core->tail - link->back));
    return ready;
}

static Cycle memory_ready(const Core *core, const Step *step)
{
    Precedent precedents[PRECEDENT_LIMIT];
    Cycle ready = core->now;

    if (step->flags & STEP_ORDERED)
        for (size_t i = order_precedents(&core->order, step->flags, core->now, precedents); i--;)
            if (precedents[i].data)
                ready = later(ready, precedents[i].batch->done);
    return ready;
}

/* The present cycle if the next op can issue; otherwise the next one that is worth a try. */
static Cycle earliest_issue(Core *core, const Step *step)
{
    const Cycle now = core->now, registers = registers_ready(core, step);

    if (registers > now) {
        if (core->watch)
            watch_hazard(core, STALL_REGISTERS);
        return registers;
    }
    if (!ports_accept(&core->ports, step->usage)) {
        if (core->watch)
            watch_hazard(core, STALL_GROUP);
        return core->ports.brief ? now + 1 : core->ports.next_release;
    }
    const Cycle memory = memory_ready(core, step);
    return step->flags & OP_RETIRE_EARLY ? memory
                                         : later(memory, core->written - step->first_write);
}

static void issue(Core *core, const Step *step, Bundle *bundle, int width)
{
    const int64_t number = core->tail++;
    Slot *slot = slot_at(core, number);
    const Cycle now = core->now;

    slot->step = step;
    slot->ready = slot->floor = slot->issued = now;
    slot->done = now + step->latency;
    if (step->slots > bundle->slots) {
        core->carry += step->slots - bundle->slots;
        slot->done = later(slot->done, now + (core->carry + width - 1) / width);
        bundle->slots = 0;
    } else {
        bundle->slots = step->flags & OP_END_GROUP ? 0 : bundle->slots - step->slots;
        bundle->started |= step->slots > 0;
    }
    if (slot->done > now && !(step->flags & OP_RETIRE_EARLY))
        core->written = now + step->latency;

    core->step = step->next;
    core->nissued++;
    core->credit -= step->fetch_cost;
    ports_take(&core->ports, step->usage, now);
    if (step->flags & STEP_ORDERED) {
        slot->batch = order_join(&core->order, step->flags, now, &slot->opens_batch);
        batch_issue(slot->batch, number, now, slot->done);
    }
    core_note_finish(core, step);
    if (core->watch) {
        watch_dispatch(core, slot);
        watch_issue(core, slot);
        if (slot->done == now)
            watch_retire(core, number);
    }
}

/* An op that is wider than the core spills into the following cycles. */
static Bundle open_bundle(Core *core, int width)
{
    Bundle bundle = {width, false};

    if (core->carry) {
        const int spilt = core->carry < width ? core->carry : width;
        const bool ends = slot_at(core, core->tail - 1)->step->flags & OP_END_GROUP;

        core->carry -= spilt;
        bundle.slots = ends ? 0 : width - spilt;
    }
    return bundle;
}

/* Returns the next cycle in which an op may issue. */
static Cycle issue_bundle(Core *core, int width)
{
    Bundle bundle = open_bundle(core, width);

    while (core->tail < core->total) {
        const Step *step = core->step;

        if (core->carry || (step->slots > bundle.slots && step->slots <= width) ||
            (step->flags & OP_BEGIN_GROUP && bundle.started) ||
            core->tail - core->head >= core->program->window)
            return core->now + 1;
        if (core->credit < step->credit)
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
    while (core->head < core->tail && slot_at(core, core->head)->done <= core->now)
        core->head++;
}

/* Ops leave in any order, and only a watch needs to know when. */
static void show_retirements(Core *core)
{
    for (int64_t number = core->head; number < core->tail; number++)
        if (slot_at(core, number)->done == core->now)
            watch_retire(core, number);
}

static Cycle next_retirement(const Core *core)
{
    Cycle next = NEVER;

    for (int64_t number = core->head; number < core->tail; number++)
        if (slot_at(core, number)->done > core->now)
            next = earlier(next, slot_at(core, number)->done);
    return next;
}

void in_order_run(Core *core)
{
    const int width = core->plan->machine->issue_width;

    for (;;) {
        ports_begin_cycle(&core->ports, core->now);
        if (core->watch)
            show_retirements(core);
        pass_executed(core);

        Cycle next = issue_bundle(core, width);
        pass_executed(core);
        if (core->head == core->total) {
            if (core->watch)
                watch_cycles(core, 1);
            return;
        }
        /* A negative read advance counts anew when its producer retires. */
        if (core->watch || core->program->late || next == NEVER)
            next = earlier(next, next_retirement(core));
        if (core->plain)
            next = core->now + 1;
        if (core->watch)
            watch_cycles(core, next - core->now);
        if (core->tail >= core->next_look && !period_look(core))
            return;
        core_advance(core, next);
    }
}
