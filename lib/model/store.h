/* What the parts of the model reader share: model.c, class.c, resolve.c and patch.c. */
#ifndef LIB_STORE_H
#define LIB_STORE_H

#include "lib/map.h"
#include "lib/model/model.h"
#include "lib/model/rule.h"

typedef enum {
    EDIT_LATENCY,
    EDIT_LATENCIES,
    EDIT_UOPS,
    EDIT_RESOURCES,
    EDIT_ADVANCES,
    EDIT_CLASS,
    EDIT_TRAIT, /* leaves the class as it is */
} EditKind;

/* A patch's row on a class or an opcode. */
typedef struct {
    uint32_t order; /* among all edits; later ones win */
    uint32_t layer; /* which patch it is from, with the files that it includes */
    EditKind kind;
    Trait trait;
    int value;        /* a trait's */
    uint64_t number;  /* a latency, a count of micro-ops, a class or IDIOM_* bits */
    SchedClass lists; /* the latencies, uses or advances that it sets */
    Condition when;
} Edit;

/* An edit of one name, or of the opcodes that match `pattern`. */
typedef struct EditLink {
    const Edit *edit;
    const char *pattern;
    size_t literal; /* the length of the pattern's start that has no wildcard */
    struct EditLink *next;
} EditLink;

typedef struct {
    EditLink *first, *last;
} EditList;

struct ModelStore {
    Table classes, class_names, rules;
    size_t nexported;             /* resources; patches add the others */
    Map classes_by_id;            /* -> SchedClass */
    Map edited_classes;           /* a class's id and the edits of an opcode -> SchedClass */
    Map ids_by_name;              /* -> ClassName; filled when first needed */
    struct OpcodeEntry **opcodes; /* by Opcode.number */
    size_t nopcodes, opcodes_capacity;
    Map class_edits, opcode_edits; /* name -> EditList */
    EditList pattern_edits;
    uint32_t nedits, nlayers;
    size_t texts_capacity; /* of Model.texts */
    bool prefixes[UINT8_MAX + 1];
    Buf key; /* scratch */
    Arena arena;
};

typedef struct {
    uint16_t id; /* the first class of that name */
    bool shared;
} ClassName;

/* The first edit of a class or an opcode, or NULL. */
static inline const EditLink *edits_of(const Map *edits, const char *name)
{
    const MapEntry *entry = map_find(edits, name, strlen(name));
    return entry ? ((const EditList *)entry->value)->first : NULL;
}

/* The name may be a pattern that one resource matches. */
int model_need_resource(const Model *model, Origin from, const char *name);
void model_set_param(Model *model, Origin from, const char *field, const char *value);
void model_set_members(Model *model, Origin from, Resource *group, char *names);

/* Each cuts up a list in the form of classes.tsv and sets that part of the class. */
void class_parse_latencies(Model *model, Origin from, char *text, SchedClass *class);
void class_parse_uses(Model *model, Origin from, char *text, SchedClass *class);
void class_parse_advances(Model *model, Origin from, char *text, SchedClass *class);
void class_apply(Model *model, SchedClass *class, const Edit *edit);
const ClassName *model_find_class(Model *model, const char *name);

#endif
