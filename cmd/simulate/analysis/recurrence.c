/* Howard's policy iteration. Each node chooses one arc to wait for; the choices form trees that
 * hang from cycles. Nodes then switch to arcs from a slower cycle, or from later in the same one,
 * until none can. A round is linear, and few are needed. */
#include "recurrence.h"

#include "lib/mem.h"
#include "lib/order.h"

#include <stdbool.h>
#include <stdlib.h>

enum { ROUND_LIMIT = 256 }; /* far beyond real code; the slowest cycle so far is then the answer */
#define NONE UINT32_MAX
#define EPSILON 1e-5

typedef struct Node {
    double pace;    /* cycles per iteration of the cycle that it hangs from */
    double start;   /* when it starts, relative to that cycle */
    uint32_t arc;   /* its choice, or NONE */
    uint32_t walk;  /* the node from which this round reached it, or NONE */
    uint32_t child; /* the node that the walk came from, or NONE */
    uint32_t cut;   /* the node whose arcs to this one are being removed, or NONE */
} Node;

void graph_add(DependencyGraph *graph, Arc arc)
{
    RESERVE(graph->arcs, graph->arcs_capacity, graph->narcs + 1);
    graph->arcs[graph->narcs++] = arc;
}

static double start_after(const Node *from, const Arc *arc)
{
    return from->start + arc->delay - from->pace * arc->distance;
}

static double pace_around(const DependencyGraph *graph, uint32_t first)
{
    double delay = 0, distance = 0;
    uint32_t at = first;
    do {
        const Arc *arc = &graph->arcs[graph->nodes[at].arc];
        delay += arc->delay;
        distance += arc->distance;
        at = arc->from;
    } while (at != first);
    return delay / distance;
}

/* Follows the choices back from `first`, and times the nodes that this round has not reached yet.
 * Returns a node of the cycle that it closed, or NONE. */
static uint32_t time_ancestors(DependencyGraph *graph, uint32_t first)
{
    Node *nodes = graph->nodes;
    uint32_t at = first, last = NONE, anchor = NONE;
    while (nodes[at].walk == NONE && nodes[at].arc != NONE) {
        nodes[at].walk = first;
        nodes[at].child = last;
        last = at;
        at = graph->arcs[nodes[at].arc].from;
    }
    if (last != NONE && nodes[at].walk == first) {
        anchor = at; /* it keeps its start, so that a cycle which stays does not drift */
        nodes[anchor].pace = pace_around(graph, anchor);
    }
    for (at = last; at != NONE; at = nodes[at].child) {
        if (at == anchor)
            continue;
        const Arc *arc = &graph->arcs[nodes[at].arc];
        nodes[at].pace = nodes[arc->from].pace;
        nodes[at].start = start_after(&nodes[arc->from], arc);
    }
    return anchor;
}

/* Returns a node of the slowest cycle among the choices, or NONE. */
static uint32_t time_choices(DependencyGraph *graph, size_t nnodes)
{
    Node *nodes = graph->nodes;
    uint32_t slowest = NONE;
    for (size_t i = 0; i < nnodes; i++)
        nodes[i].walk = NONE;
    for (uint32_t i = 0; i < nnodes; i++) {
        uint32_t anchor = time_ancestors(graph, i);
        if (anchor != NONE && (slowest == NONE || nodes[anchor].pace > nodes[slowest].pace))
            slowest = anchor;
    }
    return slowest;
}

static bool improve_choices(DependencyGraph *graph)
{
    bool changed = false;
    for (uint32_t i = 0; i < graph->narcs; i++) {
        const Arc *arc = &graph->arcs[i];
        const Node *from = &graph->nodes[arc->from];
        Node *to = &graph->nodes[arc->to];
        double start = start_after(from, arc);
        if (from->pace > to->pace || (from->pace == to->pace && start > to->start + EPSILON)) {
            to->pace = from->pace;
            to->start = start;
            to->arc = i;
            changed = true;
        }
    }
    return changed;
}

static void reset_nodes(DependencyGraph *graph, size_t nnodes)
{
    RESERVE(graph->nodes, graph->nodes_capacity, nnodes);
    for (size_t i = 0; i < nnodes; i++)
        graph->nodes[i] = (Node){.arc = NONE, .cut = NONE};
    graph->length = 0;
}

/* Keeps the graph->length choices that lead to a node. */
static void keep_choices(DependencyGraph *graph, uint32_t at)
{
    RESERVE(graph->cycle, graph->cycle_capacity, graph->length);
    for (size_t i = graph->length; i-- > 0;) {
        graph->cycle[i] = graph->nodes[at].arc;
        at = graph->arcs[graph->cycle[i]].from;
    }
}

double graph_slowest_cycle(DependencyGraph *graph, size_t nnodes)
{
    uint32_t slowest = NONE;

    reset_nodes(graph, nnodes);
    for (int round = 0; round < ROUND_LIMIT && improve_choices(graph); round++)
        slowest = time_choices(graph, nnodes);
    if (slowest == NONE)
        return 0;
    uint32_t lowest = slowest, at = slowest;
    do {
        at = graph->arcs[graph->nodes[at].arc].from;
        lowest = MIN(at, lowest);
        graph->length++;
    } while (at != slowest);
    keep_choices(graph, lowest);
    return graph->nodes[slowest].pace;
}

static int compare_heads(const void *left, const void *right)
{
    const Arc *a = left, *b = right;

    ORDER_BY(a->to, b->to);
    return COMPARE(a->label, b->label);
}

/* Within an iteration every arc points forwards, so one sweep settles each node in turn. */
double graph_longest_path(DependencyGraph *graph, size_t nnodes)
{
    reset_nodes(graph, nnodes);
    Node *nodes = graph->nodes;
    uint32_t end = 0;

    if (graph->narcs)
        qsort(graph->arcs, graph->narcs, sizeof *graph->arcs, compare_heads);
    for (uint32_t i = 0; i < graph->narcs; i++) {
        const Arc *arc = &graph->arcs[i];
        Node *to = &nodes[arc->to];

        if (!arc->distance && nodes[arc->from].start + arc->delay > to->start) {
            to->start = nodes[arc->from].start + arc->delay;
            to->arc = i;
        }
        end = to->start > nodes[end].start ? arc->to : end;
    }
    for (uint32_t at = end; nodes[at].arc != NONE; at = graph->arcs[nodes[at].arc].from)
        graph->length++;
    keep_choices(graph, end);
    return nodes[end].start;
}

void graph_cut_cycle(DependencyGraph *graph)
{
    size_t kept = 0;
    for (size_t i = 0; i < graph->length; i++) {
        const Arc *arc = &graph->arcs[graph->cycle[i]];
        if (arc->distance)
            graph->nodes[arc->to].cut = arc->from;
    }
    /* Two operands may name one register, so arcs that run beside the cycle's go too. */
    for (size_t i = 0; i < graph->narcs; i++) {
        const Arc *arc = &graph->arcs[i];
        if (!arc->distance || graph->nodes[arc->to].cut != arc->from)
            graph->arcs[kept++] = *arc;
    }
    graph->narcs = kept;
    graph->length = 0;
}

void graph_free(DependencyGraph *graph)
{
    free(graph->arcs);
    free(graph->cycle);
    free(graph->nodes);
}
