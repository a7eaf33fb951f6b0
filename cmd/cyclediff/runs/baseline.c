#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for strverscmp() */
#include "runs.h"

#include <stdlib.h>

#define LEAST_SHARE 0.005 /* of the cycles or the system calls, from which a part is kept */

static int compare_keys(const void *left, const void *right)
{
    return strverscmp(((const MapEntry *)left)->key, ((const MapEntry *)right)->key);
}

/* The caller frees them. */
static MapEntry *sorted_entries(const Map *map)
{
    MapEntry *entries = xcalloc(map->count + 1, sizeof *entries);

    for (size_t i = 0; i < map->count; i++)
        entries[i] = map->entries[i];
    qsort(entries, map->count, sizeof *entries, compare_keys);
    return entries;
}

static void put_texts(TsvOut *out, const char *const texts[], size_t count)
{
    for (size_t i = 0; i < count; i++)
        tsv_put(out, texts[i]);
}

static void put_numbers(TsvOut *out, const double numbers[], size_t count)
{
    for (size_t i = 0; i < count; i++)
        tsv_put_real(out, numbers[i], 0);
}

static void put_parts(TsvOut *out, const MapEntry *cpu, bool lines, size_t ntexts)
{
    const Run *run = cpu->value;
    const Map *parts = lines ? &run->lines : &run->functions;
    OWNED MapEntry *entries = sorted_entries(parts);

    for (size_t i = 0; i < parts->count; i++) {
        const Part *p = entries[i].value;

        if (p->costs[CYCLES] <= LEAST_SHARE * run->total.costs[CYCLES] &&
            p->costs[SYSTEM_CALLS] <= LEAST_SHARE * run->total.costs[SYSTEM_CALLS])
            continue;
        put_texts(
            out, (const char *[]){cpu->key, p->function, p->source, p->own_function, p->own_source},
            ntexts);
        put_numbers(out, p->costs, COST_COUNT);
        tsv_end(out);
    }
}

void write_baseline(const Runs *runs)
{
    static const char *const run_columns[] = {"cpu", "model", "counted", "ended"};
    static const char *const part_columns[] = {"cpu", "function", "source", "own_function",
                                               "own_source"};
    OWNED MapEntry *cpus = sorted_entries(&runs->cpus);
    TsvOut out = tsv_writer(stdout);

    put_texts(&out, run_columns, COUNT(run_columns));
    put_texts(&out, cost_columns, COST_COUNT);
    tsv_put_row(&out, spread_columns, SPREAD_COUNT);
    for (size_t c = 0; c < runs->cpus.count; c++) {
        const Run *run = cpus[c].value;

        put_texts(&out, (const char *[]){cpus[c].key, run->model, run->counted, run->ended},
                  COUNT(run_columns));
        put_numbers(&out, run->total.costs, COST_COUNT);
        put_numbers(&out, run->spread, SPREAD_COUNT);
        tsv_end(&out);
    }
    for (int lines = 0; lines <= 1; lines++) {
        const size_t ntexts = lines ? COUNT(part_columns) : 2;

        putchar('\n');
        put_texts(&out, part_columns, ntexts);
        tsv_put_row(&out, cost_columns, COST_COUNT);
        for (size_t c = 0; c < runs->cpus.count; c++)
            put_parts(&out, &cpus[c], lines, ntexts);
    }
}
