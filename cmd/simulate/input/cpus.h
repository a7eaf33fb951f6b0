/* The table of CPUs. */
#ifndef SIMULATE_CPUS_H
#define SIMULATE_CPUS_H

#include <stdbool.h>

/* Prints each CPU with its model, or with LLVM's, and what that was checked against. */
void cpus_list(bool as_llvm);

#endif
