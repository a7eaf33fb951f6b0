/* Both renderers on any stream. */
// seeds: t/data/render/*.tsv
#include "harness.h"

#include "cmd/render-html/sweep/sweep.h"
#include "cmd/render-text/text.h"

enum { MOST_SHEETS = 16 };

typedef struct {
    char *path;
    Tsv in;
    Sheet sheets[MOST_SHEETS];
    size_t count;
} Stream;

static void read_stream(void *context)
{
    Stream *stream = context;

    tsv_open(&stream->in, &stream->path, 1);
    stream->in.several = true;
    do {
        const SheetType *type = sheet_type(&stream->in);
        Sheet *sheet = &stream->sheets[stream->count++];
        sheet_open(sheet, type, &stream->in, type->kind == SHEET_POINTS ? point_columns : NULL,
                   P_COUNT);
        sheet_read(sheet, &stream->in, SIZE_MAX);
    } while (stream->count < MOST_SHEETS && tsv_next_table(&stream->in));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Stream stream = {.path = fuzz_file(data, size)};
    Terminal term = {.colour = true, .width = size % 200};

    if (fuzz_survive(read_stream, &stream)) {
        html_page(stream.sheets, stream.count, size % 2 ? SIZE_MAX : 30000 + size);
        text_runs(&term, stream.sheets, stream.count);
        text_table(&term, sheet_rows(stream.sheets), NULL);
    }
    while (stream.count)
        sheet_free(&stream.sheets[--stream.count]);
    tsv_close(&stream.in);
    return 0;
}
