/* The TableGen records behind a model's classes, from its tablegen.tsv; see schedcheck(1). A model
 * need not have that table: then nothing is found. */
#ifndef FIT_RECORDS_H
#define FIT_RECORDS_H

#include "lib/map.h"
#include "ports.h"

typedef enum {
    RECORD_WRITE,    /* a WriteRes for one of the target's SchedWrites */
    RECORD_ALIAS,    /* a SchedAlias for one */
    RECORD_PRIVATE,  /* a SchedWriteRes of the model's own */
    RECORD_SEQUENCE, /* a WriteSequence */
    RECORD_VARIANT,  /* a SchedWriteVariant */
    RECORD_OVERRIDE, /* an InstRW */
    RECORD_DEFAULT,  /* the SchedRW of instructions that no InstRW names */
    RECORD_MODEL,    /* the SchedMachineModel */
} RecordKind;

typedef struct Record {
    RecordKind kind;
    const char *name;      /* of a write or the model */
    const char *place;     /* file:line; "" for a default */
    const char *uses;      /* the resources of a write that has some, or else the writes in it */
    const char *reads;     /* of an override or a default */
    struct Record **parts; /* the writes in `uses` */
    size_t nparts;
    size_t nusers; /* the records that have this one as a part */
} Record;

/* It owns its records. Start from {0}. */
typedef struct {
    const Record *model;
    size_t mentions[RESOURCE_LIMIT]; /* of each resource, by writes */
    Map writes;                      /* name -> Record */
    Map classes;                     /* id -> Record */
    Arena arena;
} Records;

void records_read(Records *records, const Model *model);
void records_free(Records *records);

/* The override or default of the opcodes whose class has that number, or NULL. */
const Record *records_of_class(const Records *records, uint16_t id);
/* For a class that a variant resolves to, which LLVM names after its writes: the first, or NULL. */
const Record *records_of_case(const Records *records, const SchedClass *class);

/* Whether `write` is the record, or a part of it at any depth. */
bool record_includes(const Record *record, const Record *write);

/* LLVM charges groups with the same members alike. This moves the class's own cycles to the one
 * that its records name, or else the one that the model names most often. */
void records_name_resources(const Records *records, const Model *model, const SchedClass *class,
                            Ports *ports);

#endif
