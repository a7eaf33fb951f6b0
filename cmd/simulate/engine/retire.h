/* The retire stage: ops that have executed give their entries back, in order. */
#ifndef SIMULATE_RETIRE_H
#define SIMULATE_RETIRE_H

#include "observer.h"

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

#endif
