/* From the cycles that a class spends on resources to what counters and a stopwatch would show. */
#ifndef SCHEDCHECK_PRESSURE_H
#define SCHEDCHECK_PRESSURE_H

#include "lib/model/resource.h"

/* Spreads each group's own cycles over its least busy members, narrow groups first; no cycle is
 * lost. A group's pressure is the sum of its members'. */
void idealize_pressure(const Model *model, const int own[RESOURCE_LIMIT],
                       double pressure[RESOURCE_LIMIT]);

/* What class_rthroughput() would give for a class with these own cycles; 0 if it uses nothing. */
double rthroughput_of_cycles(const Model *model, const int own[RESOURCE_LIMIT]);
/* The cycles per unit that LLVM charges to one resource. */
double resource_load(const Model *model, const int own[RESOURCE_LIMIT], size_t resource);

#endif
