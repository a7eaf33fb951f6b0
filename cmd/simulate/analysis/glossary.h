/* What the analysis knows of an architecture beyond its models, from glossary/ARCH.tsv among them:
 * instructions that show what a port is for, and the vector counterparts of instructions.
 * A Glossary starts from {.model = model}, reads its file when it is first asked, and owns what it
 * returns. Without the file it knows nothing. */
#ifndef SIMULATE_GLOSSARY_H
#define SIMULATE_GLOSSARY_H

#include "lib/model/model.h"

typedef enum { ENTRY_PORT, ENTRY_MINOR_PORT, ENTRY_VECTOR, ENTRY_WIDER } EntryKind;

typedef struct {
    EntryKind kind;
    const char
        *opcodes;      /* of a port: one; else patterns, with a NUL after each and two at the end */
    const char *value; /* what the port is for, or the counterpart's opcode */
    int factor;        /* how many times the work the counterpart does */
} GlossaryEntry;

typedef struct {
    Model *model;
    bool read;
    GlossaryEntry *entries;
    size_t count, room;
    Arena arena;
} Glossary;

/* The entries in the file's order; returns how many there are. */
size_t glossary_entries(Glossary *glossary, const GlossaryEntry **entries);
/* The first entry of that kind that matches the opcode, or NULL. */
const GlossaryEntry *glossary_find(Glossary *glossary, EntryKind kind, const Opcode *opcode);
/* What the model says of an opcode with operands that all differ; NULL if it has no class. */
const Opcode *glossary_resolve(const Glossary *glossary, const char *name, Resolved *resolved);
void glossary_free(Glossary *glossary);

#endif
