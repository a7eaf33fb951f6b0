#include "program.h"

#include <string.h>

enum {
    WINDOW_LIMIT = 1 << 15,
    COPY_LIMIT = 256,     /* ops; more of them spread fractions well enough in one copy */
    SPAN_LIMIT = 1 << 16, /* beyond an iteration; a producer further back has long retired */
};

/* An op that needs more than there is gets by with all of it. A size of 0 is no limit. */
static void add_entries(Entries *entries, int lane, int count, int size)
{
    entries->words[lane / 4] += (uint64_t)MIN(MIN(count, size), ENTRY_MAX) << (lane % 4 * 16);
}

static Entries empty_machine(const Machine *machine)
{
    Entries room = {{ENTRY_GUARDS, ENTRY_GUARDS}};

    add_entries(&room, ENTRY_ROB, ENTRY_MAX, machine->rob_size);
    add_entries(&room, ENTRY_LOAD, ENTRY_MAX, machine->load_queue);
    add_entries(&room, ENTRY_STORE, ENTRY_MAX, machine->store_queue);
    for (int file = 0; file < machine->nfiles; file++)
        add_entries(&room, ENTRY_FILE + file, ENTRY_MAX, machine->file_sizes[file]);
    return room;
}

static void set_entries(Step *step, const Plan *plan, const Op *op)
{
    const Machine *machine = plan->machine;

    if (!(op->flags & OP_FUSED))
        add_entries(&step->needs, ENTRY_ROB, MAX(op->slots, 1), machine->rob_size);
    add_entries(&step->needs, ENTRY_LOAD, (op->flags & OP_LOAD) != 0, machine->load_queue);
    add_entries(&step->needs, ENTRY_STORE, (op->flags & OP_STORE) != 0, machine->store_queue);
    step->takes = step->needs;
    if (machine->nfiles == 1 && !machine->file_sizes[0])
        return;

    const RegisterDemand demand = register_demand(plan, op, step->flags & STEP_ELIMINATED);
    for (int file = 0; file < machine->nfiles; file++) {
        const int size = machine->file_sizes[file], needs = demand.needs[file];
        add_entries(&step->needs, ENTRY_FILE + file, needs, size);
        add_entries(&step->takes, ENTRY_FILE + file, MIN(demand.takes[file], needs), size);
    }
}

static void make_step(Step *step, const Plan *plan, uint32_t index, uint32_t pass)
{
    const Op *op = &plan->ops[index];
    const int width = plan->machine->dispatch_width;

    *step = (Step){
        .next = step + 1,
        .usage = op->usage,
        .flags = op->flags,
        .gate = op->usage->buffers,
        .latency = op->latency,
        .fetch_cost = plan->fetch_rate ? op->fetch_cost : 0,
        .first_write = op_first_result(plan, op),
        .op = index,
        .pass = pass,
    };
    step->credit = MIN(step->fetch_cost, plan->fetch_cap);
    if (!(op->flags & OP_FUSED)) {
        step->slots = op->slots;
        step->opening = op_opening(op, width);
    }
    if (op->eliminated >> pass & 1) {
        step->flags |= STEP_ELIMINATED;
        step->usage = plan->no_port;
        step->latency = 0;
    }
    if (step->usage->immediate || (!step->latency && !step->usage->nclaims))
        step->flags |= STEP_IMMEDIATE;
    if (index + 1 == plan->nops)
        step->flags |= STEP_LAST;
    step->usage_id = step->usage->id;
    step->reach = step->latency;
    set_entries(step, plan, op);
}

/* A counting sort of the edges by consumer, which keeps their order otherwise. */
static void index_edges(Program *program, const Plan *plan)
{
    RESERVE(program->incoming, program->incoming_room, plan->nedges + 1);
    RESERVE(program->starts, program->starts_room, plan->nops + 2);
    uint32_t *starts = program->starts;

    memset(starts, 0, (plan->nops + 2) * sizeof *starts);
    for (size_t i = 0; i < plan->nedges; i++)
        starts[plan->edges[i].to + 2]++;
    for (size_t i = 2; i < plan->nops + 2; i++)
        starts[i] += starts[i - 1];
    for (uint32_t i = 0; i < plan->nedges; i++)
        program->incoming[starts[plan->edges[i].to + 1]++] = i;
}

static void add_link(Program *program, Step *step, Link link)
{
    Link *links = &program->links[program->nlinks - step->nlinks];

    for (size_t i = 0; i < step->nlinks; i++) {
        if (links[i].back == link.back && links[i].late == link.late) {
            links[i].delay = MAX(links[i].delay, link.delay);
            links[i].users += link.users;
            return;
        }
    }
    links[step->nlinks++] = link;
    program->nlinks++;
    program->furthest = MAX(program->furthest, link.back);
}

/* An edge that is longer than its producer's latency can bind after that has retired. */
static void note_lingering(Program *program, const Plan *plan, const Edge *edge, uint32_t back)
{
    for (size_t i = edge->from; i < program->nsteps; i += plan->nops) {
        Step *producer = &program->steps[i];
        const int reach = MAX(edge->delay + (edge->ticks > 0), producer->latency + edge->late);

        producer->reach = MAX(producer->reach, reach);
        if (reach > producer->latency && back > program->lingering)
            program->lingering = back;
    }
    program->late |= edge->late > 0;
}

/* A fraction of a cycle is a whole one in that share of the copies, staggered by producer. */
static int delay_in_copy(const Edge *edge, size_t copy)
{
    const int phase = (int)((copy + edge->from) % TICKS) * edge->ticks;

    return edge->delay + (phase % TICKS + edge->ticks >= TICKS);
}

static void link_step(Program *program, const Plan *plan, Step *step)
{
    for (size_t i = program->starts[step->op]; i < program->starts[step->op + 1]; i++) {
        const Edge *edge = &plan->edges[program->incoming[i]];
        const int64_t span = edge_span(plan, edge);

        if (!edge_holds(edge, step->pass) || span <= 0 ||
            span > 2 * (int64_t)plan->nops + SPAN_LIMIT)
            continue;
        /* An in-order core writes back in order, so merging needs no wait of its own. */
        if (edge->kind == EDGE_MERGE && plan->machine->in_order)
            continue;
        const int delay = edge->ticks
                              ? delay_in_copy(edge, (size_t)(step - program->steps) / plan->nops)
                              : edge->delay;
        add_link(program, step, (Link){(uint32_t)span, delay, 1, edge->late});
        note_lingering(program, plan, edge, (uint32_t)span);
    }
}

static bool keeps_order(uint32_t flags)
{
    return flags & (OP_LOAD | OP_STORE) && !(flags & OP_UNORDERED);
}

/* Whether a load or store may have to wait for the data of another, which takes the groups of
 * mca_memory_order.h. Otherwise only stores wait, for the others to issue, and links can say that.
 */
static bool needs_groups(const Plan *plan)
{
    uint32_t flags = 0;

    for (size_t i = 0; i < plan->nops; i++)
        flags |= keeps_order(plan->ops[i].flags) ? plan->ops[i].flags : 0;
    return flags & (OP_LOAD_BARRIER | OP_STORE_BARRIER) ||
           (flags & OP_STORE && plan->machine->params[PARAM_MAY_ALIAS]);
}

/* A store issues after the store before it, and after the loads between the two. */
static void link_store(Program *program, const Plan *plan, Step *step)
{
    for (uint32_t back = 1, op = step->op;; back++) {
        op = (op ? op : (uint32_t)plan->nops) - 1;
        if (!keeps_order(plan->ops[op].flags))
            continue;
        program->links[program->nlinks++] = (Link){.back = back};
        program->furthest = MAX(program->furthest, back);
        step->nlinks++;
        if (plan->ops[op].flags & OP_STORE)
            return;
    }
}

static void link_steps(Program *program, const Plan *plan)
{
    const bool groups = needs_groups(plan);

    for (Step *step = program->steps; step < program->steps + program->nsteps; step++) {
        step->links = &program->links[program->nlinks];
        if (!(step->flags & STEP_ELIMINATED))
            link_step(program, plan, step);
        if (!keeps_order(step->flags))
            continue;
        if (groups)
            step->flags |= STEP_ORDERED;
        else if (step->flags & OP_STORE && !plan->machine->in_order)
            link_store(program, plan, step);
    }
}

/* Which member of a group an op gets makes no difference if no claim can tell them apart. */
static void find_rotations(Program *program, const Plan *plan)
{
    const Machine *machine = plan->machine;
    uint64_t claimed = 0, distinct = machine->several;

    program->rotating = program->symmetric = 0;
    for (const Op *op = plan->ops; op < plan->ops + plan->nops; op++) {
        for (const Claim *claim = op->usage->claims, *end = claim + op->usage->nclaims; claim < end;
             claim++) {
            claimed |= bit_at(claim->resource);
            if (claim->picks && (claim->members != op->usage->options || !program->assigns))
                program->rotating |= bit_at(claim->resource);
            else if (claim->picks)
                distinct |= claim->members;
            distinct |= claim->needs == 1 ? 0 : claim->members;
        }
    }
    for (uint64_t groups = program->rotating; groups; groups &= groups - 1) {
        const uint64_t members = machine->ports[lowest_bit(groups)].members;
        uint64_t others = distinct | machine->hazards;

        for (uint64_t rest = claimed; rest; rest &= rest - 1)
            if (machine->ports[lowest_bit(rest)].members != members)
                others |= machine->ports[lowest_bit(rest)].members;
        program->symmetric |= members & others ? 0 : groups & -groups;
    }
}

/* Flags need no bus. */
static bool has_result(const Plan *plan, const Op *op)
{
    for (uint32_t i = op->first_write; i < op->first_write + op->nwrites; i++)
        if (plan->writes[i].reg < plan->machine->first_pseudo &&
            (plan->writes[i].operand >= 0 ||
             plan->machine->registers[plan->writes[i].reg].subs.count))
            return true;
    return false;
}

/* Ports are counted only if some op has a choice. */
static void find_assignments(Program *program, const Plan *plan)
{
    Step *const end = program->steps + program->nsteps;

    program->assigns = false;
    for (const Step *step = program->steps; step < end && plan->assigns_ports; step++)
        program->assigns |= step->usage->options != 0;
    for (Step *step = program->steps; step < end && program->assigns; step++) {
        if (!step->usage->options && step->usage->port == NO_PORT)
            continue;
        step->flags |= STEP_ASSIGNED;
        if (plan->machine->params[PARAM_RESULT_BUSES] && !(step->flags & OP_LOAD) &&
            has_result(plan, &plan->ops[step->op]))
            step->flags |= STEP_TAKES_BUS;
    }
}

static void measure(Program *program, const Plan *plan)
{
    const Machine *machine = plan->machine;
    int64_t fused = 0;

    program->rob_entries = 0;
    for (size_t i = 0; i < plan->nops; i++) {
        program->rob_entries += entries_lane(program->steps[i].needs, ENTRY_ROB);
        fused += (plan->ops[i].flags & OP_FUSED) != 0;
    }
    program->window = (machine->rob_size + 1) * (fused + 1);
    if (machine->in_order || program->window > WINDOW_LIMIT)
        program->window = WINDOW_LIMIT;
}

/* The copies of the last pass after which every fraction has come out even. */
static size_t count_copies(const Plan *plan)
{
    size_t copies = 1;

    for (size_t i = 0; i < plan->nedges && plan->nops <= COPY_LIMIT; i++)
        while (plan->edges[i].ticks * copies % TICKS)
            copies *= plan->edges[i].ticks * copies % 3 ? 3 : 2;
    return copies;
}

void program_compile(Program *program, const Plan *plan)
{
    const size_t copies = count_copies(plan), rounds = plan->passes - 1 + copies;
    size_t links = plan->nedges + 1;

    for (size_t i = 0; rounds > 1 && i < plan->nedges; i++)
        links += plan->edges[i].pass ? copies - 1 : rounds - 1;
    program->nsteps = plan->nops * rounds;
    RESERVE(program->steps, program->steps_room, program->nsteps);
    RESERVE(program->links, program->links_room, links + program->nsteps);
    program->nlinks = program->furthest = program->lingering = 0;
    program->late = false;
    program->room = empty_machine(plan->machine);

    Step *step = program->steps;
    for (uint32_t round = 0; round < rounds; round++)
        for (uint32_t op = 0; op < plan->nops; op++)
            make_step(step++, plan, op, MIN(round, plan->passes - 1));
    step[-1].next = step - plan->nops * copies;

    index_edges(program, plan);
    link_steps(program, plan);
    find_assignments(program, plan);
    find_rotations(program, plan);
    measure(program, plan);
}

static uint64_t pair(int64_t high, int64_t low)
{
    return (uint64_t)high << 32 | (uint32_t)low;
}

size_t program_describe(const Program *program, const Plan *plan, uint64_t *words, size_t room)
{
    enum { STEP_WORDS = 8, LINK_WORDS = sizeof(Link) / sizeof *words };
    const size_t count = 1 + program->nsteps * STEP_WORDS + program->nlinks * LINK_WORDS;

    if (count > room)
        return 0;
    *words++ = pair(plan->fetch_rate, plan->fetch_cap);
    for (const Step *step = program->steps; step < program->steps + program->nsteps; step++) {
        *words++ = pair(plan->ops[step->op].usage->id, step->flags);
        *words++ = pair(step->slots, step->latency);
        *words++ = pair(step->first_write, step->fetch_cost);
        *words++ = pair(step->next - step, step->nlinks);
        memcpy(words, (const Entries[]){step->needs, step->takes}, 2 * sizeof(Entries));
        words += 2 * COUNT(step->needs.words);
    }
    memcpy(words, program->links, program->nlinks * sizeof(Link));
    return count;
}
