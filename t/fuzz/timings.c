/* What fitmodel reads: timed blocks, points and tables of opcodes. */
// seeds: t/fuzz/seeds/schedcheck/points.tsv
#include "harness.h"

#include "cmd/fitmodel/fit.h"

typedef struct {
    char *path;
    Forms *forms;
    Blocks blocks;
    Points points;
    Input in;
} Run;

static void read_file(void *context)
{
    Run *run = context;

    input_open(&run->in, &run->path, 1, false);
    timings_read(&run->in, run->forms, &run->blocks, &run->points);
    adopt_points(run->forms, &run->points);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static Forms forms; /* opened once, since it resolves every opcode */
    Run run = {.path = fuzz_file(data, size), .forms = &forms};

    if (!forms.model)
        forms_open(&forms, model_open_core("skylake", NULL, false, &(Buf){0}));
    run.points = (Points){.cpu = "skylake", .catalog.core = forms.model};
    fuzz_survive(read_file, &run);
    input_close(&run.in);
    points_free(&run.points);
    timings_free(&run.blocks);
    return 0;
}
