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
    OWNED char *copy = heap_copy(list, count * size);

    for (size_t i = 0; i < count; i++) {
        memcpy(&ranked[i].key, (const char *)keys + i * key_stride, sizeof(double));
        ranked[i] = (Ranked){fmax(ranked[i].key, -INFINITY), i};
    }
    qsort(ranked, count, sizeof *ranked, highest_first);
    for (size_t i = 0; i < count; i++)
        memcpy((char *)list + i * size, copy + ranked[i].number * size, size);
}

void sort_rows(Rows rows, const char *column, Direction direction)
{
    OWNED double *keys = xcalloc(rows.count, sizeof *keys);

    for (size_t i = 0; i < rows.count; i++)
        keys[i] = (int)direction * row_number(&rows.list[i], column);
    if (rows.count)
        sort_falling(rows.list, rows.count, sizeof(Row), keys, sizeof *keys);
}

Rows rows_sorted(Rows rows, const char *column, Direction direction)
{
    if (rows.count)
        rows.list = arena_copy(rows.sheet->arena, rows.list, rows.count * sizeof(Row));
    sort_rows(rows, column, direction);
    return rows;
}

Groups rows_grouped(Rows rows, const char *column)
{
    if (!rows.count)
        return (Groups){0};
    OWNED size_t *numbers = xcalloc(rows.count, sizeof *numbers); /* of each row's group */
    OWNED size_t *sizes = xcalloc(rows.count, sizeof *sizes);
    SCOPED(map_free) Map keys = {0};

    for (size_t i = 0; i < rows.count; i++) {
        numbers[i] = map_intern(&keys, row_text(&rows.list[i], column));
        sizes[numbers[i]]++;
    }
    const Groups groups = {arena_alloc(rows.sheet->arena, keys.count, sizeof(Group)), keys.count};
    for (size_t i = 0; i < rows.count; i++) {
        const Row *row = &rows.list[i];
        Group *group = &groups.list[numbers[i]];
        size_t *left = &sizes[numbers[i]];
        if (!group->key)
            *group = (Group){row_text(row, column), rows_counted(rows.sheet, *left), 0};
        group->rows.list[group->rows.count - (*left)--] = *row;
        group->cycles += row_amount(row, "cycles");
    }
    return groups;
}

void sample_include(Sample *sample, double value)
{
    sample->min = sample->count ? fmin(sample->min, value) : value;
    sample->max = sample->count ? fmax(sample->max, value) : value;
    if (!isnan(value)) {
        sample->sum += value;
        sample->count++;
    }
    sample->mean = sample->count ? sample->sum / (double)sample->count : NAN;
}
