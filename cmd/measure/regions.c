/* A stream of instructions: gathers each region's rows, times it, and writes them with the figure.
 */
#include "lib/isa/decode/hex.h"
#include "lib/text.h"
#include "rows.h"

#include <math.h>
#include <stdlib.h>

enum { DECIMALS = 3 };

static const Effort EFFORT = {.samples = 11,
                              .least_rounds = 6,
                              .most_rounds = 20,
                              .cycle_limit = INFINITY,
                              .choosy_seconds = 3};

/* One that is too long is passed on in parts. */
typedef struct {
    char **rows[STEP_LIMIT];
    size_t nrows;
    bool too_long, malformed;
    Arena arena;
    Step steps[STEP_LIMIT];
} Region;

static bool read_step(Rows *rows, char *const row[], uint64_t next_address, Step *step)
{
    const char *error = field(rows, row, "error"), *address = field(rows, row, "address");
    Buf *bytes = &rows->bytes;

    *step = (Step){.text = field(rows, row, tsv_find(&rows->in, "text") >= 0 ? "text" : "bytes"),
                   .address = *address ? strtoull(address, NULL, 10) : next_address};
    if (*error)
        return REFUSE(&rows->why, "a row is no instruction: %s", error);
    if (hex_decode(bytes, field(rows, row, "bytes")) || bytes->length == 0 ||
        bytes->length > STEP_BYTES)
        return blame(&rows->why, step, "has bytes that are not one instruction");
    step->size = (uint8_t)bytes->length;
    memcpy(step->bytes, bytes->data, step->size);
    const char *cause = describe(&rows->describer, field(rows, row, "instruction"),
                                 field(rows, row, "hints"), step);

    return !cause || blame(&rows->why, step, cause);
}

static bool read_steps(Rows *rows, Region *region)
{
    const char *arch = field(rows, region->rows[0], "arch");
    uint64_t address = 0;
    int64_t length;

    map_free(&rows->describer.symbols);
    if (*arch && strcmp(arch, host.arch) != 0)
        return refuse_foreign(rows, arch);
    if (region->malformed)
        return REFUSE(&rows->why, "one of its rows is malformed");
    if (region->too_long)
        return REFUSE(&rows->why, "it has more than %d instructions", STEP_LIMIT);
    if (parse_int(field(rows, region->rows[0], "length"), 0, INT64_MAX, &length) &&
        (size_t)length != region->nrows)
        return REFUSE(&rows->why, "the stream has %zu of its %lld rows", region->nrows,
                      (long long)length);
    for (size_t i = 0; i < region->nrows; i++) {
        if (!read_step(rows, region->rows[i], address, &region->steps[i]))
            return false;
        address = region->steps[i].address + region->steps[i].size;
    }
    return true;
}

static bool time_region(Rows *rows, Region *region, Figure *figure)
{
    Path path = {.steps = region->steps, .count = region->nrows};
    Buf *why = &rows->why;

    buf_clear(why);
    if (read_steps(rows, region) &&
        annotations_read(&path.annotations, rows->describer.reader.facts,
                         field(rows, region->rows[0], "hints"), why) &&
        !time_path(&path, rows->timer, EFFORT, figure, why) && path.annotations.refused)
        buf_printf(why, "; no memory can be mapped at %llu",
                   (unsigned long long)path.annotations.refused);
    annotations_free(&path.annotations);
    return why->length == 0;
}

static void write_region(Rows *rows, Region *region)
{
    char measured[NUMBER_SIZE] = "", spread[NUMBER_SIZE] = "";
    const char *cpu = timer_cpu(rows->timer);
    Figure figure = {0};

    if (time_region(rows, region, &figure)) {
        format_real(measured, figure.cycles, DECIMALS);
        format_real(spread, figure.spread, DECIMALS);
    }
    write_held(rows, region->rows, region->nrows,
               (const char *[]){measured, spread, buf_text(&rows->why), cpu ? cpu : ""});
    region->nrows = 0;
    arena_reset(&region->arena);
}

static void end_region(Rows *rows, Region *region)
{
    if (region->nrows == 0)
        return;
    write_region(rows, region);
    region->too_long = region->malformed = false;
    rows->nfailed += rows->why.length > 0;
    progress(++rows->count, "regions");
}

static void add_row(Rows *rows, Region *region, int name, int index)
{
    const Tsv *in = &rows->in;

    if ((region->nrows > 0 && strcmp(in->fields[name], region->rows[0][name]) != 0) ||
        strcmp(tsv_get(in, index), "0") == 0) {
        end_region(rows, region);
    } else if (region->nrows == STEP_LIMIT) {
        region->too_long = true;
        write_region(rows, region);
    }
    region->rows[region->nrows++] = hold_row(rows, &region->arena);
    region->malformed |= in->malformed;
}

void measure_regions(Rows *rows)
{
    static const char *const own[] = {"measured", "spread", "measure_error", "measured_cpu"};
    Tsv *in = &rows->in;
    const int name = tsv_need(in, "region", "disasm");
    const int index = tsv_find(in, "index"), repeat = tsv_find(in, "repeat");

    tsv_need(in, "bytes", "disasm");
    OWNED Region *region = xcalloc(1, sizeof *region);

    tsv_filter_open(&rows->filter, in, own, COUNT(own));
    in->keeps_malformed = true;
    while (tsv_row(in)) {
        if (strcmp(tsv_get(in, repeat), "never") != 0) {
            add_row(rows, region, name, index);
        } else { /* a profile's list of samples */
            end_region(rows, region);
            tsv_filter_row(&rows->filter, in->fields, (const char *[]){"", "", "", ""});
        }
    }
    end_region(rows, region);
    report_failures(rows, "regions", "measure_error");
    arena_free(&region->arena);
}
