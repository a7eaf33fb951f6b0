/* Blocks of hex in CSV, for each target, named by line, by field or by column. */
// seeds: contrib/examples/blocks.csv
#include "harness.h"

#include "cmd/disasm/input.h"

typedef struct {
    Request request;
    Lines lines;
    Rows rows;
} Run;

static void read_file(void *context)
{
    Run *run = context;

    read_blocks(&run->request, &run->lines, &run->rows);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const names[] = {NULL, "2", NULL, "name"};
    Run run = {.request = {.target = targets[size % 3], .name_field = names[size % 4]},
               .rows = {.out = tsv_writer(stdout), .file = "fuzz"}};

    if (lines_open(&run.lines, fuzz_file(data, size))) {
        fuzz_survive(read_file, &run);
        lines_close(&run.lines);
    }
    rows_close(&run.rows);
    return 0;
}
