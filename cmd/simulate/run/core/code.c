#include "code.h"

#include "cmd/simulate/analysis/assumes.h"
#include "cmd/simulate/analysis/bounds.h"
#include "cmd/simulate/engine/engine.h"

#include <math.h>
#include <stdlib.h>

enum { CHUNK_BITS = 5 }; /* an entry of the micro-op cache holds code from 32 bytes */

/* A register is known by the widest that it is a part of, and a tuple by those of its members. */
typedef struct Names {
    RegId ids[RESULT_LIMIT];
    uint8_t count;
} Names;

static int32_t time_of_ticks(int ticks)
{
    return (int32_t)((int64_t)ticks * CYCLE / TICKS);
}

/* A register with no parts stands for itself, unless it is one of several that make up a wider one
 * and belong to no other, as AL and AH do. */
static RegId name_of_leaf(const Renaming *registers, RegId leaf)
{
    const RegList *supers = &registers[leaf].supers;
    RegId widest = leaf;

    for (size_t i = 0; i < supers->count; i++) {
        const Renaming *super = &registers[supers->ids[i]];

        if (supers->count < 2 || super->subs.count < 2 || (!super->supers.count && widest != leaf))
            return leaf;
        widest = super->supers.count ? widest : supers->ids[i];
    }
    return widest;
}

static const Names *names_of(Lowering *lowering, RegId reg)
{
    const Renaming *registers = lowering->machine->registers;
    const RegList *subs = &registers[reg].subs;
    Names *names = &lowering->names[reg];

    if (names->count)
        return names;
    if (!subs->count)
        names->ids[names->count++] = name_of_leaf(registers, reg);
    for (size_t i = 0; i < subs->count && names->count < RESULT_LIMIT; i++) {
        const RegId name = name_of_leaf(registers, subs->ids[i]);

        if (!registers[subs->ids[i]].subs.count && name != names->ids[0])
            names->ids[names->count++] = name;
    }
    return names;
}

/* A unit beyond the 64th shares its bit with an earlier one. */
static const Demand *demands_of(Lowering *lowering, const Usage *usage)
{
    const Machine *machine = lowering->machine;

    while (lowering->ndemands <= usage->id)
        PUSH(lowering->demands, lowering->ndemands, NULL);
    if (lowering->demands[usage->id])
        return lowering->demands[usage->id];

    Demand *demands = arena_alloc(&lowering->arena, usage->nclaims + 1, sizeof *demands);
    for (size_t i = 0; i < usage->nclaims; i++) {
        const Claim *claim = &usage->claims[i];

        demands[i] = (Demand){0, claim->cycles, claim->resource};
        for (uint64_t rest = claim->members; rest; rest &= rest - 1) {
            const Port *kind = &machine->ports[lowest_bit(rest)];
            for (int unit = 0; unit < MAX(1, kind->units); unit++)
                demands[i].pipes |= bit_at((kind->first_pipe + unit) % 64);
        }
    }
    return lowering->demands[usage->id] = demands;
}

/* Finds a register in a list that may hold it already; -1 if the list is full. */
static int place_of(const RegId *list, int size, RegId name, RegId unused)
{
    for (int i = 0; i < size; i++)
        if (list[i] == name || list[i] == unused)
            return i;
    return -1;
}

static void add_source(Lowering *lowering, Uop *uop, RegId reg, int32_t wait)
{
    const Names *names = names_of(lowering, reg);

    for (int i = 0; i < names->count; i++) {
        const int at = place_of(uop->sources, SOURCE_LIMIT, names->ids[i], 0);

        if (at >= 0) {
            uop->waits[at] = uop->sources[at] ? MAX(uop->waits[at], wait) : wait;
            uop->sources[at] = names->ids[i];
        }
    }
}

static void add_result(Lowering *lowering, Uop *uop, RegId reg, int32_t latency)
{
    const Names *names = names_of(lowering, reg);

    for (int i = 0; i < names->count; i++) {
        const int at = place_of(uop->results, RESULT_LIMIT, names->ids[i],
                                (RegId)lowering->machine->nregisters);
        if (at >= 0) {
            uop->latencies[at] = MAX(uop->latencies[at], latency);
            uop->results[at] = names->ids[i];
        }
    }
}

/* What the effects have added to the way from a write to a read, or taken from it. */
static int32_t wait_of(const Plan *plan, const Edge *edge)
{
    const RegWrite *write = &plan->writes[edge->write];

    return time_of_ticks(edge_ticks(edge) - write->latency * TICKS - write->ticks);
}

/* `edges` are those that lead to the op. A read of what another block wrote has none that holds. */
static void add_sources(Lowering *lowering, Uop *uop, const Op *op, const Edge *edges,
                        const Edge *end, bool loops)
{
    const Plan *plan = &lowering->plan;

    for (const RegRead *read = plan->reads + op->first_read;
         read < plan->reads + op->first_read + op->nreads; read++) {
        int32_t wait = INT32_MIN; /* a register that is read twice has two edges */

        for (const Edge *edge = edges; edge < end; edge++)
            if (edge->kind == EDGE_REGISTER && edge->reg == read->reg && (loops || !edge->distance))
                wait = (int32_t)max_time(wait, wait_of(plan, edge));
        if (!read->ignored)
            add_source(lowering, uop, read->reg,
                       wait > INT32_MIN ? wait : -read_advance(read, 0) * CYCLE);
    }
    for (const Edge *edge = edges; edge < end; edge++)
        if (edge->kind == EDGE_MERGE)
            add_source(lowering, uop, edge->reg, wait_of(plan, edge));
}

/* A core that goes by the address's registers takes one that is a base plus a constant. */
static uint16_t renaming_of(const Instruction *instruction)
{
    const Insn *insn = &instruction->insn;
    const int kind = instruction->resolved.traits[TRAIT_MEMORY_RENAMING];
    RegId base = 0;

    for (int i = insn->opcode->first_memory; kind == RENAMING_EXACT && i < insn->noperands; i++) {
        if (!insn->opcode->operands[i].is_memory || !insn->operands[i].reg)
            continue;
        if (base)
            return 0;
        base = insn->operands[i].reg;
    }
    return kind ? (uint16_t)(RENAMED_BY_HABIT + (kind == RENAMING_EXACT) + base) : 0;
}

static Uop lower_op(Lowering *lowering, const Op *op)
{
    const Plan *plan = &lowering->plan;
    const Instruction *instruction = &plan->instructions[op->instruction];
    const bool eliminated = op->eliminated >> (plan->passes - 1) & 1;
    const bool is_first = op == plan->ops || op[-1].instruction != op->instruction;
    const RegId unused = (RegId)plan->machine->nregisters;
    Uop uop = {
        .demands = demands_of(lowering, op->usage),
        .ndemands = eliminated ? 0 : (uint8_t)op->usage->nclaims,
        .latency = eliminated ? 0 : op->latency * CYCLE,
        .forwarding = time_of_ticks(instruction->resolved.traits[TRAIT_FORWARDING]),
        .alone = is_first ? instruction->resolved.traits[TRAIT_ATOMIC] * CYCLE : 0,
        .results = {unused, unused, unused},
        .site = (uint16_t)op->instruction,
        .slots = (uint16_t)op->slots,
        .renaming = renaming_of(instruction),
    };

    for (const RegWrite *write = plan->writes + op->first_write;
         write < plan->writes + op->first_write + op->nwrites; write++) {
        if (write->stack)
            continue;
        add_result(lowering, &uop, write->reg,
                   eliminated ? 0 : time_of_ticks(write->latency * TICKS + write->ticks));
        uop.allocates |= write->operand >= 0 && uop.ndemands;
    }
    return uop;
}

/* The elements of a string are charged as the caches find them, so its op only starts it. */
static void start_string(const Lowering *lowering, Uop *uop)
{
    uop->alone = uop->latency = lowering->machine->params[PARAM_STRING_START] * CYCLE;
    uop->ndemands = 0;
    for (int i = 0; i < RESULT_LIMIT; i++)
        uop->latencies[i] = uop->latency;
}

static const AccessOps *find_access_ops(Lowering *lowering, const Code *code)
{
    const Block *block = code->block;
    const Op *ops = lowering->plan.ops;
    AccessOps *found = arena_alloc(&lowering->arena, block->naccesses, sizeof *found);
    uint32_t first = 0;

    for (size_t i = 0; i < block->naccesses; i++) {
        const Access *access = &block->accesses[i];

        while (ops[first].instruction < access->site)
            first++;
        found[i] = (AccessOps){access->width, access->site, (uint16_t)first, (uint16_t)first,
                               access->kind};
        for (uint32_t op = first; op < code->nuops && ops[op].instruction == ops[first].instruction;
             op++) {
            found[i].load = ops[op].flags & OP_LOAD ? (uint16_t)op : found[i].load;
            found[i].store = ops[op].flags & OP_STORE ? (uint16_t)op : found[i].store;
        }
        found[i].store = MAX(found[i].store, found[i].load);
    }
    return found;
}

/* The edges of the last pass come last, in the order of the ops that they lead to. */
static void lower_ops(Lowering *lowering, Code *code, bool loops)
{
    Plan *plan = &lowering->plan;

    plan_build(plan, lowering->machine, lowering->instructions, code->block->nsites);
    effects_rewrite_block(lowering->effects, plan);
    plan_link(plan);
    const size_t nedges = plan->nedges;
    effects_link(lowering->effects, plan);
    delay_wakeups(plan, loops);

    const Edge *edge = plan->edges, *const end = plan->edges + nedges;
    while (edge < end && !edge_lasts(plan, edge))
        edge++;
    if (!code->uops) {
        code->nuops = (uint32_t)plan->nops;
        code->uops = arena_alloc(&lowering->arena, plan->nops, sizeof(Uop));
        code->accesses = find_access_ops(lowering, code);
    }
    for (size_t i = 0; i < plan->nops; i++) {
        const Edge *first = edge;

        while (edge < end && edge->to == i)
            edge++;
        code->uops[i] = lower_op(lowering, &plan->ops[i]);
        add_sources(lowering, &code->uops[i], &plan->ops[i], first, edge, loops);
    }
    for (size_t i = 0; i < code->naccesses; i++)
        if (code->accesses[i].kind & ACCESS_STRING)
            start_string(lowering, &code->uops[code->accesses[i].store]);
}

static uint64_t last_byte(const Lowering *lowering, const Uop *uop)
{
    const Instruction *instruction = &lowering->instructions[uop->site];

    return instruction->address + (uint64_t)MAX(0, instruction->size - 1);
}

/* The micro-ops of a chunk of code fill entries of one set, which other blocks there share. */
static void find_entries(Lowering *lowering, Code *code)
{
    const int room = lowering->machine->params[PARAM_UOP_CACHE_ENTRY];
    Buf *keys = &lowering->why;
    uint64_t chunk = 0;
    int held = 0, entries = 0;

    buf_clear(keys);
    for (const Uop *uop = code->uops; uop < code->uops + code->nuops; uop++) {
        if (last_byte(lowering, uop) >> CHUNK_BITS != chunk)
            held = entries = 0, chunk = last_byte(lowering, uop) >> CHUNK_BITS;
        held += MIN(uop->slots, room);
        if (held > entries * room) {
            const uint32_t key = key_of(chunk) ^ (uint32_t)entries++ % 16 << 26;
            buf_add(keys, &key, sizeof key);
        }
    }
    code->nentries = (uint16_t)(keys->length / sizeof(uint32_t));
    code->entries = arena_copy(&lowering->arena, buf_text(keys), keys->length);
}

/* In a cycle, a pipe of the micro-op cache delivers from one line of code. */
static void time_front_end(const Lowering *lowering, Code *code)
{
    const int *params = lowering->machine->params;
    const int turn = CYCLE / MAX(1, params[PARAM_UOP_CACHE_PIPES]);
    const int width = params[PARAM_UOP_CACHE_WIDTH], line = params[PARAM_UOP_CACHE_LINE];
    const Instruction *last = &lowering->instructions[code->block->nsites - 1];
    uint64_t at = line ? lowering->instructions->address / (uint64_t)line : 0;
    int32_t *part = &code->first_line;
    int decoded = 0;

    for (const Uop *uop = code->uops; uop < code->uops + code->nuops; uop++) {
        if (line && last_byte(lowering, uop) / (uint64_t)line != at) {
            at = last_byte(lowering, uop) / (uint64_t)line;
            part = &code->other_lines;
            *part = (*part + turn - 1) / turn * turn;
        }
        *part += width ? uop->slots * turn / width : 0;
        code->slots += uop->slots;
        if (params[PARAM_SUSTAINED_WIDTH])
            code->least_time +=
                uop->slots * CYCLE /
                (uop->ndemands ? params[PARAM_SUSTAINED_WIDTH] : lowering->machine->dispatch_width);
        decoded += uop->slots > 0;
    }
    if (params[PARAM_DECODE_WIDTH])
        code->decoding = decoded * CYCLE / params[PARAM_DECODE_WIDTH];
    if (params[PARAM_FETCH_BYTES])
        code->decoding =
            MAX(code->decoding, (int)(code->end - code->start) * CYCLE / params[PARAM_FETCH_BYTES]);
    code->bubble =
        (int32_t)max_time(0, time_of_ticks(last->resolved.traits[TRAIT_TAKEN_CYCLES]) - turn);
}

static Exit exit_of(const Block *block, const Instruction *last)
{
    const Opcode *opcode = last->insn.opcode;
    bool direct = false;

    for (int i = 0; i < opcode->noperands; i++)
        direct |= opcode->operands[i].is_target;
    if (last->resolved.call && block->is_stub) /* RISC-V's links, but only to say which it is */
        return EXIT_INDIRECT;
    if (last->resolved.call)
        return direct ? EXIT_CALL : EXIT_INDIRECT_CALL;
    if (opcode->flags & OPCODE_RETURN)
        return EXIT_RETURN;
    if (!(opcode->flags & (OPCODE_BRANCH | OPCODE_NO_FALLTHROUGH)))
        return EXIT_NONE;
    if (!direct)
        return EXIT_INDIRECT;
    return (opcode->flags & (OPCODE_BRANCH | OPCODE_NO_FALLTHROUGH)) == OPCODE_BRANCH
               ? EXIT_CONDITIONAL
               : EXIT_JUMP;
}

static void stand_in(Instruction *instruction, const InstructionRow *row)
{
    static const Opcode unknown = {.name = "", .first_memory = OPERAND_LIMIT};
    static const SchedClass nothing = {.name = "", .valid = true, .uops = 1};

    *instruction = (Instruction){.insn = {.opcode = &unknown},
                                 .resolved = {.class = &nothing},
                                 .text = row->text,
                                 .hints = "",
                                 .bytes = row->bytes,
                                 .size = (int)(strlen(row->bytes) / 2),
                                 .address = row->address};
}

/* Fills in lowering->instructions, and notes the code's Flaw. An instruction that the model lacks
 * gets the cost of a no-operation. */
static void resolve_block(Lowering *lowering, Code *code)
{
    const Block *block = code->block;
    Instruction *instructions = RESERVE(lowering->instructions, lowering->room, block->nsites);
    const Plan plan = {.machine = lowering->machine, .instructions = instructions};

    for (uint16_t i = 0; i < block->nsites; i++) {
        InstructionRow row = site_row(&block->sites[i]);

        row.address -= block->skew;
        buf_clear(&lowering->why);
        if (row_resolve(&row, lowering->machine, lowering->extensions, &instructions[i],
                        &lowering->why)) {
            if (!code->flaw && !block->irregular &&
                instruction_assumes(&plan, i) & ASSUMES_PLACEHOLDER)
                code->flaw = FLAW_PLACEHOLDER, code->flawed_site = i;
            continue;
        }
        code->flaw = FLAW_UNMODELLED, code->flawed_site = i;
        if (!lowering->first_flaw.length)
            buf_puts(&lowering->first_flaw, buf_text(&lowering->why));
        if (!row_resolve(&row, lowering->machine, NULL, &instructions[i], &lowering->why))
            stand_in(&instructions[i], &row);
    }
    instructions[block->nsites - 1].taken = TAKEN_YES; /* so a callee is not left out */
}

Code *lower_block(Lowering *lowering, Block *block)
{
    Code *code = arena_alloc(&lowering->arena, 1, sizeof *code);

    *code = (Code){.block = block,
                   .start = block->start,
                   .end = block->end,
                   .irregular = block->irregular,
                   .naccesses = block->naccesses,
                   .tallies = arena_alloc(&lowering->arena, block->nsites, sizeof(Tally))};
    resolve_block(lowering, code);
    code->exit = block->exit = (uint8_t)exit_of(block, &lowering->instructions[block->nsites - 1]);
    for (const Access *access = block->accesses; access < block->accesses + block->naccesses;
         access++)
        if (!code->tallies[access->site].traffic)
            code->tallies[access->site].traffic = arena_alloc(&lowering->arena, 1, sizeof(Traffic));
    lower_ops(lowering, code, false);
    find_entries(lowering, code);
    time_front_end(lowering, code);
    return code;
}

/* The limits of the data cache are left to the real addresses. */
static bool is_of_cache(const Stage *stage)
{
    return strcmp(bound_words[stage->bound].kind, "cache") == 0;
}

/* The calendar always finds a free port, but a core that chooses them at dispatch does not. A loop
 * that waits for a recurrence gets no pace, since the code after it may overlap with it. */
static double pace_of_port_choice(Lowering *lowering)
{
    Plan *plan = &lowering->plan;
    const Stages *stages = &lowering->effects->stages;
    SCOPED(graph_free) DependencyGraph graph = {0};

    if (!plan->assigns_ports || !plan->machine->assigned)
        return 0;
    plan_link(plan);
    effects_link(lowering->effects, plan);
    const double steady = engine_run(lowering->engine, plan, &(Run){.steady = true}).steady;
    double other = find_recurrence(&graph, plan, false).cycles;
    for (const Stage *stage = stages->list; stage < stages->list + stages->count; stage++)
        other = is_of_cache(stage) ? fmax(other, stage->cycles) : other;
    return steady > other * NOTABLE_EXCESS ? steady : 0;
}

void lower_as_loop(Lowering *lowering, Code *code)
{
    const Stages *stages = &lowering->effects->stages;

    resolve_block(lowering, code);
    lower_ops(lowering, code, true);
    plan_build(&lowering->plan, lowering->machine, lowering->instructions, code->block->nsites);
    effects_rewrite(lowering->effects, &lowering->plan, RUN_LOOP);
    const double least = fmax(stages->fitted, pace_of_port_choice(lowering));
    code->pace = (int32_t)fmin(fmax(1, least * CYCLE), INT32_MAX);
    code->pace_stall = STALL_PORT;
    for (size_t i = 0; i < stages->count; i++) {
        const char *kind = bound_words[stages->list[i].bound].kind;
        const int32_t pace = (int32_t)fmin(stages->list[i].cycles * CYCLE, INT32_MAX);

        if (pace > code->pace && !is_of_cache(&stages->list[i])) {
            code->pace = pace;
            code->pace_stall = strcmp(kind, "front-end") ? STALL_PORT : STALL_FRONT_END;
        }
    }
}

void lowering_open(Lowering *lowering, Machine *machine, Extensions *extensions)
{
    *lowering = (Lowering){.machine = machine,
                           .effects = effects_new(machine),
                           .engine = engine_new(),
                           .extensions = extensions,
                           .names = xcalloc(machine->nregisters, sizeof(Names))};
}

void lowering_close(Lowering *lowering)
{
    effects_free(lowering->effects);
    engine_free(lowering->engine);
    plan_free(&lowering->plan);
    free(lowering->instructions);
    free(lowering->names);
    free((void *)lowering->demands);
    buf_free(&lowering->why);
    buf_free(&lowering->first_flaw);
    arena_free(&lowering->arena);
}
