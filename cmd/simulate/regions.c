#include "streams.h"

#include "cmd/simulate/views/views.h"
#include "lib/model/host.h"

#include "lib/text.h"

#include <stdlib.h>
#include <string.h>

enum { INSTRUCTION, REGION, INDEX, PREFIXES, HINTS, TEXT, BYTES, ADDRESS, TARGET, ARCH, ERROR };
static const char *const column_names[] = {"instruction", "region", "index", "prefixes",
                                           "hints",       "text",   "bytes", "address",
                                           "target",      "arch",   "error"};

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
static void add_row(Region *region, const Tsv *in, const int *columns, InstructionRow row)
{
    if (!region->count) {
        region->name = keep(region, in, columns[REGION]);
        region->arch = keep(region, in, columns[ARCH]);
        region->at = in->at;
    }
    if (region->count > REGION_LIMIT)
        return;
    row.notation = keep(region, in, columns[INSTRUCTION]);
    row.prefixes = keep(region, in, columns[PREFIXES]);
    row.hints = keep(region, in, columns[HINTS]);
    row.text = keep(region, in, columns[TEXT]);
    row.bytes = keep(region, in, columns[BYTES]);
    read_number(in, columns[ADDRESS], &row.address, &row);
    row.has_target = read_number(in, columns[TARGET], &row.target, &row);
    if (!row.error)
        row.error = keep(region, in, columns[ERROR]);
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
static void read_regions(Job *job, Tsv *in, const int *columns)
{
    Region region = {0};
    unsigned long done = 0;

    while (tsv_row(in)) {
        InstructionRow row = {0};
        uint64_t index;
        const bool numbered = read_number(in, columns[INDEX], &index, &row);

        if (region.count &&
            (strcmp(tsv_get(in, columns[REGION]), region.name) != 0 || (numbered && index == 0))) {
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
    int columns[COUNT(column_names)];

    for (size_t i = 0; i < COUNT(columns); i++)
        columns[i] =
            i <= REGION ? tsv_need(in, column_names[i], "disasm") : tsv_find(in, column_names[i]);
    const char *host = options->ncpus ? NULL : host_cpu("/proc/cpuinfo", &simulator->arena);
    Job job = {
        .simulator = simulator,
        .cpus = host ? &host : options->cpus,
        .ncpus = host ? 1 : options->ncpus,
    };

    tables_open(&job.tables, options->views, options->nviews);
    read_regions(&job, in, columns);
    tables_close(&job.tables);
    failures_warn(&job.failures, "region");
}
