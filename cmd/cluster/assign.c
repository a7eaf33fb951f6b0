/* The two ways to give the points of a space their clusters. */
#include "cloud.h"

#include <stdlib.h>

/* The order of names is that of LLVM's opcode numbers. */
static int by_name(const void *a, const void *b)
{
    return strcmp((*(Family *const *)a)->name, (*(Family *const *)b)->name);
}

void assign_by_density(Cloud *cloud, Space *space, double epsilon, size_t min_points)
{
    OWNED size_t *labels = xcalloc(space->count, sizeof *labels);
    const size_t first = cloud->nclusters;

    cloud->nclusters +=
        dbscan(space->coords, space->count, space->dims, epsilon, min_points, labels);
    for (size_t i = 0; i < space->count; i++) {
        Family *family = cloud->rows[space->rows[i]].family;

        if (labels[i] == DBSCAN_NOISE)
            continue;
        if (family->count > 0 && family->cluster != labels[i] && *family->name)
            family->is_unstable = true;
        family->cluster = labels[i];
        family->count++;
    }
    qsort(space->families, space->nfamilies, sizeof *space->families, by_name);
    for (size_t i = 0; i < space->nfamilies; i++)
        if (space->families[i]->is_unstable)
            space->families[i]->cluster = cloud->nclusters++;
    for (size_t i = 0; i < space->count; i++) {
        Row *row = &cloud->rows[space->rows[i]];

        row->cluster = labels[i] == DBSCAN_NOISE  ? DBSCAN_NOISE
                       : row->family->is_unstable ? row->family->cluster
                                                  : first + labels[i];
    }
}

void assign_by_family(Cloud *cloud, Space *space, double epsilon)
{
    const size_t dims = space->dims;

    qsort(space->families, space->nfamilies, sizeof *space->families, by_name);
    for (size_t i = 0; i < space->nfamilies; i++) {
        space->families[i]->cluster = cloud->nclusters++;
        space->families[i]->sums = arena_alloc(&cloud->arena, dims, sizeof(double));
    }
    for (size_t i = 0; i < space->count; i++) {
        Family *family = cloud->rows[space->rows[i]].family;

        family->count++;
        for (size_t d = 0; d < dims; d++)
            family->sums[d] += space->coords[i * dims + d];
    }
    for (size_t i = 0; i < space->count; i++) {
        Row *row = &cloud->rows[space->rows[i]];
        Family *family = row->family;
        double squared = 0;

        for (size_t d = 0; d < dims; d++) {
            const double gap =
                space->coords[i * dims + d] - family->sums[d] / (double)family->count;

            squared += gap * gap;
        }
        family->is_unstable |= squared > epsilon * epsilon / 4;
        row->cluster = family->cluster;
    }
}
