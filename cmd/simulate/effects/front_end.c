/* The front end. Each stage is worked out apart, as the cycles that it needs for an iteration.
 * The rules for the predecoder, the decoders, the micro-op cache and the loop buffer are those that
 * Abel, Sharma and Reineke published with Facile (IISWC 2023). */
#include "passes.h"

#include "lib/model/trait.h"

enum {
    DECODER_LIMIT = 16, /* the greatest decode_width */
    COMPLEX_UOPS = 4,   /* more come from microcode, this many a cycle */
};

static int64_t divide_up(int64_t amount, int64_t by)
{
    return (amount + by - 1) / by;
}

static int64_t common_divisor(int64_t a, int64_t b)
{
    return b ? common_divisor(b, a % b) : a;
}

/* The predecoder marks where instructions end, in one aligned block of bytes at a time. */
typedef struct {
    int width, block_size;
    int used;   /* bytes of the current block */
    int marked; /* instructions that end in it */
    int stall;  /* cycles that its length-changing prefixes cost */
    int hidden; /* cycles of a stall that overlap with the block before */
    int64_t cycles;
} Predecoder;

static void finish_block(Predecoder *predecoder)
{
    const int cycles = max_int(1, (int)divide_up(predecoder->marked, predecoder->width));

    predecoder->cycles += cycles + max_int(0, predecoder->stall - predecoder->hidden);
    predecoder->hidden = cycles - 1;
    predecoder->marked = predecoder->stall = 0;
    predecoder->used -= predecoder->block_size;
}

static unsigned hex_digit(char digit)
{
    return digit <= '9' ? digit & 0xf : (digit + 9) & 0xf;
}

/* Whether the first `count` bytes of an instruction reach its opcode. */
static bool shows_opcode(const Plan *plan, size_t instruction, int count)
{
    const char *hex = plan->instructions[instruction].bytes;

    for (; count > 0; count--, hex += 2)
        if (!model_is_prefix(plan->machine->model, hex_digit(hex[0]) << 4 | hex_digit(hex[1])))
            return true;
    return false;
}

static void predecode_copy(Predecoder *predecoder, const Plan *plan)
{
    for (size_t i = 0; i < plan->ninstructions; i++) {
        const int size = plan->instructions[i].size;
        const int left = predecoder->block_size - predecoder->used;

        predecoder->stall += trait_of(plan, i, TRAIT_PREDECODE_STALL);
        predecoder->used += size;
        /* One that crosses into the next block is looked at in both, once its opcode is in view. */
        if (size > left && predecoder->marked >= predecoder->width)
            predecoder->marked += shows_opcode(plan, i, left);
        while (predecoder->used > predecoder->block_size)
            finish_block(predecoder);
        predecoder->marked++;
        if (predecoder->used == predecoder->block_size)
            finish_block(predecoder);
    }
}

/* A loop lies at its address. Unrolled code may lie anywhere, so it gets the mean of all places. */
static double predecode_cycles(const Effects *effects, const Plan *plan, int64_t bytes)
{
    const int block_size = effects->params[PARAM_FETCH_BYTES];
    const int width = effects->params[PARAM_PREDECODE_WIDTH];
    Predecoder predecoder = {.width = width ? width : block_size, .block_size = block_size};

    if (effects->loop) {
        predecoder.used = (int)(plan->instructions[0].address % (unsigned)block_size);
        predecode_copy(&predecoder, plan);
        if (predecoder.used)
            finish_block(&predecoder);
        return (double)predecoder.cycles;
    }
    /* Copies in a row start at every place that is a multiple of `step` from the first one's. */
    const int step = (int)common_divisor(bytes, block_size);
    for (int start = 0; start < step; start++) {
        predecoder.used = start;
        for (int copy = 0; copy < block_size / step; copy++)
            predecode_copy(&predecoder, plan);
    }
    return (double)predecoder.cycles / block_size;
}

/* The instructions that are decoded in one cycle. */
typedef struct {
    int taken; /* decoders */
    int left;  /* instructions that may still join */
} Group;

/* Returns the cycles of one copy of the region, given the group before it, and leaves its last. */
static int64_t decode_copy(const Effects *effects, const Plan *plan, Group *group)
{
    const int *params = effects->params;
    const int width = params[PARAM_DECODE_WIDTH], uop_width = params[PARAM_DECODE_UOPS];
    int64_t cycles = 0;

    for (size_t i = 0; i < plan->ninstructions; i++) {
        const int uops = effects->notes[i].decoded;
        const int decoder = trait_of(plan, i, TRAIT_DECODER);
        const bool held = params[PARAM_LAST_DECODER_HOLDS] && group->taken == width - 1 &&
                          trait_of(plan, i, TRAIT_FUSES_WITH);

        if (uops > COMPLEX_UOPS && uop_width) {
            cycles += divide_up(uops, COMPLEX_UOPS) + params[PARAM_MICROCODE_SWITCH];
            *group = (Group){1, 0};
        } else if (uops > 1 && uop_width) {
            cycles++;
            *group = (Group){1, max_int(0, min_int(width - 1, uop_width - uops))};
        } else if (uops && (group->left == 0 || held || decoder & DECODER_FIRST)) {
            cycles++;
            *group = (Group){1, width - 1};
        } else if (uops) {
            *group = (Group){group->taken + 1, group->left - 1};
        }
        if (decoder & DECODER_LAST)
            group->left = 0;
    }
    return cycles;
}

/* Copies in a row fall into a rhythm once one of them ends as an earlier one did. */
static double decode_cycles(const Effects *effects, const Plan *plan)
{
    struct {
        Group group;
        int64_t cycles;
    } before[2 * DECODER_LIMIT];
    Group group = {0};
    int64_t cycles = 0;

    if (effects->loop) /* a taken branch ends its group */
        return (double)decode_copy(effects, plan, &group);
    for (size_t copy = 0; copy < COUNT(before); copy++) {
        for (size_t i = 0; i < copy; i++)
            if (before[i].group.taken == group.taken && before[i].group.left == group.left)
                return (double)(cycles - before[i].cycles) / (double)(copy - i);
        before[copy].group = group;
        before[copy].cycles = cycles;
        cycles += decode_copy(effects, plan, &group);
    }
    return (double)cycles / (2 * DECODER_LIMIT);
}

/* The buffer holds several copies of a small loop, and a dispatch group ends with the last. */
static double loop_buffer_cycles(const Effects *effects, int64_t slots)
{
    const int fitting = (int)(effects->params[PARAM_LOOP_BUFFER] / slots);
    const int copies = min_int(fitting, max_int(1, effects->params[PARAM_LOOP_COPIES]));
    return (double)divide_up(slots * copies, effects->machine->dispatch_width) / copies;
}

/* Of an iteration. */
typedef struct {
    int64_t bytes, decoded, slots;
    int64_t microcoded; /* instructions */
} Totals;

static Totals total_up(const Effects *effects, const Plan *plan)
{
    Totals totals = {0};

    for (size_t i = 0; i < plan->ninstructions; i++) {
        totals.bytes += plan->instructions[i].size;
        totals.decoded += effects->notes[i].decoded;
        totals.microcoded += effects->notes[i].decoded > COMPLEX_UOPS;
    }
    for (size_t i = 0; i < plan->nops; i++)
        totals.slots += plan->ops[i].slots;
    return totals;
}

/* Unrolled code runs once, so it finds nothing in the loop buffer or the micro-op cache. */
static void find_stages(Effects *effects, const Plan *plan, const Totals *totals)
{
    const int *params = effects->params;
    const int cache_width = params[PARAM_UOP_CACHE_WIDTH];

    if (effects->loop && params[PARAM_TAKEN_BRANCHES])
        add_stage(effects, BOUND_TAKEN_BRANCH, 1.0 / params[PARAM_TAKEN_BRANCHES]);
    if (effects->loop && totals->slots <= params[PARAM_LOOP_BUFFER] && !totals->microcoded) {
        add_stage(effects, BOUND_LOOP_BUFFER, loop_buffer_cycles(effects, totals->slots));
    } else if (effects->loop && totals->decoded <= params[PARAM_UOP_CACHE] && cache_width) {
        add_stage(effects, BOUND_UOP_CACHE,
                  (double)(divide_up(totals->decoded, cache_width) +
                           totals->microcoded * params[PARAM_MICROCODE_SWITCH]));
    } else if (totals->bytes) {
        if (params[PARAM_FETCH_BYTES])
            add_stage(effects, BOUND_PREDECODE, predecode_cycles(effects, plan, totals->bytes));
        add_stage(effects, BOUND_DECODE, decode_cycles(effects, plan));
    }
}

void add_front_end_stages(Effects *effects, const Plan *plan)
{
    if (!effects->params[PARAM_DECODE_WIDTH])
        return;
    const Totals totals = total_up(effects, plan);
    if (totals.slots)
        find_stages(effects, plan, &totals);
}
