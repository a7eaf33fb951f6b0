/* What perf script prints. */
#include "harness.h"

#include "cmd/disasm/profile/perf.h"

typedef struct {
    Lines lines;
    PerfProfile profile;
} Run;

static void read_file(void *context)
{
    Run *run = context;

    perf_read(&run->profile, &run->lines);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Run run = {0};

    if (lines_open(&run.lines, fuzz_file(data, size))) {
        fuzz_survive(read_file, &run);
        lines_close(&run.lines);
    }
    perf_free(&run.profile);
    return 0;
}
