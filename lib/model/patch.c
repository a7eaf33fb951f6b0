/* Reads patches, as uopkit-patch(5) defines them. Rows on the processor and its resources take
 * effect at once; those on classes and opcodes are kept as edits until an instruction needs them.
 */
#include "lib/model/patch_file.h"
#include "lib/model/store.h"

#include <strings.h>
#include <unistd.h>

enum { INCLUDE_LIMIT = 64 };
enum { CLASS, OPCODE, RESOURCE, REGISTER_FILE, PROCESSOR, INCLUDE, CORE };

typedef struct {
    Model *model;
    /* A shipped patch may name what an export from another LLVM lacks, and must load at once,
     * so its classes and opcodes are not looked up. */
    bool shipped;
    const char *const *fields; /* the only ones to apply, or NULL for all */
    bool in_heading;           /* the file is a core, and has had only core rows so far */
    unsigned files;
    RowPlace from;           /* the row in hand */
    size_t applied, skipped; /* rows */
    Map known_cpus;
} Patcher;

typedef struct UserRow {
    const char *fields[PATCH_COLUMNS];
    Place at;
    uint32_t layer;
} UserRow;

static void read_patch(Patcher *patcher, const char *path);

static void append_edit(Arena *arena, EditList *list, const Edit *edit, const Pattern *pattern)
{
    EditLink *link = arena_copy(arena, &(EditLink){edit, pattern, NULL}, sizeof *link);

    *(list->last ? &list->last->next : &list->first) = link;
    list->last = link;
}

static void append_named(Arena *arena, Map *map, const char *name, const Edit *edit)
{
    append_edit(arena, map_object(map, TEXT_KEY(name), sizeof(EditList)), edit, NULL);
}

static const Edit *parse_edit(const Patcher *patcher, char *row[], bool of_class)
{
#define AS_NAME(constant, name, ...) name,
    /* In the order of EditKind; a class has only those before "class". */
    static const char *const fields[] = {"latency",  "latencies", "uops",  "resources",
                                         "advances", "passes",    "class", OPCODE_TRAITS(AS_NAME)};
    struct ModelStore *store = patcher->model->store;
    const int field =
        need_name(patcher->from, row[PATCH_FIELD], fields, of_class ? EDIT_CLASS : COUNT(fields),
                  of_class ? "class field" : "opcode field");
    Edit *edit = arena_alloc(&store->arena, 1, sizeof *edit);

    edit->layer = store->nlayers;
    edit->order = store->nedits++;
    edit->kind = field < EDIT_TRAIT ? (EditKind)field : EDIT_TRAIT;
    edit->trait = (Trait)(field - (int)edit->kind);
    if (of_class && *row[PATCH_WHEN] &&
        (!past_prefix(row[PATCH_WHEN], "class=") || strchr(row[PATCH_WHEN], ' ')))
        REJECT(patcher->from, "the only condition on a class is class=NUMBER");
    edit->shipped = patcher->shipped;
    if (edit->kind == EDIT_TRAIT)
        edit->value = trait_parse(patcher->model, patcher->from, edit->trait, row[PATCH_VALUE]);
    else
        class_parse_edit(patcher->model, patcher->from, row[PATCH_VALUE], edit);
    edit->when = parse_condition(patcher->model->isa, &store->arena, patcher->from,
                                 arena_strdup(&store->arena, row[PATCH_WHEN]));
    return edit;
}

static void patch_class(const Patcher *patcher, char *row[])
{
    struct ModelStore *store = patcher->model->store;
    const Edit *edit = parse_edit(patcher, row, true);

    for (const char *name; (name = next_word(&row[PATCH_NAME], " "));) {
        if (!patcher->shipped)
            model_need_class(patcher->model, patcher->from, name);
        append_named(&store->arena, &store->class_edits, name, edit);
    }
}

static bool matches_an_opcode(const Isa *isa, Pattern pattern)
{
    char name[256];
    size_t length;

    snprintf(name, sizeof name, "%.*s", (int)pattern.literal, pattern.text);
    Cursor cursor = table_scan(isa_opcode_table(isa), name);
    for (const char *row; (row = cursor_line(&cursor, &length));) {
        const char *tab = memchr(row, '\t', length);
        length = tab && tab - row < (ptrdiff_t)sizeof name ? (size_t)(tab - row) : 0;
        memcpy(name, row, length);
        name[length] = '\0';
        if (pattern_matches(&pattern, name))
            return true;
    }
    return false;
}

static void patch_opcode(const Patcher *patcher, char *row[])
{
    struct ModelStore *store = patcher->model->store;
    Isa *isa = patcher->model->isa;
    const Edit *edit = parse_edit(patcher, row, false);
    Buf hint = {0};

    for (const char *name; (name = next_word(&row[PATCH_NAME], " "));) {
        if (!patcher->shipped && !matches_an_opcode(isa, pattern_of(name))) {
            isa_suggest_opcode(isa, name, &hint);
            REJECT(patcher->from, "unknown opcode \"%s\"%s", name, buf_text(&hint));
        }
        if (strpbrk(name, "*?[\\")) {
            const Pattern pattern = pattern_of(arena_strdup(&store->arena, name));
            append_edit(&store->arena, &store->pattern_edits, edit,
                        arena_copy(&store->arena, &pattern, sizeof pattern));
        } else {
            append_named(&store->arena, &store->opcode_edits, name, edit);
        }
    }
}

/* The name is relative to the including file. */
static void include_patch(Patcher *patcher, const char *name)
{
    const char *from = patcher->from.at.file, *slash = *name == '/' ? NULL : strrchr(from, '/');
    SCOPED(buf_free) Buf path = {0};

    buf_add(&path, from, slash ? (size_t)(slash - from + 1) : 0);
    buf_puts(&path, name);
    if (patcher->files >= INCLUDE_LIMIT)
        REJECT(patcher->from, "more than %d files are included; is there a cycle?", INCLUDE_LIMIT);
    if (access(path.data, R_OK) != 0)
        REJECT(patcher->from, "cannot read %s", path.data);
    read_patch(patcher, path.data);
}

static const char *row_fault(char *row[], int kind)
{
    if (kind == CORE)
        return "core rows come first in the file of a core, which -m selects";
    if (kind == PROCESSOR && *row[PATCH_NAME] && !*row[PATCH_VALUE])
        return "a processor row has an empty name: put two tabs before its field";
    if (kind != PROCESSOR && !*row[PATCH_NAME])
        return "the name is missing";
    if (kind < PROCESSOR && !*row[PATCH_VALUE] && strcasecmp(row[PATCH_FIELD], "remove") != 0)
        return "the value is missing; an empty list is written none";
    if (kind > OPCODE && *row[PATCH_WHEN])
        return "only a class or an opcode takes a condition";
    return NULL;
}

static void apply_row(Patcher *patcher, char *row[])
{
    static const char *const kinds[] = {"class",     "opcode",  "resource", "register_file",
                                        "processor", "include", "core"};
    const int kind = need_name(patcher->from, row[PATCH_KIND], kinds, COUNT(kinds), "kind");
    const char *fault = row_fault(row, kind);

    patcher->in_heading &= kind == CORE;
    if (patcher->in_heading || (kind == CORE && !strcasecmp(row[PATCH_FIELD], "checked")))
        return; /* lineage.c reads these */
    if (fault)
        REJECT(patcher->from, "%s", fault);
    if (kind == CLASS)
        patch_class(patcher, row);
    else if (kind == OPCODE)
        patch_opcode(patcher, row);
    else if (kind == RESOURCE)
        patch_resource(patcher->model, patcher->from, row[PATCH_NAME], row[PATCH_FIELD],
                       row[PATCH_VALUE]);
    else if (kind == REGISTER_FILE)
        patch_register_file(patcher->model, patcher->from, row[PATCH_NAME], row[PATCH_FIELD],
                            row[PATCH_VALUE]);
    else if (kind == INCLUDE)
        include_patch(patcher, row[PATCH_NAME]);
    else if (!strcasecmp(row[PATCH_FIELD], "prefix_bytes"))
        parse_prefix_bytes(patcher->model, patcher->from, row[PATCH_VALUE]);
    else
        model_set_param(patcher->model, patcher->from, row[PATCH_FIELD], row[PATCH_VALUE]);
}

static bool derives_from(const Model *model, const char *cpu)
{
    const Lineage *lineage =
        &(model->store->replaced ? model->store->replaced : model)->store->lineage;

    for (size_t i = 0; i < lineage->nnames; i++)
        if (!strcasecmp(cpu, lineage->names[i]))
            return true;
    return !strcasecmp(cpu, lineage->llvm.model);
}

/* A row is for the CPUs that it names, and for those that borrow their models. */
static bool is_for_cpu(Patcher *patcher, char *cpus)
{
    bool named = !*cpus;
    Buf why = {0};
    Lineage other;

    for (const char *cpu; (cpu = next_word(&cpus, " ,"));) {
        if (derives_from(patcher->model, cpu))
            named = true;
        else if (!patcher->shipped && map_is_new(&patcher->known_cpus, TEXT_KEY(cpu)) &&
                 !lineage_find(cpu, NULL, false, &patcher->model->store->arena, &other, &why))
            REJECT(patcher->from, "%s", buf_text(&why));
    }
    return named;
}

static bool has_resources(const Model *model, const char *list)
{
    char name[NEAREST_NAME_SIZE];

    for (list += strspn(list, "+ "); *list; list += strspn(list, " ")) {
        snprintf(name, sizeof name, "%.*s", (int)strcspn(list, "= "), list);
        if (*name > '9' || *name == '*')
            if (strcmp(name, "none") != 0 && !resources_matching(model, name))
                return false;
        list += strcspn(list, " ");
    }
    return true;
}

/* Whether the model has the resources, register files and classes that the row needs. */
static bool fits_tables(Model *model, char *const row[])
{
    const char *field = row[PATCH_FIELD], *value = row[PATCH_VALUE];
    const bool of_resource = !strcasecmp(row[PATCH_KIND], "resource");
    const bool adds = !strcasecmp(field, "add");
    bool has_file = adds || strcasecmp(row[PATCH_KIND], "register_file") != 0;

    for (size_t i = 0; i < model->nregister_files; i++)
        has_file |= !strcmp(model->register_files[i].name, row[PATCH_NAME]);
    if (!has_file || (of_resource && !adds && !has_resources(model, row[PATCH_NAME])))
        return false;
    if (!strcasecmp(field, "class"))
        return model_find_class(model, value);
    const bool lists = of_resource
                           ? strcasecmp(field, "rename") != 0 && strcasecmp(field, "roles") != 0
                           : !strcasecmp(field, "resources");
    return !lists || has_resources(model, value);
}

/* False if one of the rows does not fit. The last is only checked. */
static bool replay(Model *model, const UserRow *rows, size_t count)
{
    const uint32_t first_layer = model->store->nlayers;

    for (const UserRow *kept = rows; kept < rows + count; kept++) {
        char *row[PATCH_COLUMNS];

        for (size_t i = 0; i < PATCH_COLUMNS; i++)
            row[i] = arena_strdup(&model->store->arena, kept->fields[i]);
        if (!fits_tables(model, row))
            return false;
        model->store->nlayers = first_layer + kept->layer - rows->layer;
        if (kept + 1 < rows + count)
            apply_row(&(Patcher){.model = model, .from.at = kept->at}, row);
    }
    return true;
}

static void keep_row(struct ModelStore *store, char *const row[], Place at)
{
    UserRow kept = {.at = {arena_strdup(&store->arena, at.file), at.line}, .layer = store->nlayers};

    for (size_t i = 0; i < PATCH_COLUMNS; i++)
        kept.fields[i] = arena_strdup(&store->arena, row[i]);
    PUSH(store->rows, store->nrows, kept);
}

/* Our core may start from other tables than those that LLVM lends to the CPU, and then none of its
 * ports corresponds to one of those. A patch that names them gets the model that it was made for.
 */
static void follow_tables_of_row(const Patcher *patcher, char *const row[])
{
    Model *model = patcher->model;
    struct ModelStore *store = model->store;
    const LlvmCpu *llvm = &store->lineage.llvm;
    Buf why = {0};

    if (store->replaced || !strcmp(llvm->model, store->lineage.tables.model) ||
        !strcasecmp(row[PATCH_KIND], "include") || !strcasecmp(row[PATCH_KIND], "core"))
        return;
    keep_row(store, row, patcher->from.at);
    if (fits_tables(model, row) || (store->exported && fits_tables(store->exported, row)))
        return;
    Model *other = core_open(llvm->model, llvm->arch, true, &why);
    if (!other || !replay(other, store->rows, store->nrows)) {
        model_close(other);
        return;
    }
    warn_at(patcher->from.at, "the patch is for the ports of %s, so %s borrows that model",
            other->name, model->cpu);
    const Model ours = *model;
    *model = *other;
    *other = ours;
    model->cpu = ours.cpu;
    model->core = ours.core;
    model->hardware = ours.hardware;
    model->checked = false;
    model->store->replaced = other;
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
    const bool other_tables = patcher->shipped && !models_are_shipped();
    PatchFile file;

    patcher->files++;
    patch_file_open(&file, path);
    while (patch_file_row(&file)) {
        patcher->from.at = file.lines.at;
        if (!is_wanted(patcher, file.row[PATCH_FIELD]) ||
            !is_for_cpu(patcher, file.row[PATCH_CPU])) {
            patcher->skipped++;
        } else if (other_tables && !fits_tables(patcher->model, file.row)) {
            patcher->model->store->nunfit++;
        } else {
            if (!patcher->shipped)
                follow_tables_of_row(patcher, file.row);
            apply_row(patcher, file.row);
            patcher->applied++;
        }
    }
}

/* A patch with the files that it includes. */
static void read_layer(Patcher patcher, const char *path)
{
    read_patch(&patcher, path);
    patcher.model->store->nlayers++;
    if (patcher.skipped && !patcher.applied && !patcher.shipped)
        warn_at((Place){path, 0}, "no row is for %s", patcher.model->cpu);
    map_free(&patcher.known_cpus);
}

void model_patch(Model *model, const char *path)
{
    read_layer((Patcher){.model = model}, path);
}

void model_patch_facts(Model *model, const char *const fields[])
{
    SCOPED(buf_free) Buf path = {0};

    if (table_path(&path, "patches", isa_name(model->isa)))
        read_layer((Patcher){.model = model, .shipped = true, .fields = fields}, path.data);
}

Model *core_open(const char *cpu, const char *arch, bool fitted, Buf *why)
{
    Model *model = model_open_tables(cpu, arch, fitted, false, why);

    if (!model)
        return NULL;
    const Lineage *lineage = &model->store->lineage;
    for (size_t i = lineage->nfiles; i-- > 0;) {
        const CoreFile *file = &lineage->files[i];
        read_layer((Patcher){.model = model, .shipped = file->shipped, .in_heading = true},
                   file->path);
        if (file->shipped)
            model->store->nshipped = model->nresources;
    }
    if (model->store->nunfit)
        warn_at(NOWHERE,
                "%zu rows of the core %s are left out, since the tables in %s lack what they name",
                model->store->nunfit, model->name, models_folder());
    return model;
}
