/* What hardware does and LLVM's models leave out. Each effect is a pass over the plan, switched on
 * and sized by rows of a patch; uopkit-effects(7) describes them.
 * An Effects serves one Machine. */
#ifndef SIMULATE_EFFECTS_H
#define SIMULATE_EFFECTS_H

#include "cmd/simulate/plan/plan.h"

#include "lib/bound.h"

enum { STACK_DEPTH = 8 }; /* of the x87 registers */

typedef enum {
    RUN_AUTO, /* as a loop if the region ends in a backward branch */
    RUN_LOOP,
    RUN_UNROLLED,
    RUN_ONCE, /* a path that does not lead back to its start, through code that has run before */
} RunAs;

/* What the place of a loop in memory does to its front end. A shift is added to every address. */
typedef struct {
    bool known; /* its addresses are real, as far as that matters */
    int shift;  /* the real place, or the best of those that Instruction.alignment leaves open */
    int best_shift, worst_shift;
    double best, worst; /* the front end's cycles there; equal if the place makes no difference */
} Placement;

typedef struct {
    Bound bound;
    double cycles;
} Stage;

/* Start from {0}. */
typedef struct {
    Stage list[BOUND_COUNT]; /* in the order in which they were first added */
    size_t count;
    double waits;  /* that the front end has beyond fetching, wherever the code lies */
    double fitted; /* what the rules of fitted.c ask for */
} Stages;

/* What the passes learn of an instruction. */
typedef struct {
    uint32_t first_op, main_op, last_op; /* it loads, computes and stores in these */
    int decoded;                         /* micro-ops out of the decoders; 0 if it is macro-fused */
    bool taken;                          /* the front end goes elsewhere after it */
    bool wanders;                        /* it is an indirect branch with several targets */
    bool syncs_stack;                    /* a micro-op before it updates the stack pointer */
    bool restores_stack;                 /* it is the last to use the register stack */
    bool keeps_upper;     /* it is SSE code that has to keep the upper bits of its result */
    bool switches;        /* to such code, or back */
    uint8_t domain;       /* of the value that it moves, if it is eliminated */
    bool stalls;          /* it loads bytes that a store in flight cannot forward */
    bool near_last_store; /* it stores within a line's length of the store before it */
    bool strides;         /* its address moves by `stride` in each iteration */
    int conflict;         /* the cycles for its line, if that cannot stay in the cache */
    float crossings;      /* the share of its accesses that must cross a boundary of the cache */
    int early_ticks;      /* by which a move has its source sooner than most readers can */
    int64_t stride;
    uint64_t stream, offset; /* the address: an unknown plus a constant */
} Note;

typedef struct {
    Machine *machine;
    const int *params;

    /* Of the plan that was rewritten last. */
    RunAs run_as; /* never RUN_AUTO */
    Note *notes;  /* one for each instruction */
    Stages stages;
    Placement placement;

    /* The rest is the passes' own. */
    struct Forward *forwards;
    size_t nforwards, forwards_capacity, notes_capacity;
    Bound supply; /* where the micro-ops come from: the loop buffer, the cache or the decoders */
    RegId stack[STACK_DEPTH]; /* the register that holds each depth after an iteration */
    const Usage *stack_sync;  /* NULL if no resource has that role */
    struct Parts *parts;      /* by usage and kind of access */
    Op *whole;                /* the ops as they were before they were split */
    size_t nparts, parts_capacity, whole_capacity;
    struct Tracer *tracer;
} Effects;

Effects *effects_new(Machine *machine);
void effects_free(Effects *effects);

/* Between plan_build() and plan_link(). */
void effects_rewrite(Effects *effects, Plan *plan, RunAs run_as);
/* The same for a block of a whole run, whose addresses and front end are known only as it runs. */
void effects_rewrite_block(Effects *effects, Plan *plan);
/* After plan_link(), for the plan that was rewritten last. */
void effects_link(Effects *effects, Plan *plan);

/* The last step of effects_rewrite(), which may be repeated with another Placement.shift. Of
 * `effects` it changes only the stages. */
void set_pace(Effects *effects, Plan *plan);

/* Whether the window holds enough of the ops of a scheduler that is slow when full, to fill it. */
bool can_fill_slow_scheduler(const Plan *plan);
/* Adds cycles to the edges that a full scheduler delays; returns whether there are any. */
bool delay_wakeups(Plan *plan, int cycles);

/* The bytes that an instruction loads or stores, at all its addresses; 0 if they are unknown. */
int access_width(const Plan *plan, size_t instruction);
/* The name of a register, or of a part of the flags; "" for one inside an instruction. */
const char *effects_register_name(const Machine *machine, RegId reg);

#endif
