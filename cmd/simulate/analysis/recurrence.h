/* Finds the slowest cycle in a graph of dependencies: the one with the most latency per iteration.
 * A DependencyGraph owns its arrays and is reused from region to region. Start from {0}. */
#ifndef SIMULATE_RECURRENCE_H
#define SIMULATE_RECURRENCE_H

#include <stddef.h>
#include <stdint.h>

/* Node `to` starts at least `delay` cycles after node `from` of `distance` iterations earlier. */
typedef struct {
    uint32_t from, to;
    uint32_t distance; /* at least 1 unless from < to */
    int delay;
    uint32_t label; /* the caller's own */
} Arc;

typedef struct {
    Arc *arcs; /* quickest when sorted by `to` */
    size_t narcs, arcs_capacity;
    uint32_t *cycle; /* the slowest cycle, as indices into `arcs`, from its lowest node */
    size_t length, cycle_capacity;
    struct Node *nodes;
    size_t nodes_capacity;
} DependencyGraph;

void graph_add(DependencyGraph *graph, Arc arc);
/* Cycles per iteration of the slowest cycle, which it leaves in graph->cycle; 0 if none delays. */
double graph_slowest_cycle(DependencyGraph *graph, size_t nnodes);
/* The same for the longest path within one iteration, whose arcs it leaves there in their order. */
double graph_longest_path(DependencyGraph *graph, size_t nnodes);
/* Removes the arcs by which graph->cycle passes from one iteration to a later one. */
void graph_cut_cycle(DependencyGraph *graph);
void graph_free(DependencyGraph *graph);

#endif
