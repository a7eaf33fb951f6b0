/* Both renderers on any stream. */
// seeds: t/data/render/*.tsv
#include "harness.h"

#include "cmd/render/html/report.h"
#include "cmd/render/text/text.h"

typedef struct {
    char *path;
    Stream stream;
} Input;

static void read_input(void *context)
{
    Input *input = context;

    stream_open(&input->stream, &input->path, 1);
    stream_read(&input->stream);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Input input = {fuzz_file(data, size), {.no_source = true, .point_columns = point_columns}};
    Terminal term = {.colour = true, .all = size % 2, .width = 1 + size % 200};

    if (fuzz_survive(read_input, &input)) {
        html_report(&input.stream);
        text_report(&term, &input.stream);
    }
    map_free(&term.notes);
    stream_close(&input.stream);
    return 0;
}
