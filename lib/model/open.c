/* Opens a model by the name that a user gives, which may be "native". */
#include "lib/model/host.h"
#include "lib/model/store.h"

#include <stdlib.h>
#include <strings.h>

static bool is_native(const char *cpu)
{
    return !strcasecmp(cpu, "native");
}

Model *model_open(const char *cpu, const char *arch, Buf *why)
{
    SCOPED(arena_free) Arena arena = {0};

    return model_open_tables(is_native(cpu) ? host_cpu(CPUINFO, &arena) : cpu, arch, false, true,
                             why);
}

/* NULL unless one was saved on this CPU, with this microcode. */
static Model *open_saved_core(const char *host, const char *arch, Arena *arena)
{
    const char *identity = host_identity(CPUINFO, arena);
    SCOPED(buf_free) Buf path = {0}, why = {0};
    Lineage lineage;

    if (!host_saved_core(identity, &path) ||
        !lineage_find(path.data, arch, true, arena, &lineage, &why))
        return NULL;
    if (!lineage.machine || strcmp(lineage.machine, identity) != 0) {
        warn_at((Place){path.data, 0},
                "not used, since it was made on other microcode; run `snippets | measure | "
                "fitmodel -w` again, or delete it");
        return NULL;
    }
    Model *model = core_open(path.data, arch, true, &why);
    if (model) {
        model->cpu = model->core = model->name = "native";
        model->hardware = arena_strdup(&model->store->arena, host);
    }
    return model;
}

Model *model_open_core(const char *cpu, const char *arch, bool fitted, Buf *why)
{
    SCOPED(arena_free) Arena arena = {0};
    const char *name = is_native(cpu) ? host_cpu(CPUINFO, &arena) : cpu;
    Model *model = is_native(cpu) && fitted && !getenv(UNFITTED_SETTING)
                       ? open_saved_core(name, arch, &arena)
                       : NULL;

    return model ? model : core_open(name, arch, fitted, why);
}
