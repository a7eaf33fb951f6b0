/* Runs a stream of regions. The first few run as they come, so that a small input starts no thread.
 * Then each thread reads a batch in its turn, runs it on a simulator of its own, and leaves its
 * rows to be written in the order of the input. Threads share no model, since a model is read
 * lazily. */
#include "streams.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/stat.h>

enum {
    BATCH = 512,  /* instructions, counted once for each CPU */
    BACKLOG = 64, /* batches that may be ahead of the one to be written next */
};

typedef struct {
    Region regions[BATCH];
    size_t count;
    Arena arena;
} Batch;

typedef struct {
    bool done;
    Rows rows;
    Failures failures;
} Result;

/* The lock guards all of it but the options, the CPUs' names and the list of views. */
typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t written_more;
    Simulator *simulator; /* it gives the warnings about models, and runs the long regions */
    const char *const *cpus;
    size_t ncpus;
    bool mismatched; /* a CPU was of another architecture */
    RegionReader reader;
    unsigned long nregions;
    size_t nread, nwritten; /* batches */
    Result results[BACKLOG];
    Tables tables;
    Failures failures;
} Job;

/* A region that never repeats only lists samples. It gets a row only if it is all there is, to
 * carry the totals. */
static const Region *next_code(Job *job, Arena *arena)
{
    for (const Region *region; (region = regions_next(&job->reader, arena));) {
        samples_add(&job->tables.samples, region);
        if (strcmp(region_field(region, COLUMN_REPEAT), "never") != 0)
            return region;
        if (job->nregions == 0 && !job->reader.has_row) {
            job->reader.region.error = "there are only samples, and no path that ran";
            return region;
        }
    }
    return NULL;
}

static const Region *read_region(Job *job, Arena *arena)
{
    const Region *region = next_code(job, arena);

    for (size_t i = 0; region && i < job->ncpus; i++) {
        const Cpu *cpu =
            simulator_cpu(job->simulator, job->cpus[i], region_field(region, COLUMN_ARCH));

        if (cpu->error && !job->mismatched)
            fail_at(region->at, "%s", cpu->error);
        job->mismatched |= cpu->error != NULL;
    }
    progress(++job->nregions, "regions");
    return region;
}

static void run_region(const Job *job, Simulator *simulator, const Region *region, TsvOut *outs,
                       Failures *failures)
{
    for (size_t i = 0; i < job->ncpus; i++) {
        const Cpu *cpu = simulator_cpu(simulator, job->cpus[i], region_field(region, COLUMN_ARCH));
        const Report report = simulator_run(simulator, cpu, region, job->tables.needs);

        if (!cpu->error)
            failures_add(failures, &report, region->at);
        write_views(&job->tables, &report, outs);
    }
}

/* Runs regions until they have that many instructions. Returns whether more follow. */
static bool run_in_turn(Job *job, size_t instructions)
{
    SCOPED(arena_free) Arena arena = {0};
    const Region *region;

    for (size_t size = 0; size < instructions && (region = read_region(job, &arena));) {
        tables_expect(&job->tables, is_part_of_loop(region));
        run_region(job, job->simulator, region, job->tables.outs, &job->failures);
        size += (region->count + 1) * job->ncpus;
        arena_reset(&arena);
    }
    return job->reader.has_row;
}

/* Returns whether the batch ends in a long region, which lasts only until the next is read. */
static bool read_batch(Job *job, Batch *batch)
{
    const Region *region;

    arena_reset(&batch->arena);
    batch->count = 0;
    for (size_t size = 0; size < BATCH && (region = read_region(job, &batch->arena));) {
        Region *kept = &batch->regions[batch->count++];

        *kept = *region;
        if (region->count >= SHORT_REGION)
            return true;
        kept->rows = arena_copy(&batch->arena, region->rows, region->count * sizeof *region->rows);
        size += (region->count + 1) * job->ncpus;
    }
    return false;
}

static void run_batch(const Job *job, Simulator *simulator, const Batch *batch, Result *result)
{
    rows_open(&result->rows, &job->tables);
    for (const Region *region = batch->regions; region < batch->regions + batch->count; region++) {
        rows_expect(&result->rows, is_part_of_loop(region));
        run_region(job, simulator, region, result->rows.outs, &result->failures);
    }
}

static void write_results(Job *job)
{
    for (Result *next; (next = &job->results[job->nwritten % BACKLOG])->done; job->nwritten++) {
        tables_append(&job->tables, &next->rows);
        failures_join(&job->failures, &next->failures);
        *next = (Result){0};
    }
    pthread_cond_broadcast(&job->written_more);
}

/* A long region runs under the lock, so that only one simulator grows to its size. */
static void *work(void *argument)
{
    Job *job = argument;
    Batch *batch = xcalloc(1, sizeof *batch);
    Simulator own;

    diag_mute(true);
    simulator_open(&own, job->simulator->options);
    simulator_cpu(&own, job->cpus[0], "");
    diag_mute(false);
    pthread_mutex_lock(&job->lock);
    while (job->reader.has_row) {
        if (job->nread - job->nwritten == BACKLOG) {
            pthread_cond_wait(&job->written_more, &job->lock);
            continue;
        }
        Result *result = &job->results[job->nread++ % BACKLOG];

        if (read_batch(job, batch)) {
            run_batch(job, job->simulator, batch, result);
        } else {
            pthread_mutex_unlock(&job->lock);
            diag_mute(true);
            run_batch(job, &own, batch, result);
            diag_mute(false);
            pthread_mutex_lock(&job->lock);
        }
        result->done = true;
        write_results(job);
    }
    pthread_mutex_unlock(&job->lock);
    simulator_close(&own);
    arena_free(&batch->arena);
    free(batch);
    return NULL;
}

static bool has_pipe(const char *const *paths, size_t count)
{
    struct stat status;

    for (size_t i = 0; i < count; i++)
        if (stat(paths[i], &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode))
            return true;
    return false;
}

/* Each thread reads the patches again, and holds its rows, of which a timeline can have millions.
 */
static int count_threads(const Options *options, unsigned needs)
{
    return needs & OBSERVE_STAMPS || has_pipe(options->cpus, options->ncpus)
               ? 1
               : threads_wanted(options);
}

/* A thread that cannot be started leaves its share to the others. */
static void run_in_threads(Job *job, int count)
{
    pthread_t threads[THREAD_LIMIT];
    int started = 0;

    while (started + 1 < count && pthread_create(&threads[started], NULL, work, job) == 0)
        started++;
    work(job);
    while (started > 0)
        pthread_join(threads[--started], NULL);
}

void simulate_regions(Simulator *simulator, Tsv *in)
{
    const Options *options = simulator->options;
    Job job = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, simulator,
               .cpus = options->cpus, .ncpus = options->ncpus};
    static const char *const native = "native";

    regions_open(&job.reader, in);
    if (!job.ncpus) {
        job.cpus = &native;
        job.ncpus = 1;
    }
    tables_open(&job.tables, options->views, options->nviews);
    const int threads = count_threads(options, job.tables.needs);
    if (run_in_turn(&job, threads > 1 ? BATCH : SIZE_MAX))
        run_in_threads(&job, threads);
    regions_close(&job.reader);
    tables_close(&job.tables);
    failures_warn(&job.failures, "region");
}
