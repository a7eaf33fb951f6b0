/* simulate: runs regions of instructions, or the snippets of points, on models of CPUs. */
#include "cmd/simulate/run/run.h"
#include "streams.h"

#include "lib/cli.h"

#include <stdlib.h>

static int by_name(const void *a, const void *b)
{
    return strcmp(((const MapEntry *)a)->key, ((const MapEntry *)b)->key);
}

static void put_cpu(TsvOut *out, const Lineage *lineage, bool as_llvm)
{
    const char *const row[] = {
        lineage->cpu, lineage->tables.arch, as_llvm ? lineage->llvm.model : lineage->name,
        *lineage->checked && !as_llvm ? lineage->checked : "nothing", lineage->llvm.model};

    if (!as_llvm || !strcmp(lineage->cpu, lineage->llvm.cpu))
        tsv_put_row(out, row, COUNT(row));
}

/* Prints each CPU with its model, or with LLVM's, and what that was checked against. */
static void cpus_list(bool as_llvm)
{
    static const char *const arches[] = {"aarch64", "riscv64", "x86_64"};
    TsvOut out = tsv_writer(stdout);
    SCOPED(arena_free) Arena arena = {0};
    SCOPED(map_free) Map names = {0};
    SCOPED(buf_free) Buf why = {0};
    Lineage lineage;

    cpu_names(&names);
    qsort(names.entries, names.count, sizeof *names.entries, by_name);
    puts(CPUS_HEADER "\tchecked\tllvm_model");
    for (size_t i = 0; i < names.count; i++)
        for (size_t j = 0; j < COUNT(arches); j++)
            if (lineage_find(names.entries[i].key, arches[j], false, &arena, &lineage, &why))
                put_cpu(&out, &lineage, as_llvm);
}

int main(int argc, char *argv[])
{
    SCOPED(options_free) Options options;
    Simulator simulator;
    Tsv in;

    options_parse(&options, argc, argv);
    if (options.list) {
        cpus_list(options.as_llvm);
        return finish(STATUS_DONE);
    }

    simulator_open(&simulator, &options);
    tsv_open(&in, argv + optind, argc - optind);
    options_check_input(&options, is_whole_run(&in));
    if (is_whole_run(&in))
        simulate_whole_run(&simulator, &in);
    else if (is_stream_of_points(&in))
        predict_points(&simulator, &in);
    else
        simulate_regions(&simulator, &in);
    tsv_close(&in);
    simulator_close(&simulator);
    return finish(STATUS_DONE);
}
