/* Which ports an instruction uses, the throughput that follows, and the way back from a throughput.
 */
#ifndef FIT_PORTS_H
#define FIT_PORTS_H

#include "lib/model/model.h"

enum { USE_LIMIT = 16 };

typedef struct {
    uint8_t resource;
    double cycles; /* its own; at most one use of an instruction has a fraction */
} Use;

typedef struct {
    int uops;
    bool fused; /* its load shares a dispatch slot */
    size_t count;
    Use uses[USE_LIMIT];
} Ports;

/* What is known of a model's resources; each set has a bit per resource. */
typedef struct {
    const Model *model;
    /* The model is LLVM's own, and ports are fitted for its maintainer: a throughput is that of
     * the busiest resource, cycles are whole, and other ports are the last resort. */
    bool llvm;
    uint64_t memory;                     /* those that load or store */
    uint64_t containers[RESOURCE_LIMIT]; /* those that are charged for a use of it */
    uint64_t relatives[RESOURCE_LIMIT];  /* wider and narrower choices of ports for the same work */
} PortMap;

/* The demand of some instructions together. */
typedef struct {
    double slots, cycles[RESOURCE_LIMIT];
    uint64_t used;
} Demand;

/* What the model says of an opcode for most operands. */
static inline Resolved resolve_opcode(Model *model, const char *name)
{
    return model_resolve(model, &(Insn){.opcode = isa_find_opcode(model->isa, name)}, "");
}

/* `used`: the resources that some class names, as opposed to groups that only model a queue. */
void port_map_open(PortMap *map, Model *model, uint64_t used, bool llvm);
Ports ports_of_class(const Model *model, const SchedClass *class);
bool ports_equal(const Ports *a, const Ports *b);
/* The set of the resources that they use. */
uint64_t ports_used(const Ports *ports);
/* A set of resources, with each group replaced by its members. */
uint64_t ports_behind(const Model *model, uint64_t resources);
/* Whether they do more than load and store. */
bool ports_compute(const PortMap *map, const Ports *ports);
/* Adds to the use of a resource, or takes from it; a second fraction, and a use beyond USE_LIMIT,
 * are dropped. */
void ports_add(Ports *ports, size_t resource, double cycles);
/* The cycles of the uses that cannot leave a resource. */
double ports_within(const Model *model, const Ports *ports, size_t resource);

void demand_add(Demand *demand, const Ports *ports, double times);
/* The cycles that the dispatch width and the ports need for it, if each goes where it hinders
 * least. */
double demand_cycles(const PortMap *map, const Demand *demand);
double ports_throughput(const PortMap *map, const Ports *ports);

/* The smallest change that gives this inverse throughput. To take ALU=1 on four ports from 0.25 to
 * 0.5, a core gets a group of two of them, and LLVM's model ALU=2; for 0.29 there is only ALU=1.16.
 * The `fixed` resources stay as they are. `favour`, unless NULL, has a share from 0 to 1 for each
 * resource, which decides between groups that fit alike. */
Ports ports_for_throughput(const PortMap *map, const Ports *prior, double cycles, uint64_t fixed,
                           const double *favour);

#endif
