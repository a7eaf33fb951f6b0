/* Cores: any bytes as the file of a user's core, then instructions resolved through it. */
// seeds: contrib/models/patches/skymont.tsv contrib/models/patches/gracemont.tsv
#include "harness.h"

#include "resolve.h"

#include <string.h>

typedef struct {
    Model *model;
    Buf path, why;
} Run;

static void open_core(void *context)
{
    Run *run = context;

    run->model = model_open_core(buf_text(&run->path), "x86_64", true, &run->why);
    for (size_t i = 0; run->model && i < COUNT(fuzz_instructions); i++)
        fuzz_resolve(run->model, fuzz_instructions[i], "");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char folder[] = "/tmp/uopkit-core-XXXXXX";
    Run run = {0};

    if (memchr(data, '/', size)) /* so that no row names a file outside the folders of cores */
        return 0;
    if (!mkdtemp(folder))
        abort();
    buf_printf(&run.path, "%s/mine.tsv", folder); /* a core's name must end so */
    if (symlink(fuzz_file(data, size), buf_text(&run.path)) != 0)
        abort();
    fuzz_survive(open_core, &run);
    if (run.model)
        model_close(run.model);
    unlink(buf_text(&run.path));
    rmdir(folder);
    buf_free(&run.path);
    buf_free(&run.why);
    return 0;
}
