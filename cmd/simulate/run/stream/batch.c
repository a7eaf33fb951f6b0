#include "batch.h"

/* A bad character is not passed, so that the row's end is never overrun. It sets *bad. */
static inline const char *next_number(const char *text, uint64_t *number, bool *bad)
{
    uint64_t digit = (uint64_t)(unsigned char)*text - LAST_DIGIT, value = 0;

    if (__builtin_expect(digit > DIGIT_MASK, 0)) {
        while ((digit = (uint64_t)(unsigned char)*text - LEADING_DIGIT) <= DIGIT_MASK)
            value = (value | digit) << DIGIT_BITS, text++;
        digit += LEADING_DIGIT - LAST_DIGIT;
        if (digit > DIGIT_MASK) {
            *bad = true;
            *number = 0;
            return text;
        }
    }
    *number = value | digit;
    return text + 1;
}

const char *decode_number(const char *text, uint64_t *number)
{
    bool bad = false;

    text = next_number(text, number, &bad);
    return bad ? NULL : text;
}

/* The accesses of a block that has lists or strings. Returns NULL if they are bad. */
static const char *decode_irregular(Batch *batch, size_t *count, const Block *block,
                                    const char *text)
{
    bool bad = false;

    for (Access *access = block->accesses; access < block->accesses + block->naccesses; access++) {
        uint64_t length = 1, number;

        RESERVE(batch->numbers, batch->numbers_room, *count + LIST_LIMIT + 2);
        if (access->kind & ACCESS_LIST) {
            text = next_number(text, &length, &bad);
            batch->numbers[(*count)++] = length;
        }
        if (length > LIST_LIMIT)
            return NULL;
        while (length--) {
            text = next_number(text, &number, &bad);
            batch->numbers[(*count)++] = access->last += unfold_sign(number);
        }
        if (access->kind & ACCESS_STRING) {
            text = next_number(text, &number, &bad);
            batch->numbers[(*count)++] = unfold_sign(number);
        }
    }
    return bad ? NULL : text;
}

const char *batch_decode(Batch *batch, Image *image, const char *text, int64_t wanted,
                         const char **fault)
{
    Block *const *const blocks = image->blocks;
    const size_t known = image->nblocks;
    uint64_t id = image->last_block, number;
    size_t nblocks = 0, count = 0;
    int64_t instructions = 0;
    bool bad = false;

    *fault = "an event is cut short or has a bad character";
    while (instructions < wanted) {
        const char *const start = text;

        text = next_number(text, &number, &bad);
        if (bad && text == start)
            break;
        if ((id += unfold_sign(number)) >= known) {
            *fault = "an event names a block that the stream has not given";
            return NULL;
        }
        const Block *block = blocks[id];

        batch->blocks[nblocks++] = (uint32_t)id;
        instructions += block->nsites;
        if (block->irregular) {
            size_t more = count;

            text = decode_irregular(batch, &more, block, text);
            count = more;
        } else {
            Access *access = block->accesses, *const end = access + block->naccesses;

            if (count + ACCESS_LIMIT > batch->numbers_room)
                RESERVE(batch->numbers, batch->numbers_room, count + ACCESS_LIMIT);
            for (uint64_t *const numbers = batch->numbers; access < end; access++) {
                text = next_number(text, &number, &bad);
                numbers[count++] = access->last += unfold_sign(number);
            }
        }
        if (bad || !text)
            return NULL;
    }
    image->last_block = id;
    batch->nblocks = nblocks;
    batch->instructions = instructions;
    return text;
}
