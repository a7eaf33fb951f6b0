/* llvm-mca's critical sequence, from the delays of a run. */
#include "mca_bottleneck.h"

#include <stdlib.h>

enum { RARE = 10 }; /* a delay counts if it occurs in more than one iteration out of these */

/* An instruction in one of the three iterations, with the costliest chain that ends at it. */
typedef struct {
    const DelayTotal **arcs; /* the delays that it caused */
    size_t count;
    size_t unseen; /* the delays that it suffered, less those that the search has passed */
    int64_t cost;
    size_t length, previous;
    const DelayTotal *last;
} Vertex;

/* `n`: the instructions of an iteration. */
static size_t vertex_after(size_t from, const Delay *delay, size_t n)
{
    return from - delay->from + (delay->from >= delay->to ? n : 0) + delay->to;
}

/* Delays within an iteration lie in the middle one; those across lead into it and out of it. As in
 * llvm-mca, the last delay takes a rare one's place and stays, however rare it is itself. */
static void add_arcs(Vertex *vertices, const Map *delays, size_t n, int64_t iterations)
{
    for (size_t i = 0; i < delays->count; i++) {
        const DelayTotal *total = delays->entries[i].value;
        Vertex *first = &vertices[total->delay.from], *middle = first + n;

        if (total->delay.from >= total->delay.to)
            PUSH(first->arcs, first->count, total);
        PUSH(middle->arcs, middle->count, total);
    }
    for (size_t from = 0; from < 2 * n; from++) {
        Vertex *vertex = &vertices[from];

        for (size_t i = 0; i < vertex->count; i++)
            if (vertex->arcs[i]->times * RARE <= iterations)
                vertex->arcs[i] = vertex->arcs[--vertex->count];
        for (size_t i = 0; i < vertex->count; i++)
            vertices[vertex_after(from, &vertex->arcs[i]->delay, n)].unseen++;
    }
}

/* Breadth first, since of equal chains the one that is met first wins. */
static void find_chains(Vertex *vertices, size_t n)
{
    OWNED size_t *queue = xcalloc(3 * n, sizeof *queue);
    size_t count = 0;

    for (size_t i = 0; i < 2 * n; i++)
        if (!vertices[i].unseen)
            queue[count++] = i;
    for (size_t next = 0; next < count; next++) {
        const Vertex *from = &vertices[queue[next]];

        for (size_t i = 0; i < from->count; i++) {
            const DelayTotal *total = from->arcs[i];
            const size_t after = vertex_after(queue[next], &total->delay, n);
            Vertex *to = &vertices[after];

            if (from->cost + total->cost > to->cost) {
                to->cost = from->cost + total->cost;
                to->length = from->length + 1;
                to->previous = queue[next];
                to->last = total;
            }
            if (--to->unseen == 0)
                queue[count++] = after;
        }
    }
}

Chain delays_chain(const Map *delays, size_t ninstructions, int64_t iterations)
{
    OWNED Vertex *vertices = xcalloc(3 * ninstructions, sizeof *vertices);
    size_t end = 0;

    add_arcs(vertices, delays, ninstructions, iterations);
    find_chains(vertices, ninstructions);
    for (size_t i = 0; i < 3 * ninstructions; i++) {
        end = vertices[i].cost > vertices[end].cost ? i : end;
        free(vertices[i].arcs);
    }

    Chain chain = {xcalloc(vertices[end].length + 1, sizeof *chain.links), vertices[end].length, 0};
    for (; vertices[end].length; end = vertices[end].previous)
        chain.links[vertices[end].length - 1] = *vertices[end].last;
    chain.iteration = end >= ninstructions;
    return chain;
}
