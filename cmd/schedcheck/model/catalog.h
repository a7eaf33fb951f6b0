/* What a model expects of a class in each mode. A Catalog owns the models and all that it returns.
 */
#ifndef SCHEDCHECK_CATALOG_H
#define SCHEDCHECK_CATALOG_H

#include "lib/map.h"
#include "lib/model/model.h"

enum { COUNTER_LIMIT = RESOURCE_LIMIT + 1, COUNTER_UOPS = -1, DECIMALS = 4 };

/* The figures of a class that measurements can confirm or correct. */
typedef struct {
    double latency; /* whole, unless a patch gives an average; negative if unknown */
    int uops;
    int cycles[RESOURCE_LIMIT]; /* as class_own_cycles() */
} Costs;

typedef struct {
    const Model *model;
    const SchedClass *class;
    size_t number; /* in the order of first use */
    bool name_is_shared;
    Costs costs;
    double rthroughput;
    double pressure[RESOURCE_LIMIT];
    struct {
        const char *id, *uops, *latencies, *rthroughput, *resources, *pressure;
    } text;
} ClassEntry;

/* The counters of a uops point, in its order. */
typedef struct {
    size_t count;
    const char *names[COUNTER_LIMIT];
    int resources[COUNTER_LIMIT]; /* or COUNTER_UOPS */
} Counters;

typedef struct {
    const char **patches;
    size_t npatches;
    Map models;   /* "arch cpu" -> Model, or NULL */
    Map reasons;  /* what was looked for in vain -> why, since suggestions are slow to find */
    Map entries;  /* SchedClass pointer -> ClassEntry */
    Map counters; /* Model pointer and names -> Counters */
    Arena arena;
    Buf scratch;
} Catalog;

/* These three fail by appending the cause to `why`. */
Model *catalog_model(Catalog *catalog, const char *cpu, const char *triple, Buf *why);
const Opcode *catalog_opcode(Catalog *catalog, Isa *isa, const char *name, Buf *why);
/* `names` are joined by spaces. */
const Counters *catalog_counters(Catalog *catalog, const Model *model, const char *names, Buf *why);

const ClassEntry *catalog_entry(Catalog *catalog, Model *model, const SchedClass *class);
void catalog_free(Catalog *catalog);

/* Append to a list of words, or of key=value, joined by spaces. */
void list_add_word(Buf *list, const char *word);
void list_add_pair(Buf *list, const char *key, double value);
void list_add_cycles(Buf *list, const Model *model, const int cycles[RESOURCE_LIMIT]);

#endif
