#include "streams.h"

#include "lib/model/host.h"

void simulate_regions(Simulator *simulator, Tsv *in)
{
    const Options *options = simulator->options;
    RegionReader reader;
    Tables tables;
    Failures failures = {0};
    bool mismatched = false; /* a CPU was of another architecture */
    unsigned long done = 0;

    regions_open(&reader, in);
    const char *host = options->ncpus ? NULL : host_cpu("/proc/cpuinfo", &simulator->arena);
    tables_open(&tables, options->views, options->nviews);
    for (const Region *region; (region = regions_next(&reader)); progress(++done, "regions")) {
        for (size_t i = 0; i < (host ? 1 : options->ncpus); i++) {
            const Cpu *cpu = simulator_cpu(simulator, host ? host : options->cpus[i],
                                           region_field(region, COLUMN_ARCH));
            const Report report = simulator_run(simulator, cpu, region, tables.needs);

            if (!cpu->error)
                failures_add(&failures, &report, region->at);
            else if (!mismatched)
                fail_at(region->at, "%s", cpu->error);
            mismatched |= cpu->error != NULL;
            tables_add(&tables, &report);
        }
    }
    regions_close(&reader);
    tables_close(&tables);
    failures_warn(&failures, "region");
}
