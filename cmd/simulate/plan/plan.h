/* The plan of a region: all that is known about one iteration before it runs.
 *
 *     plan_build       an op for each instruction, with the registers that it reads and writes
 *     effects_rewrite  may split, insert, fuse or free ops, and change their reads and writes
 *     plan_link        turns reads and writes into edges
 *     effects_link     may add edges
 *     engine_run       plays the ops in order, again and again
 *
 * A Plan starts from {0}, owns its arrays and is used for region after region. An array moves
 * when it grows, so hold indices. */
#ifndef SIMULATE_PLAN_H
#define SIMULATE_PLAN_H

#include "usage.h"

/* On a path: whether a branch is taken, or a call's callee follows. */
typedef enum { TAKEN_UNKNOWN, TAKEN_NO, TAKEN_YES } Taken;

/* An instruction of the region, as it was read. */
typedef struct {
    Insn insn;
    Resolved resolved;                   /* on the plan's CPU */
    const struct Annotation *annotation; /* for the views */
    const char *text, *hints;
    const char *bytes; /* hex; empty when they are unknown, as in points */
    int size;          /* in bytes; 0 when unknown */
    int latency;       /* from the hints; -1: the model's */
    int64_t index;     /* what views call it */
    uint64_t address, target;
    bool has_target;
    Taken taken;
    int alignment; /* the power of two modulo which the address is real; 0: unknown */
} Instruction;

typedef struct {
    const SchedClass *class; /* whose read advances apply to `use`; NULL for none */
    int advance;             /* cycles by which the value is needed late, besides the class's */
    RegId reg;
    int16_t operand; /* -1: implicit */
    uint16_t use;    /* its position among the instruction's sources */
    bool ignored;    /* an idiom does not wait for it */
    bool is_false;   /* the hardware waits for it, though the result does not depend on it */
} RegRead;

typedef struct {
    int latency;
    uint32_t zeroed; /* set by plan_link: the passes in which an eliminated move copies a zero */
    uint16_t id;     /* the kind of write, which read advances may name */
    RegId reg;
    int16_t operand;   /* -1: implicit */
    int8_t ticks;      /* added to the latency, on average; may be negative */
    bool clears_super; /* it defines the whole of each register that contains reg */
    bool stack;        /* push or pop moving the stack pointer: plan_link passes over it */
} RegWrite;

enum {
    OP_LOAD = 1 << 0,  /* takes a load queue entry */
    OP_STORE = 1 << 1, /* takes a store queue entry, and issues after every older load and store */
    OP_LOAD_BARRIER = 1 << 2,
    OP_STORE_BARRIER = 1 << 3,
    OP_BEGIN_GROUP = 1 << 4,  /* first of its dispatch cycle */
    OP_END_GROUP = 1 << 5,    /* last of its dispatch cycle */
    OP_RETIRE_EARLY = 1 << 6, /* on an in-order core, it may write back before older ops */
    OP_ZERO = 1 << 7,         /* a zeroing idiom: it takes no physical register */
    OP_MOVE = 1 << 8,         /* plan_link eliminates it if the register files allow */
    OP_FUSED = 1 << 9,      /* rides with the op before: no slot at dispatch, in the ROB or later */
    OP_UNORDERED = 1 << 10, /* a load or store that keeps no order with the others */
    OP_SPLITS = 1 << 11,    /* its micro-ops need not be dispatched in one cycle */
    OP_WAKES_LATE = 1 << 12, /* its consumers lose a cycle if its scheduler is full */
    OP_CONFLICTS = 1 << 13,  /* it accesses a line that its set of the cache cannot keep */
};

/* What is dispatched, scheduled and retired as one. The ops of an instruction are consecutive.
 * An op with latency 0 and no claims is free: it completes as soon as its sources are ready. */
typedef struct {
    const Usage *usage;
    uint32_t instruction; /* in Plan.instructions */
    uint32_t flags;
    int uops;                      /* what the views count */
    int slots;                     /* dispatch slots, and ROB entries (at least one) */
    int latency;                   /* from its issue until it may retire */
    int fetch_cost;                /* see Plan.fetch_rate */
    uint32_t first_read, nreads;   /* in Plan.reads */
    uint32_t first_write, nwrites; /* in Plan.writes */
    uint32_t eliminated;           /* set by plan_link: a bit for each pass */
} Op;

typedef enum {
    EDGE_REGISTER,
    EDGE_MERGE, /* a write to a part of a register waits for the rest */
    EDGE_MEMORY,
} EdgeKind;

/* Op `to` issues at least `delay` cycles after op `from` did, `distance` iterations earlier. */
typedef struct {
    uint32_t from, to;
    uint32_t distance; /* at least 1 unless from < to */
    uint32_t write;    /* the producer's, in Plan.writes; unused for memory */
    int delay;         /* not negative */
    int late;          /* the part of the delay that is a negative read advance */
    RegId reg;         /* as `to` names it; 0 for memory */
    uint8_t ticks;     /* added to the delay, on average; below TICKS */
    bool is_false;     /* as in RegRead */
    uint8_t kind;      /* an EdgeKind */
    uint8_t pass;      /* 0: it holds in every iteration; else only in pass `pass` - 1 */
} Edge;

typedef struct {
    Machine *machine;
    const Usage *no_port; /* of an op that claims nothing */
    const Instruction *instructions;
    size_t ninstructions;
    Op *ops;
    RegRead *reads;
    RegWrite *writes;
    Edge *edges; /* in any order */
    size_t nops, nreads, nwrites, nedges;
    size_t ops_room, reads_room, writes_room, edges_room;
    /* Eliminated moves can make the first iterations differ from the rest. Iteration i is pass i,
     * and the last pass repeats for ever. Without OP_MOVE there is one pass. */
    unsigned passes;
    bool single_pass; /* it runs just once, so the analysis looks at no edge between iterations */
    /* The front end earns fetch_rate credits a cycle and saves at most fetch_cap. An op is
     * dispatched only when the credit covers its fetch_cost, or is at the cap, in which case it
     * goes into debt. A rate of 0 means that the front end is no limit. */
    int fetch_rate, fetch_cap;
    bool assigns_ports;       /* at dispatch, where the machine does: see Usage.options */
    struct Mapping *mappings; /* plan_link's own, as are the next two */
    RegId *touched;
    size_t mappings_room;
} Plan;

/* The instructions must be resolved, to valid classes, and outlive the plan's use. */
void plan_build(Plan *plan, Machine *machine, const Instruction *instructions, size_t count);
void plan_link(Plan *plan);
void plan_free(Plan *plan);

/* Each appends to an op or a copy of one, whose list moves to the end of the pool if need be. */
void plan_add_read(Plan *plan, Op *op, RegRead read);
void plan_add_write(Plan *plan, Op *op, RegWrite write);
/* To rewrite the ops in linear time, copy them aside, set nops to 0 and add them back. */
void plan_add_op(Plan *plan, const Op *op);
void plan_add_edge(Plan *plan, Edge edge);

/* The cycles by which a read needs the result of this kind of write late; may be negative. */
int read_advance(const RegRead *read, uint16_t write_id);

/* The physical registers of each file that must be free for an op, and those that it then takes. */
typedef struct {
    int needs[FILE_LIMIT], takes[FILE_LIMIT];
} RegisterDemand;
RegisterDemand register_demand(const Plan *plan, const Op *op, bool eliminated);

static inline int trait_of(const Plan *plan, size_t instruction, Trait trait)
{
    return plan->instructions[instruction].resolved.traits[trait];
}

/* The slots that must be left in a cycle for an op that is not fused to be dispatched in it. */
static inline int op_opening(const Op *op, int width)
{
    if ((op->flags & (OP_SPLITS | OP_BEGIN_GROUP)) == OP_SPLITS)
        return 1;
    if (op->flags & OP_BEGIN_GROUP || op->slots > width)
        return width;
    return op->slots ? op->slots : 1;
}

/* The cycles from an op's issue to its first result. */
static inline int op_first_result(const Plan *plan, const Op *op)
{
    int cycles = op->latency;

    for (size_t i = op->first_write; i < op->first_write + op->nwrites; i++)
        if (!plan->writes[i].stack)
            cycles = MIN(cycles, plan->writes[i].latency);
    return cycles;
}

static inline int edge_ticks(const Edge *edge)
{
    return edge->delay * TICKS + edge->ticks;
}

static inline void edge_set_ticks(Edge *edge, int ticks)
{
    edge->delay = MAX(ticks, 0) / TICKS;
    edge->ticks = (uint8_t)(MAX(ticks, 0) % TICKS);
}

/* A call whose callee is not part of the region. */
static inline bool is_opaque_call(const Instruction *instruction)
{
    return instruction->resolved.call && instruction->taken != TAKEN_YES;
}

/* Whether the edge holds in the steady state. */
static inline bool edge_lasts(const Plan *plan, const Edge *edge)
{
    return edge->pass == 0 || edge->pass == plan->passes;
}

#endif
