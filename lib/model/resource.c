#include "lib/model/resource.h"

#include "lib/model/store.h"

bool resource_contains(const Model *model, size_t outer, size_t inner)
{
    for (int whole = (int)inner; whole >= 0; whole = model->resources[whole].super)
        if ((size_t)whole == outer)
            return true;
    return !(resource_span(model, inner) & ~model->resources[outer].members);
}

int model_find_resource(const Model *model, const char *name)
{
    for (size_t i = 0; i < model->nresources; i++)
        if (!strcmp(model->resources[i].name, name))
            return (int)i;
    return -1;
}

bool model_has_own_ports(const Model *model)
{
    const Model *exported = model->store->exported;

    for (size_t i = 0; exported && i < exported->nresources; i++)
        if (model_find_resource(model, exported->resources[i].name) < 0)
            return true;
    return false;
}

uint64_t resources_matching(const Model *model, const char *text)
{
    const Pattern pattern = pattern_of(text);
    uint64_t set = 0;

    for (size_t i = 0; i < model->nresources; i++)
        set |= (uint64_t)pattern_matches(&pattern, model->resources[i].name) << i;
    return set;
}

/* The one resource that a name or a pattern matches, or -1. */
static int match_resource(const Model *model, RowPlace from, const char *name)
{
    int found = model_find_resource(model, name);

    for (uint64_t rest = strpbrk(name, "*?[") ? resources_matching(model, name) : 0; rest;) {
        const size_t i = take_resource(&rest);

        if (found >= 0)
            REJECT(from, "%s matches both %s and %s", name, model->resources[found].name,
                   model->resources[i].name);
        found = (int)i;
    }
    return found;
}

int model_need_resource(Model *model, RowPlace from, const char *name)
{
    const struct ModelStore *store = model->store;
    const char *names[RESOURCE_LIMIT];
    int found = match_resource(model, from, name);

    /* LLVM's name for a resource still serves after a core has renamed or replaced it. */
    if (found < 0 && store->exported && (found = match_resource(store->exported, from, name)) >= 0)
        found = store->heirs[found];
    if (found >= 0)
        return found;
    for (size_t i = 0; i < model->nresources; i++)
        names[i] = model->resources[i].name;
    return need_name(from, name, names, model->nresources, "resource");
}

void model_set_members(Model *model, RowPlace from, Resource *group, char *names)
{
    group->member_names = arena_strdup(&model->store->arena, names);
    for (const char *name; (name = next_word(&names, " "));)
        group->members |= UINT64_C(1) << model_need_resource(model, from, name);
    for (size_t i = 0; i < model->nresources; i++) {
        const Resource *other = &model->resources[i];
        if ((group->members >> i & 1 && other->members) ||
            (group->members && other->members >> (group - model->resources) & 1))
            REJECT(from, "a group cannot be a member of a group");
    }
}
