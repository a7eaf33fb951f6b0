/* Register renaming, done once for a region instead of once for each simulated instruction.
 * Which write a read sees depends on the order of the instructions alone, so the renamer walks over
 * the ops until its table repeats, and leaves what it found as edges. For
 *
 *     0  imul %rbx, %rax
 *     1  add %rax, %rcx
 *
 * a first pass only fills the table: RAX is op 0's and RCX op 1's. In the second, op 0 finds RAX
 * written a pass ago, which is an edge 0 -> 0 of distance 1 and delay 3. Op 1 finds RAX written in
 * this pass (0 -> 1, distance 0) and RCX a pass ago (1 -> 1, distance 1). Nothing wrote RBX. */
#include "plan.h"

#include <assert.h>
#include <stdlib.h>

enum { PASS_LIMIT = 32 }; /* the bits of Op.eliminated */

/* What the renamer knows of a register. All zero between regions. */
typedef struct Mapping {
    uint32_t op, write; /* the last write to it */
    uint8_t pass;       /* 1 + the pass of that write; 0: there was none */
    bool touched;
    bool zero, was_zero;    /* it is known to hold 0, now and at the end of the pass before */
    RegId alias, old_alias; /* an eliminated move made it stand for this register */
} Mapping;

typedef struct {
    Plan *plan;
    const Renaming *registers;
    Mapping *mappings;
    size_t ntouched;
    unsigned pass;
    uint32_t op;
    uint8_t edge_pass; /* see Edge.pass */
    bool quiet;        /* a pass that only fills the table */
} Renamer;

int read_advance(const RegRead *read, uint16_t write_id)
{
    for (size_t i = 0; read->class && i < read->class->nadvances; i++) {
        const ReadAdvance *entry = &read->class->advances[i];
        if (entry->use == read->use && (!entry->write_id || entry->write_id == write_id))
            return read->advance + entry->cycles;
    }
    return read->advance;
}

/* A write to a part of what is renamed as one, which keeps the rest. */
static bool merges(const Renaming *registers, const RegWrite *write)
{
    return registers[write->reg].whole != write->reg && !write->clears_super;
}

RegisterDemand register_demand(const Plan *plan, const Op *op, bool eliminated)
{
    const Renaming *registers = plan->machine->registers;
    RegisterDemand demand = {0};

    for (size_t i = op->first_write; i < op->first_write + op->nwrites; i++) {
        const RegWrite *write = &plan->writes[i];
        const Renaming *named = &registers[write->reg], *whole = &registers[named->whole];

        if (write->stack)
            continue;
        demand.needs[0] += named->cost;
        if (named->file)
            demand.needs[named->file] += named->cost;
        if (eliminated || op->flags & OP_ZERO || merges(registers, write))
            continue;
        demand.takes[0] += whole->cost;
        if (whole->file)
            demand.takes[whole->file] += whole->cost;
    }
    return demand;
}

static Mapping *touch(Renamer *renamer, RegId reg)
{
    Mapping *mapping = &renamer->mappings[reg];

    if (!mapping->touched) {
        mapping->touched = true;
        renamer->plan->touched[renamer->ntouched++] = reg;
    }
    return mapping;
}

static bool is_own(const Renamer *renamer, const Mapping *mapping)
{
    return mapping->pass == renamer->pass + 1 && mapping->op == renamer->op;
}

/* `lead`: the cycles by which the op may issue before the value arrives. */
static void depend(Renamer *renamer, const Mapping *on, Edge edge, int lead)
{
    const RegWrite *write = &renamer->plan->writes[on->write];

    assert(on->pass <= renamer->pass || on->op < renamer->op); /* no edge closes a cycle at once */
    edge.from = on->op;
    edge.to = renamer->op;
    edge.distance = renamer->pass + 1 - on->pass;
    edge.write = on->write;
    edge.late = MAX(-lead, 0);
    edge.pass = renamer->edge_pass;
    edge_set_ticks(&edge, (write->latency - lead) * TICKS + write->ticks);
    plan_add_edge(renamer->plan, edge);
}

/* Links a read to the write of one register, unless one of its edges, from `first`, has. */
static void link_part(Renamer *renamer, const RegRead *read, RegId part, size_t first)
{
    const Plan *plan = renamer->plan;
    const Mapping *mapping = &renamer->mappings[part];

    if (!mapping->pass)
        return;
    for (size_t i = first; i < plan->nedges; i++)
        if (plan->edges[i].write == mapping->write && plan->edges[i].from == mapping->op)
            return;
    depend(renamer, mapping,
           (Edge){.kind = EDGE_REGISTER, .reg = read->reg, .is_false = read->is_false},
           read_advance(read, plan->writes[mapping->write].id));
}

static void link_read(Renamer *renamer, const RegRead *read)
{
    const RegId alias = renamer->mappings[read->reg].alias, reg = alias ? alias : read->reg;
    const RegList *subs = &renamer->registers[reg].subs;
    const size_t first = renamer->plan->nedges;

    link_part(renamer, read, reg, first);
    for (size_t i = 0; i < subs->count; i++)
        link_part(renamer, read, subs->ids[i], first);
}

static void map_to(Renamer *renamer, RegId reg, uint32_t write)
{
    Mapping *mapping = touch(renamer, reg);

    mapping->op = renamer->op;
    mapping->write = write;
    mapping->pass = (uint8_t)(renamer->pass + 1);
    mapping->alias = 0;
}

static void link_write(Renamer *renamer, uint32_t index)
{
    const RegWrite *writes = renamer->plan->writes, *write = &writes[index];
    const RegId whole = renamer->registers[write->reg].whole;
    const Renaming *renaming = &renamer->registers[whole];
    const Mapping *before = &renamer->mappings[whole];

    if (is_own(renamer, before)) {
        if (writes[before->write].latency > write->latency)
            return; /* of two writes to one register, the slower counts */
    } else if (before->pass && !renamer->quiet && merges(renamer->registers, write)) {
        /* It may issue early, but must finish after the write that it merges into. */
        depend(renamer, before, (Edge){.kind = EDGE_MERGE, .reg = write->reg},
               write->latency ? write->latency - 1 : 0);
    }
    map_to(renamer, whole, index);
    for (size_t i = 0; i < renaming->subs.count; i++)
        map_to(renamer, renaming->subs.ids[i], index);
    for (size_t i = 0; write->clears_super && i < renaming->supers.count; i++)
        map_to(renamer, renaming->supers.ids[i], index);
}

static void link_op(Renamer *renamer, const Op *op)
{
    const Plan *plan = renamer->plan;

    for (size_t i = op->first_read; !renamer->quiet && i < op->first_read + op->nreads; i++)
        if (!plan->reads[i].ignored || plan->machine->in_order)
            link_read(renamer, &plan->reads[i]);
    for (uint32_t i = op->first_write; i < op->first_write + op->nwrites; i++)
        if (!plan->writes[i].stack)
            link_write(renamer, i);
}

/* Without moves every iteration is linked alike, so one pass after a quiet one stands for all. */
static void link_once(Renamer *renamer)
{
    for (renamer->pass = 0; renamer->pass < 2; renamer->pass++) {
        renamer->quiet = renamer->pass == 0;
        for (renamer->op = 0; renamer->op < renamer->plan->nops; renamer->op++)
            link_op(renamer, &renamer->plan->ops[renamer->op]);
    }
}

/* From here to plan_link() is llvm-mca's move elimination, which
 * LLVM's register files ask for. It cannot be the `eliminated` trait of effects/idioms.c, a move of
 * no latency: here a copy follows later writes to its source, which -L has to repeat. */

static void note_zero(Renamer *renamer, const RegWrite *write, bool zero)
{
    const RegId reg = write->clears_super ? renamer->registers[write->reg].whole : write->reg;
    const Renaming *renaming = &renamer->registers[reg];

    touch(renamer, reg)->zero = zero;
    for (size_t i = 0; i < renaming->subs.count; i++)
        touch(renamer, renaming->subs.ids[i])->zero = zero;
    for (size_t i = 0; write->clears_super && i < renaming->supers.count; i++)
        touch(renamer, renaming->supers.ids[i])->zero = zero;
}

/* A move has one read and one write. A swap has two of each, and its first read is its last write.
 */
static RegWrite *destination(const Plan *plan, const Op *op, size_t read)
{
    return &plan->writes[op->first_write + op->nwrites - 1 - read];
}

static bool can_eliminate(const Renamer *renamer, const Op *op)
{
    const Plan *plan = renamer->plan;
    const Renaming *registers = renamer->registers;

    if (!(op->flags & OP_MOVE) || op->nreads != op->nwrites || op->nreads < 1 || op->nreads > 2)
        return false;
    const int file = registers[plan->writes[op->first_write].reg].file;
    for (size_t i = 0; i < op->nreads; i++) {
        const RegId from = plan->reads[op->first_read + i].reg;
        const RegWrite *to = destination(plan, op, i);

        if (registers[from].file != file || registers[to->reg].file != file ||
            !registers[registers[to->reg].whole].eliminates_moves || merges(registers, to))
            return false;
        if (plan->machine->model->register_files[file - 1].zero_moves_only &&
            !renamer->mappings[from].zero)
            return false;
    }
    return true;
}

/* As in llvm-mca, the destination comes to name the source register, not the value now in it. */
static void eliminate(Renamer *renamer, Op *op)
{
    const Renaming *registers = renamer->registers;

    op->eliminated |= 1U << renamer->pass;
    for (size_t i = 0; i < op->nreads; i++) {
        const RegId from = renamer->plan->reads[op->first_read + i].reg;
        RegWrite *write = destination(renamer->plan, op, i);
        const RegId to = registers[write->reg].whole;
        RegId source = registers[from].whole;

        if (renamer->mappings[source].alias)
            source = renamer->mappings[source].alias;
        touch(renamer, to)->alias = source;
        for (size_t j = 0; j < registers[to].subs.count; j++)
            touch(renamer, registers[to].subs.ids[j])->alias = source;
        if (renamer->mappings[from].zero)
            write->zeroed |= 1U << renamer->pass;
    }
}

/* Returns whether this pass eliminated the same moves as the one before. */
static bool link_pass(Renamer *renamer)
{
    Plan *plan = renamer->plan;
    const unsigned pass = renamer->pass;
    bool same = pass > 0;

    renamer->edge_pass = (uint8_t)(pass + 1);
    for (renamer->op = 0; renamer->op < plan->nops; renamer->op++) {
        Op *op = &plan->ops[renamer->op];
        const bool eliminated = can_eliminate(renamer, op);

        if (eliminated)
            eliminate(renamer, op);
        else
            link_op(renamer, op);
        for (size_t i = op->first_write; i < op->first_write + op->nwrites; i++)
            if (!plan->writes[i].stack)
                note_zero(renamer, &plan->writes[i],
                          op->flags & OP_ZERO || plan->writes[i].zeroed >> pass & 1);
        same = same && eliminated == (op->eliminated >> (pass - 1) & 1);
    }
    return same;
}

/* Whether this pass left the aliases and zeros as it found them. */
static bool table_settled(const Renamer *renamer)
{
    bool same = true;

    for (size_t i = 0; i < renamer->ntouched; i++) {
        Mapping *mapping = &renamer->mappings[renamer->plan->touched[i]];

        same &= mapping->alias == mapping->old_alias && mapping->zero == mapping->was_zero;
        mapping->old_alias = mapping->alias;
        mapping->was_zero = mapping->zero;
    }
    return same;
}

static void link_until_settled(Renamer *renamer)
{
    Plan *plan = renamer->plan;
    size_t first;
    bool settled;

    do {
        first = plan->nedges;
        settled = link_pass(renamer);
        settled &= table_settled(renamer);
    } while (++renamer->pass < PASS_LIMIT && !settled);
    plan->passes = renamer->pass;

    /* A write from further back was made by a move that is eliminated by now: it does not recur. */
    size_t kept = first;
    for (size_t i = first; i < plan->nedges; i++)
        if (plan->edges[i].distance <= 1)
            plan->edges[kept++] = plan->edges[i];
    plan->nedges = kept;
}

void plan_link(Plan *plan)
{
    const Machine *machine = plan->machine;
    uint32_t flags = 0;

    if (plan->mappings_room < machine->nregisters) {
        free(plan->mappings);
        plan->mappings_room = machine->nregisters;
        plan->mappings = xcalloc(machine->nregisters, sizeof *plan->mappings);
        plan->touched = xrealloc(plan->touched, machine->nregisters, sizeof *plan->touched);
    }
    Renamer renamer = {.plan = plan, .registers = machine->registers, .mappings = plan->mappings};

    for (size_t i = 0; i < plan->nops; i++)
        flags |= plan->ops[i].flags;
    if (flags & OP_MOVE)
        link_until_settled(&renamer);
    else
        link_once(&renamer);
    for (size_t i = 0; i < renamer.ntouched; i++)
        plan->mappings[plan->touched[i]] = (Mapping){0};
}
