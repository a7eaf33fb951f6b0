/* llvm-mca's front end: a queue of micro-ops that some instructions enter in each cycle. It stays
 * beside effects/front_end.c because -L must stall in the very cycles in which llvm-mca does, and a
 * pace that is worked out beforehand gives only the mean. */
#include "dispatch.h"

#include <limits.h>

static int queue_entries(const Core *core, const Step *step)
{
    if (step->flags & OP_FUSED)
        return 0;
    return (int)later(earlier(step->slots, core->plan->machine->params[PARAM_UOP_QUEUE]), 1);
}

/* It fills the micro-op queue past the last op too, so that the state of the machine does not
 * depend on how near the end is. */
static void fill_queue(Core *core)
{
    const int decode_width = core->plan->machine->params[PARAM_UOP_QUEUE_FILL];
    int decoders = decode_width ? decode_width : INT_MAX;

    while (core->front.fetched - core->rob.tail < core->program->window) {
        const int entries = queue_entries(core, core->front.fetch_step);

        if (entries > core->front.queue_room || (decoders -= entries > 0) < 0)
            return;
        core->front.queue_room -= entries;
        core->front.fetch_step = core->front.fetch_step->next;
        core->front.fetched++;
    }
}

Halt dispatch_through_queue(Core *core, int64_t limit, int width)
{
    const int64_t fetched = core->front.fetched, tail = core->rob.tail;

    fill_queue(core);
    const Halt halt = dispatch(core, earlier(limit, core->front.fetched), width);
    for (int64_t number = tail; number < core->rob.tail; number++)
        core->front.queue_room += queue_entries(core, slot_at(core, number)->step);
    if (halt == OUT_OF_ROOM && core->observer)
        observer_stall(core);
    return core->front.fetched > fetched || core->rob.tail > tail ? OUT_OF_SLOTS : halt;
}
