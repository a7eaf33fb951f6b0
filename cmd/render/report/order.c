#include "sheet.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    double key;
    size_t number;
} Ranked;

static int highest_first(const void *left, const void *right)
{
    const Ranked *a = left, *b = right;

    ORDER_BY(b->key, a->key);
    return COMPARE(a->number, b->number);
}

void sort_falling(void *list, size_t count, size_t size, const void *keys, size_t key_stride)
{
    OWNED Ranked *ranked = xcalloc(count, sizeof *ranked);
    OWNED char *copy = memcpy(xcalloc(count, size), list, count * size);

    for (size_t i = 0; i < count; i++) {
        memcpy(&ranked[i].key, (const char *)keys + i * key_stride, sizeof(double));
        ranked[i] = (Ranked){fmax(ranked[i].key, -INFINITY), i};
    }
    qsort(ranked, count, sizeof *ranked, highest_first);
    for (size_t i = 0; i < count; i++)
        memcpy((char *)list + i * size, copy + ranked[i].number * size, size);
}

Rows rows_sorted(Rows rows, const char *column, Direction direction)
{
    if (!rows.count)
        return rows;
    OWNED double *keys = xcalloc(rows.count, sizeof *keys);
    for (size_t i = 0; i < rows.count; i++)
        keys[i] = (int)direction * row_number(&rows.list[i], column);
    rows.list = arena_copy(rows.sheet->arena, rows.list, rows.count * sizeof(Row));
    sort_falling(rows.list, rows.count, sizeof(Row), keys, sizeof *keys);
    return rows;
}

Groups rows_grouped(Rows rows, const char *column)
{
    SCOPED(map_free) Map keys = {0};
    Groups groups = {0};

    for (const Row *row = rows.list; row != rows_end(rows); row++) {
        const char *key = row_text(row, column);
        const size_t number = map_intern(&keys, key);
        if (number >= groups.count)
            ARENA_PUSH(rows.sheet->arena, groups.list, groups.count,
                       (Group){key, .rows.sheet = rows.sheet});
        share_row(&groups.list[number].rows, row);
        groups.list[number].cycles += row_amount(row, "cycles");
    }
    return groups;
}

void sample_add(Sample *sample, double value)
{
    sample->min = sample->count ? fmin(sample->min, value) : value;
    sample->max = sample->count ? fmax(sample->max, value) : value;
    if (!isnan(value)) {
        sample->sum += value;
        sample->count++;
    }
    sample->mean = sample->count ? sample->sum / (double)sample->count : NAN;
}
