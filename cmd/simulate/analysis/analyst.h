/* The analyses of a region that has been simulated, and what they share for one CPU. Many of them
 * run a changed copy of the region, to see what the change would gain:
 *
 *     trial_begin   copies the instructions, which may then be changed, dropped or repeated
 *     trial_plan    plans them, on the CPU or a variant of it; ops and edges may then be changed
 *     trial_run     gives the cycles per iteration
 *
 * An Analyst borrows its machine, the engine and the region, and owns the rest. */
#ifndef SIMULATE_ANALYST_H
#define SIMULATE_ANALYST_H

#include "bounds.h"

#include "cmd/simulate/engine/engine.h"

#include "lib/isa/extensions.h"

typedef enum { ENTRY_PORT, ENTRY_MINOR_PORT, ENTRY_VECTOR, ENTRY_WIDER } EntryKind;

/* A row of glossary/ARCH.tsv, among the models: an instruction that shows what a port is for, or
 * the vector counterpart of some instructions. */
typedef struct {
    EntryKind kind;
    /* Of a port: one. Else patterns, with a NUL after each and two at the end. */
    const char *opcodes;
    const char *value; /* what the port is for, or the counterpart's opcode */
    int factor;        /* how many times the work the counterpart does */
} GlossaryEntry;

/* A variant is the CPU with one more unit of the resource of that number, or one of these. */
enum {
    VARIANT_WIDER_DISPATCH = RESOURCE_LIMIT,
    VARIANT_DEEPER_QUEUES, /* the reorder buffer and the schedulers */
    VARIANT_WITH_EFFECTS,  /* under -L: one that follows addresses */
    VARIANT_NONE,
    VARIANT_COUNT,
};

typedef struct {
    Instruction *instructions;
    size_t count, room;
    Plan *plan;    /* `own`, or a copy in the arena */
    Stages stages; /* of the plan */
    Plan own;
    Bounds bounds;
    Arena arena;
} Trial;

typedef struct {
    Machine *machine;
    Engine *engine;
    Extensions *extensions;

    /* Of the region that was simulated last. */
    const Plan *plan;
    const Effects *effects; /* NULL under -L, where they do not run */
    const Bounds *bounds;
    RunAs run_as;  /* as it was asked for; the simulator sets this and the next */
    double cycles; /* per iteration */
    Trial trial;

    /* These are made on first use. */
    Effects *variants[VARIANT_COUNT]; /* each with its machine */
    const char *labels[RESOURCE_LIMIT], *descriptions[RESOURCE_LIMIT];
    GlossaryEntry *glossary;
    size_t nglossary;
    bool has_glossary;
    Buf last_labels;
    Arena arena;
} Analyst;

/* A change that was simulated. */
typedef struct {
    const char *kind;
    size_t instruction; /* that it is about, or NO_INSTRUCTION */
    int resource;       /* that it is about, or -1 */
    double cycles;      /* for the work of one iteration as it was */
    Buf text;
} Finding;

#define NO_INSTRUCTION SIZE_MAX

/* The best first. They start from {0}. */
typedef struct {
    Finding *list;
    size_t count;
} Findings;

/* What adds up over the instructions of an iteration. Start from {0}. */
typedef struct {
    int64_t uops, slots;
    int64_t cycles[RESOURCE_LIMIT]; /* a group has only its own, not those of its members */
    double flops;
    double lanes; /* the most elements that one instruction computes */
} Totals;

/* How much an iteration gets done. Unlike the count of iterations, it stays comparable when a
 * compiler unrolls or vectorises the loop. Each is NaN where it is unknown or there is none. */
typedef struct {
    /* How far the fastest address stream advances. A sum over the streams would change when a
     * compiler gives a[i] and a[i + 1] a pointer each. */
    double bytes;
    double accessed; /* the bytes that those loads and stores move whose addresses advance */
} Work;

/* Each region will be simulated with these. */
Analyst *analyst_new(const Effects *effects, Engine *engine, const Plan *plan,
                     const Bounds *bounds);
void analyst_free(Analyst *analyst);
/* Returns the finding's text, to be written before the next is added. */
Buf *findings_add(Findings *findings, const char *kind, size_t instruction, int resource,
                  double cycles);
void findings_free(Findings *findings);

/* Takes instructions through the steps of plan.h, up to the run. */
void plan_region(Plan *plan, Effects *effects, const Instruction *instructions, size_t count,
                 RunAs run_as);
void trial_begin(Analyst *analyst);
void trial_add(Trial *trial, const Instruction *instruction);
/* Returns the effects that made the plan. */
const Effects *trial_plan(Analyst *analyst, int variant);
/* In place of the two, if ops, writes and edges are only to change, and none to be added. */
Plan *trial_copy(Analyst *analyst);
/* The same, with this many bytes added to every address. */
void trial_shift(Analyst *analyst, int shift);
/* NaN if the run is too long. */
double trial_run(Analyst *analyst);
/* Makes the edges from the marked ops take no time, and the ops at most a cycle. */
void remove_latency(Plan *plan, const bool *ops);

/* Reads the glossary if need be, and returns its size. Without the file that is 0. */
size_t glossary_size(Analyst *analyst);
/* The first entry of that kind that matches the opcode, or NULL. */
const GlossaryEntry *glossary_find(Analyst *analyst, EntryKind kind, const Opcode *opcode);
/* What the model says of an opcode with operands that all differ; NULL if it has no class. */
const Opcode *glossary_resolve(Model *model, const char *name, Resolved *resolved);

/* Ports as people speak of them: "p01" for SKLPort01, and "the two load ports (p23)". */
const char *port_label(Analyst *analyst, int resource);
const char *port_description(Analyst *analyst, int resource);
/* Words that can follow "limited by"; "" for no limit. */
const char *limit_description(Analyst *analyst, Limit limit);
/* The ports of some ops, as in "2*p01+p23". The text lasts until the next call. */
const char *port_labels(Analyst *analyst, const Op *ops, size_t count);

void totals_add(Totals *totals, const Plan *plan);
/* The cycles per iteration that dispatch and the busiest resource allow, as llvm-mca has it. */
double block_rthroughput(const Totals *totals, const Machine *machine);
Work work_of(Analyst *analyst);

/* Changes to the code that gain at least a tenth. */
void find_advice(Analyst *analyst, Findings *findings);
/* Changes to the code or the CPU that show where the time goes, whatever they gain. */
void find_what_ifs(Analyst *analyst, Findings *findings);
/* The cycles per iteration where the code lies best and worst; NaN if that makes no difference. */
void find_alignment_range(Analyst *analyst, double *best, double *worst);
/* Why the pace is slower than the slowest limit, in words that can follow "because"; else "". */
const char *explain_excess(Analyst *analyst);

#endif
