/* The legacy decoders. Their rules are those that Abel, Sharma and Reineke published with Facile
 * (IISWC 2023). */
#include "lib/isa/decode/hex.h"
#include "passes.h"

enum { DECODER_LIMIT = 16 }; /* the greatest decode_width */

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
    const int cycles = MAX(1, (int)divide_up(predecoder->marked, predecoder->width));

    predecoder->cycles += cycles + MAX(0, predecoder->stall - predecoder->hidden);
    predecoder->hidden = cycles - 1;
    predecoder->marked = predecoder->stall = 0;
    predecoder->used -= predecoder->block_size;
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

static void predecode_copy(Predecoder *predecoder, const Plan *plan, Span span)
{
    for (size_t i = span.first; i < span.end; i++) {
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

/* Code lies at its address, and a taken branch ends a block. Unrolled code may lie anywhere, so it
 * gets the mean of all places. */
double predecode_cycles(const Effects *effects, const Plan *plan, Span span, int shift)
{
    const int block_size = effects->params[PARAM_FETCH_BYTES];
    const int width = effects->params[PARAM_PREDECODE_WIDTH];
    Predecoder predecoder = {.width = width ? width : block_size, .block_size = block_size};
    int64_t bytes = 0;

    if (!block_size)
        return 0;
    if (effects->run_as != RUN_UNROLLED) {
        for (Span run = {span.first, span.first}; run.end < span.end; run.first = run.end) {
            run.end = end_of_run(effects, run.first, span.end);
            predecoder.used = (int)((plan->instructions[run.first].address + (unsigned)shift) %
                                    (unsigned)block_size);
            predecode_copy(&predecoder, plan, run);
            if (predecoder.used)
                finish_block(&predecoder);
        }
        return (double)predecoder.cycles;
    }
    for (size_t i = span.first; i < span.end; i++)
        bytes += plan->instructions[i].size;
    /* Copies in a row start at every place that is a multiple of `step` from the first one's. */
    const int step = (int)common_divisor(bytes, block_size);
    for (int start = 0; start < step; start++) {
        predecoder.used = start;
        for (int copy = 0; copy < block_size / step; copy++)
            predecode_copy(&predecoder, plan, span);
    }
    return (double)predecoder.cycles / block_size;
}

/* The instructions that are decoded in one cycle. */
typedef struct {
    int taken; /* decoders */
    int left;  /* instructions that may still join */
} Group;

/* Returns the cycles of one copy of the region, given the group before it, and leaves its last. */
static int64_t decode_copy(const Effects *effects, const Plan *plan, Span span, Group *group)
{
    const int *params = effects->params;
    const int width = params[PARAM_DECODE_WIDTH], uop_width = params[PARAM_DECODE_UOPS];
    int64_t cycles = 0;

    for (size_t i = span.first; i < span.end; i++) {
        const int uops = effects->notes[i].decoded;
        const int decoder = trait_of(plan, i, TRAIT_DECODER);
        const bool held = params[PARAM_LAST_DECODER_HOLDS] && group->taken == width - 1 &&
                          trait_of(plan, i, TRAIT_FUSES_WITH);

        if (uops > COMPLEX_UOPS && uop_width) {
            cycles += divide_up(uops, COMPLEX_UOPS) + params[PARAM_MICROCODE_SWITCH];
            *group = (Group){1, 0};
        } else if (uops > 1 && uop_width) {
            cycles++;
            *group = (Group){1, MAX(0, MIN(width - 1, uop_width - uops))};
        } else if (uops && (group->left == 0 || held || decoder & DECODER_FIRST)) {
            cycles++;
            *group = (Group){1, width - 1};
        } else if (uops) {
            *group = (Group){group->taken + 1, group->left - 1};
        }
        if (decoder & DECODER_LAST || effects->notes[i].taken)
            group->left = 0;
    }
    return cycles;
}

/* Copies in a row fall into a rhythm once one of them ends as an earlier one did. */
double decode_cycles(const Effects *effects, const Plan *plan, Span span)
{
    struct {
        Group group;
        int64_t cycles;
    } before[2 * DECODER_LIMIT];
    Group group = {0};
    int64_t cycles = 0;

    if (effects->run_as != RUN_UNROLLED)
        return (double)decode_copy(effects, plan, span, &group);
    for (size_t copy = 0; copy < COUNT(before); copy++) {
        for (size_t i = 0; i < copy; i++)
            if (before[i].group.taken == group.taken && before[i].group.left == group.left)
                return (double)(cycles - before[i].cycles) / (double)(copy - i);
        before[copy].group = group;
        before[copy].cycles = cycles;
        cycles += decode_copy(effects, plan, span, &group);
    }
    return (double)cycles / (2 * DECODER_LIMIT);
}
