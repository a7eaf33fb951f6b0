/* The rows of a patch that add, remove or change resources and register files. */
#include "lib/model/resource.h"
#include "lib/model/store.h"

#include <strings.h>

static Resource *new_resource(Model *model, RowPlace from, const char *name)
{
    if (model->nresources == RESOURCE_LIMIT)
        REJECT(from, "cannot add %s: the model has %d resources", name, RESOURCE_LIMIT);
    Resource *added = &model->resources[model->nresources++];
    *added =
        (Resource){.name = arena_strdup(&model->store->arena, name), .buffer = -1, .super = -1};
    return added;
}

/* LLVM's classes are written in terms of its resources, so those are kept before any changes. */
static void keep_exported(Model *model)
{
    struct ModelStore *store = model->store;

    if (store->exported)
        return;
    store->exported = arena_copy(&store->arena, model, sizeof *model);
    store->exported->nresources = store->nexported;
    for (int r = 0; r < RESOURCE_LIMIT; r++)
        store->heirs[r] = r;
}

/* Sets what follows from a group's members. */
static void describe_group(Model *model, Resource *group)
{
    SCOPED(buf_free) Buf names = {0};

    group->units = 0;
    for (uint64_t rest = group->members; rest;) {
        const Resource *member = &model->resources[take_resource(&rest)];
        group->units += member->units;
        for (unsigned i = 0; i < member->units; i++) {
            buf_puts(&names, names.length ? " " : "");
            buf_puts(&names, member->name);
        }
    }
    group->member_names = arena_strdup(&model->store->arena, buf_text(&names));
}

static void describe_groups_of(Model *model, size_t member)
{
    for (size_t r = 0; r < model->nresources; r++)
        if (model->resources[r].members >> member & 1)
            describe_group(model, &model->resources[r]);
}

static void set_members(Model *model, RowPlace from, Resource *group, char *names)
{
    group->members = 0;
    model_set_members(model, from, group, names);
    describe_group(model, group);
}

/* A port that joins a group, and has no scheduler yet, waits in that of the other members. */
static void join_schedulers(Model *model, uint64_t before, uint64_t after)
{
    uint64_t joined = before && (before & after) == before ? after & ~before : 0;

    for (size_t r = 0; r < model->nresources; r++)
        if (model->resources[r].buffer > 0)
            joined &= ~resource_span(model, r);
    for (Resource *group = model->resources; group < model->resources + model->nresources;
         group++) {
        if (joined && group->buffer > 0 && (group->members & before) == before) {
            group->members |= joined;
            describe_group(model, group);
        }
    }
}

/* They join the group, and each group that has all of its members. */
static void add_members(Model *model, RowPlace from, Resource *group, char *names)
{
    const uint64_t before = group->members;

    if (!before)
        REJECT(from, "%s is no group", group->name);
    model_set_members(model, from, group, names);
    for (Resource *wider = model->resources; wider < model->resources + model->nresources;
         wider++) {
        if ((wider->members & before) == before) {
            wider->members |= group->members & ~before;
            describe_group(model, wider);
        }
    }
}

static void check_new_name(const Model *model, RowPlace from, const char *name)
{
    if (model_find_resource(model, name) >= 0 || strpbrk(name, " =*?["))
        REJECT(from, "cannot add %s: it exists, or is no single name", name);
}

/* The value is a number of units, or the members of a group. A user's patch may add what the
 * shipped one has come to add too. */
static void add_resource(Model *model, RowPlace from, const char *name, char *value)
{
    const struct ModelStore *store = model->store;
    const int found = model_find_resource(model, name);
    const bool again = found >= 0 && (size_t)found < store->nshipped &&
                       (store->exported ? model_find_resource(store->exported, name) < 0
                                        : (size_t)found >= store->nexported);

    if (!again)
        check_new_name(model, from, name);
    Resource *added = again ? &model->resources[found] : new_resource(model, from, name);
    if (*value > '9')
        set_members(model, from, added, value);
    else if (!added->members)
        added->units = (unsigned)need_int(from, value, 1, UNIT_LIMIT);
}

static void follow_heir(int *resource, const int heirs[RESOURCE_LIMIT])
{
    if (*resource >= 0)
        *resource = heirs[*resource];
}

/* Whatever names a resource by number learns where it has gone. */
static void renumber(Model *model, const int heirs[RESOURCE_LIMIT])
{
    struct ModelStore *store = model->store;

    for (size_t r = 0; r < model->nresources; r++) {
        Resource *resource = &model->resources[r];
        uint64_t rest = resource->members;
        for (resource->members = 0; rest;)
            resource->members |= UINT64_C(1) << heirs[take_resource(&rest)];
        follow_heir(&resource->super, heirs);
    }
    for (size_t r = 0; r < store->nexported; r++)
        follow_heir(&store->heirs[r], heirs);
    for (Edit *edit = store->resource_edits; edit; edit = edit->previous)
        class_move_uses(model, &edit->part, heirs);
    follow_heir(&model->load_queue, heirs);
    follow_heir(&model->store_queue, heirs);
}

/* Its uses go to the heir, unless that is -1. So do those of a group that it leaves empty. */
static void remove_resource(Model *model, size_t gone, int heir)
{
    uint64_t removed = UINT64_C(1) << gone;
    int heirs[RESOURCE_LIMIT];
    size_t count = 0;

    keep_exported(model);
    for (size_t r = 0; r < model->nresources; r++) {
        Resource *resource = &model->resources[r];
        if (resource->super == (int)gone)
            resource->super = -1;
        if (!(resource->members >> gone & 1))
            continue;
        resource->members &= ~(UINT64_C(1) << gone);
        removed |= (uint64_t)!resource->members << r;
        describe_group(model, resource);
    }
    for (size_t r = 0; r < model->nresources; r++) {
        heirs[r] = removed >> r & 1 ? -1 : (int)count;
        if (heirs[r] >= 0)
            model->resources[count++] = model->resources[r];
    }
    follow_heir(&heir, heirs);
    while (removed)
        heirs[take_resource(&removed)] = heir;
    model->nresources = count;
    renumber(model, heirs);
}

/* The first resource other than `spared` that matches, or -1. */
static int next_match(const Model *model, const char *pattern, const char *spared)
{
    for (uint64_t rest = resources_matching(model, pattern); rest;) {
        const size_t r = take_resource(&rest);
        if (strcmp(model->resources[r].name, spared) != 0)
            return (int)r;
    }
    return -1;
}

static void remove_resources(Model *model, RowPlace from, char *patterns, const char *heir)
{
    const bool has_heir = *heir && strcasecmp(heir, "none") != 0;

    heir = has_heir ? model->resources[model_need_resource(model, from, heir)].name : "";
    for (const char *pattern; (pattern = next_word(&patterns, " "));) {
        if (next_match(model, pattern, heir) < 0 && model_need_resource(model, from, pattern) >= 0)
            REJECT(from, "%s is gone already, or would take its own place", pattern);
        for (int gone; (gone = next_match(model, pattern, heir)) >= 0;)
            remove_resource(model, (size_t)gone, model_find_resource(model, heir));
    }
}

/* Of every resource that matches, or else of the heir of one of LLVM's. */
static void set_roles(Model *model, RowPlace from, const char *pattern, char *words)
{
    uint64_t set = resources_matching(model, pattern);

    if (!set)
        set = UINT64_C(1) << model_need_resource(model, from, pattern);
    const int roles = need_words(from, words, RESOURCE_ROLES);
    while (set)
        model->resources[take_resource(&set)].roles = roles;
}

void patch_resource(Model *model, RowPlace from, char *name, const char *field_name, char *value)
{
    enum { ADD, REMOVE, RENAME, MEMBERS, UNITS, ROLES, BUFFER };
    static const char *const fields[] = {"add",   "remove", "rename", "members",
                                         "units", "roles",  "buffer"};
    const int field = need_name(from, field_name, fields, COUNT(fields), "resource field");

    if (field == ADD)
        add_resource(model, from, name, value);
    if (field == REMOVE)
        remove_resources(model, from, name, value);
    if (field == ROLES)
        set_roles(model, from, name, value);
    if (field <= REMOVE || field == ROLES)
        return;
    const size_t number = (size_t)model_need_resource(model, from, name);
    Resource *resource = &model->resources[number];
    if (field <= MEMBERS)
        keep_exported(model);
    if (field == RENAME) {
        check_new_name(model, from, value);
        resource->name = arena_strdup(&model->store->arena, value);
    } else if (field == MEMBERS && *value == '+') {
        add_members(model, from, resource, value + 1);
    } else if (field == MEMBERS) {
        const uint64_t before = resource->members;
        set_members(model, from, resource, value);
        join_schedulers(model, before, resource->members);
    } else if (field == BUFFER) {
        resource->buffer = (int)need_int(from, value, -1, BUFFER_LIMIT);
    } else if (resource->members) {
        REJECT(from, "%s is a group; set the units of one of its members", resource->name);
    } else {
        resource->units = (unsigned)need_int(from, value, 1, UNIT_LIMIT);
    }
    if (field == RENAME || field == UNITS)
        describe_groups_of(model, number);
}

/* A file without a limit for the registers that match, each with its parts. */
static void add_register_file(Model *model, RowPlace from, const char *name, char *patterns)
{
    Arena *arena = &model->store->arena;
    const size_t nregisters = isa_register_count(model->isa);
    SCOPED(buf_free) Buf ids = {0};

    if (model->nregister_files + 1 == REGISTER_FILE_LIMIT)
        REJECT(from, "a model has at most %d register files", REGISTER_FILE_LIMIT - 1);
    for (const char *word; (word = next_word(&patterns, " "));) {
        const Pattern pattern = pattern_of(word);
        const size_t before = ids.length;
        for (RegId reg = 1; reg < nregisters; reg++)
            if (pattern_matches(&pattern, isa_register(model->isa, reg)->name))
                buf_add(&ids, &reg, sizeof reg);
        if (ids.length == before)
            REJECT(from, "no register matches %s", word);
    }
    const RegisterCost cost = {
        .registers = {arena_copy(arena, ids.data, ids.length), ids.length / sizeof(RegId)},
        .cost = 1};
    model->register_files[model->nregister_files++] =
        (RegisterFile){.name = arena_strdup(arena, name),
                       .ncosts = 1,
                       .costs = arena_copy(arena, &cost, sizeof cost)};
}

void patch_register_file(Model *model, RowPlace from, const char *name, const char *field_name,
                         char *value)
{
    enum { ADD, REMOVE, RENAME, SIZE, MOVES };
    static const char *const fields[] = {"add", "remove", "rename", "size", "moves_per_cycle"};
    const int field = need_name(from, field_name, fields, COUNT(fields), "register_file field");
    const char *names[REGISTER_FILE_LIMIT];

    if (field == ADD) {
        add_register_file(model, from, name, value);
        return;
    }
    for (size_t i = 0; i < model->nregister_files; i++)
        names[i] = model->register_files[i].name;
    const int at = need_name(from, name, names, model->nregister_files, "register file");
    RegisterFile *file = &model->register_files[at];
    if (field == REMOVE)
        memmove(file, file + 1, (--model->nregister_files - (size_t)at) * sizeof *file);
    else if (field == RENAME)
        file->name = arena_strdup(&model->store->arena, value);
    else
        *(field == SIZE ? &file->size : &file->moves_per_cycle) =
            (unsigned)need_int(from, value, 0, UINT16_MAX);
}
