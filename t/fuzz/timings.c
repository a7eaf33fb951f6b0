/* What fitmodel reads: timed blocks, points and tables of opcodes. */
// seeds: t/fuzz/seeds/schedcheck/points.tsv
#include "harness.h"

#include "cmd/fitmodel/timings.h"

typedef struct {
    char *path;
    const Forms *forms;
    Blocks blocks;
    Tsv in;
} Run;

static void read_file(void *context)
{
    Run *run = context;

    tsv_open(&run->in, &run->path, 1);
    run->in.several = true;
    timings_read(&run->in, run->forms, &run->blocks);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static Forms forms; /* opened once, since it resolves every opcode */
    Run run = {.path = fuzz_file(data, size), .forms = &forms};

    if (!forms.model)
        forms_open(&forms, model_open_core("skylake", NULL, false, &(Buf){0}));
    fuzz_survive(read_file, &run);
    tsv_close(&run.in);
    blocks_free(&run.blocks);
    return 0;
}
