/* A snippet is a function of set-up code and then its instructions at least four times over, as
 * llvm-exegesis and snippets write it. The trials keep the set-up and have more copies of them. */
#include "snippet.h"

#include <math.h>

enum {
    REPETITIONS = 4,
    RUN_CYCLES = 12000,
    EPILOGUE_LIMIT = 24,    /* instructions */
    EXPANSION_LIMIT = 8,    /* a listed instruction may be that many in the bytes */
    FEW_INSTRUCTIONS = 160, /* enough to fill the queues, so that the rest runs at a steady pace */
    FEWEST_INSTRUCTIONS = 8,
    MORE_FACTOR = 4,
    SCRATCH = STREAMS_START,
    STACK = STREAMS_START + MEGABYTE + PAGE / 2,
};

typedef struct {
    const char *bytes;
    size_t *starts, count; /* where each instruction starts, and where the last ends */
    bool has_widest;       /* a register of 512 bits */
    size_t last_branch;    /* its number, or 0 */
    size_t setup, body;    /* the size of the set-up, and of the part that follows it and repeats */
} Cuts;

static void cut(InsnReader *reader, size_t size, Cuts *cuts)
{
    for (size_t at = 0; at < size; cuts->starts[++cuts->count] = at < size ? at : size) {
        const Code code = {.bytes = (const uint8_t *)cuts->bytes + at, .size = size - at};

        reader->decoder->decode(reader->state, &code, &reader->decoded);
        at += reader->decoded.size;
        cuts->has_widest |= strstr(buf_text(&reader->decoded.instruction), " ZMM") != NULL;
        if (reader->decoded.flow == FLOW_BRANCH)
            cuts->last_branch = cuts->count;
    }
}

/* Whether the `period` instructions before `end` come that many times in a row. */
static bool repeats(const Cuts *cuts, size_t end, size_t period, size_t times)
{
    if (end < times * period)
        return false;
    const size_t first = cuts->starts[end - times * period];
    const size_t size = cuts->starts[end] - cuts->starts[end - period];

    return cuts->starts[end] - first == times * size &&
           memcmp(cuts->bytes + first, cuts->bytes + first + size, (times - 1) * size) == 0;
}

static bool find_body(Cuts *cuts, size_t listed)
{
    for (size_t period = listed; period <= EXPANSION_LIMIT * listed; period++) {
        for (size_t end = cuts->count; end > 0 && end + EPILOGUE_LIMIT > cuts->count; end--) {
            /* llvm-exegesis's loop mode has two copies, and then counts and branches. */
            size_t times = end + 1 == cuts->last_branch ? 2 : REPETITIONS;

            if (!repeats(cuts, end, period, times))
                continue;
            while (repeats(cuts, end - (times - 1) * period, period, 2))
                times++;
            cuts->setup = cuts->starts[end - times * period];
            cuts->body = cuts->starts[end] - cuts->starts[end - period];
            return true;
        }
    }
    return false;
}

/* The fence keeps a slow set-up from hiding the first copies. */
static const uint8_t *write_code(unsigned slot, const Cuts *cuts, size_t copies)
{
    const size_t size = cuts->setup + copies * cuts->body + 4 * (size_t)LINE;
    uint8_t *const code = code_open(slot, size);
    uint8_t *at = code_put(code + host.entry.size, cuts->bytes, cuts->setup, 1);

    at = code_put(at, host.fence.bytes, host.fence.size, 1);
    uint8_t *const top = code + ((size_t)(at - code) + host.jump.size + LINE - 1) / LINE * LINE;
    code_jump(at, top);
    code_exit(code_put(top, cuts->bytes + cuts->setup, cuts->body, copies));
    code_seal(code, size);
    return code;
}

/* `shrink`, up to 1, scales the number of copies. */
static Timing time_copies(Timer *timer, const Cuts *cuts, size_t listed, double shrink,
                          double cycle_limit)
{
    const Effort effort = {
        .samples = 7, .least_rounds = 2, .most_rounds = 5, .cycle_limit = cycle_limit};
    const size_t few =
        (size_t)ceil(fmax(shrink * FEW_INSTRUCTIONS, FEWEST_INSTRUCTIONS) / (double)listed);
    Trial trials[2];

    data_reset();
    ordinary_data(ROLE_DATA, REALS_SINGLE, 0, memory_at(SCRATCH), PAGE);
    for (unsigned i = 0; i < COUNT(trials); i++) {
        trials[i] = (Trial){.iterations = i == 0 ? MORE_FACTOR * few : few,
                            .needs_warming = cuts->has_widest};
        trials[i].registers.general[host.first_argument] = SCRATCH;
        trials[i].registers.general[host.stack_pointer] = STACK;
        trials[i].code = write_code(SLOT_FIRST_LENGTH + i, cuts, trials[i].iterations);
    }
    return timer_time(timer, trials, COUNT(trials), effort);
}

bool time_snippet(Describer *describer, Timer *timer, Bytes snippet, size_t count, Figure *figure,
                  Buf *why)
{
    if (snippet.size == 0)
        return REFUSE(why, "it has no snippet to run");
    if (snippet.size > SNIPPET_LIMIT)
        return REFUSE(why, "its snippet has more than 64 KiB");
    OWNED size_t *starts = xcalloc(snippet.size + 1, sizeof *starts);
    Cuts cuts = {.bytes = snippet.bytes, .starts = starts};

    count += count == 0;
    cut(&describer->reader, snippet.size, &cuts);
    if (count > snippet.size || !find_body(&cuts, count))
        return REFUSE(why, "its snippet does not end in four copies of its instructions");
    Timing timing = time_copies(timer, &cuts, count, 1, 2 * RUN_CYCLES);

    if (timing.too_long)
        timing = time_copies(timer, &cuts, count, RUN_CYCLES / timing.figure.cycles, INFINITY);
    *figure = timing.figure;
    return !timing.failure ||
           REFUSE(why, "%s%s", timing.crashed ? "the snippet " : "", timing.failure);
}
