/* What hardware does and LLVM's models leave out. Each effect is a pass over the plan, switched on
 * and sized by rows of a patch; uopkit-patch(5) describes them. An Effects serves one Machine. */
#ifndef SIMULATE_EFFECTS_H
#define SIMULATE_EFFECTS_H

#include "cmd/simulate/plan/plan.h"

#include "lib/bound.h"

typedef struct Effects Effects;

/* RUN_AUTO: as a loop if the region ends in a backward branch. */
typedef enum { RUN_AUTO, RUN_LOOP, RUN_UNROLLED } RunAs;

/* What a stage of the front end, or the data cache, needs for an iteration. */
typedef struct {
    Bound bound;
    double cycles;
} Stage;

enum { STAGE_LIMIT = 5 };

Effects *effects_new(Machine *machine);
void effects_free(Effects *effects);

/* Between plan_build() and plan_link(). */
void effects_rewrite(Effects *effects, Plan *plan, RunAs run_as);
/* After plan_link(), for the plan that was rewritten last. */
void effects_link(Effects *effects, Plan *plan);

/* The stages of the plan that was rewritten last; returns how many there are. */
size_t effects_stages(const Effects *effects, const Stage **stages);
/* The name of a register, or of a part of the flags; "" for one inside an instruction. */
const char *effects_register_name(const Machine *machine, RegId reg);

#endif
