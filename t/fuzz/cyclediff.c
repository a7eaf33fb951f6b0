/* Two summaries, with a form feed between them, as cyclediff reads, pairs and judges them. */
// seeds: contrib/make/example/*.tsv
#include "harness.h"

#include "cmd/cyclediff/match.h"
#include "cmd/cyclediff/verdict.h"

#include <string.h>

typedef struct {
    const uint8_t *data;
    size_t size;
    Summary old, new;
} Pair;

static void compare(void *context)
{
    Pair *pair = context;
    const uint8_t *feed = memchr(pair->data, '\f', pair->size);
    const size_t first = feed ? (size_t)(feed - pair->data) : pair->size;

    summary_read(&pair->old, fuzz_file(pair->data, first));
    summary_read(&pair->new,
                 feed ? fuzz_file(feed + 1, pair->size - first - 1) : fuzz_file(pair->data, first));
    match_regions(&pair->old, &pair->new);
    for (const Region *region = pair->new.regions; region < pair->new.regions + pair->new.count;
         region++) {
        if (region->partner && !region->partner->paired)
            abort();
        judge(region->partner, region, true, 0);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Pair pair = {.data = data, .size = size};

    fuzz_survive(compare, &pair);
    summary_free(&pair.old);
    summary_free(&pair.new);
    return 0;
}
