/* Loads and stores that must cross a boundary of the cache. How an array is aligned is unknown, so
 * each gets the alignment that suits it best. What is left is provable: of the three vectors that a
 * stencil loads at a - 4, a and a + 4, only one can be aligned. */
#include "passes.h"

enum { SHORT = 256 }; /* instructions; the search is quadratic */

static int boundary_of(const Plan *plan, size_t instruction)
{
    return plan->machine->params[plan->ops[instruction].flags & OP_STORE ? PARAM_STORE_BOUNDARY
                                                                         : PARAM_LOAD_BOUNDARY];
}

/* The address visits every multiple of `step` between two boundaries equally often. */
static float crossings_at(const Note *note, const Plan *plan, size_t instruction, int base)
{
    const int boundary = boundary_of(plan, instruction),
              width = trait_of(plan, instruction, TRAIT_WIDTH);

    if (!boundary || !width || width > boundary)
        return 0;
    const int step =
        (int)common_divisor(boundary, (int64_t)((uint64_t)note->stride % (unsigned)boundary));
    const int first = (int)((note->offset + (unsigned)base) % (unsigned)step);
    const int count = (first + width - 1) / step;
    return (float)(count * step) / (float)boundary;
}

static void align_stream(Effects *effects, const Plan *plan, const uint16_t *members, size_t count)
{
    const int places =
        max_int(effects->params[PARAM_LOAD_BOUNDARY], effects->params[PARAM_STORE_BOUNDARY]);
    float least = (float)count + 1;
    int best = 0;

    for (int base = 0; base < places && least > 0; base++) {
        float sum = 0;

        for (size_t i = 0; i < count; i++)
            sum += crossings_at(&effects->notes[members[i]], plan, members[i], base);
        if (sum < least)
            least = sum, best = base;
    }
    for (size_t i = 0; i < count; i++)
        effects->notes[members[i]].crossings =
            crossings_at(&effects->notes[members[i]], plan, members[i], best);
}

void find_crossings(Effects *effects, const Plan *plan)
{
    bool done[SHORT] = {0};

    for (size_t i = 0; plan->ninstructions <= SHORT && i < plan->ninstructions; i++) {
        uint16_t members[SHORT];
        size_t count = 0;

        if (!effects->notes[i].strides || done[i])
            continue;
        for (size_t j = i; j < plan->ninstructions; j++) {
            if (effects->notes[j].strides && effects->notes[j].stream == effects->notes[i].stream) {
                members[count++] = (uint16_t)j;
                done[j] = true;
            }
        }
        align_stream(effects, plan, members, count);
    }
}
