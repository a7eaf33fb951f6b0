/* The control-flow graph of one function. */
#ifndef DISASM_CFG_H
#define DISASM_CFG_H

#include "body.h"

typedef struct {
    uint32_t first, end; /* steps */
    uint32_t out, in;    /* the first edge of each list, or NONE */
} Block;

typedef struct {
    uint32_t from, to, next_out, next_in;
    bool is_taken; /* it does not fall through */
} Edge;

/* It lasts as long as the body. Block 0 is the entry. */
typedef struct {
    const Body *body;
    uint32_t *block_of; /* by step */
    Block *blocks;
    uint32_t nblocks;
    Edge *edges;
    uint32_t nedges;
} Cfg;

/* The body has at least one step. It leaves room for an edge out of each block that has none. */
Cfg cfg_build(const Body *body);
void cfg_add_edge(Cfg *cfg, uint32_t from, uint32_t to, bool is_taken);

static inline const Step *cfg_last_step(const Cfg *cfg, uint32_t block)
{
    return &cfg->body->steps[cfg->blocks[block].end - 1];
}

#endif
