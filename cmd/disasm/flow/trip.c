/* Follows a path, into the small functions that it calls. */
#include "paths.h"

enum { CALL_DEPTH_LIMIT = 3, FOLLOWED_STEP_LIMIT = 4096 };

static bool add_callee(Trip *trip, Listing *listing, int depth);

static void add_block(Trip *trip, Listing *listing, const Cfg *cfg, const Edge *edge, int depth)
{
    const Block *block = &cfg->blocks[edge->from];

    for (uint32_t i = block->first; i < block->end; i++) {
        const size_t at = trip->count++;
        const Step *step = &cfg->body->steps[i];

        RESERVE(trip->steps, trip->capacity, trip->count);
        trip->steps[at] = *step;
        trip->steps[at].is_taken = i + 1 == block->end && edge->is_taken;
        if (depth > 0)
            trip->steps[at].share = 0; /* other callers have a part in it */
        if (step->flow != FLOW_CALL)
            continue;
        if (add_callee(trip, listing, depth + 1))
            trip->steps[at].is_taken = true;
        else
            trip->omits_callee = true;
    }
}

/* Gives each return and tail call an edge to the entry, so that a way through the function is a
 * path of that loop. False if the function has a loop or a switch of its own. */
static bool close_loop(Cfg *cfg)
{
    const Loops loops = loops_find(cfg);
    bool is_simple = true;

    for (uint32_t b = 0; b < cfg->nblocks; b++) {
        const Step *last = cfg_last_step(cfg, b);

        is_simple &= loops.of[b].loop == NONE && !is_indirect_jump(last) && last->decodes;
        if (last->flow == FLOW_RETURN || (last->flow == FLOW_JUMP && cfg->blocks[b].out == NONE))
            cfg_add_edge(cfg, b, 0, true);
    }
    return is_simple;
}

static bool add_likeliest_way(Trip *trip, Listing *listing, const Cfg *cfg, int depth)
{
    const Loops loops = loops_find(cfg);
    SCOPED(paths_free) Paths paths = {.listing = listing, .cfg = cfg, .loops = &loops};

    paths_find(&paths, 0, false, 1);
    for (size_t i = 0; i < paths.paths[0].count; i++)
        add_block(trip, listing, cfg, &cfg->edges[paths.paths[0].edges[i]], depth);
    trip->guesses_in_callee |= paths.total > 1;
    return paths.count > 0 && (trip->steps[trip->count - 1].flow == FLOW_RETURN ||
                               add_callee(trip, listing, depth + 1));
}

/* Follows the trip's last step, a call or a tail call, up to its return; or adds nothing. */
static bool add_callee(Trip *trip, Listing *listing, int depth)
{
    const Trip before = *trip;
    const Step *call = &trip->steps[trip->count - 1];
    SCOPED(arena_free) Arena arena = {0};

    if (depth > CALL_DEPTH_LIMIT || trip->count > FOLLOWED_STEP_LIMIT)
        return false;

    Body body = body_of_callee(&arena, listing, trip->count > 1 ? call - 1 : NULL, call);

    if (body.count == 0)
        return false;
    body_complete(&body, listing);

    Cfg cfg = cfg_build(&body);
    const bool returns = close_loop(&cfg) && add_likeliest_way(trip, listing, &cfg, depth);

    if (!returns) {
        trip->count = before.count;
        trip->guesses_in_callee = before.guesses_in_callee;
    }
    return returns;
}

void trip_follow(Trip *trip, Listing *listing, const Cfg *cfg, const Path *path)
{
    size_t start = 0;

    for (size_t i = 1; i < path->count; i++)
        if (cfg->edges[path->edges[i]].from < cfg->edges[path->edges[start]].from)
            start = i;
    trip->count = 0;
    trip->omits_callee = trip->guesses_in_callee = false;
    for (size_t i = 0; i < path->count; i++)
        add_block(trip, listing, cfg, &cfg->edges[path->edges[(start + i) % path->count]], 0);
}
