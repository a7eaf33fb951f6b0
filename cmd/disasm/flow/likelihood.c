/*
 * Samples decide where there are any. Otherwise the guess follows the compiler, which lays the
 * path that it expects out in a line, and the kinds of heuristic that Ball and Larus describe in
 * "Branch prediction for free". Each multiplies the odds; the factors are ours.
 */
#include "paths.h"

#include "lib/order.h"

static const double into_cold_part = 0.001, into_call = 0.3;
static const double taken_backward = 2, taken_forward = 0.6, taken_out_of_line = 0.15;
static const double taken_if_equal = 0.4, taken_if_unequal = 2.5;
static const double least_share = 1e-4; /* of a block without samples */

/* Bounds the search for the end of the line that a branch skips. */
enum { SKIPPED_BLOCK_LIMIT = 64 };

static double share_per_step(const Cfg *cfg, uint32_t b)
{
    const Block *block = &cfg->blocks[b];
    const size_t count = block->end - block->first;

    return share_of(cfg->body->steps + block->first, count) / (double)count;
}

/* A block where arms join has the samples of both, so the other arm's are taken off. */
static double sampled_odds(const Cfg *cfg, const Edge *edge, const Edge *other)
{
    const bool joins = cfg->edges[cfg->blocks[edge->to].in].next_in != NONE;
    const bool other_joins = cfg->edges[cfg->blocks[other->to].in].next_in != NONE;
    const double share = share_per_step(cfg, edge->to) -
                         (joins && !other_joins ? share_per_step(cfg, other->to) : 0);

    return MAX(share, least_share);
}

static bool has_call(const Cfg *cfg, uint32_t b)
{
    for (uint32_t i = cfg->blocks[b].first; i < cfg->blocks[b].end; i++)
        if (cfg->body->steps[i].flow == FLOW_CALL)
            return true;
    return false;
}

/* Whether the code that a forward branch skips goes back, or returns, before the target. */
static bool is_out_of_line(const Cfg *cfg, const Edge *edge)
{
    const Body *body = cfg->body;

    for (uint32_t b = edge->from + 1; b < edge->to && b < edge->from + SKIPPED_BLOCK_LIMIT; b++)
        if (body->targets[cfg->blocks[b].end - 1] < cfg->blocks[edge->from].end ||
            cfg_last_step(cfg, b)->flow == FLOW_RETURN)
            return true;
    return false;
}

/* Two values are seldom equal. */
static double condition_odds(Listing *listing, const Step *branch)
{
    listing_decode(listing, branch);

    const char *text = buf_text(&listing->decoded.text);
    const size_t length = strcspn(text, " ");

    if (word_in(text, length, "je b.eq cbz beq beqz"))
        return taken_if_equal;
    return word_in(text, length, "jne b.ne cbnz bne bnez") ? taken_if_unequal : 1;
}

static double guessed_odds(Listing *listing, const Cfg *cfg, uint32_t header, const Edge *edge)
{
    const Step *last = cfg_last_step(cfg, edge->from);
    const double odds = edge->to != header && has_call(cfg, edge->to) ? into_call : 1;

    if (cfg->blocks[edge->to].first >= cfg->body->hot)
        return into_cold_part;
    if (!edge->is_taken || last->flow != FLOW_BRANCH)
        return odds;
    if (edge->to <= edge->from)
        return odds * taken_backward * (edge->to == header ? condition_odds(listing, last) : 1);
    if (is_out_of_line(cfg, edge))
        return odds * taken_out_of_line;
    return odds * taken_forward * condition_odds(listing, last);
}

double edge_odds(Listing *listing, const Cfg *cfg, uint32_t header, const Edge *edge)
{
    const Edge *first = &cfg->edges[cfg->blocks[edge->from].out];
    const Edge *other =
        edge == first && edge->next_out != NONE ? &cfg->edges[edge->next_out] : first;
    const bool is_sampled = listing->has_shares && (share_per_step(cfg, edge->to) > 0 ||
                                                    share_per_step(cfg, other->to) > 0);

    if (listing->has_shares && cfg_last_step(cfg, edge->from)->flow == FLOW_JUMP)
        return sampled_odds(cfg, edge, edge);
    return is_sampled ? sampled_odds(cfg, edge, other) : guessed_odds(listing, cfg, header, edge);
}
