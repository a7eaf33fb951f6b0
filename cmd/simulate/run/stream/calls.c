#include "calls.h"

#include <stdlib.h>

enum {
    DEPTH_LIMIT = 1 << 16, /* coroutines that never return would fill any stack */
    CONTEXT_LIMIT = 1 << 19,
    VISIT_LIMIT = 1 << 20,
};

typedef enum { BY_CALL, BY_JUMP, BY_SIGNAL } Way;

typedef struct Call {
    const Block *caller; /* NULL for a signal that came before any block */
    uint64_t back;       /* where it returns to; 0 unless it is by a call */
    uint32_t context;
    Way way;
} Call;

static void pop_to(CallStack *stack, size_t depth)
{
    stack->depth = depth;
    stack->named = MIN(stack->named, depth);
}

static inline void push(CallStack *stack, const Block *caller, Way way)
{
    if (stack->depth == stack->room) {
        if (stack->depth >= DEPTH_LIMIT)
            pop_to(stack, DEPTH_LIMIT / 2);
        RESERVE(stack->calls, stack->room, stack->depth + 1);
    }
    stack->calls[stack->depth++] = (Call){caller, way == BY_CALL ? caller->end : 0, 0, way};
}

/* A return, if it goes where the innermost call would return to. Tail calls end with it. */
static inline bool returns(CallStack *stack, const Block *to)
{
    size_t depth = stack->depth;

    while (depth && stack->calls[depth - 1].way == BY_JUMP)
        depth--;
    if (!depth || stack->calls[depth - 1].back != to->start)
        return false;
    pop_to(stack, depth - 1);
    return true;
}

/* A jump to the start of a function is a tail call, which may come round again. One into the middle
 * of a function on the stack is longjmp, an exception, or the way back from a cold part. */
static void jump(CallStack *stack, const Block *from, Block *to, bool counts)
{
    for (size_t depth = stack->depth; depth--;) {
        const Call *call = &stack->calls[depth];

        if (to->is_entry && call->way != BY_JUMP)
            break;
        if (call->caller && call->caller->owner == to->owner) {
            to->calls += counts && to->is_entry;
            pop_to(stack, depth);
            return;
        }
    }
    to->calls += counts && to->is_entry;
    if (!to->is_entry || stack->depth == 0) /* nothing called the loader, which starts _start */
        return;

    const Call *last = &stack->calls[stack->depth - 1];

    if (last->way == BY_JUMP && last->caller->binds) /* the loader has found the callee */
        pop_to(stack, stack->depth - 1);
    else if (!from->is_stub || from->binds)
        push(stack, from, BY_JUMP);
}

static uint32_t context_of_call(CallTree *tree, uint32_t parent, const Block *caller)
{
    const CallLink link = {parent, caller->id};
    MapEntry *entry = map_find(&tree->contexts, &link, sizeof link);

    if (!entry && tree->contexts.count == CONTEXT_LIMIT)
        return parent;
    if (!entry) {
        size_t count = tree->contexts.count;
        uint32_t earlier = parent;

        while (earlier && link_at(&tree->contexts, earlier - 1).block != caller->id)
            earlier = link_at(&tree->contexts, earlier - 1).parent;
        entry = map_add(&tree->contexts, &link, sizeof link);
        PUSH(tree->meanings, count, earlier ? earlier : (uint32_t)tree->contexts.count);
    }
    return tree->meanings[entry - tree->contexts.entries];
}

static uint32_t visit_of(CallTree *tree, CallStack *stack, Block *block)
{
    for (; stack->named < stack->depth; stack->named++) {
        Call *call = &stack->calls[stack->named];
        const uint32_t parent = stack->named ? call[-1].context : 0;

        call->context = call->caller ? context_of_call(tree, parent, call->caller) : parent;
    }
    const CallLink link = {stack->depth ? stack->calls[stack->depth - 1].context : 0, block->id};

    if (block->context != link.parent + 1) {
        const MapEntry *entry = tree->visits.count < VISIT_LIMIT || !block->context
                                    ? map_add(&tree->visits, &link, sizeof link)
                                    : map_find(&tree->visits, &link, sizeof link);
        if (entry)
            block->visit = (uint32_t)(entry - tree->visits.entries);
        block->context = link.parent + 1;
    }
    return block->visit;
}

void calls_follow(CallTree *tree, CallStack *stack, Block *const *blocks, const Batch *batch,
                  bool counts, uint32_t *visits)
{
    const Block *last = stack->last;

    for (size_t i = 0; i < batch->nblocks; i++) {
        Block *block = blocks[batch->blocks[i]];

        if (last && (last->exit >= EXIT_INDIRECT || last->owner != block->owner)) {
            if (exit_calls(last->exit)) {
                push(stack, last, BY_CALL);
                block->calls += counts;
            } else if (!returns(stack, block) && last->owner != block->owner) {
                jump(stack, last, block, counts);
            }
        }
        if (visits)
            visits[i] = visit_of(tree, stack, block);
        else if (!block->executions && counts)
            visit_of(tree, stack, block); /* so that it has a place even if it is never timed */
        block->executions += counts;
        last = block;
    }
    stack->last = last;
}

void calls_enter_handler(CallStack *stack)
{
    push(stack, stack->last, BY_SIGNAL);
    stack->last = NULL;
}

void calls_leave_handler(CallStack *stack)
{
    for (size_t depth = stack->depth; depth--;) {
        if (stack->calls[depth].way == BY_SIGNAL) {
            stack->last = stack->calls[depth].caller;
            pop_to(stack, depth);
            return;
        }
    }
}

void call_stack_free(CallStack *stack)
{
    free(stack->calls);
    *stack = (CallStack){0};
}

void call_tree_free(CallTree *tree)
{
    map_free(&tree->contexts);
    map_free(&tree->visits);
    free(tree->meanings);
}
