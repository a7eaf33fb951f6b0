/*
 * A depth-first search finds the edges that close a cycle. The blocks that lead to such an edge
 * without passing its header are the header's loop. Inner loops are finished first, and each then
 * counts as one block, whose edges are those that enter it from outside. That is the loop nesting
 * forest of Tarjan and Havlak, which needs no loop to have a single entry.
 */
#include "loops.h"

typedef struct {
    uint32_t entered;   /* the search's clock; 0 before it gets here */
    uint32_t next_edge; /* out of the block, that the search has not tried */
    uint32_t outermost; /* leads towards the largest finished loop that holds it */
    uint32_t entries;   /* the first edge into the block, or into its loop */
} Visit;

typedef struct {
    const Cfg *cfg;
    Loops loops;
    Visit *visits;
    uint32_t *next_entry; /* by edge */
    uint32_t *stack;
    uint32_t clock, finished;
} Search;

static uint32_t outermost(Search *search, uint32_t b)
{
    Visit *visits = search->visits;

    while (visits[b].outermost != b)
        b = visits[b].outermost = visits[visits[b].outermost].outermost;
    return b;
}

/* Called as the search leaves a block. Uses the stack from `base` up. */
static void collect_loop(Search *search, uint32_t header, uint32_t base)
{
    Visit *visits = search->visits;
    Nesting *of = search->loops.of;
    uint32_t top = base, entries = NONE;

    search->stack[top++] = header;
    while (top > base) {
        for (uint32_t e = visits[search->stack[--top]].entries, next; e != NONE; e = next) {
            const uint32_t from = outermost(search, search->cfg->edges[e].from);

            next = search->next_entry[e];
            if (visits[from].entered < visits[header].entered) {
                search->next_entry[e] = entries;
                entries = e;
                continue;
            }
            of[header].loop = header;
            if (from == header)
                continue;
            if (of[from].loop == from) {
                of[from].parent = header;
                of[header].holds_loops = true;
            } else {
                of[from].loop = header;
            }
            visits[from].outermost = header;
            search->stack[top++] = from;
        }
    }
    visits[header].entries = entries;
}

static void search_from(Search *search, uint32_t root)
{
    uint32_t top = 0;

    search->stack[top++] = root;
    search->visits[root].entered = ++search->clock;
    while (top > 0) {
        const uint32_t b = search->stack[top - 1];
        Visit *visit = &search->visits[b];

        if (visit->next_edge == NONE) {
            search->loops.of[b].rank = search->finished;
            search->loops.by_rank[search->finished++] = b;
            collect_loop(search, b, --top);
            continue;
        }

        const Edge *edge = &search->cfg->edges[visit->next_edge];

        visit->next_edge = edge->next_out;
        if (search->visits[edge->to].entered == 0) {
            search->visits[edge->to].entered = ++search->clock;
            search->stack[top++] = edge->to;
        }
    }
}

/* A counting sort. */
static void list_members(Loops *loops, uint32_t nblocks)
{
    for (uint32_t b = nblocks; b-- > 0;) {
        if (loops->of[b].loop != NONE) {
            loops->starts[loops->of[b].loop]++;
            loops->of[loops->of[b].loop].lowest = b;
        }
    }
    for (uint32_t b = 0; b < nblocks; b++)
        loops->starts[b + 1] += loops->starts[b];
    for (uint32_t rank = nblocks; rank-- > 0;) {
        const uint32_t b = loops->by_rank[rank];

        if (loops->of[b].loop != NONE)
            loops->members[--loops->starts[loops->of[b].loop]] = b;
    }
}

Loops loops_find(const Cfg *cfg)
{
    const size_t n = cfg->nblocks;
    Arena *arena = cfg->body->arena;
    Search search = {.cfg = cfg,
                     .loops = {.of = arena_alloc(arena, n, sizeof(Nesting)),
                               .by_rank = arena_alloc(arena, n, sizeof(uint32_t)),
                               .members = arena_alloc(arena, n, sizeof(uint32_t)),
                               .starts = arena_alloc(arena, n + 1, sizeof(uint32_t))},
                     .visits = arena_alloc(arena, n, sizeof(Visit)),
                     .next_entry = arena_alloc(arena, cfg->nedges + 1, sizeof(uint32_t)),
                     .stack = arena_alloc(arena, n, sizeof(uint32_t))};

    for (uint32_t b = 0; b < n; b++) {
        search.loops.of[b] = (Nesting){.loop = NONE, .parent = NONE};
        search.visits[b] = (Visit){0, cfg->blocks[b].out, b, cfg->blocks[b].in};
    }
    for (uint32_t e = 0; e < cfg->nedges; e++)
        search.next_entry[e] = cfg->edges[e].next_in;
    for (uint32_t b = 0; b < n; b++)
        if (search.visits[b].entered == 0)
            search_from(&search, b);
    list_members(&search.loops, cfg->nblocks);
    return search.loops;
}

bool loop_holds(const Loops *loops, uint32_t header, uint32_t block)
{
    uint32_t loop = loops->of[block].loop;

    while (loop != NONE && loop != header)
        loop = loops->of[loop].parent;
    return loop == header;
}
