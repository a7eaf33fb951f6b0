#include "cloud.h"

#include "lib/text.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

enum { DIMENSION_LIMIT = 256 };

typedef struct {
    size_t count;
    const char *keys[DIMENSION_LIMIT];
    double values[DIMENSION_LIMIT];
} Sample;

typedef struct {
    Space *space;
    size_t axes[]; /* per measurement of a row */
} Layout;

void cloud_open(Cloud *cloud, const Tsv *in, bool by_class)
{
    const char *class = tsv_find(in, "class_id") >= 0 ? "class_id" : "class";

    *cloud = (Cloud){.mode = tsv_find(in, "mode"),
                     .cpu = tsv_find(in, "cpu"),
                     .error = tsv_find(in, "error"),
                     .value = tsv_find(in, "value"),
                     .measurements = tsv_find(in, "measurements"),
                     .detail = tsv_find(in, by_class ? class : "config")};
    if (cloud->value < 0)
        tsv_need(in, "measurements", "yaml2tsv");
    cloud->opcode = by_class ? tsv_need(in, "opcode", "yaml2tsv") : tsv_find(in, "opcode");
}

static bool add_measurement(Sample *sample, const char *key, const char *text, Place at)
{
    if (sample->count == DIMENSION_LIMIT) {
        fail_at(at, "more measurements than the limit of %d", DIMENSION_LIMIT);
        return false;
    }
    double *value = &sample->values[sample->count];
    if (!parse_real(text, value)) {
        fail_at(at, "%s is \"%s\", which is not a number", key, text);
        return false;
    }
    sample->keys[sample->count++] = key;
    return isfinite(*value) && *value >= 0;
}

/* The keys point into cloud->list. */
static bool read_sample(Cloud *cloud, const Tsv *in, Sample *sample)
{
    const char *value = tsv_get(in, cloud->value);

    sample->count = 0;
    buf_clear(&cloud->list);
    buf_puts(&cloud->list, tsv_get(in, cloud->measurements));
    for (char *rest = cloud->list.data, *key; (key = next_word(&rest, " "));) {
        char *equals = strrchr(key, '=');
        if (!equals) {
            fail_at(in->at, "the measurement \"%s\" is not key=value", key);
            return false;
        }
        *equals = '\0';
        if (!add_measurement(sample, key, equals + 1, in->at))
            return false;
    }
    return sample->count > 0 || (*value && add_measurement(sample, "value", value, in->at));
}

/* Adds a mode or a CPU and a NUL, so that letter case and stray spaces do not part equal ones. */
static void add_folded(Buf *name, const char *text)
{
    RESERVE(name->data, name->capacity, name->length + strlen(text) + 1);
    for (; *text; text++)
        if (*text != ' ')
            name->data[name->length++] = (char)tolower((unsigned char)*text);
    buf_putc(name, '\0');
}

static MapEntry *entry_for(Cloud *cloud, Map *map, const Tsv *in, const char *const keys[],
                           size_t count)
{
    buf_clear(&cloud->name);
    add_folded(&cloud->name, tsv_get(in, cloud->mode));
    add_folded(&cloud->name, tsv_get(in, cloud->cpu));
    for (size_t i = 0; i < count; i++)
        buf_add(&cloud->name, keys[i], strlen(keys[i]) + 1);
    return map_add(map, cloud->name.data, cloud->name.length);
}

static int by_text(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static Space *find_space(Cloud *cloud, const Tsv *in, const Sample *sample)
{
    static const char *const modes[] = {"", "latency", "inverse_throughput", "uops", "structure"};
    const char *sorted[DIMENSION_LIMIT];

    memcpy(sorted, sample->keys, sample->count * sizeof *sorted);
    qsort(sorted, sample->count, sizeof *sorted, by_text);
    MapEntry *entry = entry_for(cloud, &cloud->spaces, in, sorted, sample->count);
    if (!entry->value) {
        Space *space = entry->value = arena_alloc(&cloud->arena, 1, sizeof *space);
        if (find_name(modes, COUNT(modes), entry->key) < 0)
            warn_at(in->at, "the unknown mode \"%s\" is clustered apart", entry->key);
        space->dims = sample->count;
        space->keys = arena_alloc(&cloud->arena, sample->count, sizeof *space->keys);
        for (size_t i = 0; i < sample->count; i++)
            space->keys[i] = arena_strdup(&cloud->arena, sample->keys[i]);
    }
    return entry->value;
}

static const Layout *find_layout(Cloud *cloud, const Tsv *in, const Sample *sample)
{
    MapEntry *entry = entry_for(cloud, &cloud->layouts, in, sample->keys, sample->count);
    if (entry->value)
        return entry->value;

    Layout *layout = arena_alloc(&cloud->arena, 1, sizeof *layout + sample->count * sizeof(size_t));
    bool used[DIMENSION_LIMIT] = {false}; /* a key may come twice */
    layout->space = find_space(cloud, in, sample);
    for (size_t i = 0; i < sample->count; i++) {
        size_t axis = 0;
        while (used[axis] || strcmp(layout->space->keys[axis], sample->keys[i]) != 0)
            axis++;
        used[axis] = true;
        layout->axes[i] = axis;
    }
    return entry->value = layout;
}

static Family *find_family(Cloud *cloud, const Tsv *in, Space *space)
{
    const char *opcode = tsv_get(in, cloud->opcode);

    buf_clear(&cloud->name);
    if (*opcode) {
        buf_puts(&cloud->name, opcode);
        buf_putc(&cloud->name, '\t');
        buf_puts(&cloud->name, tsv_get(in, cloud->detail));
    }
    buf_putc(&cloud->name, '\0');
    buf_add(&cloud->name, VALUE_KEY(space));

    MapEntry *entry = map_add(&cloud->families, cloud->name.data, cloud->name.length);
    if (!entry->value) {
        entry->value = arena_copy(&cloud->arena, &(Family){.name = entry->key}, sizeof(Family));
        PUSH(space->families, space->nfamilies, entry->value);
    }
    return entry->value;
}

void cloud_add(Cloud *cloud, const Tsv *in)
{
    Sample sample;
    Row row = {0};

    if (!*tsv_get(in, cloud->error) && read_sample(cloud, in, &sample)) {
        const Layout *layout = find_layout(cloud, in, &sample);
        Space *space = layout->space;

        RESERVE(space->coords, space->coords_capacity, (space->count + 1) * space->dims);
        for (size_t i = 0; i < sample.count; i++)
            space->coords[space->count * space->dims + layout->axes[i]] = sample.values[i];
        PUSH(space->rows, space->count, cloud->count);
        row.family = find_family(cloud, in, space);
    }
    buf_clear(&cloud->list);
    for (size_t i = 0; i < in->ncolumns; i++)
        buf_add(&cloud->list, in->fields[i], strlen(in->fields[i]) + 1);
    row.fields = arena_copy(&cloud->arena, cloud->list.data, cloud->list.length - 1);
    PUSH(cloud->rows, cloud->count, row);
}

void cloud_close(Cloud *cloud)
{
    for (size_t i = 0; i < cloud->spaces.count; i++) {
        Space *space = cloud->spaces.entries[i].value;
        free(space->coords);
        free(space->rows);
        free(space->families);
    }
    free(cloud->rows);
    map_free(&cloud->families);
    map_free(&cloud->spaces);
    map_free(&cloud->layouts);
    arena_free(&cloud->arena);
    buf_free(&cloud->list);
    buf_free(&cloud->name);
}
