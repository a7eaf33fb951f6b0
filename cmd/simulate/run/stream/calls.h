/* Follows calls and returns, to know through which calls each block was reached.
 *
 * A context is a chain of calls, numbered from 0 for none; a call that recurs leads back to the
 * context that it made before. A visit is a block in a context, numbered from 0. Both are made only
 * when they are asked for, and only up to a limit, beyond which known ones stand in. */
#ifndef SIMULATE_RUN_CALLS_H
#define SIMULATE_RUN_CALLS_H

#include "batch.h"

typedef struct {
    uint32_t parent; /* a context */
    uint32_t block;  /* that ends in the call, or that is visited */
} CallLink;

/* Start from {0}. The keys of both maps are Links. Context n is entry n - 1. */
typedef struct {
    Map contexts, visits;
    uint32_t *meanings; /* for each entry of `contexts`: its own context, unless it recurs */
} CallTree;

/* A thread's calls that have not returned. Start from {0}. */
typedef struct {
    struct Call *calls;
    size_t depth, room;
    size_t named; /* the calls, from the outermost, whose contexts are known */
    const Block *last;
} CallStack;

/* If the blocks count, it counts their executions and calls. It gives the visit of each block
 * unless `visits` is NULL. */
void calls_follow(CallTree *tree, CallStack *stack, Block *const *blocks, const Batch *batch,
                  bool counts, uint32_t *visits);
void calls_enter_handler(CallStack *stack);
void calls_leave_handler(CallStack *stack);
void call_stack_free(CallStack *stack);
void call_tree_free(CallTree *tree);

static inline CallLink link_at(const Map *links, size_t number)
{
    CallLink link;

    memcpy(&link, links->entries[number].key, sizeof link);
    return link;
}

#endif
