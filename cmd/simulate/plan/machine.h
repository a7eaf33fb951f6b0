/* A CPU as the engine sees it: its patched model, with resources as bit masks in which bit r stands
 * for resource r. A Machine borrows its model, and owns the usages that usage.h makes for it. */
#ifndef SIMULATE_MACHINE_H
#define SIMULATE_MACHINE_H

#include "lib/map.h"
#include "lib/model/model.h"
#include "lib/order.h"

enum {
    FILE_LIMIT = 5, /* register files, with file 0, which counts every register */
    RECENT_CLASSES = 1021,
    PSEUDO_REGISTERS = 16, /* see Machine.first_pseudo */
};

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

/* How a register is renamed. */
typedef struct {
    RegList subs, supers;
    RegId whole; /* the register that is renamed when this one is written */
    uint8_t file, cost;
    bool eliminates_moves;
} Renaming;

typedef struct {
    Model *model;
    int params[PARAM_COUNT]; /* the model's */
    bool as_llvm;            /* llvm-mca's numbers are wanted */
    bool times_calls;        /* a call takes call_latency; otherwise its callee is not counted */
    bool in_order;
    int dispatch_width; /* slots a cycle */
    int issue_width;    /* of an in-order core */
    int retire_width;   /* ops a cycle; 0: any number */
    int rob_size;
    int load_queue, store_queue; /* 0: no limit, as in file_sizes */
    int nfiles, file_sizes[FILE_LIMIT];
    int nports, npipes;
    Port ports[RESOURCE_LIMIT];
    uint64_t kinds;       /* the resources that are not groups */
    uint64_t several;     /* the kinds that have more than one unit */
    uint64_t assigned;    /* the groups whose member is chosen at dispatch */
    uint64_t assignable;  /* their members */
    uint64_t alternating; /* those of them that simply take turns */
    uint64_t hazards;     /* those that block dispatch while they are in use */
    uint64_t slow_wakeup; /* the members of the resources with that role */
    /* Registers from this one on overlap nothing and take no physical register. */
    RegId first_pseudo;
    size_t nregisters;
    Renaming *registers;

    Map usages; /* by their list of resources and cycles */
    struct {
        const SchedClass *class;
        const struct Usage *usage;
    } recent[RECENT_CLASSES]; /* a cache in front of that */
    Arena arena;
} Machine;

/* Call it once the model is patched. */
Machine *machine_open(Model *model, bool as_llvm);
void machine_free(Machine *machine);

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

/* The least power of two that is at least n, which is at least 2. */
static inline uint64_t power_of_two(uint64_t n)
{
    return bit_at(highest_bit(n - 1) + 1);
}

static inline int count_bits(uint64_t mask)
{
    int count = 0;
    for (; mask; mask &= mask - 1)
        count++;
    return count;
}

#endif
