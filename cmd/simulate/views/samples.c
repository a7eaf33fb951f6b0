/* Where a profile's samples fell, over all regions. */
#include "views.h"

#include <stdlib.h>

enum { SHARE_DECIMALS = 3 };

static void add_share(Samples *samples, Grouping grouping, const Buf *key, double share)
{
    *(double *)map_object(&samples->shares[grouping], key->data, key->length, sizeof share) +=
        share;
}

void samples_add(Samples *samples, const Region *region)
{
    SCOPED(buf_free) Buf key = {0};
    double share;

    for (size_t i = 0; i < region->count && *region_field(region, COLUMN_RUN); i++) {
        const Annotation *at = region->rows[i].annotation;

        if (!parse_real(at->share, &share) || !(share > 0))
            continue;
        buf_clear(&key);
        buf_add(&key, at->function, strlen(at->function) + 1);
        add_share(samples, BY_FUNCTION, &key, share);
        buf_puts(&key, at->source);
        add_share(samples, BY_LINE, &key, share);
    }
}

static const char *source_of(const MapEntry *entry)
{
    return entry->key + strlen(entry->key) + 1;
}

static int hottest_first(const void *first, const void *second)
{
    const MapEntry *a = first, *b = second;
    const int by_name = strcmp(a->key, b->key);

    ORDER_BY(*(const double *)b->value, *(const double *)a->value);
    return by_name != 0 ? by_name : strcmp(source_of(a), source_of(b));
}

void samples_write(const Samples *samples, Grouping grouping, long most_bytes, FILE *file)
{
    const Map *shares = &samples->shares[grouping];
    OWNED MapEntry *sorted = xcalloc(shares->count + 1, sizeof *sorted);
    TsvOut out = tsv_writer(file);

    for (size_t i = 0; i < shares->count; i++)
        sorted[i] = shares->entries[i];
    qsort(sorted, shares->count, sizeof *sorted, hottest_first);
    fputs(grouping == BY_LINE ? "function\tsource\tshare\n" : "function\tshare\n", file);
    for (const MapEntry *entry = sorted; entry < sorted + shares->count; entry++) {
        if (most_bytes > 0 && ftell(file) >= most_bytes)
            break;
        tsv_put(&out, entry->key);
        if (grouping == BY_LINE)
            tsv_put(&out, source_of(entry));
        tsv_put_real(&out, *(const double *)entry->value, SHARE_DECIMALS);
        tsv_end(&out);
    }
}
