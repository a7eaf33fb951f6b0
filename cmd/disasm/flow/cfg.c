#include "cfg.h"

static void cut_blocks(Cfg *cfg)
{
    const Body *body = cfg->body;
    const Step *steps = body->steps;
    bool *starts = arena_alloc(body->arena, body->count + 1, sizeof *starts);
    bool in_padding = false;

    starts[0] = starts[body->hot] = true;
    for (size_t i = 0; i < body->ncases; i++)
        starts[body->cases[i].to] = true;
    for (uint32_t i = 0; i < body->count; i++) {
        if (body->targets[i] != NONE)
            starts[body->targets[i]] = true;
        starts[i] |= in_padding && steps[i].flow != FLOW_NOP;
        starts[i + 1] |= !runs_on(&steps[i]) || steps[i].flow == FLOW_BRANCH;
        in_padding = !runs_on(&steps[i]) || (in_padding && steps[i].flow == FLOW_NOP);
    }
    for (uint32_t i = 0; i < body->count; i++)
        cfg->block_of[i] = (cfg->nblocks += starts[i]) - 1;
    cfg->blocks = arena_alloc(body->arena, cfg->nblocks, sizeof *cfg->blocks);
    for (uint32_t i = 0; i < body->count; i++) {
        Block *block = &cfg->blocks[cfg->block_of[i]];

        if (starts[i])
            *block = (Block){.first = i, .out = NONE, .in = NONE};
        block->end = i + 1;
    }
}

void cfg_add_edge(Cfg *cfg, uint32_t from, uint32_t to, bool is_taken)
{
    cfg->edges[cfg->nedges] = (Edge){from, to, cfg->blocks[from].out, cfg->blocks[to].in, is_taken};
    cfg->blocks[from].out = cfg->blocks[to].in = cfg->nedges++;
}

/* No-ops that nothing reaches: they align what follows. */
static bool is_padding(const Cfg *cfg, uint32_t b)
{
    const Block *block = &cfg->blocks[b];

    return b > 0 && block->in == NONE && cfg->body->steps[block->first].flow == FLOW_NOP;
}

static uint32_t leader_of(const Cfg *cfg, uint32_t b)
{
    return cfg->body->leaders ? cfg->body->leaders[cfg->blocks[b].end - 1] : NONE;
}

static bool has_unread_table(const Cfg *cfg, uint32_t b)
{
    const Step *last = cfg_last_step(cfg, b);

    return is_indirect_jump(last) && !last->is_tail_call && cfg->blocks[b].out == NONE &&
           leader_of(cfg, b) == NONE;
}

/* Where a table could not be read, blocks that nothing else reaches are taken for the cases of
 * the indirect jump before them. In a completed body, those before the first jump are its own. */
static void add_implicit_edges(Cfg *cfg)
{
    const Body *body = cfg->body;
    uint32_t dispatcher = NONE;

    for (uint32_t b = 0; b < cfg->nblocks && body->is_completed && dispatcher == NONE; b++)
        if (has_unread_table(cfg, b))
            dispatcher = b;
    for (uint32_t b = 0; b < cfg->nblocks; b++) {
        const Block *block = &cfg->blocks[b];

        if (is_padding(cfg, b))
            continue;
        if (b > 0 && block->in == NONE && dispatcher != NONE && block->first < body->hot &&
            body->steps[block->first].size > 0)
            cfg_add_edge(cfg, dispatcher, b, true);
        if (runs_on(cfg_last_step(cfg, b)) && block->end != body->hot && b + 1 < cfg->nblocks)
            cfg_add_edge(cfg, b, b + 1, false);
        if (has_unread_table(cfg, b))
            dispatcher = b;
    }
}

/* An edge from every handler of an interpreter to every other would take quadratic room, and nest
 * the loops as deep as they are many. So each case gets one, from the nearest of the jumps that
 * it leads to, which makes every handler a loop of its own. */
static void close_handlers(Cfg *cfg)
{
    const Body *body = cfg->body;
    uint32_t *queue = arena_alloc(body->arena, cfg->nblocks, sizeof *queue);
    uint32_t *nearest = arena_alloc(body->arena, cfg->nblocks, sizeof *nearest);
    uint32_t count = 0;

    for (uint32_t b = 0; b < cfg->nblocks; b++)
        if ((nearest[b] = leader_of(cfg, b) == NONE ? NONE : b) != NONE)
            queue[count++] = b;
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t e = cfg->blocks[queue[i]].in; e != NONE; e = cfg->edges[e].next_in) {
            const uint32_t from = cfg->edges[e].from;

            if (nearest[from] == NONE)
                nearest[queue[count++] = from] = nearest[queue[i]];
        }
    }
    for (const Case *c = body->cases; c && c < body->cases + body->ncases; c++) {
        const uint32_t to = cfg->block_of[c->to], from = nearest[to];

        if (from != NONE && from != cfg->block_of[c->jump] && leader_of(cfg, from) == c->jump)
            cfg_add_edge(cfg, from, to, true);
    }
}

Cfg cfg_build(const Body *body)
{
    Cfg cfg = {.body = body,
               .block_of = arena_alloc(body->arena, body->count, sizeof *cfg.block_of)};

    cut_blocks(&cfg);
    cfg.edges =
        arena_alloc(body->arena, 3 * (size_t)cfg.nblocks + 2 * body->ncases, sizeof *cfg.edges);
    for (uint32_t b = 0; b < cfg.nblocks; b++) {
        const uint32_t to = body->targets[cfg.blocks[b].end - 1];

        if (to != NONE)
            cfg_add_edge(&cfg, b, cfg.block_of[to], true);
    }
    for (const Case *c = body->cases; c && c < body->cases + body->ncases; c++)
        cfg_add_edge(&cfg, cfg.block_of[c->jump], cfg.block_of[c->to], true);
    add_implicit_edges(&cfg);
    if (body->leaders)
        close_handlers(&cfg);
    return cfg;
}
