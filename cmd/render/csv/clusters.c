#include "writers.h"

#include "lib/map.h"
#include "lib/order.h"
#include "lib/text.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct {
    int64_t cluster;
    size_t order;
    const char *snippet, *config, *class;
    const char *keys; /* joined by spaces; interned, so equal lists are one pointer */
    const double *values;
    size_t nvalues;
} Member;

typedef struct {
    Member *list;
    size_t count;
    Map key_lists; /* of every measured row, noise included */
    Arena arena;
    Buf keys;
} Members;

static bool read_measurements(Members *all, const Tsv *in, char *list, Member *member)
{
    size_t most = 0;
    for (const char *p = list; (p = strchr(p, '=')); p++)
        most++;
    double *values = arena_alloc(&all->arena, most, sizeof *values);

    buf_clear(&all->keys);
    for (char *word; (word = next_word(&list, " "));) {
        const char *equals = strrchr(word, '=');
        if (!equals || !parse_real(equals + 1, &values[member->nvalues++])) {
            fail_at(in->at, "the measurement \"%s\" is not key=number", word);
            return false;
        }
        buf_printf(&all->keys, "%.*s ", (int)(equals - word), word);
    }
    member->values = values;
    member->keys = map_add(&all->key_lists, buf_text(&all->keys), all->keys.length)->key;
    return true;
}

static void read_members(Tsv *in, Members *all)
{
    const int measurements = tsv_need(in, "measurements", "yaml2tsv");
    const int cluster = tsv_need(in, "cluster", "cluster");
    const int config = tsv_find(in, "config"), class = tsv_find(in, "class");
    /* The first of these that the row has. */
    const int names[] = {tsv_find(in, "asm"), tsv_find(in, "instructions"), tsv_find(in, "opcode")};

    while (tsv_row(in)) {
        const char *label = in->fields[cluster], *snippet = "";
        Member member = {.order = all->count};
        if (!strcmp(label, "error") ||
            !read_measurements(all, in, in->fields[measurements], &member) ||
            !strcmp(label, "noise"))
            continue;
        if (!parse_int(label, 0, INT64_MAX, &member.cluster)) {
            fail_at(in->at, "the cluster is \"%s\", not a number, noise or error", label);
            continue;
        }
        for (size_t i = 0; i < COUNT(names) && !*snippet; i++)
            snippet = tsv_get(in, names[i]);
        member.snippet = arena_strdup(&all->arena, snippet);
        member.config = arena_strdup(&all->arena, tsv_get(in, config));
        member.class = arena_strdup(&all->arena, tsv_get(in, class));
        PUSH(all->list, all->count, member);
    }
}

static int by_cluster(const void *left, const void *right)
{
    const Member *a = left, *b = right;

    ORDER_BY(a->cluster, b->cluster);
    return COMPARE(a->order, b->order);
}

static void write_header(Cells *out, const char *keys)
{
    SCOPED(buf_free) Buf names = {0};

    buf_printf(&names, "cluster_id opcode_name config sched_class %s", keys);
    for (char *rest = names.data, *name; (name = next_word(&rest, " "));)
        cells_put(out, name);
    cells_end(out);
}

static void write_member(Cells *out, const Member *member)
{
    char number[NUMBER_SIZE];

    snprintf(number, sizeof number, "%" PRId64, member->cluster);
    cells_put(out, number);
    cells_put(out, member->snippet);
    cells_put(out, member->config);
    cells_put(out, member->class);
    for (size_t i = 0; i < member->nvalues; i++) {
        snprintf(number, sizeof number, "%.2f", member->values[i]);
        cells_put(out, number);
    }
    cells_end(out);
}

void write_clusters_file(Tsv *in, Cells *out)
{
    Members all = {0};

    read_members(in, &all);
    if (all.count)
        qsort(all.list, all.count, sizeof *all.list, by_cluster);
    else
        write_header(out, all.key_lists.count ? all.key_lists.entries[0].key : "");
    for (size_t i = 0; i < all.count; i++) {
        const Member *member = &all.list[i];
        if (i == 0 || member->keys != member[-1].keys)
            write_header(out, member->keys);
        write_member(out, member);
        if (i + 1 == all.count || member->cluster != member[1].cluster) {
            cells_end(out);
            cells_end(out);
        }
    }
    free(all.list);
    map_free(&all.key_lists);
    arena_free(&all.arena);
    buf_free(&all.keys);
}
