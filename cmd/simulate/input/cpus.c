#include "cpus.h"

#include "lib/model/lineage.h"
#include "lib/tsv.h"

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

void cpus_list(bool as_llvm)
{
    static const char *const arches[] = {"aarch64", "riscv64", "x86_64"};
    TsvOut out = tsv_writer(stdout);
    Arena arena = {0};
    Map names = {0};
    Buf why = {0};
    Lineage lineage;

    cpu_names(&names);
    qsort(names.entries, names.count, sizeof *names.entries, by_name);
    puts(CPUS_HEADER "\tchecked\tllvm_model");
    for (size_t i = 0; i < names.count; i++)
        for (size_t j = 0; j < COUNT(arches); j++)
            if (lineage_find(names.entries[i].key, arches[j], false, &arena, &lineage, &why))
                put_cpu(&out, &lineage, as_llvm);
    buf_free(&why);
    map_free(&names);
    arena_free(&arena);
}
