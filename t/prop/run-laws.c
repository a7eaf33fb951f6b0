/* Laws of the whole-run engine's parts, on seeded random input. */
#include "random.h"

#include "cmd/simulate/run/core/tags.h"
#include "cmd/simulate/run/sampling.h"
#include "cmd/simulate/run/stream/batch.h"

#include <stdlib.h>

enum { KEYS = 200, EVENTS = 300, BLOCKS = 5 };

/* A key hits if fewer other keys of its set than there are ways were used since it was. */
static bool tags_forget_the_oldest(uint64_t *seed)
{
    Tags tags =
        tags_new(1 + (int64_t)random_below(seed, 100), 1 + (int64_t)random_below(seed, 32), false);
    int used[KEYS] = {0};
    bool right = true;

    for (int now = 1; now < 2000; now++) {
        const uint32_t key = (uint32_t)random_below(seed, 1 + random_below(seed, KEYS));
        uint32_t newer = 0;

        for (uint32_t other = key & tags.mask; other < KEYS; other += tags.mask + 1)
            newer += used[other] > used[key];
        right &= tags_hit(&tags, key_of(key)) == (used[key] && newer < tags.nways);
        used[key] = now;
    }
    tags_free(&tags);
    return right;
}

static bool events_come_back(uint64_t *seed)
{
    static Batch batch;
    static char text[EVENTS * 2 * NUMBER_DIGITS + 1];
    Access accesses[BLOCKS] = {{0}};
    Block blocks[BLOCKS], *list[BLOCKS];
    uint64_t ids[EVENTS], addresses[EVENTS], last[BLOCKS] = {0};
    const char *fault;
    char *end = text;

    for (int i = 0; i < BLOCKS; i++)
        *(list[i] = &blocks[i]) = (Block){.accesses = &accesses[i], .naccesses = 1, .nsites = 1};
    for (int i = 0; i < EVENTS; i++) {
        ids[i] = random_below(seed, BLOCKS);
        addresses[i] = random_next(seed);
        addresses[i] >>= random_below(seed, 64);
        end = events_put(end, fold_sign(ids[i] - (i ? ids[i - 1] : 0)));
        end = events_put(end, fold_sign(addresses[i] - last[ids[i]]));
        last[ids[i]] = addresses[i];
    }
    *end = '\0';
    bool right = batch_decode(&batch, &(Image){.blocks = list, .nblocks = BLOCKS}, text,
                              BATCH_INSTRUCTIONS, &fault) == end &&
                 batch.nblocks == EVENTS;
    for (int i = 0; right && i < EVENTS; i++)
        right = batch.blocks[i] == ids[i] && batch.numbers[i] == addresses[i];
    return right;
}

static bool one_stretch_stands_for_its_group(uint64_t *seed)
{
    const int rank = (int)random_below(seed, 9);
    const uint64_t first = (uint64_t)random_below(seed, 1 << 30) << rank;
    int chosen = 0;

    for (uint64_t number = first; number < first + (1U << rank); number++)
        chosen += rank_of_stretch(number) >= rank;
    return chosen == 1;
}

int main(void)
{
    bool (*const laws[])(uint64_t *) = {tags_forget_the_oldest, events_come_back,
                                        one_stretch_stands_for_its_group};
    uint64_t seed = 24;

    for (size_t i = 0; i < 200 * COUNT(laws); i++)
        if (!laws[i % COUNT(laws)](&seed))
            return printf("law %zu fails in round %zu\n", i % COUNT(laws), i / COUNT(laws)) > 0;
    return 0;
}
