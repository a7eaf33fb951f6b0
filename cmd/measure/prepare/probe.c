/* Times the probes of a core's structure. A set-up with `trips` is a sweep, whose snippet is the
 * body of a loop over memory that is laid out for it. Any other snippet is a whole loop, which is
 * run as a region is. A set-up has these words:
 *
 *   offset=N    where a loop starts in its page
 *   trips=N     of a sweep's shorter run
 *   unroll=N    copies of the snippet in a trip
 *   bytes=N     of memory, which holds random numbers unless there is a stride
 *   stride=N    the memory holds a ring of pointers that are so many bytes apart
 *   shuffle=N   the ring's order is random only within runs of so many pointers
 *
 * A sweep's three arguments are the trips left, the memory and its size. The 64 words before the
 * memory point into it, and keep what the sweep leaves there. */
#include "lib/isa/hints.h"
#include "lib/isa/loop_walk.h"
#include "snippet.h"

#include <math.h>

enum { HEADS = 64, SWEEP_LIMIT = 256 * MEGABYTE, TRIP_LIMIT = 1 << 20, NOISE_WORDS = 1 << 17 };
/* The page before the memory belongs to the sweep too. */
enum { SWEEP_START = 1024 * MEGABYTE, STACK = SWEEP_START - PAGE / 2 };

typedef struct {
    int64_t bytes, stride, shuffle;
} SweepMemory;

/* What lies at SWEEP_START: the memory of the last sweep, which the next may want too. */
static SweepMemory laid_out;

static const Effort LOOP_EFFORT = {.samples = 7,
                                   .least_rounds = 4,
                                   .most_rounds = 12,
                                   .cycle_limit = INFINITY,
                                   .choosy_seconds = 0.3};
static const Effort SWEEP_EFFORT = {
    .samples = 11, .least_rounds = 1, .most_rounds = 1, .cycle_limit = INFINITY};

static uint64_t *heads(void)
{
    return memory_at(SWEEP_START - HEADS * sizeof(uint64_t));
}

/* One ring of pointers, in random order within each run of `shuffle` nodes. The words before the
 * memory point to nodes that are evenly spread over the ring. */
static void link_ring(const SweepMemory *memory)
{
    const size_t stride = (size_t)memory->stride, count = (size_t)memory->bytes / stride;
    OWNED uint32_t *order = xcalloc(count, sizeof *order);
    uint64_t *const words = memory_at(SWEEP_START);

    for (size_t i = 0; i < count; i++) {
        const size_t other = i - scramble(i) % (i % (size_t)memory->shuffle + 1);

        order[i] = order[other];
        order[other] = (uint32_t)i;
    }
    for (size_t i = 0; i < count; i++)
        words[order[i] * stride / sizeof *words] = SWEEP_START + order[(i + 1) % count] * stride;
    for (size_t i = 0; i < HEADS; i++)
        heads()[i] = SWEEP_START + order[i * count / HEADS] * stride;
}

static bool lay_out(SweepMemory wanted)
{
    uint64_t *const words = memory_at(SWEEP_START);

    if (wanted.bytes == 0 || memcmp(&laid_out, &wanted, sizeof wanted) == 0)
        return true;
    /* The heads are shared, so that each child goes on where the last one stopped. */
    if (laid_out.bytes > 0) {
        shared_free(memory_at(SWEEP_START - PAGE), PAGE + (size_t)laid_out.bytes);
        laid_out.bytes = 0;
    }
    if (!data_map(SWEEP_START - PAGE, PAGE, true) ||
        !data_map(SWEEP_START, (size_t)wanted.bytes, wanted.stride == 0))
        return false;
    laid_out = wanted;
    if (wanted.stride > 0) {
        link_ring(&wanted);
        return true;
    }
    for (size_t i = 0; i < (size_t)wanted.bytes / sizeof *words; i++)
        words[i] = i < NOISE_WORDS ? scramble(i) << 32 ^ scramble(~i) : i;
    for (size_t i = 0; i < HEADS; i++)
        heads()[i] = SWEEP_START;
    return true;
}

/* Long enough for a few passes, unless the memory is too large for any cache. */
static double warm_seconds(const SweepMemory *memory)
{
    return 0.003 + (memory->bytes < SWEEP_LIMIT ? fmin(6e-9 * (double)memory->bytes, 0.06) : 0);
}

static bool time_sweep(Timer *timer, Bytes body, const char *setup, Figure *figure, Buf *why)
{
    SweepMemory memory = {.shuffle = SWEEP_LIMIT};
    int64_t unroll = 1, trips = 1;
    Trial trials[2];

    if (!hint_int(setup, "bytes", LINE, SWEEP_LIMIT, &memory.bytes) ||
        !hint_int(setup, "stride", sizeof(uint64_t), memory.bytes, &memory.stride) ||
        !hint_int(setup, "shuffle", 1, SWEEP_LIMIT, &memory.shuffle) ||
        !hint_int(setup, "unroll", 1, (MEGABYTE - PAGE) / (int64_t)body.size, &unroll) ||
        !hint_int(setup, "trips", 1, TRIP_LIMIT, &trips) || memory.stride % 8 != 0)
        return REFUSE(why, "its set-up has a number that is not allowed");
    if (!lay_out(memory))
        return REFUSE(why, "there is no memory for it");
    /* Both lengths share the code, of which the predictors and caches hold only so much. */
    const uint8_t *code = write_counted_loop(SLOT_FIRST_LENGTH, body, (size_t)unroll);
    for (size_t i = 0; i < COUNT(trials); i++) {
        trials[i] = (Trial){.code = code,
                            .iterations = (size_t)trips * (i == 0 ? 3 : 1),
                            .memory = {memory_at(SWEEP_START), (size_t)memory.bytes},
                            .warm_seconds = warm_seconds(&memory)};
        trials[i].registers.general[host.first_argument] = trials[i].iterations;
        trials[i].registers.general[host.second_argument] = SWEEP_START;
        trials[i].registers.general[host.third_argument] = (uint64_t)memory.bytes;
        trials[i].registers.general[host.stack_pointer] = STACK;
    }
    const Timing timing = timer_time(timer, trials, COUNT(trials), SWEEP_EFFORT);

    *figure = timing.figure;
    if (!timing.crashed)
        return !timing.failure || REFUSE(why, "%s", timing.failure);
    laid_out.shuffle = 0; /* it may have spoilt the memory */
    return REFUSE(why, "its sweep crashed, or did not end");
}

static bool read_path(Describer *describer, Bytes loop, uint64_t start, Path *path, Buf *why)
{
    LoopWalk walk = {&describer->reader,
                     .rest = {(const uint8_t *)loop.bytes, loop.size, .address = start}};

    for (; walk.rest.size > 0; path->count++) {
        Step *step = &path->steps[path->count];
        const char *cause = "is not an instruction, or one too many";

        *step = (Step){.text = "a part of the loop", .address = walk.rest.address};
        if (path->count + 1 < STEP_LIMIT && loop_walk_next(&walk)) {
            step->size = (uint8_t)walk.current.size;
            memcpy(step->bytes, walk.current.bytes, step->size);
            cause = describe(describer, "", "", step);
        }
        if (cause)
            return blame(why, step, cause);
    }
    return true;
}

bool time_structure(Describer *describer, Timer *timer, Bytes snippet, const char *setup,
                    Figure *figure, Buf *why)
{
    int64_t offset = 0;
    size_t length;

    if (snippet.size == 0 || snippet.size > SNIPPET_LIMIT)
        return REFUSE(why, "its snippet is empty, or has more than 64 KiB");
    if (hint_find(setup, "trips", &length))
        return time_sweep(timer, snippet, setup, figure, why);
    if (!hint_int(setup, "offset", 0, PAGE - 1, &offset))
        return REFUSE(why, "its offset is not within a page");
    OWNED Step *steps = xcalloc(snippet.size, sizeof *steps);
    Path path = {.steps = steps};

    return read_path(describer, snippet, LOOP_PAGE + (uint64_t)offset, &path, why) &&
           time_path(&path, timer, LOOP_EFFORT, figure, why);
}
