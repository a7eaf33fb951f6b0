#include "streams.h"

#include "lib/text.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct {
    int id, mode, cpu, triple, instructions;
    InstructionRow *rows;
    size_t room;
    Buf snippet;
} Points;

bool is_stream_of_points(const Tsv *in)
{
    return tsv_find(in, "instruction") < 0 && tsv_find(in, "instructions") >= 0 &&
           tsv_find(in, "region") < 0;
}

static size_t split_snippet(Points *points, const char *instructions)
{
    size_t count = 0;

    buf_clear(&points->snippet);
    buf_add(&points->snippet, instructions, strlen(instructions) + 1);
    for (char *rest = points->snippet.data, *text; (text = next_word(&rest, ";"));) {
        text += strspn(text, " ");
        if (!*text)
            continue;
        RESERVE(points->rows, points->room, count + 1);
        points->rows[count] =
            (InstructionRow){text, "", "", "", "", "", (int64_t)count, 0, 0, false};
        count++;
    }
    return count;
}

static Report run_point(Simulator *simulator, Points *points, const Tsv *in, unsigned needs)
{
    const Options *options = simulator->options;
    const char *id = tsv_get(in, points->id), *triple = tsv_get(in, points->triple);
    const char *name = options->ncpus ? options->cpus[0] : tsv_get(in, points->cpu);
    const char *arch = *triple ? arch_of_triple(triple) : "";

    if (!arch)
        return (Report){.region = id, .cpu = name, .error = "its architecture has no models"};
    if (!*name)
        return (Report){.region = id, .cpu = name, .error = "it names no CPU: use -m"};
    const size_t count = split_snippet(points, tsv_get(in, points->instructions));
    return simulator_run(simulator, simulator_cpu(simulator, name, arch), id, points->rows, count,
                         needs);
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
    if (options->ncpus > 1)
        die_at(in->at, "these are points, which are predicted for one CPU at a time");
    return (Points){
        .id = tsv_find(in, "id"),
        .mode = tsv_find(in, "mode"),
        .cpu = options->ncpus ? -1 : tsv_need(in, "cpu", "yaml2tsv"),
        .triple = tsv_find(in, "triple"),
        .instructions = tsv_find(in, "instructions"),
    };
}

void predict_points(Simulator *simulator, Tsv *in)
{
    static const char *const names[] = {"predicted", "predicted_bound", "predicted_error"};
    Points points = find_columns(simulator->options, in);
    Failures failures = {0};
    TsvFilter filter;

    tsv_filter_open(&filter, in, names, COUNT(names));
    for (unsigned long done = 1; tsv_row(in); done++) {
        const bool uops = !strcasecmp(tsv_get(in, points.mode), "uops");
        const Report report = run_point(simulator, &points, in, uops ? 0 : NEEDS_BOUNDS);
        const char *fields[] = {"", "", report.error};
        char number[NUMBER_SIZE];

        if (!*report.error) {
            const double total = uops ? uops_of(report.plan) : report.outcome.steady;
            fields[0] =
                format_real(number, total / (double)report.plan->ninstructions, VIEW_DECIMALS);
            fields[1] = uops ? "" : report.bounds->binding.name;
        }
        failures_add(&failures, &report, in->at);
        tsv_filter_row(&filter, in->fields, fields);
        progress(done, "points");
    }
    tsv_filter_close(&filter);
    failures_warn(&failures, "point");
    free(points.rows);
    buf_free(&points.snippet);
}
