/* The code cache of one address space: where translations lie, how they are linked, and what a
 * place in them means. Threads run the code while we add to it, so nothing is ever overwritten but
 * the distance of a jump. Places are offsets from the cache's start. */
#ifndef RECORDER_CACHE_H
#define RECORDER_CACHE_H

#include "block.h"
#include "emit.h"

/* An address that some code leads to. */
typedef struct {
    uint64_t address;
    Block *block; /* as last read, or NULL */
    uint32_t number;
    uint32_t exit;         /* code that asks us for this address */
    uint32_t code;         /* the block's translation, or 0 */
    uint32_t links;        /* a list of the jumps that lead here */
    uint32_t next_in_page; /* a target's number plus 1 */
    bool is_linked;        /* those jumps go to `code`, and not to `exit` */
    bool checks_bytes;     /* the code does, each time that it runs */
    bool is_in_table;
} Target;

typedef struct {
    uint32_t distance; /* where the jump has it */
    uint32_t next;     /* a link's number plus 1 */
} Link;

typedef struct {
    uint8_t *memory;  /* as we have it mapped */
    uint64_t address; /* as the program has */
    Area hot, cold;
    Map targets, pages;
    Link *links;
    size_t nlinks;
} Cache;

/* `memory` is zeroed, and stays the caller's. */
void cache_open(Cache *cache, uint8_t *memory);
void cache_close(Cache *cache);
/* Whether there is room for another block, and all that it leads to. */
bool cache_has_room(const Cache *cache);

Target *cache_target(Cache *cache, uint64_t address) NON_NULL;
static inline Target *cache_numbered_target(const Cache *cache, uint32_t number)
{
    return cache->targets.entries[number].value;
}

/* Lets indirect branches find the target. */
void cache_add_to_table(Cache *cache, Target *target);
/* Writes a jump with this opcode, which will follow the target wherever its code is. */
void cache_jump(Cache *cache, Area *area, const uint8_t *opcode, size_t size, Target *target);
void cache_link(Cache *cache, Area *area, Target *target); /* with a plain jump */
void cache_set_linked(Cache *cache, Target *target, bool is_linked);
/* Unlinks all code from this range of addresses. */
void cache_forget(Cache *cache, uint64_t start, uint64_t size);

/* The point that holds at an address of the program's, or NULL if that is not in the cache. */
const Point *cache_point(const Cache *cache, uint64_t address);

/* A critical section of rseq(2). */
typedef struct {
    uint64_t start, end, abort;
    uint32_t signature;
} Sequence;

/* translate.c. Sets the target's `code` to a copy of its `block` that also writes the record, and
 * heeds `checks_bytes`. `committed` is the sequence that the block's last instruction ends, or
 * NULL. */
void translate(Cache *cache, Target *target, const Sequence *committed);

#endif
