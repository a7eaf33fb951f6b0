/* What hardware does and LLVM's models leave out. Each effect is a pass over the plan, switched on
 * and sized by rows of a patch; uopkit-effects(7) describes them.
 * An Effects serves one Machine. */
#ifndef SIMULATE_EFFECTS_H
#define SIMULATE_EFFECTS_H

#include "cmd/simulate/plan/plan.h"

#include "lib/bound.h"

typedef struct Effects Effects;

typedef enum {
    RUN_AUTO, /* as a loop if the region ends in a backward branch */
    RUN_LOOP,
    RUN_UNROLLED,
    RUN_ONCE, /* a path that does not lead back to its start, through code that has run before */
} RunAs;

/* What a stage of the front end, or the data cache, needs for an iteration. */
typedef struct {
    Bound bound;
    double cycles;
} Stage;

enum { STAGE_LIMIT = BOUND_COUNT };

/* What the place of a loop in memory does to its front end. A shift is added to every address. */
typedef struct {
    bool known; /* its addresses are real, as far as that matters */
    int best_shift, worst_shift;
    double best, worst; /* the front end's cycles there; equal if the place makes no difference */
} Placement;

enum { SHIFT_AS_FOUND = -1 };

Effects *effects_new(Machine *machine);
void effects_free(Effects *effects);

/* Where the next plans lie. SHIFT_AS_FOUND, the default, is the real place, or the best of those
 * that Instruction.alignment leaves open. */
void effects_place(Effects *effects, int shift);
/* Between plan_build() and plan_link(). */
void effects_rewrite(Effects *effects, Plan *plan, RunAs run_as);
/* After plan_link(), for the plan that was rewritten last. */
void effects_link(Effects *effects, Plan *plan);

/* The stages of the plan that was rewritten last; returns how many there are. */
size_t effects_stages(const Effects *effects, const Stage **stages);
Placement effects_placement(const Effects *effects);
bool effects_is_loop(const Effects *effects);
/* Whether an instruction's address moves by a constant in each iteration of a loop. If so, `stream`
 * is the same for all addresses that differ by a constant. */
bool effects_stride(const Effects *effects, size_t instruction, int64_t *bytes, uint64_t *stream);
/* The bytes that an instruction loads or stores, at all its addresses; 0 if they are unknown. */
int effects_width(const Effects *effects, const Plan *plan, size_t instruction);
/* The name of a register, or of a part of the flags; "" for one inside an instruction. */
const char *effects_register_name(const Machine *machine, RegId reg);

#endif
