/* The passes, in the order in which they run, and what they tell each other. */
#ifndef SIMULATE_EFFECTS_PASSES_H
#define SIMULATE_EFFECTS_PASSES_H

#include "effects.h"

#include "lib/isa/facts.h"

enum { COMPLEX_UOPS = 4 }; /* more come from microcode, this many a cycle */

/* Offsets from Machine.first_pseudo. */
enum { PSEUDO_CARRY, PSEUDO_LOADED, PSEUDO_COMPUTED };

/* A load that reads what a store wrote `distance` iterations earlier. Both are instructions. */
typedef struct Forward {
    uint32_t store, load, distance;
    bool partial; /* the load needs more bytes than the store has */
    bool aligned; /* the two start at one address */
    bool indexed; /* an index that is not known picks the bytes of the store */
    bool exact; /* they are aligned and of one width, and no register of the address changes on the
                   way */
} Forward;

/* Instructions in a row. */
typedef struct {
    size_t first, end;
} Span;

/* What a span asks of the data cache. */
typedef struct {
    double cycles; /* of its loads plus those of its stores */
    double wide_loads, wide_stores;
} Accesses;

/* These find one op for each instruction, and leave it so. */
void apply_calls(Plan *plan);
void apply_idioms(Plan *plan);
void follow_register_stack(Effects *effects, Plan *plan);
void track_upper_halves(Effects *effects, Plan *plan);
void trace_addresses(Effects *effects, const Plan *plan);
void check_streams(Effects *effects, Plan *plan);
void limit_move_elimination(Plan *plan);
void rename_flags_in_parts(const Effects *effects, Plan *plan);
void find_stack_syncs(Effects *effects, const Plan *plan);
/* This makes several ops of one, and notes where they are. */
void split_micro_ops(Effects *effects, Plan *plan);
void fuse_pairs(Effects *effects, Plan *plan);
void forward_stores(const Effects *effects, Plan *plan);
void place_code(Effects *effects, const Plan *plan);
void mark_slow_wakeups(Plan *plan);
/* These follow plan_link(). */
void link_memory_accesses(const Effects *effects, Plan *plan);
void shorten_pointer_chases(const Effects *effects, Plan *plan);
void delay_between_domains(const Effects *effects, Plan *plan);
void forward_accumulators(Plan *plan);
void forward_back_to_back(const Effects *effects, Plan *plan);

/* set_pace() asks these what each stage needs for a span. */
Accesses add_cache_stages(const Effects *effects, const Plan *plan, Span span, Stages *stages);
/* Returns the cycles of the loop buffer or the micro-op cache, without the waits for targets. */
double add_front_end_stages(const Effects *effects, const Plan *plan, Span span, Stages *stages);
void add_fitted_rules(const Effects *effects, const Plan *plan, Span span, Accesses accesses,
                      double fetch, Stages *stages);
/* The cycles that the legacy decoders need: the predecoder, then the decoders themselves. */
double predecode_cycles(const Effects *effects, const Plan *plan, Span span, int shift);
double decode_cycles(const Effects *effects, const Plan *plan, Span span);

/* Appends the op that find_stack_syncs() asked for. */
void add_stack_sync(const Effects *effects, Plan *plan, uint32_t instruction);
/* Appends the moves that leave each value of the register stack under the name of its depth. */
void restore_register_stack(Effects *effects, Plan *plan, uint32_t instruction);
/* Moves the write of an indexed access's base to `update`, an op that must follow it. */
bool take_base_update(Plan *plan, Op *access, Op *update);
/* Takes an op's port and latency away. */
void make_free(Plan *plan, Op *op);
void tracer_free(struct Tracer *tracer);

static inline void stages_add(Stages *stages, Bound bound, double cycles)
{
    Stage *stage = stages->list;

    while (stage < stages->list + stages->count && stage->bound != bound)
        stage++;
    if (stage == stages->list + stages->count)
        stages->list[stages->count++] = (Stage){bound, 0};
    stage->cycles += cycles;
}

/* Those of the trait `address` or `computes`. */
static inline const Formulas *formulas_of(const Plan *plan, size_t instruction, Trait trait)
{
    return facts_formulas(plan->machine->model->facts, trait_of(plan, instruction, trait));
}

/* The ops of a span, once the micro-ops are split. */
static inline Span ops_of(const Effects *effects, const Plan *plan, Span span)
{
    const Note *first = &effects->notes[span.first], *end = &effects->notes[span.end];

    return (Span){first->first_op - first->syncs_stack,
                  span.end < plan->ninstructions ? end->first_op - end->syncs_stack : plan->nops};
}

/* Where the instructions end that are fetched in one go from `first`: after a taken branch. */
static inline size_t end_of_run(const Effects *effects, size_t first, size_t limit)
{
    while (first < limit && !effects->notes[first++].taken)
        continue;
    return first;
}

static inline int64_t slots_of(const Plan *plan, Span ops)
{
    int64_t slots = 0;

    for (size_t i = ops.first; i < ops.end; i++)
        slots += plan->ops[i].slots;
    return slots;
}

static inline int64_t divide_up(int64_t amount, int64_t by)
{
    return (amount + by - 1) / by;
}

static inline int64_t common_divisor(int64_t a, int64_t b)
{
    return b ? common_divisor(b, a % b) : a;
}

static inline RegId pseudo_register(const Plan *plan, int which)
{
    return (RegId)(plan->machine->first_pseudo + which);
}

static inline void add_implicit_read(Plan *plan, Op *op, RegId reg)
{
    plan_add_read(plan, op, (RegRead){.reg = reg, .operand = -1});
}

static inline void add_implicit_write(Plan *plan, Op *op, RegId reg)
{
    plan_add_write(plan, op, (RegWrite){.latency = op->latency, .reg = reg, .operand = -1});
}

static inline bool is_within(const Machine *machine, RegId whole, RegId reg)
{
    const RegList *subs = &machine->registers[whole].subs;
    for (size_t i = 0; i < subs->count; i++)
        if (subs->ids[i] == reg)
            return true;
    return reg == whole;
}

#endif
