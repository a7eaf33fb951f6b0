/* What the parts of the model reader share: the files of this folder. */
#ifndef LIB_STORE_H
#define LIB_STORE_H

#include "lib/isa/condition.h"
#include "lib/isa/facts.h"
#include "lib/model/model.h"
#include "lib/text.h"

#include <fnmatch.h>

enum { REGISTER_FILE_LIMIT = 16 };

/* What is said of idioms: these bits, and above them the reads that wait for nothing. */
enum { IDIOM_ZERO = 1, IDIOM_BREAKS = 2, IDIOM_MOVE = 4, IDIOM_CALL = 8, IDIOM_READS_SHIFT = 4 };

/* A shell pattern. fnmatch() is slow, and most names fail on their first or last letters. */
typedef struct {
    const char *text;
    size_t literal; /* the length of its start that has no wildcard */
    char last;      /* what it ends in, or 0 for a wildcard */
} Pattern;

static inline Pattern pattern_of(const char *text)
{
    const char *last = *text ? strchr(text, '\0') - 1 : text;

    return (Pattern){text, strcspn(text, "*?[\\"), (char)(strchr("*?]", *last) ? 0 : *last)};
}

static inline bool pattern_matches(const Pattern *pattern, const char *name)
{
    if (pattern->literal &&
        (*name != *pattern->text || strncmp(pattern->text, name, pattern->literal) != 0))
        return false;
    if (pattern->last && *name && name[strlen(name) - 1] != pattern->last)
        return false;
    return !fnmatch(pattern->text, name, 0);
}

typedef enum {
    EDIT_LATENCY,
    EDIT_LATENCIES,
    EDIT_UOPS,
    EDIT_RESOURCES,
    EDIT_ADVANCES,
    EDIT_PASSES,
    EDIT_CLASS,
    EDIT_TRAIT, /* leaves the class as it is */
} EditKind;

/* A patch's row on a class or an opcode. */
typedef struct Edit {
    uint32_t order; /* among all edits; later ones win */
    uint32_t layer; /* which patch it is from, with the files that it includes */
    EditKind kind;
    Trait trait;
    int64_t value;   /* the trait's */
    SchedClass part; /* else the fields that it sets */
    int16_t latency;
    bool shipped;
    bool adds; /* the uses join those that the class has */
    Condition when;
    struct Edit *previous; /* of those that set resources */
} Edit;

/* An edit of one name, or of the opcodes that match `pattern`. */
typedef struct EditLink {
    const Edit *edit;
    const Pattern *pattern;
    struct EditLink *next;
} EditLink;

typedef struct {
    EditLink *first, *last;
} EditList;

struct ModelStore {
    Lineage lineage;
    Table classes, class_names, rules;
    /* Once a patch has renamed, removed or regrouped resources: the model with LLVM's, and what has
     * become of each of those, or -1. */
    Model *exported;
    int heirs[RESOURCE_LIMIT];
    Edit *resource_edits; /* the last one */
    struct UserRow *rows; /* of the user's files, if the core has other tables */
    size_t nrows;
    Model *replaced;              /* our core, if those rows were made for LLVM's */
    size_t nunfit;                /* shipped rows that do not fit the tables */
    size_t nshipped;              /* resources before the first patch of the user's */
    size_t nexported;             /* resources; patches add the others */
    Map classes_by_id;            /* -> SchedClass */
    Map edited_classes;           /* a class's id and the edits of an opcode -> SchedClass */
    Map ids_by_name;              /* -> ClassName; filled when first needed */
    uint64_t indexed_lengths;     /* of the names that it has, modulo 64 */
    struct OpcodeEntry **opcodes; /* by Opcode.number */
    size_t nopcodes;
    Map class_edits, opcode_edits; /* name -> EditList */
    EditList pattern_edits;
    uint32_t nedits, nlayers;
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
    const EditList *list = map_get(edits, TEXT_KEY(name));
    return list ? list->first : NULL;
}

/* tables.c: LLVM's tables. They are those that the CPU's core starts from, with none of its files
 * applied, or with `as_llvm` those that LLVM lends to the CPU. The rest is as for lineage_find().
 */
Model *model_open_tables(const char *cpu, const char *arch, bool fitted, bool as_llvm, Buf *why);
void model_set_param(Model *model, RowPlace from, const char *field, const char *value);

/* patch.c: as model_open_core(), for a CPU other than "native". */
Model *core_open(const char *cpu, const char *arch, bool fitted, Buf *why);

/* reshape.c: the rows of a patch that add, remove or change resources and register files. */
void patch_resource(Model *model, RowPlace from, char *name, const char *field, char *value);
void patch_register_file(Model *model, RowPlace from, const char *name, const char *field,
                         char *value);

/* resource.c. The first gives the set whose names match a pattern. */
uint64_t resources_matching(const Model *model, const char *text);
/* The name may be a pattern that one resource matches. An unknown one is fatal. */
int model_need_resource(Model *model, RowPlace from, const char *name);
void model_set_members(Model *model, RowPlace from, Resource *group, char *names);

/* class.c. The first cuts up the value of an edit whose kind is set, and is no trait's. */
void class_parse_edit(Model *model, RowPlace from, char *text, Edit *edit);
void class_apply(Model *model, SchedClass *class, const Edit *edit);
/* Gives each use to its resource's heir, or drops it for -1. The uses must not list containers. */
void class_move_uses(Model *model, SchedClass *class, const int heirs[RESOURCE_LIMIT]);
const ClassName *model_find_class(Model *model, const char *name);
uint16_t model_need_class(Model *model, RowPlace from, const char *name);

/* trait.c: values as patches write them. Each cuts up `text`. */
int64_t trait_parse(Model *model, RowPlace from, Trait trait, char *text);
/* The processor's prefix_bytes: numbers and ranges, as in "0x26 0x40..0x4f". */
void parse_prefix_bytes(Model *model, RowPlace from, char *text);

#endif
