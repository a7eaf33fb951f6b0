/* From a CPU's name to the files that describe it. A core is a patch that starts from another core
 * or from LLVM's tables; a CPU without one borrows its nearest relative's. See uopkit-model(5). */
#ifndef LIB_LINEAGE_H
#define LIB_LINEAGE_H

#include "lib/map.h"

#include <stdbool.h>

enum { LINEAGE_LIMIT = 16 };

/* Where this is set in the environment, no CPU has the rows that were fitted to its own timings. */
#define UNFITTED_SETTING "UOPKIT_UNFITTED"

/* A row of cpus.tsv: a CPU that LLVM knows, and the folder of its tables. */
#define CPUS_HEADER "cpu\tarch\tmodel"
typedef struct {
    const char *cpu, *arch, *model;
} LlvmCpu;

typedef struct {
    const char *path;
    bool shipped; /* it lies in the folder of the models */
} CoreFile;

/* All its strings are in the arena that it was found with. */
typedef struct {
    const char *cpu;     /* the name that was asked for */
    const char *core;    /* the same, or that of a machine's core: neoverse-v1 for graviton3 */
    const char *name;    /* of the model; the core borrows it if the two differ */
    const char *checked; /* the timings that the model was checked against, or "" */
    const char *machine; /* of a saved core: as host_identity() gave it; else NULL */
    LlvmCpu llvm;        /* what stands for the CPU under -L */
    LlvmCpu tables;      /* whose tables the files change */
    size_t nnames, nfiles;
    const char *names[LINEAGE_LIMIT];  /* the CPU and those that it derives from */
    CoreFile files[2 * LINEAGE_LIMIT]; /* the last to be applied comes first */
} Lineage;

/* `cpu` is a name in any case, or the path of a core. `arch` may be NULL; it settles
 * names that several architectures have. A failure's cause is appended to `why`; a bad file is
 * fatal. Without `fitted`, the CPU's own model lacks the rows that were fitted to timings. */
bool lineage_find(const char *cpu, const char *arch, bool fitted, Arena *arena, Lineage *lineage,
                  Buf *why);

/* Adds every name that lineage_find() takes. */
void cpu_names(Map *names);

#endif
