/* A stream of points: times each one's snippet, and sets its value or its error. */
#include "lib/isa/decode/hex.h"
#include "lib/model/host.h"
#include "lib/text.h"
#include "prepare/snippet.h"
#include "rows.h"
#include "siblings.h"

#include <math.h>

enum { DECIMALS = 4 };
enum { HELD = 128 }; /* points that are timed before the first of them is written */
enum { CPU, VALUE, SNIPPET_VALUE, MEASUREMENTS, ERROR, SPREAD, MACHINE, OWN_COLUMNS };

static const char *const own_names[] = {"cpu",   "value",  "snippet_value", "measurements",
                                        "error", "spread", "machine"};

typedef struct {
    char **row;
    const char *cause; /* why it has no figure, or NULL */
    Figure pass;       /* through its instructions */
    const double *least_of_siblings;
    Arena arena;
} Point;

static size_t count_listed(const Rows *rows, char *const row[])
{
    const char *instructions = field(rows, row, "instructions");

    return *instructions ? count_parts(instructions, ';') : 0;
}

/* The cycles of one pass through the point's instructions. */
static bool time_point(Rows *rows, char *const row[], Figure *figure)
{
    const char *triple = field(rows, row, "triple"), *arch = arch_of_triple(triple);
    const char *mode = field(rows, row, "mode");
    Buf *why = &rows->why;

    buf_clear(why);
    if (*triple && (!arch || strcmp(arch, host.arch) != 0))
        return refuse_foreign(rows, triple);
    if (strcmp(mode, "latency") != 0 && strcmp(mode, "inverse_throughput") != 0 &&
        strcmp(mode, "structure") != 0 && !*field(rows, row, "blocked"))
        return REFUSE(why, "only latency and inverse_throughput can be timed");
    if (hex_decode(&rows->bytes, field(rows, row, "snippet"))) {
        fail_at(rows->in.at, "the snippet is not hex");
        return REFUSE(why, "its snippet is not hex");
    }
    const Bytes snippet = {rows->bytes.data, rows->bytes.length};

    if (strcmp(mode, "structure") == 0)
        return time_structure(&rows->describer, rows->timer, snippet, field(rows, row, "setup"),
                              figure, why);
    return time_snippet(&rows->describer, rows->timer, snippet, count_listed(rows, row), figure,
                        why);
}

/* What one copy of the opcode takes of a pass. */
static Figure share_of_opcode(const Rows *rows, const Point *point)
{
    const size_t listed = count_listed(rows, point->row);
    Figure pass = point->pass;
    int64_t copies, helpers;

    if (!parse_int(field(rows, point->row, "copies"), 1, INT32_MAX, &copies))
        copies = listed > 0 ? (int64_t)listed : 1;
    if (parse_int(field(rows, point->row, "helper_latency"), 0, INT32_MAX, &helpers))
        pass.cycles -= (double)helpers;
    return (Figure){.cycles = fmax(pass.cycles, 0) / (double)copies,
                    .spread = pass.spread / (double)copies};
}

static void take_point(Rows *rows, Map *families, Point *point)
{
    arena_reset(&point->arena);
    char **row = hold_row(rows, &point->arena);
    const char *opcode = field(rows, row, "opcode");

    *point = (Point){row, .arena = point->arena};
    if (!time_point(rows, row, &point->pass)) {
        point->cause = arena_strdup(&point->arena, buf_text(&rows->why));
        rows->nfailed++;
    } else if (*opcode && !*field(rows, row, "blocked")) {
        const char *how = arena_printf(&point->arena, "%s %s %s", field(rows, row, "mode"),
                                       field(rows, row, "config"), field(rows, row, "case"));

        point->least_of_siblings =
            siblings_add(families, opcode, how, share_of_opcode(rows, point).cycles);
    }
}

/* A disturbance can outlast all the rounds of a point, but hardly the points that were held since.
 */
static void confirm_point(Rows *rows, Point *point)
{
    Figure again = {0};

    if (point->least_of_siblings &&
        is_in_doubt(share_of_opcode(rows, point).cycles, *point->least_of_siblings) &&
        time_point(rows, point->row, &again) && is_in_doubt(point->pass.cycles, again.cycles))
        point->pass = again;
}

static void write_point(Rows *rows, const char *machine, Point *point)
{
    char value[NUMBER_SIZE] = "", whole[NUMBER_SIZE] = "", spread[NUMBER_SIZE] = "";
    const char *cpu = timer_cpu(rows->timer), *measurements = "";

    confirm_point(rows, point);
    if (!point->cause) {
        const Figure own = share_of_opcode(rows, point);

        format_real(whole, point->pass.cycles, DECIMALS);
        format_real(spread, own.spread, DECIMALS);
        measurements = arena_printf(&point->arena, "%s=%s", field(rows, point->row, "mode"),
                                    format_real(value, own.cycles, DECIMALS));
    }
    write_held(rows, &point->row, 1,
               (const char *[]){[CPU] = cpu ? cpu : field(rows, point->row, "cpu"),
                                [VALUE] = value,
                                [SNIPPET_VALUE] = whole,
                                [MEASUREMENTS] = measurements,
                                [ERROR] = point->cause ? point->cause : "",
                                [SPREAD] = spread,
                                [MACHINE] = machine});
}

void measure_points(Rows *rows)
{
    SCOPED(arena_free) Arena arena = {0};
    SCOPED(map_free) Map families = {0};
    const char *machine = host_identity(CPUINFO, &arena);
    Point held[HELD] = {0}; /* a ring */

    tsv_need(&rows->in, "mode", "snippets");
    tsv_filter_open(&rows->filter, &rows->in, own_names, OWN_COLUMNS);
    for (; tsv_row(&rows->in); progress(++rows->count, "points")) {
        if (rows->count >= HELD)
            write_point(rows, machine, &held[rows->count % HELD]);
        take_point(rows, &families, &held[rows->count % HELD]);
    }
    for (unsigned long i = rows->count > HELD ? rows->count - HELD : 0; i < rows->count; i++) {
        write_point(rows, machine, &held[i % HELD]);
        arena_free(&held[i % HELD].arena);
    }
    report_failures(rows, "points", own_names[ERROR]);
}
