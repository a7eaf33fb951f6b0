/* Reads patches, as uopkit-patch(5) defines them. Rows on the processor and its resources take
 * effect at once; those on classes and opcodes are kept as edits until an instruction needs them.
 */
#include "lib/model/store.h"

#include "lib/model/patch_file.h"
#include "lib/model/trait.h"
#include "lib/text.h"

#include <fnmatch.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum { INCLUDE_LIMIT = 64 };
enum { CLASS, OPCODE, RESOURCE, PROCESSOR, INCLUDE };

typedef struct {
    Model *model;
    /* A shipped patch may name what an export from another LLVM lacks, and must load at once,
     * so its classes and opcodes are not looked up. */
    bool shipped;
    const char *const *fields; /* the only ones to apply, or NULL for all */
    unsigned files;
    Place at;                /* of the row in hand */
    size_t applied, skipped; /* rows */
    Map known_cpus;
    Buf why;
} Patcher;

static void read_patch(Patcher *patcher, const char *path);

static void append_edit(Arena *arena, EditList *list, EditLink link)
{
    EditLink *copy = arena_copy(arena, &link, sizeof link);
    *(list->last ? &list->last->next : &list->first) = copy;
    list->last = copy;
}

static void append_named(Arena *arena, Map *map, const char *name, const Edit *edit)
{
    MapEntry *entry = map_add(map, name, strlen(name));
    if (!entry->value)
        entry->value = arena_alloc(arena, 1, sizeof(EditList));
    append_edit(arena, entry->value, (EditLink){.edit = edit});
}

static const ClassName *need_class(Patcher *patcher, const char *name)
{
    const ClassName *found = model_find_class(patcher->model, name);
    const Map *names = &patcher->model->store->ids_by_name;
    Nearest nearest = {.word = name};

    if (found)
        return found;
    for (size_t i = 0; i < names->count; i++)
        nearest_offer(&nearest, names->entries[i].key, names->entries[i].length);
    buf_printf(&patcher->why, "unknown class \"%s\"", name);
    nearest_suggest(&nearest, &patcher->why);
    return NULL;
}

/* A measured average need not be whole: schedcheck expects it, and simulate rounds it. */
static bool parse_latency(const char *text, Edit *edit, Buf *why)
{
    double cycles;

    if (!parse_real(text, &cycles) || !(cycles >= 0 && cycles <= CYCLE_LIMIT)) {
        buf_printf(why, "expected a number from 0 to %d, not \"%s\"", CYCLE_LIMIT, text);
        return false;
    }
    edit->number = (uint64_t)(cycles + 0.5);
    edit->lists.latency_fraction = cycles - (double)edit->number;
    return true;
}

static bool parse_edit_value(Patcher *patcher, Edit *edit, char *value)
{
    Model *model = patcher->model;
    Buf *why = &patcher->why;
    int64_t number;

    if (edit->kind != EDIT_TRAIT && !strcasecmp(value, "none"))
        *value = '\0';
    switch (edit->kind) {
    case EDIT_LATENCY:
        return parse_latency(value, edit, why);
    case EDIT_UOPS:
        if (!parse_bounded(value, 0, UOP_LIMIT, &number, why))
            return false;
        edit->number = (uint64_t)number;
        return true;
    case EDIT_LATENCIES:
        return class_parse_latencies(model, value, &edit->lists, why);
    case EDIT_RESOURCES:
        return class_parse_uses(model, value, &edit->lists, why);
    case EDIT_ADVANCES:
        return class_parse_advances(model, value, &edit->lists, why);
    case EDIT_CLASS: {
        const ClassName *class = need_class(patcher, value);
        edit->number = class ? class->id : 0;
        return class != NULL;
    }
    case EDIT_TRAIT:
        return edit->trait == TRAIT_IDIOM
                   ? parse_idiom_answer(value, &edit->number, why)
                   : trait_parse(model, edit->trait, value, patcher->at, &edit->value, why);
    }
    return false;
}

static const Edit *parse_edit(Patcher *patcher, char *row[], bool of_class)
{
#define AS_NAME(constant, name, ...) name,
    /* In the order of EditKind; a class has only those before "class". */
    static const char *const fields[] = {
        "latency", "latencies", "uops", "resources", "advances", "class", OPCODE_TRAITS(AS_NAME)};
    struct ModelStore *store = patcher->model->store;
    const int field = find_name(row[PATCH_FIELD], fields, of_class ? EDIT_CLASS : COUNT(fields),
                                of_class ? "class field" : "opcode field", &patcher->why);

    if (field < 0)
        return NULL;
    Edit *edit = arena_alloc(&store->arena, 1, sizeof *edit);
    edit->layer = store->nlayers;
    edit->order = store->nedits++;
    edit->kind = field < EDIT_TRAIT ? (EditKind)field : EDIT_TRAIT;
    edit->trait = (Trait)(field - (int)edit->kind);
    if (of_class && *row[PATCH_WHEN] &&
        (strncmp(row[PATCH_WHEN], "class=", 6) != 0 || strchr(row[PATCH_WHEN], ' '))) {
        buf_puts(&patcher->why, "the only condition on a class is class=NUMBER");
        return NULL;
    }
    const bool parsed =
        parse_edit_value(patcher, edit, row[PATCH_VALUE]) &&
        condition_parse(patcher->model->isa, &store->arena,
                        arena_strdup(&store->arena, row[PATCH_WHEN]), &edit->when, &patcher->why);
    return parsed ? edit : NULL;
}

static bool patch_class(Patcher *patcher, char *row[])
{
    struct ModelStore *store = patcher->model->store;
    const Edit *edit = parse_edit(patcher, row, true);

    for (const char *name; edit && (name = next_word(&row[PATCH_NAME], " "));) {
        if (!patcher->shipped && !need_class(patcher, name))
            return false;
        append_named(&store->arena, &store->class_edits, name, edit);
    }
    return edit != NULL;
}

static bool matches_an_opcode(const Isa *isa, const char *pattern, size_t literal)
{
    char name[256];
    size_t length;

    snprintf(name, sizeof name, "%.*s", (int)literal, pattern);
    Cursor cursor = table_scan(isa_opcode_table(isa), name);
    for (const char *row; (row = cursor_line(&cursor, &length));) {
        const char *tab = memchr(row, '\t', length);
        length = tab && tab - row < (ptrdiff_t)sizeof name ? (size_t)(tab - row) : 0;
        memcpy(name, row, length);
        name[length] = '\0';
        if (fnmatch(pattern, name, 0) == 0)
            return true;
    }
    return false;
}

static bool patch_opcode(Patcher *patcher, char *row[])
{
    struct ModelStore *store = patcher->model->store;
    Isa *isa = patcher->model->isa;
    const Edit *edit = parse_edit(patcher, row, false);

    for (const char *name; edit && (name = next_word(&row[PATCH_NAME], " "));) {
        const size_t literal = strcspn(name, "*?[\\");
        if (!patcher->shipped && !(name[literal] ? matches_an_opcode(isa, name, literal)
                                                 : !!isa_find_opcode(isa, name))) {
            buf_printf(&patcher->why, "unknown opcode \"%s\"", name);
            isa_suggest_opcode(isa, name, &patcher->why);
            return false;
        }
        if (name[literal])
            append_edit(&store->arena, &store->pattern_edits,
                        (EditLink){edit, arena_strdup(&store->arena, name), literal, NULL});
        else
            append_named(&store->arena, &store->opcode_edits, name, edit);
    }
    return edit != NULL;
}

/* The value is a number of units, or the members of a group. */
static bool add_resource(Model *model, const char *name, char *value, Buf *why)
{
    int64_t units = 0;

    if (model_find_resource(model, name) >= 0 || model->nresources == RESOURCE_LIMIT) {
        buf_printf(why, "cannot add %s: it exists, or the model has %d resources", name,
                   RESOURCE_LIMIT);
        return false;
    }
    Resource *added = &model->resources[model->nresources];
    *added =
        (Resource){.name = arena_strdup(&model->store->arena, name), .buffer = -1, .super = -1};
    if (*value > '9' ? !model_set_members(model, added, value, why)
                     : !parse_bounded(value, 1, UNIT_LIMIT, &units, why))
        return false;
    added->units =
        added->members ? (unsigned)__builtin_popcountll(added->members) : (unsigned)units;
    model->nresources++;
    return true;
}

static bool patch_resource(Patcher *patcher, char *row[])
{
    enum { UNITS, BUFFER, ADD, ROLES };
    static const char *const fields[] = {"units", "buffer", "add", "roles"};
    Model *model = patcher->model;
    Buf *why = &patcher->why;
    const int field = find_name(row[PATCH_FIELD], fields, COUNT(fields), "resource field", why);
    int64_t value;

    if (field == ADD)
        return add_resource(model, row[PATCH_NAME], row[PATCH_VALUE], why);
    const int number = field < 0 ? -1 : model_match_resource(model, row[PATCH_NAME], why);
    if (number >= 0 && field == ROLES)
        return parse_word_set(RESOURCE_ROLES, row[PATCH_VALUE], &model->resources[number].roles,
                              why);
    if (number < 0 || !parse_bounded(row[PATCH_VALUE], field == UNITS ? 1 : -1,
                                     field == UNITS ? UNIT_LIMIT : BUFFER_LIMIT, &value, why))
        return false;
    Resource *resource = &model->resources[number];
    if (field == BUFFER) {
        resource->buffer = (int)value;
    } else if (resource->members) {
        buf_printf(why, "%s is a group; set the units of one of its members", resource->name);
        return false;
    } else {
        resource->units = (unsigned)value;
    }
    return true;
}

/* The name is relative to the including file. */
static bool include_patch(Patcher *patcher, const char *from, const char *name)
{
    const char *slash = *name == '/' ? NULL : strrchr(from, '/');
    Buf path = {0};

    buf_printf(&path, "%.*s%s", slash ? (int)(slash - from + 1) : 0, from, name);
    const bool readable = patcher->files < INCLUDE_LIMIT && access(path.data, R_OK) == 0;
    if (readable)
        read_patch(patcher, path.data);
    else if (patcher->files < INCLUDE_LIMIT)
        buf_printf(&patcher->why, "cannot read %s", path.data);
    else
        buf_printf(&patcher->why, "more than %d files are included; is there a cycle?",
                   INCLUDE_LIMIT);
    buf_free(&path);
    return readable;
}

static const char *row_fault(char *row[], int kind)
{
    if (kind == PROCESSOR && *row[PATCH_NAME] && !*row[PATCH_VALUE])
        return "a processor row has an empty name: put two tabs before its field";
    if (kind != PROCESSOR && !*row[PATCH_NAME])
        return "the name is missing";
    if (kind < PROCESSOR && !*row[PATCH_VALUE])
        return "the value is missing; an empty list is written none";
    if (kind > OPCODE && *row[PATCH_WHEN])
        return "only a class or an opcode takes a condition";
    return NULL;
}

static bool apply_row(Patcher *patcher, char *row[], const char *path)
{
    static const char *const kinds[] = {"class", "opcode", "resource", "processor", "include"};
    const int kind = find_name(row[PATCH_KIND], kinds, COUNT(kinds), "kind", &patcher->why);

    if (kind < 0)
        return false;
    const char *fault = row_fault(row, kind);
    if (fault) {
        buf_puts(&patcher->why, fault);
        return false;
    }
    switch (kind) {
    case CLASS:
        return patch_class(patcher, row);
    case OPCODE:
        return patch_opcode(patcher, row);
    case RESOURCE:
        return patch_resource(patcher, row);
    case PROCESSOR:
        if (!strcasecmp(row[PATCH_FIELD], "prefix_bytes"))
            return parse_prefix_bytes(patcher->model, row[PATCH_VALUE], &patcher->why);
        return model_set_param(patcher->model, row[PATCH_FIELD], row[PATCH_VALUE], &patcher->why);
    default:
        return include_patch(patcher, path, row[PATCH_NAME]);
    }
}

/* A row is for the CPUs that it names, and for those that borrow their models. */
static bool is_for_cpu(Patcher *patcher, char *cpus, Place at)
{
    bool named = !*cpus;

    for (const char *cpu; (cpu = next_word(&cpus, " ,"));) {
        if (!strcasecmp(cpu, patcher->model->cpu) || !strcasecmp(cpu, patcher->model->name)) {
            named = true;
        } else if (!patcher->shipped && !map_find(&patcher->known_cpus, cpu, strlen(cpu))) {
            Model *other = model_open(cpu, NULL, &patcher->why);
            if (!other)
                die_at(at, "%s", buf_text(&patcher->why));
            model_close(other);
            map_intern(&patcher->known_cpus, cpu);
        }
    }
    return named;
}

static bool is_wanted(const Patcher *patcher, const char *field)
{
    for (const char *const *wanted = patcher->fields; wanted && *wanted; wanted++)
        if (!strcasecmp(*wanted, field))
            return true;
    return !patcher->fields || !*field;
}

static void read_patch(Patcher *patcher, const char *path)
{
    PatchFile file;

    patcher->files++;
    patch_file_open(&file, path);
    while (patch_file_row(&file)) {
        patcher->at = file.lines.at;
        if (!is_wanted(patcher, file.row[PATCH_FIELD]) ||
            !is_for_cpu(patcher, file.row[PATCH_CPU], file.lines.at))
            patcher->skipped++;
        else if (apply_row(patcher, file.row, path))
            patcher->applied++;
        else
            die_at(file.lines.at, "%s", buf_text(&patcher->why));
    }
}

void model_patch(Model *model, const char *path)
{
    Patcher patcher = {.model = model};

    read_patch(&patcher, path);
    model->store->nlayers++;
    if (patcher.skipped && !patcher.applied)
        warn_at((Place){path, 0}, "no row is for %s", model->cpu);
    map_free(&patcher.known_cpus);
}

/* The patch of the CPU, else that of its model, else that of its architecture. */
void model_patch_shipped(Model *model)
{
    const char *const names[] = {model->cpu, model->name, isa_name(model->isa)};
    Patcher patcher = {.model = model, .shipped = true};
    Buf path = {0};

    for (size_t i = 0; i < COUNT(names) && !patcher.files; i++) {
        buf_clear(&path);
        buf_printf(&path, "%s/patches/%s.tsv", models_folder(), names[i]);
        if (access(path.data, F_OK) == 0)
            read_patch(&patcher, path.data);
    }
    model->store->nlayers++;
    buf_free(&path);
}

void model_patch_facts(Model *model, const char *const fields[])
{
    Patcher patcher = {.model = model, .shipped = true, .fields = fields};
    Buf path = {0};

    buf_printf(&path, "%s/patches/%s.tsv", models_folder(), isa_name(model->isa));
    if (access(path.data, F_OK) == 0)
        read_patch(&patcher, path.data);
    model->store->nlayers++;
    buf_free(&path);
}
