/* One CPU's scheduling model, with its patches. A Model owns everything that it returns, and
 * reads a class's row when an instruction first needs it. See uopkit-model(5). */
#ifndef LIB_MODEL_H
#define LIB_MODEL_H

#include "lib/isa/isa.h"
#include "lib/model/lineage.h"
#include "lib/model/params.h"

enum {
    RESOURCE_LIMIT = 64, /* so that a set of resources is a uint64_t */
    UNIT_LIMIT = 64,
    BUFFER_LIMIT = 16384,
    CYCLE_LIMIT = 32767, /* on a latency or a resource's use */
    UOP_LIMIT = 8190,
};

/* A kind of execution unit, or a group of kinds. Resources keep LLVM's order, from 0. */
typedef struct {
    const char *name;
    unsigned units;           /* of a group: how many members it has */
    int buffer;               /* scheduler entries; -1: none of its own, 0: reserved at dispatch */
    int super;                /* the resource that this one is a part of, or -1 */
    int roles;                /* ROLE_*, from patches */
    uint64_t members;         /* a bit per resource; 0 unless it is a group */
    const char *member_names; /* in the model's order, each once for every unit that it has */
} Resource;

/* Held from cycle `acquire` after issue up to cycle `release`. */
typedef struct {
    uint8_t resource;
    uint16_t acquire, release;
} ResourceUse;

/* Of one result: explicit ones first, then implicit. */
typedef struct {
    int16_t cycles;    /* negative: unknown */
    uint16_t write_id; /* for read advances; 0 if none names it */
} WriteLatency;

/* Read number `use` needs its value `cycles` later, if `write_id` (0: any) produced it. */
typedef struct {
    uint16_t use, write_id;
    int16_t cycles;
} ReadAdvance;

typedef struct {
    const char *name;
    uint16_t id;
    bool valid;     /* false: the model has no entry, and the rest is empty */
    bool split_off; /* a copy that a patch's rows on an opcode have changed */
    bool begin_group, end_group, retire_out_of_order;
    uint16_t uops;
    double latency_fraction; /* what rounding took from a patch's average latency, such as 4.4 */
    /* A use of 1.25 cycles holds its resource for one, and loses a quarter of a cycle on average.
     */
    double lost_cycles;
    uint8_t losing_resource;
    uint8_t passes; /* through its units, if it is wider than they are; else 0 */
    size_t nlatencies, nuses, nadvances;
    const WriteLatency *latencies;
    /* As in LLVM, a use is listed again under each group or super-resource that contains its
     * resource, added to that one's own cycles; see class_own_cycles(). */
    const ResourceUse *uses;
    const ReadAdvance *advances;
} SchedClass;

/* Renaming one of `registers` takes `cost` entries of the file. */
typedef struct {
    RegList registers;
    unsigned cost;
    bool eliminates_moves;
} RegisterCost;

typedef struct {
    const char *name;
    unsigned size;            /* 0: no limit */
    unsigned moves_per_cycle; /* eliminated; 0: no limit */
    bool zero_moves_only;
    size_t ncosts;
    const RegisterCost *costs;
} RegisterFile;

/* What the model says of one instruction. */
typedef struct {
    const SchedClass *class; /* variants resolved and patches applied; never NULL */
    bool variant;            /* the opcode's class depends on the operands */
    bool zero_idiom;
    bool breaks_dependency;
    /* If it does: a bit per read, explicit then implicit, that waits for nothing.
     * 0 stands for all explicit reads. */
    uint64_t independent_reads;
    bool optimizable_move;
    bool supplied;           /* a row of the user's on this opcode has changed its class */
    bool call;               /* on RISC-V that depends on the operands */
    int traits[TRAIT_COUNT]; /* from the architecture's facts and from patches; see params.h */
} Resolved;

typedef struct {
    const char *cpu;      /* in lower case; for "native", the host's name */
    const char *core;     /* the same, or that of a machine's core: neoverse-v1 for graviton3 */
    const char *name;     /* of the model: the CPU that it was written for, which others borrow */
    bool checked;         /* against any timings */
    const char *hardware; /* the CPU whose timings and extensions apply: `core`, but for "native" */
    Isa *isa;
    struct Facts *facts; /* with the formulas that the traits `address` and `computes` number */
    int params[PARAM_COUNT];
    size_t nresources;
    Resource resources[RESOURCE_LIMIT];
    int load_queue, store_queue; /* the resources whose buffers they are, or -1 */
    size_t nregister_files;
    RegisterFile *register_files;
    struct ModelStore *store; /* the reader's own */
} Model;

/* Opens LLVM's model of a CPU, which is "native" or named as for lineage_find(). On failure it
 * returns NULL and appends the cause to `why`: an unknown name, with the nearest ones, or a CPU of
 * another architecture. A damaged model file is fatal. */
Model *model_open(const char *cpu, const char *arch, Buf *why);
/* The same for our model: LLVM's tables with the core's files applied. With `fitted`,
 * "native" is the core that `fitmodel -w` saved, if there is one, and keeps that name. */
Model *model_open_core(const char *cpu, const char *arch, bool fitted, Buf *why);
void model_close(Model *model);

/* Applies a patch file; later rows win. Call it before model_resolve(). Bad rows are fatal. */
void model_patch(Model *model, const char *path);
/* Applies only these fields of the architecture's patch; the list ends with NULL. */
void model_patch_facts(Model *model, const char *const fields[]);

/* `hints` is a row's `hints` column, or ""; lmul= and sew= choose the class of vector code. */
Resolved model_resolve(Model *model, const Insn *insn, const char *hints);
/* The same for an instruction that was decoded from bytes, which may have another encoding than an
 * assembler would choose. Some models list an idiom under NAME but not NAME_REV, though the
 * hardware takes both alike. `as_assembled` also takes NAMEi8 for NAMEi32 if the number fits, as
 * llvm-mca does by reading text. */
Resolved model_resolve_encoded(Model *model, const Insn *insn, const char *hints,
                               bool as_assembled);

/* Whether a patch gives the opcode another latency or other ports for some operands. */
bool model_has_cases(Model *model, const Opcode *opcode);
/* Whether a byte at the start of an instruction comes before its opcode, as the patches say. */
bool model_is_prefix(const Model *model, unsigned byte);

/* A class by its number, with the patches on classes applied; never NULL. */
const SchedClass *model_class(Model *model, uint16_t id);
/* Whether another class has this one's name too. */
bool class_name_is_shared(Model *model, const SchedClass *class);

/* A resource's number, or -1. */
int model_find_resource(const Model *model, const char *name);
/* The longest latency; -1 if one is unknown. */
int class_latency(const SchedClass *class);
/* LLVM's reciprocal throughput: that of the busiest resource, else micro-ops over the width. */
double class_rthroughput(const Model *model, const SchedClass *class);
/* Each resource's cycles, without those that it is charged for its members and parts. */
void class_own_cycles(const Model *model, const SchedClass *class, int cycles[RESOURCE_LIMIT]);

#endif
