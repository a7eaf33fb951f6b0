/* Two summaries of loops or runs, with a form feed between them, as cyclediff reads, pairs and
 * judges them. */
// seeds: contrib/make/example/*.tsv
#include "harness.h"

#include "cmd/cyclediff/input.h"

#include <string.h>

typedef struct {
    const uint8_t *data;
    size_t size;
    Input old, new;
} Pair;

static void compare(void *context)
{
    Pair *pair = context;
    const uint8_t *feed = memchr(pair->data, '\f', pair->size);
    const size_t first = feed ? (size_t)(feed - pair->data) : pair->size;
    const Options options = {.benchmark = ""};

    input_read(&pair->old, (char *[]){fuzz_file(pair->data, first)}, 1);
    input_read(&pair->new,
               (char *[]){feed ? fuzz_file(feed + 1, pair->size - first - 1)
                               : fuzz_file(pair->data, first)},
               1);
    if (pair->new.loops.count) {
        compare_loops(&options, &pair->old.loops, &pair->new.loops);
    } else {
        write_baseline(&pair->old.runs);
        compare_runs(&options, &pair->old.runs, &pair->new.runs);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Pair pair = {.data = data, .size = size};

    fuzz_survive(compare, &pair);
    input_free(&pair.old);
    input_free(&pair.new);
    return 0;
}
