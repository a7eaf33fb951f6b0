/* What the cache makes of a stream: the accesses of a loop whose addresses differ by constants.
 *
 * Some must cross a boundary. How an array is aligned is unknown, so each gets the alignment that
 * suits it best. What is left is provable: of the three vectors that a stencil loads at a - 4, a
 * and a + 4, only one can be aligned.
 *
 * Others are walked in steps of a large power of two, as a matrix is down a column. Their lines
 * fall into a few sets of the first-level cache, so they cannot all be there, however small the
 * array is. */
#include "passes.h"

enum {
    LINE = 64,
    SHORT = 256, /* instructions; the search is quadratic */
    SPARSE = 4,  /* a stream that uses more than one set in this many is only large */
    TRIPS = 32,  /* that a loop is taken to make at least */
};

typedef struct {
    Note *notes[SHORT];
    Op *ops[SHORT];
    size_t count;
} Stream;

/* The address visits every multiple of `step` between two boundaries equally often. */
static float crossings_at(const Note *note, const Plan *plan, const Op *op, int base)
{
    const int boundary =
        plan->machine->params[op->flags & OP_STORE ? PARAM_STORE_BOUNDARY : PARAM_LOAD_BOUNDARY];
    const int width = trait_of(plan, op->instruction, TRAIT_WIDTH);

    if (!boundary || !width || width > boundary)
        return 0;
    const int step =
        (int)common_divisor(boundary, (int64_t)((uint64_t)note->stride % (unsigned)boundary));
    const int first = (int)((note->offset + (unsigned)base) % (unsigned)step);
    const int count = (first + width - 1) / step;
    return (float)(count * step) / (float)boundary;
}

static void find_crossings(const Plan *plan, const Stream *stream)
{
    const int *params = plan->machine->params;
    const int places = MAX(params[PARAM_LOAD_BOUNDARY], params[PARAM_STORE_BOUNDARY]);
    float least = (float)stream->count + 1;
    int best = 0;

    for (int base = 0; base < places && least > 0; base++) {
        float sum = 0;

        for (size_t i = 0; i < stream->count; i++)
            sum += crossings_at(stream->notes[i], plan, stream->ops[i], base);
        if (sum < least)
            least = sum, best = base;
    }
    for (size_t i = 0; i < stream->count; i++)
        stream->notes[i]->crossings = crossings_at(stream->notes[i], plan, stream->ops[i], best);
}

/* Of an access, among the lines in a stretch of `period` bytes that starts at the stream's first.
 */
static uint64_t line_of(const Stream *stream, size_t access, int64_t period)
{
    const uint64_t first = stream->notes[0]->offset;
    const int64_t distance = (int64_t)(stream->notes[access]->offset - first + first % LINE);

    return (uint64_t)(distance % period + (distance % period < 0 ? period : 0)) / LINE;
}

/* The earliest access to the same line of that stretch. */
static size_t first_on_line(const Stream *stream, size_t access, int64_t period)
{
    size_t other = 0;

    while (line_of(stream, other, period) != line_of(stream, access, period))
        other++;
    return other;
}

static void find_conflicts(const int *params, const Stream *stream)
{
    const int64_t move = stream->notes[0]->stride;
    int64_t sets = 0, lines = 0;

    if (move % ((int64_t)SPARSE * LINE) || !move || move == INT64_MIN)
        return;
    const int way_bytes = params[PARAM_L1_SIZE] * 1024 / params[PARAM_L1_WAYS];
    const int64_t stride = move < 0 ? -move : move;
    const int64_t step = common_divisor(way_bytes, stride % way_bytes);
    for (size_t i = 0; i < stream->count; i++) {
        sets += first_on_line(stream, i, step) == i ? way_bytes / step : 0;
        lines += first_on_line(stream, i, stride) == i;
    }
    if (sets * SPARSE > way_bytes / LINE || lines * TRIPS <= sets * params[PARAM_L1_WAYS])
        return;
    for (size_t i = 0; i < stream->count; i++) {
        Op *op = stream->ops[i];
        int *cycles = &stream->notes[first_on_line(stream, i, stride)]->conflict;

        *cycles =
            MAX(*cycles, params[op->flags & OP_STORE ? PARAM_CONFLICT_STORE : PARAM_CONFLICT_LOAD]);
        op->flags |= OP_CONFLICTS;
    }
}

void check_streams(Effects *effects, Plan *plan)
{
    bool done[SHORT] = {0};
    Stream stream;

    for (size_t i = 0; plan->ninstructions <= SHORT && i < plan->ninstructions; i++) {
        if (!effects->notes[i].strides || done[i])
            continue;
        stream.count = 0;
        for (size_t j = i; j < plan->ninstructions; j++) {
            if (effects->notes[j].strides && effects->notes[j].stream == effects->notes[i].stream) {
                stream.notes[stream.count] = &effects->notes[j];
                stream.ops[stream.count++] = &plan->ops[j];
                done[j] = true;
            }
        }
        find_crossings(plan, &stream);
        find_conflicts(effects->params, &stream);
    }
}
