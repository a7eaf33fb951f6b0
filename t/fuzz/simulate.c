/* simulate with every view, on a stream and on a patch, which follows it after a form feed. */
// seeds: t/data/simulate/*.tsv
#include "harness.h"

#include "cmd/simulate/streams.h"
#include "cmd/simulate/views/views.h"

#include <string.h>

typedef struct {
    const uint8_t *data;
    size_t size;
    Options options;
    Simulator simulator;
    Tsv in;
} Trial;

static void simulate_input(void *context)
{
    static const char *const names[] = {
        "summary", "bounds",     "critical", "info",   "pressure", "timeline",
        "waits",   "registers",  "queues",   "stalls", "sequence", "rob",
        "retire",  "bottleneck", "listing",  "advice", "what-if",  "resources"};
    static const char *cpus[] = {"skylake", "znver4", "atom", "cortex-a55", "sifive-p670"};
    static const View *views[1];
    Trial *trial = context;
    const uint8_t *feed = memchr(trial->data, '\f', trial->size);
    const size_t stream = feed ? (size_t)(feed - trial->data) : trial->size;
    const char *patch = feed ? fuzz_file(feed + 1, trial->size - stream - 1) : NULL;

    trial->options.cpus = &cpus[trial->size % COUNT(cpus)];
    trial->options.patches = &patch;
    trial->options.npatches = patch != NULL;
    simulator_open(&trial->simulator, &trial->options);
    trial->options.npatches = 0; /* the file is about to hold the stream */

    char *path = fuzz_file(trial->data, stream);
    tsv_open(&trial->in, &path, 1);
    if (is_stream_of_points(&trial->in)) {
        predict_points(&trial->simulator, &trial->in);
        return;
    }
    views[0] = view_named(names[trial->size % COUNT(names)]);
    trial->options.views = views;
    trial->options.nviews = 1;
    simulate_regions(&trial->simulator, &trial->in);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Trial trial = {
        .data = data,
        .size = size,
        .options = {.ncpus = 1,
                    .iterations = 3,
                    .skip = size % 3 == 0,
                    .shortcuts = true,
                    .details = true},
    };

    trial.options.as_llvm = size % 13 < 4;
    trial.options.params[PARAM_MAY_ALIAS].given = true;
    trial.options.params[PARAM_MAY_ALIAS].value = size % 11 < 3;
    fuzz_survive(simulate_input, &trial);
    if (trial.simulator.engine)
        simulator_close(&trial.simulator);
    tsv_close(&trial.in);
    return 0;
}
