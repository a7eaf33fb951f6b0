#include "assign.h"

#include "dbscan.h"

#include <stdlib.h>
#include <string.h>

/* The points of one family within a space, each linked to the next in the stream. */
typedef struct {
    const char *name;
    size_t first, count;
    size_t *next; /* by point; shared by all families */
} Family;

static int by_name(const void *a, const void *b)
{
    return strcmp(((const Family *)a)->name, ((const Family *)b)->name);
}

/* By name, which is the order of LLVM's opcode numbers. While it runs, a family's value in the map
 * is its place in the list. The list ends with a NULL name; the caller frees it and its `next`. */
static Family *gather(const Clustering *c, const Space *space)
{
    const size_t most = space->count < c->families.count ? space->count : c->families.count;
    Family *list = xcalloc(most + 1, sizeof *list), *end = list;
    size_t *next = list->next = xcalloc(space->count, sizeof *next);

    for (size_t i = space->count; i-- > 0;) {
        MapEntry *entry = &c->families.entries[c->rows[space->rows[i]].family];
        Family *family = entry->value ? entry->value : (entry->value = end++);
        next[i] = family->first;
        *family = (Family){entry->key, i, family->count + 1, next};
    }
    for (const Family *family = list; family != end; family++)
        c->families.entries[c->rows[space->rows[family->first]].family].value = NULL;
    qsort(list, (size_t)(end - list), sizeof *list, by_name);
    return list;
}

/* Noise stays noise. */
static void give_own_cluster(Clustering *c, const Space *space, const Family *family, bool unstable)
{
    for (size_t i = 0, at = family->first; i < family->count; i++, at = family->next[at]) {
        Membership *row = &c->rows[space->rows[at]];
        if (row->cluster != CLUSTER_NOISE) {
            row->cluster = c->nclusters;
            row->unstable = unstable;
        }
    }
    c->nclusters++;
}

static bool spans_clusters(const Family *family, const size_t *labels)
{
    size_t seen = DBSCAN_NOISE;

    for (size_t i = 0, at = family->first; i < family->count; i++, at = family->next[at]) {
        const size_t label = labels[at];
        if (seen == DBSCAN_NOISE)
            seen = label;
        else if (label != DBSCAN_NOISE && label != seen)
            return true;
    }
    return false;
}

void assign_by_density(Clustering *c, Space *space)
{
    size_t *labels = xcalloc(space->count, sizeof *labels);
    const size_t found =
        dbscan(space->coords, space->count, space->dims, c->epsilon, c->min_points, labels);

    for (size_t i = 0; i < space->count; i++)
        c->rows[space->rows[i]].cluster =
            labels[i] == DBSCAN_NOISE ? CLUSTER_NOISE : c->nclusters + labels[i];
    c->nclusters += found;

    Family *all = gather(c, space);
    for (const Family *family = all; family->name; family++)
        if (*family->name && spans_clusters(family, labels))
            give_own_cluster(c, space, family, true);
    free(all->next);
    free(all);
    free(labels);
}

static bool is_tight(const Space *space, const Family *family, double epsilon)
{
    double centroid[DIMENSION_LIMIT];

    for (size_t d = 0; d < space->dims; d++) {
        double sum = 0;
        for (size_t i = 0, at = family->first; i < family->count; i++, at = family->next[at])
            sum += space->coords[at * space->dims + d];
        centroid[d] = sum / (double)family->count;
    }
    for (size_t i = 0, at = family->first; i < family->count; i++, at = family->next[at]) {
        const double *point = space->coords + at * space->dims;
        double squared = 0;
        for (size_t d = 0; d < space->dims; d++)
            squared += (point[d] - centroid[d]) * (point[d] - centroid[d]);
        if (squared > epsilon * epsilon / 4)
            return false;
    }
    return true;
}

void assign_by_family(Clustering *c, Space *space)
{
    Family *all = gather(c, space);

    for (const Family *family = all; family->name; family++)
        give_own_cluster(c, space, family, !is_tight(space, family, c->epsilon));
    free(all->next);
    free(all);
}
