#include "sequence.h"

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
    size_t first, count; /* the delays that it caused, in Graph.arcs */
    size_t unseen;       /* the delays that it suffered, less those that the search has passed */
    int64_t cost;
    size_t length, previous;
    const DelayTotal *last;
} Stop;

typedef struct {
    Stop *stops;
    size_t *arcs; /* in Delays.totals */
    const DelayTotal *totals;
    size_t n; /* instructions */
} Graph;

static bool is_carried(const Delay *delay)
{
    return delay->from >= delay->to;
}

static size_t stop_after(const Graph *graph, size_t from, const Delay *delay)
{
    return from - delay->from + (is_carried(delay) ? graph->n : 0) + delay->to;
}

/* Delays within an iteration lie in the middle one; those across lead into it and out of it. */
static void list_arcs(Graph *graph, size_t ndelays)
{
    size_t end = 0;

    for (size_t i = 0; i < ndelays; i++) {
        const Delay *delay = &graph->totals[i].delay;

        graph->stops[delay->from].count += is_carried(delay);
        graph->stops[graph->n + delay->from].count++;
    }
    for (Stop *stop = graph->stops; stop < graph->stops + 2 * graph->n; stop++)
        stop->first = end += stop->count;
    for (size_t i = ndelays; i-- > 0;) {
        const Delay *delay = &graph->totals[i].delay;

        if (is_carried(delay))
            graph->arcs[--graph->stops[delay->from].first] = i;
        graph->arcs[--graph->stops[graph->n + delay->from].first] = i;
    }
}

/* As in llvm-mca, the last delay takes a rare one's place and stays, however rare it is itself. */
static void drop_rare(Graph *graph, size_t from, int64_t iterations)
{
    Stop *stop = &graph->stops[from];
    size_t *arcs = &graph->arcs[stop->first];

    for (size_t i = 0; i < stop->count; i++)
        if (graph->totals[arcs[i]].times * RARE <= iterations)
            arcs[i] = arcs[--stop->count];
    for (size_t i = 0; i < stop->count; i++)
        graph->stops[stop_after(graph, from, &graph->totals[arcs[i]].delay)].unseen++;
}

/* Breadth first, since of equal chains the one that is met first wins. */
static void find_chains(Graph *graph)
{
    size_t *queue = xcalloc(3 * graph->n, sizeof *queue), count = 0;

    for (size_t i = 0; i < 2 * graph->n; i++)
        if (!graph->stops[i].unseen)
            queue[count++] = i;
    for (size_t next = 0; next < count; next++) {
        const Stop *from = &graph->stops[queue[next]];

        for (size_t i = from->first; i < from->first + from->count; i++) {
            const DelayTotal *total = &graph->totals[graph->arcs[i]];
            const size_t after = stop_after(graph, queue[next], &total->delay);
            Stop *to = &graph->stops[after];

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
    Stop *stops = xcalloc(3 * ninstructions, sizeof *stops);
    size_t *arcs = xcalloc(2 * delays->numbers.count + 1, sizeof *arcs);
    Graph graph = {stops, arcs, delays->totals, ninstructions};
    size_t end = 0;

    list_arcs(&graph, delays->numbers.count);
    for (size_t i = 0; i < 2 * ninstructions; i++)
        drop_rare(&graph, i, iterations);
    find_chains(&graph);
    for (size_t i = 0; i < 3 * ninstructions; i++)
        if (stops[i].cost > stops[end].cost)
            end = i;

    Chain chain = {xcalloc(stops[end].length + 1, sizeof *chain.links), stops[end].length, 0};
    for (; stops[end].length; end = stops[end].previous)
        chain.links[stops[end].length - 1] = *stops[end].last;
    chain.iteration = end >= ninstructions;
    free(stops);
    free(arcs);
    return chain;
}
