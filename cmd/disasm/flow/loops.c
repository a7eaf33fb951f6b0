/*
 * A depth-first search finds the edges that close a cycle. The blocks that lead to such
 * an edge without passing its header are a loop, and an innermost one unless a loop found
 * earlier has claimed one of them. Each block is claimed once, so the time is linear.
 */
#include "loops.h"

#include "lib/mem.h"

#include <stdlib.h>

#define NONE UINT32_MAX

typedef struct {
    uint32_t first, end;   /* steps */
    uint32_t out, in;      /* first edge of each list */
    uint32_t entered;      /* the search's clock; 0 before it gets here */
    uint32_t header;       /* of the loop that has claimed this block */
    uint32_t next_member;  /* of an innermost loop, by address */
    uint32_t first_member; /* on its header */
    bool is_innermost;     /* on a header */
} Block;

typedef struct {
    uint32_t from, to, next_out, next_in;
} Edge;

typedef struct {
    const Step *steps;
    uint32_t step_count;
    uint32_t *block_of; /* by step; NONE unless it starts a block */
    Block *blocks;
    uint32_t block_count;
    Edge *edges;
    uint32_t edge_count;
    uint32_t *stack;
    uint32_t clock;
} Cfg;

static bool is_direct(const Step *step)
{
    return (step->flow == FLOW_BRANCH || step->flow == FLOW_JUMP) && step->has_target;
}

static bool runs_on(const Step *step)
{
    return step->flow != FLOW_JUMP && step->flow != FLOW_RETURN && step->flow != FLOW_TRAP;
}

/* The step that a branch goes to, if it is one of the function's. */
static uint32_t destination(const Cfg *graph, const Step *step)
{
    uint32_t low = 0, high = graph->step_count;

    if (!is_direct(step))
        return NONE;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;

        if (graph->steps[middle].address < step->target)
            low = middle + 1;
        else
            high = middle;
    }
    return low < graph->step_count && graph->steps[low].address == step->target ? low : NONE;
}

static void cut_blocks(Cfg *graph)
{
    const Step *steps = graph->steps;
    bool *starts = xcalloc(graph->step_count + 1, sizeof *starts);
    bool in_padding = false;

    starts[0] = true;
    for (uint32_t i = 0; i < graph->step_count; i++) {
        const uint32_t to = destination(graph, &steps[i]);

        if (to != NONE)
            starts[to] = true;
        starts[i] |= in_padding && steps[i].flow != FLOW_NOP;
        starts[i + 1] |= !runs_on(&steps[i]) || steps[i].flow == FLOW_BRANCH;
        in_padding = !runs_on(&steps[i]) || (in_padding && steps[i].flow == FLOW_NOP);
    }
    for (uint32_t i = 0; i < graph->step_count; i++)
        graph->block_of[i] = starts[i] ? graph->block_count++ : NONE;
    graph->blocks = xcalloc(graph->block_count, sizeof *graph->blocks);
    for (uint32_t i = 0, n = 0; i < graph->step_count; i++) {
        if (starts[i])
            graph->blocks[n++] =
                (Block){.first = i, .out = NONE, .in = NONE, .header = NONE, .first_member = NONE};
        graph->blocks[n - 1].end = i + 1;
    }
    free(starts);
}

static void add_edge(Cfg *graph, uint32_t from, uint32_t to)
{
    graph->edges[graph->edge_count] =
        (Edge){from, to, graph->blocks[from].out, graph->blocks[to].in};
    graph->blocks[from].out = graph->blocks[to].in = graph->edge_count++;
}

/* No-ops that nothing reaches: they align what follows. */
static bool is_padding(const Cfg *graph, uint32_t b)
{
    const Block *block = &graph->blocks[b];

    return b > 0 && block->in == NONE && graph->steps[block->first].flow == FLOW_NOP;
}

/* Blocks that nothing else reaches are taken for the cases of the indirect jump before them. */
static void connect_blocks(Cfg *graph)
{
    uint32_t dispatcher = NONE;

    graph->edges = xcalloc(3 * (size_t)graph->block_count, sizeof *graph->edges);
    for (uint32_t b = 0; b < graph->block_count; b++) {
        const uint32_t to = destination(graph, &graph->steps[graph->blocks[b].end - 1]);

        if (to != NONE)
            add_edge(graph, b, graph->block_of[to]);
    }
    for (uint32_t b = 0; b < graph->block_count; b++) {
        const Step *last = &graph->steps[graph->blocks[b].end - 1];

        if (is_padding(graph, b))
            continue;
        if (graph->blocks[b].in == NONE && dispatcher != NONE)
            add_edge(graph, dispatcher, b);
        if (runs_on(last) && b + 1 < graph->block_count)
            add_edge(graph, b, b + 1);
        if (last->flow == FLOW_JUMP && !last->has_target && !last->leaves)
            dispatcher = b;
    }
}

/* Whether the search reached b while it was inside the header. */
static bool is_under(const Cfg *graph, uint32_t header, uint32_t b)
{
    return graph->blocks[b].entered >= graph->blocks[header].entered;
}

static bool loops_on_itself(const Cfg *graph, uint32_t b)
{
    for (uint32_t e = graph->blocks[b].in; e != NONE; e = graph->edges[e].next_in)
        if (graph->edges[e].from == b)
            return true;
    return false;
}

/* Called as the search leaves a block, so inner loops come first. Uses the stack from base. */
static void claim_loop(Cfg *graph, uint32_t h, uint32_t base)
{
    Block *header = &graph->blocks[h];
    uint32_t top = base;
    bool is_loop = false, holds_another = false;

    if (loops_on_itself(graph, h)) {
        header->header = h;
        header->is_innermost = true;
        return;
    }
    graph->stack[top++] = h;
    while (top > base) {
        const Block *block = &graph->blocks[graph->stack[--top]];

        for (uint32_t e = block->in; e != NONE; e = graph->edges[e].next_in) {
            const uint32_t from = graph->edges[e].from;

            if (from == h || !is_under(graph, h, from))
                continue;
            is_loop = true;
            if (graph->blocks[from].header == NONE) {
                graph->blocks[from].header = h;
                graph->stack[top++] = from;
            }
            holds_another |= graph->blocks[from].header != h;
        }
    }
    if (is_loop)
        header->header = h;
    header->is_innermost = is_loop && !holds_another;
}

static void search(Cfg *graph, uint32_t root)
{
    uint32_t top = 0;

    graph->stack[top++] = root;
    graph->blocks[root].entered = ++graph->clock;
    while (top > 0) {
        Block *block = &graph->blocks[graph->stack[top - 1]];

        if (block->out == NONE) {
            top--;
            claim_loop(graph, graph->stack[top], top);
            continue;
        }
        const Edge *edge = &graph->edges[block->out];

        block->out = edge->next_out;
        if (graph->blocks[edge->to].entered == 0) {
            graph->blocks[edge->to].entered = ++graph->clock;
            graph->stack[top++] = edge->to;
        }
    }
}

static void report(Cfg *graph, LoopHandler *found, void *context)
{
    size_t *members = xcalloc(graph->step_count, sizeof *members);

    for (uint32_t b = graph->block_count; b-- > 0;) {
        const uint32_t h = graph->blocks[b].header;

        if (h != NONE && graph->blocks[h].is_innermost) {
            graph->blocks[b].next_member = graph->blocks[h].first_member;
            graph->blocks[h].first_member = b;
        }
    }
    for (uint32_t b = 0; b < graph->block_count; b++) {
        const uint32_t h = graph->blocks[b].header;
        size_t count = 0;

        if (h == NONE || graph->blocks[h].first_member != b)
            continue;
        for (uint32_t m = b; m != NONE; m = graph->blocks[m].next_member)
            for (uint32_t i = graph->blocks[m].first; i < graph->blocks[m].end; i++)
                members[count++] = i;
        found(context, members, count);
    }
    free(members);
}

static bool branches_backward(const Step *steps, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (is_direct(&steps[i]) && steps[i].target <= steps[i].address &&
            steps[i].target >= steps[0].address)
            return true;
    return false;
}

void loops_find(const Step *steps, size_t count, LoopHandler *found, void *context)
{
    if (!branches_backward(steps, count))
        return;

    Cfg graph = {.steps = steps, .step_count = (uint32_t)count};

    graph.block_of = xcalloc(count, sizeof *graph.block_of);
    cut_blocks(&graph);
    connect_blocks(&graph);
    graph.stack = xcalloc(graph.block_count, sizeof *graph.stack);
    for (uint32_t b = 0; b < graph.block_count; b++)
        if (graph.blocks[b].entered == 0)
            search(&graph, b);
    report(&graph, found, context);
    free(graph.block_of);
    free(graph.blocks);
    free(graph.edges);
    free(graph.stack);
}
