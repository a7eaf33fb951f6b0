/* A CPU as the engine sees it: its model, with the user's overrides, and its resources as bit
 * masks in which bit r stands for resource r. A Machine owns its usages and borrows its model. */
#ifndef SIMULATE_MACHINE_H
#define SIMULATE_MACHINE_H

#include "lib/map.h"
#include "lib/model/model.h"

enum {
    FILE_LIMIT = 5,        /* register files, with file 0, which counts every register */
    PSEUDO_REGISTERS = 16, /* see Machine.first_pseudo */
};

/* What the command line may change. A size of 0 keeps the model's. */
typedef struct {
    int dispatch_width, register_file, load_queue, store_queue;
    int uop_queue;    /* entries between the decoders and dispatch */
    int decode_width; /* instructions that enter that queue in a cycle */
    int call_latency;
    int alias; /* any load and store may touch the same address */
    int hooks; /* fences are barriers, and push and pop do not chain through the stack pointer */
    bool as_llvm;
} Overrides;

/* A kind of execution unit, or a group of such kinds. */
typedef struct {
    const char *name;
    uint64_t members; /* of a group; a kind of unit has its own bit */
    uint64_t choices; /* what it picks from: a group's members, or a bit for each unit */
    int units;        /* for a group, the sum over its members */
    int buffer;       /* as in Resource */
    int first_pipe;   /* where its units start when all units of the machine are numbered */
    bool group;
} Port;

/* One unit of a resource, held for some cycles beyond those that its members account for. */
typedef struct {
    uint64_t members;
    int cycles;
    uint8_t resource;
    uint8_t needs; /* members that must be free at issue */
    bool whole;    /* no member is left to choose, so the group itself is closed meanwhile */
    bool picks;    /* it is on a group, and chooses a member */
} Claim;

/* All that an op needs of the ports. Equal usages are one object. */
typedef struct {
    uint64_t buffers; /* resources that it enters at dispatch */
    uint64_t queues;  /* those of them that count their entries */
    uint64_t shut;    /* those without a queue that stay shut while it holds them */
    uint64_t all;     /* the kinds that must be free at issue, and the groups that must be open */
    uint64_t any[2];  /* if it is simple, it can issue when a kind of each of these is free too */
    uint32_t id;      /* counts from 0 within the machine */
    bool simple;
    bool immediate;   /* it issues in the cycle of its dispatch */
    bool overlapping; /* two of its groups share a member */
    bool crowded;     /* they cannot each have one, even in an idle machine, so some go without */
    size_t nclaims;
    Claim claims[]; /* single kinds first, then groups from small to large */
} Usage;

/* How a register is renamed. */
typedef struct {
    RegList subs, supers;
    RegId whole; /* the register that is renamed when this one is written */
    uint8_t file, cost;
    bool eliminates_moves;
} Renaming;

typedef struct {
    Model *model;
    Overrides overrides;
    bool in_order;
    int dispatch_width; /* slots a cycle */
    int issue_width;    /* of an in-order core */
    int retire_width;   /* ops a cycle; 0: any number */
    int rob_size;
    int load_queue, store_queue; /* 0: no limit, as in file_sizes */
    int nfiles, file_sizes[FILE_LIMIT];
    int nports, npipes;
    Port ports[RESOURCE_LIMIT];
    uint64_t kinds;   /* the resources that are not groups */
    uint64_t several; /* the kinds that have more than one unit */
    uint64_t hazards; /* those that block dispatch while they are in use */
    /* Registers from this one on overlap nothing and take no physical register. */
    RegId first_pseudo;
    size_t nregisters;
    Renaming *registers;
    const Usage *no_port;
    Map usages;       /* by their list of resources and cycles */
    Map class_usages; /* by the address of a class */
    Arena arena;
} Machine;

/* Call it once the model is patched. */
Machine *machine_new(Model *model, const Overrides *overrides);
void machine_free(Machine *machine);

const Usage *usage_of_class(Machine *machine, const SchedClass *class);
/* The usage made of these claims, of which only `resource` and `cycles` are read; with none, that
 * of an op that needs no port. It walks over all resources, so keep what it returns. */
const Usage *usage_of_claims(Machine *machine, const Claim *claims, size_t nclaims);

static inline uint64_t bit_at(int position)
{
    return UINT64_C(1) << position;
}

static inline int lowest_bit(uint64_t mask)
{
    return __builtin_ctzll(mask);
}

static inline int highest_bit(uint64_t mask)
{
    return 63 - __builtin_clzll(mask);
}

static inline int count_bits(uint64_t mask)
{
    int count = 0;
    for (; mask; mask &= mask - 1)
        count++;
    return count;
}

#endif
