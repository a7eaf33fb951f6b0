/* Decodes rows of events into batches: blocks that one thread ran, with no mark between them. */
#ifndef SIMULATE_RUN_BATCH_H
#define SIMULATE_RUN_BATCH_H

#include "image.h"

#include "lib/events.h"

enum { BATCH_INSTRUCTIONS = 512, LIST_LIMIT = 2048 };

/* Start from {0}, and free `numbers` at the end. */
typedef struct {
    uint32_t blocks[BATCH_INSTRUCTIONS];
    size_t nblocks;
    int64_t instructions;
    /* For each access an address. A list has its length and then its addresses, and a string its
     * address and then its elements, as an int64_t. */
    uint64_t *numbers;
    size_t numbers_room;
} Batch;

/* Fills the batch from the events at `text`, up to a mark, the end, or the block that reaches
 * `wanted` instructions. Returns where it stopped, or NULL with the cause in *fault. */
const char *batch_decode(Batch *batch, Image *image, const char *text, int64_t wanted,
                         const char **fault);
/* Reads the number after a mark; NULL if there is none. */
const char *decode_number(const char *text, uint64_t *number);

static inline bool is_digit_of_events(char c)
{
    return (unsigned)(c - LAST_DIGIT) <= DIGIT_MASK || (unsigned)(c - LEADING_DIGIT) <= DIGIT_MASK;
}

#endif
