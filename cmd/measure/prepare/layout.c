/* Writes a path's code for timing. A loop keeps its bytes, their distances, and their place in a
 * page. Code without a closing branch is written as copies. */
#include "plan.h"

#include "lib/order.h"

#include <stdlib.h>

enum { EXIT_AT = LINE, PAD_REACH = 128, BODY_AT = 2 * PAGE };

typedef struct {
    const Path *path;
    size_t *offsets; /* of each step in the code */
    size_t size;
    uint8_t *code;
    bool *used; /* for each byte of it */
} Layout;

static int by_address(const void *a, const void *b)
{
    const uint64_t left = (*(const Step *const *)a)->address;
    const uint64_t right = (*(const Step *const *)b)->address;

    return COMPARE(left, right);
}

/* Far parts, such as a callee, move closer by whole pages. Padding that disasm dropped goes. */
static void place_loop(Layout *layout)
{
    const Path *path = layout->path;
    OWNED const Step **sorted = xcalloc(path->count, sizeof *sorted);

    for (size_t i = 0; i < path->count; i++)
        sorted[i] = &path->steps[i];
    qsort(sorted, path->count, sizeof *sorted, by_address);
    size_t at = BODY_AT + sorted[0]->address % PAGE;
    for (size_t i = 0; i < path->count; i++) {
        const uint64_t distance = i > 0 ? sorted[i]->address - sorted[i - 1]->address : 0;

        if (distance > 0 && !sorted[i - 1]->taken)
            at += sorted[i - 1]->size;
        else
            at += distance < 2ULL * PAGE ? distance : PAGE + distance % PAGE;
        layout->offsets[sorted[i] - path->steps] = at;
    }
    layout->size = at + PAGE;
}

static bool steer(const Plan *plan, size_t index, uint8_t *code, Buf *why)
{
    const Step *step = &plan->path->steps[index];
    const int condition = steered_condition(plan, index);

    if (condition < 0)
        return blame(why, step, "goes both ways, so the region does not keep to one path");
    host_set_condition(step, code, (unsigned)condition);
    return true;
}

static bool is_free(const Layout *layout, size_t at, size_t size)
{
    return at > PAGE && at < layout->size - LINE && !memchr(layout->used + at, true, size);
}

/* Points the branch at a new jump to the code that returns: at `wanted` if there is room. */
static bool write_pad(Layout *layout, size_t branch, size_t size, size_t wanted)
{
    size_t at = is_free(layout, wanted, host.jump.size) ? wanted : branch - PAD_REACH;

    for (; at < layout->size - LINE; at += host.trap.size) {
        if (is_free(layout, at, host.jump.size) &&
            host_set_target(layout->code + branch, size, layout->code + at)) {
            code_jump(layout->code + at, layout->code + EXIT_AT);
            return true;
        }
    }
    return false;
}

static bool write_way_out(Layout *layout, size_t exit, Buf *why)
{
    const Step *step = &layout->path->steps[exit];
    const size_t at = layout->offsets[exit], after = at + step->size;
    const Bytes hop = host.short_jump;
    bool written = false;

    if (!step->taken) {
        written = write_pad(layout, at, step->size, at + (size_t)(step->target - step->address));
    } else if (is_free(layout, after, hop.size)) {
        memcpy(layout->code + after, hop.bytes, hop.size);
        memset(layout->used + after, true, hop.size);
        written = write_pad(layout, after, hop.size, after + hop.size);
    }
    return written || blame(why, step, "leaves the loop where there is no room to catch it");
}

/* A function that is called twice is written twice, to the same place. */
static bool write_loop(Layout *layout, const Plan *plan, Buf *why)
{
    const Path *path = layout->path;

    for (size_t i = 0; i < path->count; i++) {
        const Step *step = &path->steps[i];
        uint8_t *const code = layout->code + layout->offsets[i];
        uint8_t earlier[STEP_BYTES];

        memcpy(earlier, code, step->size);
        step_write(step, code);
        if (step->taken && step->flow != FLOW_RETURN &&
            !host_set_target(code, step->size,
                             layout->code + layout->offsets[(i + 1) % path->count]))
            return blame(why, step, "does not reach the next instruction of the region");
        if (step->flow == FLOW_BRANCH && i != plan->exit && !steer(plan, i, code, why))
            return false;
        if (layout->used[layout->offsets[i]] && memcmp(earlier, code, step->size) != 0)
            return blame(why, step, "goes both ways in one trip, as that of an inner loop does");
        memset(layout->used + layout->offsets[i], true, step->size);
    }
    return write_way_out(layout, plan->exit, why);
}

static bool write_copies(Layout *layout, const Plan *plan, size_t copies, Buf *why)
{
    const Path *path = layout->path;
    uint8_t *code = layout->code + BODY_AT;

    for (size_t i = 0; i < copies * path->count; i++) {
        const Step *step = &path->steps[i % path->count];

        if (step->flow == FLOW_CALL)
            return blame(why, step, "is a call, and the region is not a loop");
        step_write(step, code);
        if (step->taken)
            host_set_target(code, step->size, code + step->size);
        if (step->flow == FLOW_BRANCH && !steer(plan, i % path->count, code, why))
            return false;
        code += step->size;
    }
    code_jump(code, layout->code + EXIT_AT);
    return true;
}

bool layout_write(const Plan *plan, unsigned slot, Trial *trial, Buf *why)
{
    const Path *path = plan->path;
    OWNED size_t *offsets = xcalloc(path->count, sizeof *offsets);
    Layout layout = {path, offsets,
                     .size = BODY_AT + trial->iterations * path->count * STEP_BYTES + LINE};

    offsets[0] = BODY_AT;
    if (path->is_loop)
        place_loop(&layout);
    if (layout.size > SLOT_SIZE)
        return REFUSE(why, "its code is spread over more than %d MiB", SLOT_SIZE / MEGABYTE);
    trial->code = layout.code = code_open(slot, layout.size);
    layout.used = xcalloc(layout.size, sizeof *layout.used);
    code_jump(layout.code + host.entry.size, layout.code + offsets[0]);
    code_exit(layout.code + EXIT_AT);
    const bool written = path->is_loop ? write_loop(&layout, plan, why)
                                       : write_copies(&layout, plan, trial->iterations, why);

    code_seal(layout.code, layout.size);
    free(layout.used);
    return written;
}
