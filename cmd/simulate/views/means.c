/* The summary's figures for a whole loop, which are known only when all its paths have been run. */
#include "views.h"

#include "lib/paths.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

/* Miller 6.6 silently stops reading at a line of over 64 kB. */
enum { PACKED_BYTES = 12000 };

bool is_part_of_loop(const Region *region)
{
    if (*region_field(region, COLUMN_RUN) && *region_field(region, COLUMN_SHARE))
        return true;
    return *region_field(region, COLUMN_LOOP) &&
           strcmp(region_field(region, COLUMN_PATHS), "1") != 0 &&
           (*region_field(region, COLUMN_WEIGHT) || *region_field(region, COLUMN_SHARE));
}

static void read_from_start(Tsv *in, FILE *table)
{
    Lines lines = {.at = {"a temporary file", 0}, .fd = dup(fileno(table))};

    if (lines.fd < 0 || lseek(lines.fd, 0, SEEK_SET) != 0)
        die("cannot read a temporary file: %s", strerror(errno));
    RESERVE(lines.data, lines.capacity, BUFSIZ);
    tsv_adopt(in, &lines);
}

static double figure(const Tsv *in, const char *name)
{
    double value;
    return parse_real(tsv_field(in, name), &value) ? value : NAN;
}

/* The factor by which the mean of all trips may differ from that of the stepped ones, 19 times in
 * 20. A few trips may all have taken one path by chance, so one more is imagined that is far off.
 */
static double uncertainty(const LoopFigures *loop, double trips)
{
    const double count = trips * loop->weight, imagined = 0.5;
    const double variance = fmax(loop->squares / (loop->cycles * loop->cycles) - 1, 0);

    return exp(2 * sqrt(count * variance + imagined * imagined) / count);
}

static void put_samples(const Samples *samples, Grouping grouping, TsvOut *out)
{
    SCOPED(buf_free) Buf table = {0};

    if (samples && samples->shares[grouping].count > 0) {
        FILE *file = open_text(&table);

        samples_write(samples, grouping, PACKED_BYTES, file);
        close_text(file);
    }
    tsv_put(out, buf_text(&table));
}

static void write_row(const Tsv *in, const LoopFigures *loop, const Samples *samples, TsvOut *out)
{
    const double figures[] = {loop->cycles, loop->weight, loop->share};
    const double factor = uncertainty(loop, figure(in, "trips"));
    const size_t first = (size_t)tsv_find(in, "loop_cycles");

    for (size_t i = 0; i < (size_t)tsv_find(in, "loop_cycles_low"); i++) {
        if (i >= first && i - first < COUNT(figures))
            tsv_put_real(out, figures[i - first], VIEW_DECIMALS);
        else
            tsv_put(out, in->fields[i]);
    }
    tsv_put_real(out, loop->cycles / factor, VIEW_DECIMALS);
    tsv_put_real(out, loop->cycles * factor, VIEW_DECIMALS);
    put_samples(samples, BY_FUNCTION, out);
    put_samples(samples, BY_LINE, out);
    tsv_end(out);
}

void write_with_means(FILE *summary, const Samples *samples)
{
    TsvOut out = tsv_writer(stdout);
    SCOPED(loop_totals_free) LoopTotals totals = {0};
    OWNED const LoopFigures **loops = NULL; /* of each row */
    size_t count = 0;
    Tsv in;

    read_from_start(&in, summary);
    while (tsv_row(&in)) {
        const PathFigures path = {tsv_field(&in, "loop"), tsv_field(&in, "region"),
                                  tsv_field(&in, "cpu"),  figure(&in, "cycles_per_iteration"),
                                  figure(&in, "weight"),  figure(&in, "share")};
        PUSH(loops, count, totals_add_path(&totals, &path));
    }
    tsv_close(&in);
    read_from_start(&in, summary);
    for (size_t row = 0; row < count && tsv_row(&in); row++)
        write_row(&in, loops[row], row == 0 ? samples : NULL, &out);
    tsv_close(&in);
}
