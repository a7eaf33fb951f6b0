/* On seeded random graphs, the slowest cycle is the one that trying every cycle finds. */
#include "cmd/simulate/analysis/recurrence.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { GRAPHS = 20000, NODE_LIMIT = 8 };

static uint32_t below(uint32_t limit)
{
    return (uint32_t)lrand48() % limit;
}

/* The slowest way back to `first` from `at`, through nodes that are not in `seen`. */
static double search(const DependencyGraph *graph, uint32_t first, uint32_t at, uint32_t seen,
                     double delay, double distance)
{
    double best = 0;
    for (size_t i = 0; i < graph->narcs; i++) {
        const Arc *arc = &graph->arcs[i];
        if (arc->from != at)
            continue;
        if (arc->to == first)
            best = fmax(best, (delay + arc->delay) / (distance + arc->distance));
        else if (arc->to > first && !(seen >> arc->to & 1))
            best = fmax(best, search(graph, first, arc->to, seen | 1U << arc->to,
                                     delay + arc->delay, distance + arc->distance));
    }
    return best;
}

static bool cycle_is_closed_and_takes(const DependencyGraph *graph, double pace)
{
    double delay = 0, distance = 0;
    for (size_t i = 0; i < graph->length; i++) {
        const Arc *arc = &graph->arcs[graph->cycle[i]];
        if (arc->to != graph->arcs[graph->cycle[(i + 1) % graph->length]].from)
            return false;
        delay += arc->delay;
        distance += arc->distance;
    }
    return graph->length ? delay / distance == pace : pace == 0;
}

static bool agrees(DependencyGraph *graph, uint32_t nnodes)
{
    double expected = 0, found = graph_slowest_cycle(graph, nnodes);
    for (uint32_t node = 0; node < nnodes; node++)
        expected = fmax(expected, search(graph, node, node, 0, 0, 0));
    return found == expected && cycle_is_closed_and_takes(graph, found);
}

int main(void)
{
    DependencyGraph graph = {0};
    int wrong = 0;
    srand48(1);
    for (int i = 0; i < GRAPHS; i++) {
        uint32_t nnodes = 1 + below(NODE_LIMIT);
        graph.narcs = 0;
        for (uint32_t n = below(3 * nnodes); n > 0; n--) {
            Arc arc = {.from = below(nnodes), .to = below(nnodes), .delay = (int)below(12)};
            arc.distance = (arc.from >= arc.to) + (below(4) ? 0 : below(5));
            graph_add(&graph, arc);
        }
        wrong += !agrees(&graph, nnodes);
        size_t before = graph.narcs, length = graph.length;
        graph_cut_cycle(&graph);
        wrong += (length > 0) != (graph.narcs < before) || !agrees(&graph, nnodes);
    }
    graph_free(&graph);
    printf("%d graphs, %d wrong\n", GRAPHS, wrong);
    return wrong != 0;
}
