/* Checks that a region is one path, and finds which way its branches go. */
#include "plan.h"

void step_write(const Step *step, uint8_t *code)
{
    memcpy(code, step->bytes, step->size);
    for (size_t i = 0; i < step->nfixups; i++)
        host_apply_fixup(step, &step->fixups[i], code);
}

bool blame(Buf *why, const Step *step, const char *cause)
{
    return REFUSE(why, "`%s` %s", step->text, cause);
}

static bool is_direct(const Step *step)
{
    return (step->flow == FLOW_BRANCH || step->flow == FLOW_JUMP) && step->has_target;
}

/* A pasted loop may lack its label, and a marker may stand after it. */
static bool closes_loop(const Path *path)
{
    const Step *first = path->steps, *last = first + path->count - 1;

    if (last->address + last->size == first->address)
        return true;
    if (is_direct(last) && last->target == first->address)
        return true;
    return last->flow == FLOW_BRANCH &&
           (last->target < first->address || last->target == last->address + last->size ||
            last->target == last->address);
}

static bool follow_step(const Path *path, Step *step, size_t *depth, Buf *why)
{
    const bool is_last = step == path->steps + path->count - 1;
    const uint64_t after = step->address + step->size;
    const uint64_t next = !is_last ? step[1].address : path->is_loop ? path->steps->address : after;

    step->taken = next != after;
    switch (step->flow) {
    case FLOW_NEXT:
    case FLOW_NOP:
    case FLOW_TRAP:
        /* What lay between two such instructions was padding, which disasm drops. */
        step->taken = false;
        return true;
    case FLOW_RETURN:
        step->taken = true;
        return (*depth)-- > 0 || blame(why, step,
                                       "leaves the region, which is not a loop; "
                                       "disasm -l finds the loops");
    case FLOW_CALL:
        ++*depth;
        if (!step->taken)
            return blame(why, step, "calls code that is not in the region");
        break;
    case FLOW_JUMP:
        if (step->has_target && !step->taken && step->target != next)
            return blame(why, step,
                         "jumps away, so the region is not one path; "
                         "disasm -l gives the paths of loops");
        step->taken = true;
        break;
    case FLOW_BRANCH:
        if (!path->is_loop && step->target <= step->address && step->target >= path->steps->address)
            return blame(why, step, "closes a loop inside the region; disasm -l finds the loops");
        break;
    }
    return step->has_target || blame(why, step, "goes to an address that is not known");
}

bool path_follow(Path *path, Buf *why)
{
    size_t depth = 0;

    path->is_loop = closes_loop(path);
    for (Step *step = path->steps; step < path->steps + path->count; step++)
        if (!follow_step(path, step, &depth, why))
            return false;
    return depth == 0 || REFUSE(why, "the region ends inside a function that it calls");
}
