#include "loops.h"

#include "lib/bound.h"
#include "lib/text.h"

#include <math.h>
#include <stdlib.h>

#define CYCLES "cycles_per_iteration"

typedef struct {
    int name, cycles, cpu, bound, error, bytes, accessed, flops, instructions, iterations, paths,
        source, assumes, misaligned, lanes, function, loop;
} Columns;

static Region read_region(Summary *summary, const Tsv *in, const Columns *columns)
{
    const SourceLine source = parse_source_line(tsv_get(in, columns->source));
    const double iterations = read_amount(in, columns->iterations, 0);
    Region region = {
        .name = arena_strdup(&summary->arena, tsv_get(in, columns->name)),
        .cpu = read_cpu(in, columns->cpu, &summary->cpus)->key,
        .bound = arena_strdup(&summary->arena, tsv_get(in, columns->bound)),
        .error = arena_strdup(&summary->arena, tsv_get(in, columns->error)),
        .function = arena_strdup(&summary->arena, tsv_get(in, columns->function)),
        .loop = arena_strdup(&summary->arena, tsv_get(in, columns->loop)),
        .cycles = read_amount(in, columns->cycles, NAN),
        .lanes = fmax(1, read_amount(in, columns->lanes, 1)),
        .partial = has_word(tsv_get(in, columns->assumes), "partial"),
        .misaligned = read_amount(in, columns->misaligned, 0),
        .bytes = read_amount(in, columns->bytes, 0),
        .accessed = read_amount(in, columns->accessed, 0),
        .flops = read_amount(in, columns->flops, 0),
        .instructions = iterations > 0 ? read_amount(in, columns->instructions, 0) / iterations : 0,
        .paths = read_amount(in, columns->paths, 0),
        .line = source.line,
        .file = arena_copy(&summary->arena, source.file, source.length),
        .outer = has_word(tsv_get(in, columns->assumes), "inner-loop"),
        .calls = has_word(tsv_get(in, columns->assumes), "call"),
        .hazard = !summary->measured && names_hazard(tsv_get(in, columns->assumes)),
        .at = in->at,
    };

    if (region.hazard)
        region.bound = "";
    region.further_path = *region.loop && strcmp(region.loop, region.name) != 0;
    if (isnan(region.cycles) && !*region.error)
        region.error = summary->measured ? "not measured" : "no " CYCLES;
    return region;
}

bool summary_add_table(Summary *summary, Tsv *in)
{
    if (tsv_find(in, CYCLES) < 0)
        return false;
    const Columns columns = {
        .name = tsv_need(in, "region", "simulate"),
        .cycles = summary->measured ? tsv_need(in, "measured", "measure") : tsv_find(in, CYCLES),
        .cpu = tsv_find(in, "cpu"),
        .function = tsv_find(in, "function"),
        .loop = tsv_find(in, "loop"),
        .bound = tsv_find(in, "bound"),
        .error = tsv_find(in, "error"),
        .bytes = tsv_find(in, "bytes_per_iteration"),
        .accessed = tsv_find(in, "bytes_accessed"),
        .flops = tsv_find(in, "flops_per_iteration"),
        .instructions = tsv_find(in, "instructions"),
        .iterations = tsv_find(in, "iterations"),
        .paths = tsv_find(in, "paths"),
        .source = tsv_find(in, "source"),
        .lanes = tsv_find(in, "lanes"),
        .misaligned = tsv_find(in, "worst_aligned"),
        .assumes = tsv_find(in, "assumes"),
    };

    summary->has_work |= columns.bytes >= 0 || columns.flops >= 0;
    while (tsv_row(in))
        PUSH(summary->regions, summary->count, read_region(summary, in, &columns));
    summary->file = in->at.file;
    return true;
}

Summary summary_of_cpu(const Summary *summary, const char *cpu, const char *label)
{
    Summary part = {.has_work = summary->has_work, .file = summary->file};

    for (size_t i = 0; i < summary->count; i++) {
        Region region = summary->regions[i];

        region.cpu = label;
        if (strcmp(summary->regions[i].cpu, cpu) == 0)
            PUSH(part.regions, part.count, region);
    }
    return part;
}

void summary_free(Summary *summary)
{
    free(summary->regions);
    map_free(&summary->cpus);
    arena_free(&summary->arena);
}
