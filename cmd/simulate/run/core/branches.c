#include "branches.h"

#include "stretch.h"

#include <stdlib.h>

enum { TARGET_WAYS = 4 };

struct BranchUnit {
    Branches *branches;
    Predictor *predictor;
    Tags fast_targets, targets;
    int64_t last; /* the block that ran, or -1 if no branch leads from it to the next */
};

BranchUnit *branch_unit_new(Branches *branches, const int params[PARAM_COUNT])
{
    BranchUnit *unit = xcalloc(1, sizeof *unit);

    *unit = (BranchUnit){branches, predictor_new(params),
                         tags_new(params[PARAM_FAST_TARGETS], TARGET_WAYS, false),
                         tags_new(params[PARAM_TARGETS], TARGET_WAYS, false), -1};
    branches->targets.grace = grace_of(&unit->fast_targets);
    branches->running = NULL;
    return unit;
}

void branch_unit_free(BranchUnit *unit)
{
    free(unit->predictor);
    tags_free(&unit->fast_targets);
    tags_free(&unit->targets);
    free(unit);
}

void branch_unit_interrupt(BranchUnit *unit)
{
    unit->last = -1;
}

static unsigned find_target(const BranchUnit *unit, Branch *branch)
{
    const uint32_t key = (uint32_t)(branch->end * HASH_FACTOR >> 34) | KEY_MARK;
    Turnover *turnover = &unit->branches->targets;

    if (tags_hit(&unit->fast_targets, key)) {
        branch->targeted_until = turnover->misses + turnover->grace;
        return 0;
    }
    turnover->misses++;
    return tags_hit(&unit->targets, key) ? STEP_SLOW_TARGET : STEP_NO_TARGET;
}

/* On RISC-V a return is an indirect jump like any other. */
static unsigned predict_target(Predictor *predictor, Branch *branch, uint64_t target)
{
    const bool moved = branch->last_target != target;

    if (branch->exit == EXIT_RETURN ||
        (branch->exit == EXIT_INDIRECT && predictor_expects_return(predictor, target)))
        return predictor_misses_return(predictor, branch->end, target) ? STEP_MISPREDICTED : 0;
    branch->last_target = target;
    return predictor_misses_target(predictor, branch->end, target) ? STEP_MISPREDICTED
           : moved                                                 ? STEP_NEW_TARGET
                                                                   : 0;
}

/* Returns STEP_* for the way from a block to the next. */
static inline unsigned predict(const BranchUnit *unit, Predictor *predictor, Branch *branch,
                               uint64_t target)
{
    const bool taken = target != branch->end;
    unsigned flags = 0;

    if (branch->exit == EXIT_CONDITIONAL)
        flags =
            predictor_misses(predictor, &branch->habit, branch->end, taken) ? STEP_MISPREDICTED : 0;
    if (!taken && branch->exit <= EXIT_CONDITIONAL)
        return flags;
    if (branch->exit >= EXIT_INDIRECT) {
        if (branch->exit != EXIT_CALL)
            flags = predict_target(predictor, branch, target);
        if (exit_calls(branch->exit))
            predictor_call(predictor, branch->end);
    }
    predictor_take(predictor, branch->end, target);
    if (branch->targeted_until <= unit->branches->targets.misses)
        flags |= find_target(unit, branch);
    return flags | STEP_TAKEN;
}

void branch_unit_follow(BranchUnit *unit, const Batch *batch, bool counts, uint8_t *steps)
{
    Branches *branches = unit->branches;
    Branch *const all = branches->all, *last = unit->last < 0 ? NULL : all + unit->last;
    Predictor *const predictor = unit->predictor;
    const size_t nblocks = batch->nblocks;

    /* What a Branch remembers of one unit does not hold for another. */
    if (branches->running != unit)
        branches->targets.misses += branches->targets.grace;
    branches->running = unit;
    for (size_t i = 0; i < nblocks; i++) {
        Branch *next = all + batch->blocks[i];
        const unsigned flags = last ? predict(unit, predictor, last, next->start) : 0;

        if (flags & STEP_MISPREDICTED)
            last->mispredicts += counts;
        steps[i] = (uint8_t)flags;
        last = next;
    }
    unit->last = last ? last - all : -1;
}
