/* Micro-ops and their fusion. LLVM issues an instruction with a memory operand as one piece;
 * hardware loads, computes and stores apart, each as soon as its own sources are ready, and lets
 * the parts share dispatch slots. The roles of the resources say which part makes which claim. */
#include "passes.h"

enum { LOAD, COMPUTE, STORE, PART_COUNT };
enum { LOADS = 1, STORES = 2, INDEXED = 4, ACCESS_KINDS = 8 };

/* A usage, dealt out to the parts. One that has no claim is NULL. */
typedef struct Parts {
    const Usage *usages[PART_COUNT];
    int computing; /* cycles on the ports that compute */
    bool known;
} Parts;

/* Not every address unit can add an index. */
static uint8_t indexing_unit(const Machine *machine, const Claim *claim)
{
    for (int r = 0; r < machine->nports; r++)
        if (machine->model->resources[r].roles & ROLE_INDEXED_STORE &&
            !(machine->ports[r].members & ~claim->members))
            return (uint8_t)r;
    return claim->resource;
}

static Parts deal_claims(Machine *machine, const Usage *usage, unsigned access)
{
    Claim claims[PART_COUNT][RESOURCE_LIMIT];
    size_t counts[PART_COUNT] = {0};
    Parts parts = {.known = true};

    for (size_t i = 0; i < usage->nclaims; i++) {
        Claim claim = usage->claims[i];
        const int roles = machine->model->resources[claim.resource].roles;
        const bool loads = access & LOADS && roles & ROLE_LOAD;
        const bool stores = access & STORES && roles & ROLE_STORE && !(loads && claim.cycles == 1);
        const int part = stores ? STORE : loads ? LOAD : COMPUTE;

        if (loads && stores) {
            claims[LOAD][counts[LOAD]] = claim;
            claims[LOAD][counts[LOAD]++].cycles /= 2;
            claim.cycles -= claim.cycles / 2;
        }
        if (part == STORE && access & INDEXED)
            claim.resource = indexing_unit(machine, &claim);
        if (part == COMPUTE)
            parts.computing += claim.cycles;
        claims[part][counts[part]++] = claim;
    }
    for (int part = 0; part < PART_COUNT; part++)
        if (counts[part] == usage->nclaims && !(access & INDEXED))
            parts.usages[part] = counts[part] ? usage : NULL;
        else if (counts[part])
            parts.usages[part] = usage_of_claims(machine, claims[part], counts[part]);
    return parts;
}

static const Parts *parts_of(Effects *effects, const Plan *plan, const Op *op)
{
    const bool indexed = op->flags & OP_STORE && trait_of(plan, op->instruction, TRAIT_INDEXED);
    const unsigned access = (op->flags & OP_LOAD ? LOADS : 0) |
                            (op->flags & OP_STORE ? STORES : 0) | (indexed ? INDEXED : 0);
    const size_t at = (size_t)op->usage->id * ACCESS_KINDS + access;

    if (at >= effects->nparts)
        RESERVE(effects->parts, effects->parts_capacity, at + 1);
    while (effects->nparts <= at)
        effects->parts[effects->nparts++] = (Parts){0};
    if (!effects->parts[at].known)
        effects->parts[at] = deal_claims(plan->machine, op->usage, access);
    return &effects->parts[at];
}

/* The dispatch slots of each part, for one value of the micro_fusion trait. */
static int count_slots(const Op *op, const Parts *parts, int fusion, int slots[PART_COUNT])
{
    const bool loads = parts->usages[LOAD], stores = parts->usages[STORE];

    slots[LOAD] = loads;
    slots[STORE] = stores ? (fusion == FUSION_NONE ? 2 : 1) : 0;
    slots[COMPUTE] = MIN(parts->computing, MAX(1, op->uops - loads - stores));
    if (fusion == FUSION_WHOLE) {
        slots[COMPUTE] = MAX(0, MIN(slots[COMPUTE], op->uops) - loads);
        slots[STORE] = !loads && !slots[COMPUTE];
    } else if (fusion != FUSION_NONE && loads && slots[COMPUTE]) {
        slots[COMPUTE]--;
    }
    return slots[LOAD] + slots[COMPUTE] + slots[STORE];
}

/* A class that reads registers late has the load's latency as the least of their advances. */
static int load_latency(const Plan *plan, const Op *op, int after)
{
    const SchedClass *class = plan->instructions[op->instruction].resolved.class;
    int latency = class->nadvances ? class->advances->cycles : 0;

    for (size_t i = 1; i < class->nadvances; i++)
        latency = MIN(latency, class->advances[i].cycles);
    latency = MAX(latency, plan->machine->params[PARAM_LOAD_LATENCY]);
    if (trait_of(plan, op->instruction, TRAIT_GATHERS))
        latency = op->latency; /* its loads take all but the merge at the end */
    return MAX(0, MIN(latency, op->latency - after));
}

/* A gather's loads also need its mask, which is all that it reads beside its destination. */
static bool is_address(const Plan *plan, const Op *op, const RegRead *read)
{
    const Opcode *opcode = plan->instructions[op->instruction].insn.opcode;

    if (trait_of(plan, op->instruction, TRAIT_GATHERS) && op->flags & OP_LOAD && op->nwrites)
        return read->reg != plan->writes[op->first_write].reg;
    return read->operand >= 0 && read->operand < opcode->noperands &&
           opcode->operands[read->operand].is_memory;
}

/* `spent`: the cycles of each read's advance that the load accounts for. */
static void take_reads(Plan *plan, Op *part, const Op *whole, bool address, int spent)
{
    for (size_t i = whole->first_read; i < whole->first_read + whole->nreads; i++) {
        RegRead read = plan->reads[i];
        if (is_address(plan, whole, &read) != address)
            continue;
        const int advance = address || !read.class ? 0 : read_advance(&read, 0) - spent;
        read.advance = MAX(0, advance);
        read.class = NULL;
        plan_add_read(plan, part, read);
    }
}

/* `spent`: the cycles of each result's latency that the other parts account for. */
static void take_writes(Plan *plan, Op *part, const Op *whole, int spent)
{
    for (size_t i = whole->first_write; i < whole->first_write + whole->nwrites; i++) {
        RegWrite write = plan->writes[i];
        write.latency = MAX(MIN(1, part->latency), write.latency - spent);
        plan_add_write(plan, part, write);
    }
}

static void pass_on(Plan *plan, Op *from, Op *to, int pseudo)
{
    add_implicit_write(plan, from, pseudo_register(plan, pseudo));
    add_implicit_read(plan, to, pseudo_register(plan, pseudo));
}

static void connect_parts(Plan *plan, const Op *whole, Op ops[PART_COUNT])
{
    Op *load = &ops[LOAD], *compute = &ops[COMPUTE], *store = &ops[STORE];
    Op *after_load = compute->usage ? compute : store;

    store->latency = store->usage ? 1 : 0;
    if (load->usage)
        load->latency = load_latency(plan, whole, store->latency + (compute->usage ? 1 : 0));
    compute->latency = MAX(MIN(1, whole->latency), whole->latency - load->latency - store->latency);
    take_reads(plan, after_load, whole, false, load->usage ? load->latency : CYCLE_LIMIT);
    take_writes(plan, after_load, whole, load->latency + store->latency);
    if (load->usage) {
        take_reads(plan, load, whole, true, 0);
        pass_on(plan, load, after_load, PSEUDO_LOADED);
    }
    if (store->usage) {
        take_reads(plan, store, whole, true, 0);
        if (compute->usage)
            pass_on(plan, compute, store, PSEUDO_COMPUTED);
    }
}

static void add_parts(Plan *plan, const Op *whole, const Parts *parts, const int slots[PART_COUNT])
{
    static const uint32_t own_flags[PART_COUNT] = {OP_LOAD | OP_LOAD_BARRIER, 0,
                                                   OP_STORE | OP_STORE_BARRIER};
    Op ops[PART_COUNT];

    for (int part = 0; part < PART_COUNT; part++)
        ops[part] = (Op){
            .usage = parts->usages[part],
            .instruction = whole->instruction,
            .flags =
                (whole->flags & (own_flags[part] | OP_RETIRE_EARLY | OP_SPLITS | OP_CONFLICTS)) |
                (slots[part] ? 0 : OP_FUSED),
            .uops = slots[part],
            .slots = slots[part],
        };
    connect_parts(plan, whole, ops);
    for (int part = 0; part < PART_COUNT; part++)
        if (ops[part].usage)
            plan_add_op(plan, &ops[part]);
}

static bool names_address(const Plan *plan, const Op *op)
{
    return plan->instructions[op->instruction].insn.opcode->first_memory < OPERAND_LIMIT;
}

/* Adds the ops of one instruction, and completes its note. */
static void add_instruction(Effects *effects, Plan *plan, Op op, Note *note)
{
    const int fusion = trait_of(plan, op.instruction, TRAIT_MICRO_FUSION);
    const Parts *parts = op.flags & (OP_LOAD | OP_STORE) ? parts_of(effects, plan, &op) : NULL;
    int slots[PART_COUNT];

    note->first_op = note->main_op = note->last_op = (uint32_t)plan->nops;
    note->decoded = MAX(1, op.slots);
    if (!parts || !(parts->usages[LOAD] || parts->usages[STORE])) {
        if (fusion != FUSION_NONE) /* some models count only the micro-ops that need a port */
            op.uops = op.slots = note->decoded;
        plan_add_op(plan, &op);
        return;
    }
    const int count = !!parts->usages[LOAD] + !!parts->usages[COMPUTE] + !!parts->usages[STORE];
    note->decoded = count_slots(&op, parts, fusion, slots);
    const int total =
        count_slots(&op, parts, fusion == FUSION_DECODE ? FUSION_NONE : fusion, slots);
    if (count > 1 && names_address(plan, &op)) {
        add_parts(plan, &op, parts, slots);
        note->main_op += parts->usages[LOAD] && parts->usages[COMPUTE];
        note->last_op = (uint32_t)plan->nops - 1;
        return;
    }
    if (count == 1 && parts->usages[STORE])
        op.usage = parts->usages[STORE];
    op.uops = op.slots = total;
    plan_add_op(plan, &op);
}

void split_micro_ops(Effects *effects, Plan *plan)
{
    const size_t count = plan->nops;

    RESERVE(effects->whole, effects->whole_capacity, count);
    memcpy(effects->whole, plan->ops, count * sizeof *plan->ops);
    plan->nops = 0;
    for (uint32_t i = 0; i < count; i++) {
        Op update;
        const bool updates = take_base_update(plan, &effects->whole[i], &update);

        if (effects->notes[i].syncs_stack)
            add_stack_sync(effects, plan, i);
        add_instruction(effects, plan, effects->whole[i], &effects->notes[i]);
        if (updates)
            plan_add_op(plan, &update);
        if (effects->notes[i].restores_stack)
            restore_register_stack(effects, plan, i);
    }
}
