/* The names of CPUs: those that have a model, and that of the machine that we run on. */
#ifndef SIMULATE_CPUS_H
#define SIMULATE_CPUS_H

#include "lib/mem.h"

/* Prints the table of CPUs. */
void cpus_list(void);

/* The CPU that a file in the form of /proc/cpuinfo describes, by the rules in hosts.tsv.
 * The name is in the arena. It is fatal if no rule fits. */
const char *host_cpu(const char *cpuinfo, Arena *arena);

#endif
