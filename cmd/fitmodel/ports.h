/* Which ports an instruction uses, the throughput that follows, and the way back from a throughput.
 */
#ifndef FITMODEL_PORTS_H
#define FITMODEL_PORTS_H

#include "lib/model/model.h"

enum { USE_LIMIT = 12 };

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
    uint64_t memory;                     /* those that load or store */
    uint64_t containers[RESOURCE_LIMIT]; /* those that are charged for a use of it */
    uint64_t relatives[RESOURCE_LIMIT];  /* wider and narrower choices of ports for the same work */
} PortMap;

/* The demand of some instructions together. */
typedef struct {
    double slots, cycles[RESOURCE_LIMIT];
    uint64_t used;
} Demand;

/* `used`: the resources that some class names, as opposed to groups that only model a queue. */
void port_map_open(PortMap *map, const Model *model, uint64_t used);
Ports ports_of_class(const Model *model, const SchedClass *class, bool fused);
bool ports_equal(const Ports *a, const Ports *b);
/* Adds to the use of a resource; a second fraction, and a use beyond USE_LIMIT, are dropped. */
void ports_add(Ports *ports, size_t resource, double cycles);
/* In the form of a patch's `resources`. */
void ports_write(const Model *model, const Ports *ports, Buf *text);

void demand_add(Demand *demand, const Ports *ports, double times);
/* The cycles that the dispatch width and the ports need for it, if each goes where it hinders
 * least. */
double demand_cycles(const PortMap *map, const Demand *demand);
double ports_throughput(const PortMap *map, const Ports *ports);

/* The smallest change that gives this inverse throughput. To take ALU=1 on four ports from 0.25 to
 * 0.5, it prefers a group of two of them to ALU=2; for 0.29 there is only ALU=1.16. `by_store`
 * confines it to the ports that store, if it has any. */
Ports ports_for_throughput(const PortMap *map, const Ports *prior, double cycles, bool by_store);

#endif
