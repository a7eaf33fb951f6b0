/* A function's steps, completed from the rest of its file: the cold part that the compiler split
 * off, which calls never return, and the cases of its jump tables. */
#ifndef DISASM_BODY_H
#define DISASM_BODY_H

#include "cmd/disasm/code/listing.h"

#define NONE UINT32_MAX

/* An indirect jump can lead to a step. */
typedef struct {
    uint32_t jump, to;
} Case;

typedef struct {
    Arena *arena; /* holds its arrays, and those of its graph and its loops */
    Step *steps;
    uint32_t count;
    uint32_t hot;      /* the steps from here on are the cold part */
    uint32_t *targets; /* for each step: where its direct branch or jump leads, or NONE */
    Case *cases;       /* in order of `jump` */
    size_t ncases;
    /* Where very many jumps share a table, as in a threaded interpreter, only the first has cases.
     * This gives that first one for each of them, and else NONE; it is NULL if there are none. */
    uint32_t *leaders;
    bool is_completed; /* the file told more than the steps themselves do */
} Body;

/* Borrows the steps, which are in order of address, and asks nothing of the file. */
Body body_of_steps(Arena *arena, Step *steps, size_t count);
/* Adds the cold part, and turns calls that never return into traps. */
void body_complete(Body *body, Listing *listing);
/* Fills in the body's cases. A jump whose table cannot be found or read gets none. One
 * through a fixed pointer is marked as a tail call. */
void jump_tables_read(Body *body, Listing *listing);
/* The function that a call or a jump leads to. It has no steps unless it is in the same file, and
 * short. `before` is the step before the call, or NULL. */
Body body_of_callee(Arena *arena, Listing *listing, const Step *before, const Step *call);
/* The step at an address, or NONE. Section 0 stands for any, as in a linked file. */
uint32_t body_find(const Body *body, const Listing *listing, size_t section, uint64_t address);

static inline bool is_indirect_jump(const Step *step)
{
    return step->flow == FLOW_JUMP && !step->has_target && !step->leaves;
}

static inline bool is_branch(const Step *step)
{
    return step->flow == FLOW_BRANCH || step->flow == FLOW_JUMP;
}

static inline bool runs_on(const Step *step)
{
    return step->flow != FLOW_JUMP && step->flow != FLOW_RETURN && step->flow != FLOW_TRAP;
}

static inline double share_of(const Step *steps, size_t count)
{
    double sum = 0;

    for (size_t i = 0; i < count; i++)
        sum += steps[i].share;
    return sum;
}

#endif
