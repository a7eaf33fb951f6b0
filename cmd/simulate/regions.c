#include "regions.h"

#include "cmd/simulate/input/cpus.h"
#include "cmd/simulate/views/views.h"

#include "lib/text.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    int region, index, instruction, prefixes, hints, text, bytes, address, target, arch, error;
} Columns;

typedef struct {
    const char *name, *arch;
    Place at;
    InstructionRow *rows;
    size_t count, room;
    Arena arena;
} Region;

/* What is done with each region. */
typedef struct {
    Simulator *simulator;
    const char *const *cpus;
    size_t ncpus;
    Tables tables;
    Failures failures;
    bool mismatched; /* a CPU was of another architecture */
} Job;

static Columns find_columns(const Tsv *in)
{
    const int instruction = tsv_need(in, "instruction", "disasm");

    return (Columns){
        .instruction = instruction,
        .region = tsv_need(in, "region", "disasm"),
        .index = tsv_find(in, "index"),
        .prefixes = tsv_find(in, "prefixes"),
        .hints = tsv_find(in, "hints"),
        .text = tsv_find(in, "text"),
        .bytes = tsv_find(in, "bytes"),
        .address = tsv_find(in, "address"),
        .target = tsv_find(in, "target"),
        .arch = tsv_find(in, "arch"),
        .error = tsv_find(in, "error"),
    };
}

static const char *keep(Region *region, const Tsv *in, int column)
{
    const char *text = tsv_get(in, column);
    return *text ? arena_strdup(&region->arena, text) : "";
}

/* Whether the field holds a number. One that holds anything else spoils the instruction. */
static bool read_number(const Tsv *in, int column, uint64_t *number, InstructionRow *row)
{
    const char *text = tsv_get(in, column), *digit = text;

    for (*number = 0; *digit >= '0' && *digit <= '9'; digit++)
        *number = *number * 10 + (uint64_t)(*digit - '0');
    if (*digit) {
        fail_at(in->at, "%s is not a number: '%s'", in->names[column], text);
        row->error = "a row of the region cannot be read";
    }
    return digit > text && !*digit;
}

/* Past the limit one more instruction is kept, so that the region is refused. */
static void add_row(Region *region, const Tsv *in, const Columns *columns, InstructionRow row)
{
    if (!region->count) {
        region->name = keep(region, in, columns->region);
        region->arch = keep(region, in, columns->arch);
        region->at = in->at;
    }
    if (region->count > REGION_LIMIT)
        return;
    row.notation = keep(region, in, columns->instruction);
    row.prefixes = keep(region, in, columns->prefixes);
    row.hints = keep(region, in, columns->hints);
    row.text = keep(region, in, columns->text);
    row.bytes = keep(region, in, columns->bytes);
    read_number(in, columns->address, &row.address, &row);
    row.has_target = read_number(in, columns->target, &row.target, &row);
    if (!row.error)
        row.error = keep(region, in, columns->error);
    if (region->count == region->room)
        RESERVE(region->rows, region->room, region->count + 1);
    region->rows[region->count++] = row;
}

static void finish_region(Job *job, Region *region)
{
    for (size_t i = 0; i < job->ncpus; i++) {
        const Cpu *cpu = simulator_cpu(job->simulator, job->cpus[i], region->arch);
        const Report report = simulator_run(job->simulator, cpu, region->name, region->rows,
                                            region->count, job->tables.needs);

        if (!cpu->error)
            failures_add(&job->failures, &report, region->at);
        else if (!job->mismatched)
            fail_at(region->at, "%s", cpu->error);
        job->mismatched |= cpu->error != NULL;
        tables_add(&job->tables, &report);
    }
    region->count = 0;
    arena_reset(&region->arena);
}

/* A region ends where the name changes or the index starts again. */
static void read_regions(Job *job, Tsv *in, const Columns *columns)
{
    Region region = {0};
    unsigned long done = 0;

    while (tsv_row(in)) {
        InstructionRow row = {0};
        uint64_t index;
        const bool numbered = read_number(in, columns->index, &index, &row);

        if (region.count &&
            (strcmp(tsv_get(in, columns->region), region.name) != 0 || (numbered && index == 0))) {
            finish_region(job, &region);
            progress(++done, "regions");
        }
        row.index = numbered ? (int64_t)(index & INT64_MAX) : (int64_t)region.count;
        add_row(&region, in, columns, row);
    }
    if (region.count)
        finish_region(job, &region);
    free(region.rows);
    arena_free(&region.arena);
}

void simulate_regions(Simulator *simulator, Tsv *in)
{
    const Options *options = simulator->options;
    const Columns columns = find_columns(in);
    const char *host = options->ncpus ? NULL : host_cpu("/proc/cpuinfo", &simulator->arena);
    Job job = {
        .simulator = simulator,
        .cpus = host ? &host : options->cpus,
        .ncpus = host ? 1 : options->ncpus,
    };

    tables_open(&job.tables, options->views, options->nviews);
    read_regions(&job, in, &columns);
    tables_close(&job.tables);
    failures_warn(&job.failures, "region");
}
