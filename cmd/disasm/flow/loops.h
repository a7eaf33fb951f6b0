/* The loops of one function, and how they nest. A loop is known by its header block. */
#ifndef DISASM_LOOPS_H
#define DISASM_LOOPS_H

#include "cfg.h"

/* What the search tells of a block. Blocks are given by number, and NONE is none. */
typedef struct {
    uint32_t rank; /* in postorder: only an edge back to a header does not lead to a lower one */
    uint32_t loop; /* the innermost that holds it; a header's is its own */
    /* The rest is for headers. */
    uint32_t parent;
    uint32_t lowest; /* of the blocks whose `loop` it is */
    bool holds_loops;
} Nesting;

/* It lasts as long as the body. */
typedef struct {
    Nesting *of;       /* by block */
    uint32_t *by_rank; /* the blocks in postorder */
    uint32_t *members; /* the blocks of loops, by `loop` and then by rank, so headers come last */
    uint32_t *starts;  /* by header, and one more: where its blocks start in `members` */
} Loops;

Loops loops_find(const Cfg *cfg);

/* Whether a block is in a loop or in one that it holds. */
bool loop_holds(const Loops *loops, uint32_t header, uint32_t block);

/* The loop is called loopN, or outerN. */
typedef struct {
    uint32_t header, number;
    bool is_outer;
} LoopName;

/* Names each loop of a completed body, in the order of the names. `steps` are the function's as
 * they were listed. */
LoopName *loops_name(const Cfg *cfg, const Loops *loops, Step *steps, size_t *count);

#endif
