#include "mca_sequence.h"

#include <stdbool.h>
#include <stdlib.h>

enum { RARE = 10 }; /* a delay counts if it occurs in more than one iteration out of these */

void delays_add(Delays *delays, Delay delay, int64_t cost)
{
    const size_t known = delays->numbers.count;
    const MapEntry *entry = map_add(&delays->numbers, &delay, sizeof delay);
    const size_t number = (size_t)(entry - delays->numbers.entries);

    if (number == known) {
        RESERVE(delays->totals, delays->room, known + 1);
        delays->totals[number] = (DelayTotal){.delay = delay};
    }
    delays->totals[number].cost += cost;
    delays->totals[number].times++;
}

void delays_free(Delays *delays)
{
    map_free(&delays->numbers);
    free(delays->totals);
}

/* An instruction in one of the three iterations, with the costliest chain that ends at it. */
typedef struct {
    size_t first, count; /* the delays that it caused, in DelayGraph.arcs */
    size_t unseen;       /* the delays that it suffered, less those that the search has passed */
    int64_t cost;
    size_t length, previous;
    const DelayTotal *last;
} Vertex;

typedef struct {
    Vertex *vertices;
    size_t *arcs; /* in Delays.totals */
    const DelayTotal *totals;
    size_t n; /* instructions */
} DelayGraph;

static bool is_carried(const Delay *delay)
{
    return delay->from >= delay->to;
}

static size_t vertex_after(const DelayGraph *graph, size_t from, const Delay *delay)
{
    return from - delay->from + (is_carried(delay) ? graph->n : 0) + delay->to;
}

/* Delays within an iteration lie in the middle one; those across lead into it and out of it. */
static void list_arcs(DelayGraph *graph, size_t ndelays)
{
    size_t end = 0;

    for (size_t i = 0; i < ndelays; i++) {
        const Delay *delay = &graph->totals[i].delay;

        graph->vertices[delay->from].count += is_carried(delay);
        graph->vertices[graph->n + delay->from].count++;
    }
    for (Vertex *vertex = graph->vertices; vertex < graph->vertices + 2 * graph->n; vertex++)
        vertex->first = end += vertex->count;
    for (size_t i = ndelays; i-- > 0;) {
        const Delay *delay = &graph->totals[i].delay;

        if (is_carried(delay))
            graph->arcs[--graph->vertices[delay->from].first] = i;
        graph->arcs[--graph->vertices[graph->n + delay->from].first] = i;
    }
}

/* As in llvm-mca, the last delay takes a rare one's place and stays, however rare it is itself. */
static void drop_rare(DelayGraph *graph, size_t from, int64_t iterations)
{
    Vertex *vertex = &graph->vertices[from];
    size_t *arcs = &graph->arcs[vertex->first];

    for (size_t i = 0; i < vertex->count; i++)
        if (graph->totals[arcs[i]].times * RARE <= iterations)
            arcs[i] = arcs[--vertex->count];
    for (size_t i = 0; i < vertex->count; i++)
        graph->vertices[vertex_after(graph, from, &graph->totals[arcs[i]].delay)].unseen++;
}

/* Breadth first, since of equal chains the one that is met first wins. */
static void find_chains(DelayGraph *graph)
{
    size_t *queue = xcalloc(3 * graph->n, sizeof *queue), count = 0;

    for (size_t i = 0; i < 2 * graph->n; i++)
        if (!graph->vertices[i].unseen)
            queue[count++] = i;
    for (size_t next = 0; next < count; next++) {
        const Vertex *from = &graph->vertices[queue[next]];

        for (size_t i = from->first; i < from->first + from->count; i++) {
            const DelayTotal *total = &graph->totals[graph->arcs[i]];
            const size_t after = vertex_after(graph, queue[next], &total->delay);
            Vertex *to = &graph->vertices[after];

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
    free(queue);
}

Chain delays_chain(const Delays *delays, size_t ninstructions, int64_t iterations)
{
    Vertex *vertices = xcalloc(3 * ninstructions, sizeof *vertices);
    size_t *arcs = xcalloc(2 * delays->numbers.count + 1, sizeof *arcs);
    DelayGraph graph = {vertices, arcs, delays->totals, ninstructions};
    size_t end = 0;

    list_arcs(&graph, delays->numbers.count);
    for (size_t i = 0; i < 2 * ninstructions; i++)
        drop_rare(&graph, i, iterations);
    find_chains(&graph);
    for (size_t i = 0; i < 3 * ninstructions; i++)
        if (vertices[i].cost > vertices[end].cost)
            end = i;

    Chain chain = {xcalloc(vertices[end].length + 1, sizeof *chain.links), vertices[end].length, 0};
    for (; vertices[end].length; end = vertices[end].previous)
        chain.links[vertices[end].length - 1] = *vertices[end].last;
    chain.iteration = end >= ninstructions;
    free(vertices);
    free(arcs);
    return chain;
}
