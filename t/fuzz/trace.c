/* The table that trace writes. */
#include "harness.h"

#include "cmd/disasm/input.h"

typedef struct {
    Lines lines;
    Tsv in;
    Rows rows;
} Run;

static void read_file(void *context)
{
    Run *run = context;

    tsv_adopt(&run->in, &run->lines);
    read_trace(&(Request){.target = &target_x86_64}, &run->in, &run->rows);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Run run = {.rows = {.out = tsv_writer(stdout), .file = "fuzz"}};

    /* Without a slash the input names no file outside the current folder. */
    if (!memchr(data, '/', size) && lines_open(&run.lines, fuzz_file(data, size))) {
        fuzz_survive(read_file, &run);
        tsv_close(&run.in);
    }
    rows_close(&run.rows);
    return 0;
}
