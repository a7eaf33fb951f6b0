/* The measurements of a stream, as cluster and render-csv read them, and clustering any values. */
#include "harness.h"

#include "cmd/cluster/cloud.h"
#include "cmd/render/csv/writers.h"

typedef struct {
    char *path;
    Tsv in;
    Cloud cloud;
    Cells cells;
} Run;

static void cluster(void *context)
{
    Run *run = context;

    tsv_open(&run->in, &run->path, 1);
    cloud_open(&run->cloud, &run->in, false);
    while (tsv_row(&run->in))
        cloud_add(&run->cloud, &run->in);
    for (size_t i = 0; i < run->cloud.spaces.count; i++) {
        assign_by_family(&run->cloud, run->cloud.spaces.entries[i].value, 0.1);
        assign_by_density(&run->cloud, run->cloud.spaces.entries[i].value, 0.1, 2);
    }
}

static void render(void *context)
{
    Run *run = context;

    tsv_open(&run->in, &run->path, 1);
    write_clusters_file(&run->in, &run->cells);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Run run = {.path = fuzz_file(data, size)};

    fuzz_survive(cluster, &run);
    cloud_close(&run.cloud);
    tsv_close(&run.in);
    fuzz_survive(render, &run);
    cells_close(&run.cells);
    tsv_close(&run.in);
    return 0;
}
