#include "streams.h"

#include "lib/isa/decode/hex.h"
#include "lib/isa/hints.h"
#include "lib/isa/loop_walk.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct {
    int id, mode, cpu, triple, instructions, copies, helper_latency, code, setup;
    InstructionRow *rows;
    size_t room;
    size_t passes; /* through the snippet that the rows hold */
    Buf snippet;
    Region region;
    InsnReader reader; /* for the last probe that was a loop */
    Arena texts;       /* of its rows */
} Points;

bool is_stream_of_points(const Tsv *in)
{
    return tsv_find(in, "instruction") < 0 && tsv_find(in, "instructions") >= 0 &&
           tsv_find(in, "region") < 0;
}

static InstructionRow *add_row(Points *points, size_t at, const char *notation)
{
    RESERVE(points->rows, points->room, at + 1);
    points->rows[at] =
        (InstructionRow){notation, "", "", "", "", "", &no_annotation, .index = (int64_t)at};
    return &points->rows[at];
}

static size_t split_snippet(Points *points, const char *instructions)
{
    size_t count = 0;

    buf_clear(&points->snippet);
    buf_add(&points->snippet, instructions, strlen(instructions) + 1);
    for (char *rest = points->snippet.data, *text; (text = next_word(&rest, ";"));) {
        text += strspn(text, " ");
        if (*text)
            add_row(points, count++, text);
    }
    return count;
}

/* snippets writes `copies`, and measure times such a snippet many times in a row, with no branch
 * between, out of the micro-op cache. Returns the rows of enough passes to fill its lines. */
static size_t repeat_snippet(Points *points, size_t count)
{
    enum { ENOUGH = 48 }; /* instructions */

    points->passes = points->copies >= 0 && count ? (ENOUGH + count - 1) / count : 1;
    RESERVE(points->rows, points->room, count * points->passes);
    for (size_t i = count; i < count * points->passes; i++)
        points->rows[i] = points->rows[i - count];
    return count * points->passes;
}

static bool is_probe(const Points *points, const Tsv *in)
{
    return !strcmp(tsv_get(in, points->mode), "structure");
}

static void use_reader(Points *points, const char *arch)
{
    if (points->reader.isa && !strcmp(isa_name(points->reader.isa), arch))
        return;
    if (points->reader.isa)
        insn_reader_close(&points->reader);
    insn_reader_open(&points->reader, arch);
}

/* A probe of the structure lists no instructions. Returns the rows of its code if that is a whole
 * loop; a sweep, which has `trips`, needs the caches and is left to schedcheck. */
static size_t decode_probe(Points *points, const Tsv *in, const char *arch)
{
    const char *setup = tsv_get(in, points->setup);
    const Decoded *decoded = &points->reader.decoded;
    size_t count = 0, length;
    int64_t offset = 0;

    if (!*arch || hint_find(setup, "trips", &length) ||
        !hint_int(setup, "offset", 0, LOOP_PAGE - 1, &offset) ||
        hex_decode(&points->snippet, tsv_get(in, points->code)))
        return 0;
    use_reader(points, arch);
    arena_reset(&points->texts);
    points->passes = 1;
    LoopWalk walk = {&points->reader,
                     .rest = {(const uint8_t *)points->snippet.data, points->snippet.length,
                              .address = LOOP_PAGE + (uint64_t)offset}};
    for (; loop_walk_next(&walk); count++) {
        const char *notation = arena_strdup(&points->texts, buf_text(&decoded->instruction));
        const char *prefixes = arena_strdup(&points->texts, buf_text(&decoded->prefixes));
        char *hex = arena_alloc(&points->texts, 2 * walk.current.size + 1, 1);

        hex_encode(hex, walk.current.bytes, walk.current.size);
        InstructionRow *row = add_row(points, count, notation);
        row->prefixes = prefixes;
        row->bytes = hex;
        row->address = walk.current.address;
        row->target = decoded->target;
        row->has_target = decoded->has_target;
        row->alignment = LOOP_PAGE;
        row->taken = walk.taken ? TAKEN_YES : TAKEN_NO;
    }
    return walk.rest.size > 0 ? 0 : count;
}

static Report run_point(Simulator *simulator, Points *points, const Tsv *in, const char *name,
                        unsigned needs)
{
    const char *id = tsv_get(in, points->id), *triple = tsv_get(in, points->triple);
    const char *arch = *triple ? arch_of_triple(triple) : "";

    if (!arch)
        return (Report){.region = id, .cpu = name, .error = "its architecture has no models"};
    if (!*name)
        return (Report){.region = id, .cpu = name, .error = "it names no CPU: use -m"};
    const size_t count =
        is_probe(points, in)
            ? decode_probe(points, in, arch)
            : repeat_snippet(points, split_snippet(points, tsv_get(in, points->instructions)));
    points->region = (Region){
        .fields[COLUMN_REGION] = id, .rows = points->rows, .count = count, .is_point = true};
    points->region.fields[COLUMN_REPEAT] = is_probe(points, in) ? "loop"
                                           : points->copies < 0 ? ""
                                                                : "once";
    return simulator_run(simulator, simulator_cpu(simulator, name, arch), &points->region, needs);
}

static double uops_of(const Plan *plan)
{
    double uops = 0;

    for (size_t i = 0; i < plan->ninstructions; i++)
        uops += plan->instructions[i].resolved.class->uops;
    return uops;
}

static Points find_columns(const Options *options, const Tsv *in)
{
    if (options->nviews)
        die_at(in->at, "these are points, and -v needs the instructions that disasm prints");
    return (Points){
        .id = tsv_find(in, "id"),
        .mode = tsv_find(in, "mode"),
        .copies = tsv_find(in, "copies"),
        .helper_latency = tsv_find(in, "helper_latency"),
        .cpu = options->ncpus ? -1 : tsv_need(in, "cpu", "yaml2tsv"),
        .triple = tsv_find(in, "triple"),
        .instructions = tsv_find(in, "instructions"),
        .code = tsv_find(in, "snippet"),
        .setup = tsv_find(in, "setup"),
    };
}

static double number_or(const Tsv *in, int column, double otherwise)
{
    double number;
    return parse_real(tsv_get(in, column), &number) && number > 0 ? number : otherwise;
}

/* Writes the row of the current point on one CPU. */
static Report predict(Simulator *simulator, Points *points, const Tsv *in, const char *cpu,
                      TsvFilter *filter)
{
    const bool uops = !strcasecmp(tsv_get(in, points->mode), "uops");
    const Report report = run_point(simulator, points, in, cpu, uops ? 0 : NEEDS_BOUNDS);
    char value[NUMBER_SIZE] = "", first_uops[NUMBER_SIZE] = "";
    const char *bound = "", *ports = "";

    if (!*report.error) {
        const Plan *plan = report.plan;
        const double passes = (double)points->passes;
        const double total =
            uops ? uops_of(plan) / passes
                 : report.outcome.steady / passes - number_or(in, points->helper_latency, 0);
        const double copies = number_or(in, points->copies, (double)plan->ninstructions / passes);

        format_real(value, total / copies, VIEW_DECIMALS);
        format_real(first_uops, plan->instructions->resolved.class->uops, 0);
        ports = port_labels(report.analyst, plan->ops, ops_in_instruction(plan, 0));
        bound = uops ? "" : report.bounds->binding.name;
    }
    tsv_filter_row(
        filter, in->fields,
        (const char *const[]){value, bound, report.error, first_uops, ports, report.cpu});
    return report;
}

void predict_points(Simulator *simulator, Tsv *in)
{
    static const char *const names[] = {"predicted",      "predicted_bound", "predicted_error",
                                        "predicted_uops", "predicted_ports", "cpu"};
    const Options *options = simulator->options;
    Points points = find_columns(options, in);
    Failures failures = {0};
    TsvFilter filter;

    /* Only the rows of several CPUs need their names, to tell them apart. */
    tsv_filter_open(&filter, in, names, COUNT(names) - (options->ncpus <= 1));
    for (unsigned long done = 1; tsv_row(in); done++) {
        for (size_t i = 0; i == 0 || i < options->ncpus; i++) {
            const char *cpu = options->ncpus ? options->cpus[i] : tsv_get(in, points.cpu);
            const Report report = predict(simulator, &points, in, cpu, &filter);
            if (!is_probe(&points, in)) /* a sweep has no prediction */
                failures_add(&failures, &report, in->at);
        }
        progress(done, "points");
    }
    tsv_filter_close(&filter);
    failures_warn(&failures, "point");
    if (points.reader.isa)
        insn_reader_close(&points.reader);
    arena_free(&points.texts);
    free(points.rows);
    buf_free(&points.snippet);
}
