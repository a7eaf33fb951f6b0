/* Finds whole cycles on a model's resources that would give a measured result. Each function
 * starts from `cycles`, a class's own, and changes as little as it can. */
#ifndef SCHEDCHECK_FIT_H
#define SCHEDCHECK_FIT_H

#include "cmd/schedcheck/model/catalog.h"

/* Models count whole cycles, so a new value is worth having if it is within this fraction. */
static const double NEAR_ENOUGH = 0.1;

/* Leaves the resources in `fixed` alone. Other ports are tried only if the busiest resource cannot
 * come within `slack` of the target, and the class's other resources if it cannot come near. */
void fit_throughput(const ClassEntry *entry, double target, double slack, uint64_t fixed,
                    int cycles[RESOURCE_LIMIT]);

/* `counts` has a figure per key. Resources that no counter sees are left alone. */
void fit_ports(const Model *model, const Counters *counters, const double counts[],
               int cycles[RESOURCE_LIMIT]);

/* The Euclidean distance between the counts and the pressure of `cycles`. */
double ports_misfit(const Model *model, const Counters *counters, const double counts[],
                    const int cycles[RESOURCE_LIMIT]);

/* The resources whose every use would show in one of the counters. */
uint64_t counted_resources(const Model *model, const Counters *counters);

#endif
