/* The models that a stream names, and what each expects of a class. A Catalog owns the models and
 * all that it returns. */
#ifndef FIT_CATALOG_H
#define FIT_CATALOG_H

#include "cost.h"
#include "counters.h"
#include "records.h"

/* What the catalog knows of a model as a whole. */
typedef struct {
    Records records;
    PortMap ports;
    bool is_fitted; /* false for a shipped core that only stands in for LLVM's model */
} ModelFacts;

typedef struct {
    Model *model;
    const ModelFacts *facts;
    const SchedClass *class;
    bool name_is_shared;
    Cost cost;
    double rthroughput;
    const char *label; /* a short name that no other class of the model has */
    const char *latencies, *resources, *pressure; /* as lists */
} ClassEntry;

typedef struct {
    Model *core; /* borrowed; unless NULL, it stands for every CPU, in place of LLVM's model */
    const char **patches;
    size_t npatches;
    Model **llvm; /* those of the models that are LLVM's own */
    size_t nllvm;
    Map models;   /* architecture, kind and CPU -> Model, or NULL */
    Map reasons;  /* what was looked for in vain -> why, since suggestions are slow to find */
    Map facts;    /* Model pointer -> ModelFacts */
    Map entries;  /* SchedClass pointer -> ClassEntry */
    Map counters; /* Model pointer and names -> Counters */
    Arena arena;
    Buf scratch;
} Catalog;

/* These two fail by appending the cause to `why`. A model is LLVM's unless `shipped`. */
Model *catalog_model(Catalog *catalog, const char *cpu, const char *triple, bool shipped, Buf *why);
const Opcode *catalog_opcode(Catalog *catalog, Isa *isa, const char *name, Buf *why);

/* `names` are joined by spaces. */
const Counters *catalog_counters(Catalog *catalog, const Model *model, const char *names);
const ClassEntry *catalog_entry(Catalog *catalog, Model *model, const SchedClass *class);
void catalog_free(Catalog *catalog);

#endif
