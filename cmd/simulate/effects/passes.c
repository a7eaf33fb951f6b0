/* Runs the passes, in their order. */
#include "passes.h"

#include <stdlib.h>

Effects *effects_new(Machine *machine)
{
    Effects *effects = xcalloc(1, sizeof *effects);
    effects->machine = machine;
    effects->params = machine->params;
    for (int r = 0; r < machine->nports; r++) {
        const Claim claim = {.resource = (uint8_t)r, .cycles = 1};
        if (machine->model->resources[r].roles & ROLE_STACK_SYNC)
            effects->stack_sync = usage_of_claims(machine, &claim, 1);
    }
    return effects;
}

void effects_free(Effects *effects)
{
    free(effects->parts);
    free(effects->whole);
    tracer_free(effects->tracer);
    free(effects->notes);
    free(effects->forwards);
    free(effects);
}

static bool ends_in_backward_branch(const Plan *plan)
{
    const Instruction *last = &plan->instructions[plan->ninstructions - 1];
    return last->insn.opcode->flags & OPCODE_BRANCH && last->has_target &&
           last->target <= last->address;
}

/* A loop that is no path is taken to branch only at its end. */
static void reset_notes(Effects *effects, const Plan *plan)
{
    bool any = false;

    RESERVE(effects->notes, effects->notes_capacity, plan->ninstructions);
    for (size_t i = 0; i < plan->ninstructions; i++) {
        effects->notes[i] = (Note){.taken = plan->instructions[i].taken == TAKEN_YES};
        any |= effects->notes[i].taken;
    }
    effects->notes[plan->ninstructions - 1].taken |= !any && effects->run_as == RUN_LOOP;
}

void effects_rewrite(Effects *effects, Plan *plan, RunAs run_as)
{
    effects->nforwards = effects->stages.count = 0;
    if (!plan->ninstructions)
        return;
    if (run_as == RUN_AUTO)
        run_as = ends_in_backward_branch(plan) ? RUN_LOOP : RUN_UNROLLED;
    effects->run_as = run_as;
    /* The choice depends on an op's slot in its cycle, which a mean pace of the decoders blurs. */
    plan->assigns_ports = run_as != RUN_UNROLLED && !plan->machine->in_order;
    reset_notes(effects, plan);
    apply_calls(plan);
    apply_idioms(plan);
    follow_register_stack(effects, plan);
    limit_move_elimination(plan);
    trace_addresses(effects, plan);
    check_streams(effects, plan);
    track_upper_halves(effects, plan);
    rename_flags_in_parts(effects, plan);
    find_stack_syncs(effects, plan);
    split_micro_ops(effects, plan);
    fuse_pairs(effects, plan);
    forward_stores(effects, plan);
    mark_slow_wakeups(plan);
    place_code(effects, plan);
    set_pace(effects, plan);
}

void effects_rewrite_block(Effects *effects, Plan *plan)
{
    effects->nforwards = effects->stages.count = 0;
    effects->run_as = RUN_ONCE;
    reset_notes(effects, plan);
    apply_idioms(plan);
    follow_register_stack(effects, plan);
    limit_move_elimination(plan);
    rename_flags_in_parts(effects, plan);
    find_stack_syncs(effects, plan);
    split_micro_ops(effects, plan);
    fuse_pairs(effects, plan);
    mark_slow_wakeups(plan);
}

void effects_link(Effects *effects, Plan *plan)
{
    shorten_pointer_chases(effects, plan);
    delay_between_domains(effects, plan);
    forward_accumulators(plan);
    forward_back_to_back(effects, plan);
    link_memory_accesses(effects, plan);
}

int access_width(const Plan *plan, size_t instruction)
{
    return trait_of(plan, instruction, TRAIT_WIDTH) *
           (int)formulas_of(plan, instruction, TRAIT_ADDRESS)->count;
}

const char *effects_register_name(const Machine *machine, RegId reg)
{
    if (reg < machine->first_pseudo)
        return isa_register(machine->model->isa, reg)->name;
    return reg == machine->first_pseudo + PSEUDO_CARRY ? "carry" : "";
}
