/*
 * Without its back edges a loop has no cycle, so one pass in postorder gives each block its
 * likeliest way on to the header. The best path follows those from the header itself. Every other
 * path shares a start with a better one, takes one other edge, and then follows them again: the
 * next best is the cheapest such detour that has not been used.
 */
#include "paths.h"

#include "lib/order.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

typedef struct Onward {
    uint32_t stamp; /* equals the search's if the block leads on to the header */
    uint32_t edge;
    double cost;
    uint64_t total;
} Onward;

/* The first `shared` edges of a path that has been found, and then `edge`. */
typedef struct Detour {
    size_t path, shared;
    uint32_t edge;
    double cost;
} Detour;

static bool leads_on(const Paths *paths, const Edge *edge)
{
    const Nesting *of = paths->loops->of;

    return edge->to == paths->header || (paths->onward[edge->to].stamp == paths->stamp &&
                                         of[edge->to].rank < of[edge->from].rank);
}

static double cost_through(const Paths *paths, uint32_t e)
{
    const uint32_t to = paths->cfg->edges[e].to;

    return paths->costs[e] + (to == paths->header ? 0 : paths->onward[to].cost);
}

/* Exits are left out of the odds: a path is a trip that goes round. */
static void find_onward(Paths *paths, uint32_t b)
{
    const Cfg *cfg = paths->cfg;
    Onward onward = {.stamp = paths->stamp, .edge = NONE};
    size_t choices = 0;
    double sum = 0;

    for (uint32_t e = cfg->blocks[b].out; e != NONE; e = cfg->edges[e].next_out)
        choices += leads_on(paths, &cfg->edges[e]);
    for (uint32_t e = cfg->blocks[b].out; e != NONE; e = cfg->edges[e].next_out)
        if (leads_on(paths, &cfg->edges[e]))
            sum += paths->costs[e] =
                choices > 1 ? edge_odds(paths->listing, cfg, paths->header, &cfg->edges[e]) : 1;
    for (uint32_t e = cfg->blocks[b].out; e != NONE; e = cfg->edges[e].next_out) {
        const uint32_t to = cfg->edges[e].to;

        if (!leads_on(paths, &cfg->edges[e]))
            continue;
        paths->costs[e] = log(sum / paths->costs[e]);
        onward.total += to == paths->header ? 1 : paths->onward[to].total;
        onward.total = MIN(onward.total, INT64_MAX);
        if (onward.edge == NONE || cost_through(paths, e) <= onward.cost) {
            onward.edge = e;
            onward.cost = cost_through(paths, e);
        }
    }
    if (choices > 0)
        paths->onward[b] = onward;
}

static uint32_t next_edge(const Paths *paths, uint32_t e)
{
    const uint32_t to = paths->cfg->edges[e].to;

    return to == paths->header ? NONE : paths->onward[to].edge;
}

static void add_path(Paths *paths, Detour detour)
{
    size_t count = detour.shared;

    for (uint32_t e = detour.edge; e != NONE; e = next_edge(paths, e))
        count++;
    assert(count <= paths->cfg->nblocks); /* ranks fall along a path */

    uint32_t *edges = arena_alloc(&paths->arena, count, sizeof *edges);

    for (size_t i = 0; i < count; i++)
        edges[i] = i < detour.shared    ? paths->paths[detour.path].edges[i]
                   : i == detour.shared ? detour.edge
                                        : next_edge(paths, edges[i - 1]);
    paths->paths[paths->count++] = (Path){edges, count, detour.cost};
}

/* Offers the detours from the newest path, at its edges from `first` on. */
static void add_detours(Paths *paths, size_t first)
{
    const Cfg *cfg = paths->cfg;
    const Path *path = &paths->paths[paths->count - 1];

    for (size_t i = first; i < path->count; i++) {
        const uint32_t used = path->edges[i];

        for (uint32_t e = cfg->blocks[cfg->edges[used].from].out; e != NONE;
             e = cfg->edges[e].next_out) {
            if (e == used || !leads_on(paths, &cfg->edges[e]))
                continue;
            RESERVE(paths->detours, paths->detours_capacity, paths->ndetours + 1);
            paths->detours[paths->ndetours++] =
                (Detour){paths->count - 1, i, e,
                         path->cost + (cost_through(paths, e) - cost_through(paths, used))};
        }
    }
}

static Detour take_cheapest_detour(Paths *paths)
{
    Detour *best = paths->detours;

    for (Detour *detour = best; detour < paths->detours + paths->ndetours; detour++)
        if (detour->cost < best->cost)
            best = detour;

    const Detour taken = *best;

    *best = paths->detours[--paths->ndetours];
    return taken;
}

static void find_best_ways(Paths *paths, bool enters_loops)
{
    const Cfg *cfg = paths->cfg;
    const Loops *loops = paths->loops;
    const uint32_t header = paths->header;

    if (!paths->onward) {
        paths->onward = arena_alloc(cfg->body->arena, cfg->nblocks, sizeof *paths->onward);
        paths->costs = arena_alloc(cfg->body->arena, cfg->nedges, sizeof *paths->costs);
    }
    paths->stamp++;
    if (!enters_loops)
        for (uint32_t i = loops->starts[header]; i < loops->starts[header + 1]; i++)
            find_onward(paths, loops->members[i]);
    else
        for (uint32_t rank = 0; rank <= loops->of[header].rank; rank++)
            if (loop_holds(loops, header, loops->by_rank[rank]))
                find_onward(paths, loops->by_rank[rank]);
}

void paths_find(Paths *paths, uint32_t header, bool enters_loops, size_t limit)
{
    paths->header = header;
    paths->count = paths->ndetours = paths->total = 0;
    arena_reset(&paths->arena);
    find_best_ways(paths, enters_loops);

    const Onward *start = &paths->onward[header];

    if (start->stamp != paths->stamp)
        return;
    paths->total = start->total;
    add_path(paths, (Detour){.edge = start->edge, .cost = start->cost});
    for (size_t first = 0; paths->count < limit && paths->count < paths->total;) {
        add_detours(paths, first);

        const Detour detour = take_cheapest_detour(paths);

        add_path(paths, detour);
        first = detour.shared + 1;
    }
}

void paths_free(Paths *paths)
{
    free(paths->detours);
    arena_free(&paths->arena);
}
