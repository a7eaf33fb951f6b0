/*
 * A name must not depend on how much of the file could be read, or a listing and its object would
 * disagree. So the loops that the function's own steps show are numbered first, in order of
 * address, and those that only a jump table or a cold part reveals come after them.
 */
#include "loops.h"

typedef struct {
    LoopName *names;
    size_t count;
    bool *is_named; /* by header */
    uint32_t inner, outer;
} Numbering;

static bool repeats_itself(const Cfg *cfg, uint32_t b)
{
    return cfg->body->targets[cfg->blocks[b].end - 1] == cfg->blocks[b].first;
}

/* The innermost loop whose place in the order is block b, or NONE. A block that branches to itself
 * is innermost whatever else leads back to it. */
static uint32_t innermost_at(const Cfg *cfg, const Loops *loops, uint32_t b)
{
    const uint32_t header = loops->of[b].loop;

    if (header == NONE)
        return NONE;
    if (repeats_itself(cfg, header))
        return b == header ? header : NONE;
    return !loops->of[header].holds_loops && loops->of[header].lowest == b ? header : NONE;
}

static void name(Numbering *numbering, uint32_t header, bool is_outer)
{
    const uint32_t number = is_outer ? ++numbering->outer : ++numbering->inner;

    if (header == NONE || numbering->is_named[header])
        return;
    numbering->is_named[header] = true;
    numbering->names[numbering->count++] = (LoopName){header, number, is_outer};
}

/* Whether a loop of the function as listed is one only if a call returns that never does.
 * `goes_round` is room for a flag for each block. */
static bool is_false_loop(const Cfg *plain, const Loops *listed, uint32_t header,
                          const Body *completed, bool *goes_round)
{
    for (uint32_t m = listed->starts[header]; m < listed->starts[header + 1]; m++) {
        const uint32_t b = listed->members[m];
        const Block *block = &plain->blocks[b];

        for (uint32_t e = block->out; e != NONE; e = plain->edges[e].next_out) {
            const uint32_t to = plain->edges[e].to;

            goes_round[b] |= to == header || (listed->of[to].loop == header && goes_round[to]);
        }
        for (uint32_t i = block->first; i < block->end; i++)
            goes_round[b] &= completed->steps[i].flow != FLOW_TRAP;
    }
    return !goes_round[header];
}

/* A false loop's number stays unused. */
static void name_as_listed(Numbering *numbering, const Cfg *cfg, const Loops *loops, Step *steps)
{
    const Body body = body_of_steps(cfg->body->arena, steps, cfg->body->hot);
    const Cfg plain = cfg_build(&body);
    const Loops listed = loops_find(&plain);
    bool *goes_round = arena_alloc(body.arena, plain.nblocks, sizeof *goes_round);

    for (uint32_t b = 0; b < plain.nblocks; b++) {
        const uint32_t header = innermost_at(&plain, &listed, b);

        if (header != NONE && is_false_loop(&plain, &listed, header, cfg->body, goes_round))
            name(numbering, NONE, false);
        else if (header != NONE)
            name(numbering, loops->of[cfg->block_of[plain.blocks[header].first]].loop, false);
    }
}

LoopName *loops_name(const Cfg *cfg, const Loops *loops, Step *steps, size_t *count)
{
    Numbering numbering = {.names = arena_alloc(cfg->body->arena, cfg->nblocks, sizeof(LoopName)),
                           .is_named = arena_alloc(cfg->body->arena, cfg->nblocks, sizeof(bool))};

    if (cfg->body->is_completed && loops->starts[cfg->nblocks] > 0)
        name_as_listed(&numbering, cfg, loops, steps);
    for (uint32_t b = 0; b < cfg->nblocks && cfg->blocks[b].first < cfg->body->hot; b++) {
        const uint32_t header = innermost_at(cfg, loops, b);

        if (header != NONE && !numbering.is_named[header])
            name(&numbering, header, false);
    }
    for (uint32_t b = 0; b < cfg->nblocks && cfg->blocks[b].first < cfg->body->hot; b++) {
        const uint32_t header = loops->of[b].loop;

        if (header != NONE && !numbering.is_named[header])
            name(&numbering, header, true);
    }
    *count = numbering.count;
    return numbering.names;
}
