/*
 * DBSCAN, on a k-d tree that answers its two questions: has this point enough
 * neighbours, and which of its neighbours has no cluster taken yet?
 *
 * Two points are neighbours when the sum of their squared differences, added
 * in the order of the dimensions, is at most epsilon squared.  Distances to
 * boxes are added in the same order, and rounding is monotonic, so pruning
 * never changes an answer, not even for points exactly epsilon apart.
 *
 * Points are named by their slot, which is their place in the tree's order.
 */
#include "dbscan.h"

#include "lib/mem.h"
#include "lib/order.h"

#include <math.h>
#include <stdlib.h>

enum {
    LEAF_POINTS = 24,
    MIDPOINT_DEPTH = 32, /* below this depth, cuts aim for balance */
};

typedef struct {
    size_t begin, end; /* slots */
    size_t left;       /* the right child follows it; 0 in a leaf */
    size_t remaining;  /* points not taken */
} KdNode;

typedef struct {
    double *coords; /* the caller's, reordered: dims values per slot */
    size_t dims;
    double radius2; /* epsilon squared */
    size_t *origin; /* by slot: the index that the point came with */
    size_t *counts; /* by slot: its neighbours, itself included, or some number that is enough */
    bool *taken;    /* by slot */
    KdNode *nodes;
    double *boxes; /* by node: lows, then highs, of the points not taken */
    size_t nnodes, capacity;
} KdTree;

static double *point(const KdTree *t, size_t slot)
{
    return t->coords + slot * t->dims;
}

static double *box(const KdTree *t, size_t node)
{
    return t->boxes + node * 2 * t->dims;
}

static bool neighbours(const KdTree *t, const double *p, const double *q)
{
    double sum = 0;

    for (size_t d = 0; d < t->dims; d++)
        sum += (p[d] - q[d]) * (p[d] - q[d]);
    return sum <= t->radius2;
}

/* The squared distance from p to the nearest place in a node's box. */
static double nearest(const KdTree *t, size_t node, const double *p)
{
    const double *low = box(t, node), *high = low + t->dims;
    double sum = 0;

    for (size_t d = 0; d < t->dims; d++) {
        const double gap = p[d] - CLAMP(p[d], low[d], high[d]);

        sum += gap * gap;
    }
    return sum;
}

static bool box_within_reach(const KdTree *t, size_t node, const double *p)
{
    const double *low = box(t, node), *high = low + t->dims;
    double sum = 0;

    for (size_t d = 0; d < t->dims; d++) {
        const double gap = MAX(p[d] - low[d], high[d] - p[d]);

        sum += gap * gap;
    }
    return sum <= t->radius2;
}

static void box_extend(const KdTree *t, size_t node, const double *from, const double *to)
{
    double *low = box(t, node), *high = low + t->dims;

    for (size_t d = 0; d < t->dims; d++) {
        low[d] = MIN(from[d], low[d]);
        high[d] = MAX(to[d], high[d]);
    }
}

/* A leaf's box is that of its points that are left, and any other that of its children. */
static void fit_box(const KdTree *t, size_t node)
{
    const KdNode *n = &t->nodes[node];
    double *low = box(t, node), *high = low + t->dims;

    for (size_t d = 0; d < t->dims; d++) {
        low[d] = INFINITY;
        high[d] = -INFINITY;
    }
    for (size_t child = n->left; n->left && child <= n->left + 1; child++)
        box_extend(t, node, box(t, child), box(t, child) + t->dims);
    for (size_t s = n->begin; !n->left && s < n->end; s++)
        if (!t->taken[s])
            box_extend(t, node, point(t, s), point(t, s));
}

static void add_node(KdTree *t, size_t begin, size_t end)
{
    if (t->nnodes == t->capacity) {
        t->capacity = 2 * t->capacity + 16;
        t->nodes = xrealloc(t->nodes, t->capacity, sizeof *t->nodes);
        t->boxes = xrealloc(t->boxes, t->capacity, 2 * t->dims * sizeof *t->boxes);
    }
    t->nodes[t->nnodes] = (KdNode){begin, end, 0, end - begin};
    fit_box(t, t->nnodes++);
}

static void swap_slots(KdTree *t, size_t a, size_t b)
{
    double *p = point(t, a), *q = point(t, b);
    const size_t origin = t->origin[a];

    t->origin[a] = t->origin[b];
    t->origin[b] = origin;
    for (size_t d = 0; d < t->dims; d++) {
        const double value = p[d];

        p[d] = q[d];
        q[d] = value;
    }
}

/* Moves the points with a coordinate up to cut to the front; returns where the rest begin. */
static size_t partition(KdTree *t, size_t begin, size_t end, size_t dim, double cut)
{
    while (begin < end) {
        if (point(t, begin)[dim] <= cut)
            begin++;
        else if (point(t, --end)[dim] <= cut)
            swap_slots(t, begin++, end);
    }
    return begin;
}

/*
 * Cutting the widest side in the middle runs through the gaps between
 * clusters.  Values spread over many orders of magnitude would make that tree
 * deep, so deep nodes are cut at one of their points, as in quicksort.
 */
static void split(KdTree *t, size_t node, unsigned depth)
{
    const size_t begin = t->nodes[node].begin, end = t->nodes[node].end;
    const double *low = box(t, node), *high = low + t->dims;
    size_t dim = 0;

    for (size_t d = 1; d < t->dims; d++)
        if (high[d] - low[d] > high[dim] - low[dim])
            dim = d;
    if (end - begin <= LEAF_POINTS || low[dim] == high[dim])
        return;

    double cut = low[dim] + (high[dim] - low[dim]) / 2;
    if (depth > MIDPOINT_DEPTH)
        cut = point(t, begin + node * 2654435761U % (end - begin))[dim];
    if (cut >= high[dim])
        cut = nextafter(high[dim], low[dim]);

    const size_t middle = partition(t, begin, end, dim, cut), left = t->nnodes;
    t->nodes[node].left = left;
    add_node(t, begin, middle);
    add_node(t, middle, end);
    split(t, left, depth + 1);
    split(t, left + 1, depth + 1);
}

static KdTree kdtree_build(double *coords, size_t count, size_t dims, double epsilon)
{
    KdTree t = {.dims = dims, .radius2 = epsilon * epsilon};

    t.coords = coords;
    t.origin = xcalloc(count, sizeof *t.origin);
    t.counts = xcalloc(count, sizeof *t.counts);
    t.taken = xcalloc(count, sizeof *t.taken);
    for (size_t s = 0; s < count; s++)
        t.origin[s] = s;
    add_node(&t, 0, count);
    split(&t, 0, 0);
    return t;
}

static void kdtree_free(KdTree *t)
{
    free(t->origin);
    free(t->counts);
    free(t->taken);
    free(t->nodes);
    free(t->boxes);
}

static size_t count_below(const KdTree *t, size_t node, const double *p, size_t enough)
{
    const KdNode *n = &t->nodes[node];
    size_t found = 0;

    if (nearest(t, node, p) > t->radius2)
        return 0;
    if (box_within_reach(t, node, p))
        return n->end - n->begin;
    if (n->left == 0) {
        for (size_t s = n->begin; s < n->end && found < enough; s++)
            found += neighbours(t, p, point(t, s));
        return found;
    }
    found = count_below(t, n->left, p, enough);
    if (found < enough)
        found += count_below(t, n->left + 1, p, enough - found);
    return found;
}

/* Sets the counts, before any point is taken. Each point looks in its own leaf first, and further
 * out only while it has too few. */
static void count_outwards(const KdTree *t, size_t node, size_t enough)
{
    const KdNode *n = &t->nodes[node];

    if (n->left == 0) {
        for (size_t s = n->begin; s < n->end; s++)
            t->counts[s] = count_below(t, node, point(t, s), enough);
        return;
    }
    count_outwards(t, n->left, enough);
    count_outwards(t, n->left + 1, enough);
    for (size_t s = n->begin; s < n->end; s++) {
        const size_t other = n->left + (s < t->nodes[n->left].end);

        if (t->counts[s] < enough)
            t->counts[s] += count_below(t, other, point(t, s), enough - t->counts[s]);
    }
}

/* Takes the neighbours that are left, lists them in `out` and counts them. Boxes shrink to the
 * points that are left, so a cluster's inside is searched only once. */
static size_t take_below(KdTree *t, size_t node, const double *p, size_t *out)
{
    KdNode *n = &t->nodes[node];
    size_t found = 0;

    if (n->remaining == 0 || nearest(t, node, p) > t->radius2)
        return 0;
    if (n->left != 0) {
        found = take_below(t, n->left, p, out);
        found += take_below(t, n->left + 1, p, out + found);
    } else {
        for (size_t s = n->begin; s < n->end; s++) {
            if (!t->taken[s] && neighbours(t, p, point(t, s))) {
                t->taken[s] = true;
                out[found++] = s;
            }
        }
    }
    if (found > 0)
        fit_box(t, node);
    n->remaining -= found;
    return found;
}

size_t dbscan(double *coords, size_t count, size_t dims, double epsilon, size_t min_points,
              size_t *labels)
{
    OWNED size_t *slots = xcalloc(count, sizeof *slots);
    OWNED size_t *pending = xcalloc(count, sizeof *pending); /* taken, but not labelled yet */
    SCOPED(kdtree_free) KdTree t = kdtree_build(coords, count, dims, epsilon);
    size_t clusters = 0;

    count_outwards(&t, 0, min_points);
    for (size_t slot = 0; slot < count; slot++) {
        slots[t.origin[slot]] = slot;
        labels[slot] = DBSCAN_NOISE;
        /* A lone point joins nothing; out of the tree, it slows no search. */
        if (t.counts[slot] == 1 && min_points > 1)
            take_below(&t, 0, point(&t, slot), pending);
    }
    for (size_t i = 0; i < count; i++) {
        if (labels[i] != DBSCAN_NOISE || t.counts[slots[i]] < min_points)
            continue;
        for (size_t left = take_below(&t, 0, point(&t, slots[i]), pending); left > 0;) {
            const size_t slot = pending[--left];

            labels[t.origin[slot]] = clusters;
            if (t.counts[slot] >= min_points)
                left += take_below(&t, 0, point(&t, slot), pending + left);
        }
        clusters++;
    }
    return clusters;
}
