/* The out-of-order pipeline. In each cycle it retires, issues, then dispatches; the last two are
 * headers so that a cycle compiles to one function. Nothing scans the ops in flight: a producer
 * wakes its consumers, and cycles in which nothing can happen are skipped. */
#include "dispatch.h"
#include "period.h"

#include <limits.h>

/* Ops that have executed give their entries back, in order. */
static inline void retire(Core *core, int width)
{
    for (; core->rob.head < core->rob.tail; core->rob.head++) {
        const Slot *slot = slot_at(core, core->rob.head);
        const Step *step = slot->step;

        if (slot->done >= core->now || (width -= !(step->flags & OP_FUSED)) < 0)
            return;
        core->dispatch.room.words[0] += step->takes.words[0];
        core->dispatch.room.words[1] += step->takes.words[1];
        core_note_finish(core, step);
        if (core->observer)
            observer_retire(core, core->rob.head);
    }
}

/* The next cycle in which something can happen. */
static inline Cycle next_event(const Core *core, Halt halt, bool dispatched)
{
    const Cycle soonest = core->now + 1;

    if (halt == OUT_OF_SLOTS || core->dispatch.carry ||
        (core->scheduler.nactive &&
         (core->ports.one_cycle || dispatched || core->assignment.bus_waited)))
        return soonest;

    Cycle next = core->ports.next_release;
    if (core->rob.head < core->rob.tail)
        next = earlier(next, slot_at(core, core->rob.head)->done + 1);
    if (core->scheduler.sleepers) {
        const int spoke = (int)(soonest & (WHEEL_SIZE - 1));
        const uint64_t ahead = core->scheduler.sleepers >> spoke | core->scheduler.sleepers
                                                                       << (-spoke & 63);
        next = earlier(next, soonest + lowest_bit(ahead));
    }
    if (halt == OUT_OF_CREDIT)
        next = earlier(next, credit_due(core, core->dispatch.step));
    return later(next, soonest);
}

__attribute__((flatten)) void out_of_order_run(Core *restrict core)
{
    const Machine *machine = core->plan->machine;
    const int retire_width = machine->retire_width ? machine->retire_width : INT_MAX;
    const int width = machine->dispatch_width;
    const bool queued = machine->params[PARAM_UOP_QUEUE] > 0;

    for (;;) {
        const int64_t tail = core->rob.tail;

        retire(core, retire_width);
        if (core->rob.head == core->total) {
            assert(!core->scheduler.nactive && !core->scheduler.sleepers);
            if (core->observer) {
                observer_spill(core, MIN(core->dispatch.carry, width));
                observer_cycles(core, 1);
            }
            return;
        }
        ports_begin_cycle(&core->ports, core->now);
        wake_sleepers(core);
        issue_ready(core);
        if (core->observer && core->observer->bottleneck)
            bottleneck_ready(core->observer->bottleneck, core);

        const int64_t limit = earlier(core->total, core->rob.head + core->program->window);
        const Halt halt =
            queued ? dispatch_through_queue(core, limit, width) : dispatch(core, limit, width);
        const Cycle next =
            core->plain ? core->now + 1 : next_event(core, halt, core->rob.tail > tail);
        if (core->observer) {
            if (halt == OUT_OF_ROOM)
                observer_stall(core);
            observer_cycles(core, next - core->now);
        }
        if (core->rob.tail >= core->next_look && !period_look(core))
            return;
        core_advance(core, next);
    }
}
