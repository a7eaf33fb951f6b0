#include "passes.h"

#include <stdlib.h>

Effects *effects_new(Machine *machine)
{
    Effects *effects = xcalloc(1, sizeof *effects);
    effects->machine = machine;
    effects->params = machine->params;
    effects->formulas = formulas_parse(machine->model);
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
    free(effects->formulas);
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

void effects_rewrite(Effects *effects, Plan *plan, RunAs run_as)
{
    effects->nforwards = effects->nstages = 0;
    if (!plan->ninstructions)
        return;
    effects->loop = run_as == RUN_AUTO ? ends_in_backward_branch(plan) : run_as == RUN_LOOP;
    RESERVE(effects->notes, effects->notes_capacity, plan->ninstructions);
    for (size_t i = 0; i < plan->ninstructions; i++)
        effects->notes[i] = (Note){0};

    apply_idioms(plan);
    trace_addresses(effects, plan);
    rename_flags_in_parts(effects, plan);
    find_stack_syncs(effects, plan);
    split_micro_ops(effects, plan);
    fuse_branches(effects, plan);
    forward_stores(effects, plan);
    add_front_end_stages(effects, plan);
    add_cache_stages(effects, plan);
    set_pace(effects, plan);
}

void effects_link(Effects *effects, Plan *plan)
{
    shorten_pointer_chases(effects, plan);
    link_memory_accesses(effects, plan);
}

size_t effects_stages(const Effects *effects, const Stage **stages)
{
    *stages = effects->stages;
    return effects->nstages;
}

const char *effects_register_name(const Machine *machine, RegId reg)
{
    if (reg < machine->first_pseudo)
        return isa_register(machine->model->isa, reg)->name;
    return reg == machine->first_pseudo + PSEUDO_CARRY ? "carry" : "";
}
