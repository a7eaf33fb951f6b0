/* How much real code uses each opcode. */
#include "cmd/schedcheck/findings.h"

#include "lib/text.h"

/* With a profile, a region's share of the time is spread over its instructions. */
static double weight_of(const Tsv *in, int share, int length)
{
    double percent, rows;

    if (!*tsv_get(in, share))
        return 1;
    if (!parse_real(tsv_get(in, share), &percent) || !(percent >= 0 && percent <= 1e9)) {
        fail_at(in->at, "the share \"%s\" is not a percentage", tsv_get(in, share));
        return 0;
    }
    return parse_real(tsv_get(in, length), &rows) && rows >= 1 ? percent / rows : percent;
}

void usage_read(Findings *findings, char *path)
{
    const double before = findings->total_usage;
    SCOPED(tsv_close) Tsv in;

    tsv_open(&in, &path, 1);
    const int instruction = tsv_need(&in, "instruction", "disasm");
    const int share = tsv_find(&in, "share"), length = tsv_find(&in, "length");
    while (tsv_row(&in)) {
        const char *text = tsv_get(&in, instruction);
        if (!*text)
            continue;
        const double weight = weight_of(&in, share, length);
        *(double *)map_object(&findings->usage, text, strcspn(text, " "), sizeof weight) += weight;
        findings->total_usage += weight;
    }
    if (findings->total_usage <= before)
        die_at((Place){path, 0}, "there are no instructions to count");
}

/* `tables` has a Table for each architecture, which is zeroed if none ships. */
static double shipped_usage(Map *tables, Arena *arena, const char *arch, const char *opcode)
{
    const size_t known = tables->count;
    Table *table = map_object(tables, TEXT_KEY(arch), sizeof *table);
    char *fields[2];
    double count;

    if (tables->count > known && table_exists(arch, "usage"))
        table_open(table, arch, "usage", "opcode\tper_million");
    if (!table->data)
        return 0;
    Cursor row = table_find(table, opcode);
    if (!cursor_next(&row, arena, fields, COUNT(fields)))
        return 0;
    if (!parse_real(fields[1], &count) || !isfinite(count))
        die_at(cursor_place(&row), "\"%s\" is not a count", fields[1]);
    return count;
}

void usage_apply(Findings *findings)
{
    Points *points = &findings->points;
    SCOPED(map_free) Map tables = {0};

    for (size_t i = 0; i < points->count; i++) {
        Point *point = &points->points[i];
        if (!point->snippet.entry)
            continue;
        const char *opcode = point->snippet.opcode->name;
        const double *count;
        if (findings->total_usage <= 0)
            point->usage = shipped_usage(&tables, &points->arena,
                                         isa_name(point->snippet.entry->model->isa), opcode);
        else if ((count = map_get(&findings->usage, TEXT_KEY(opcode))))
            point->usage = 1e6 * *count / findings->total_usage;
    }
    for (size_t i = 0; i < tables.count; i++)
        table_close(tables.entries[i].value);
}
