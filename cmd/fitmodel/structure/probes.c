#include "structure.h"

#include "lib/isa/hints.h"
#include "lib/text.h"

#include <stdlib.h>

static void note_origin(Probes *probes, const char **origin, const char *name)
{
    if (!*origin)
        *origin = arena_strdup(&probes->arena, name);
    else if (strcmp(*origin, name) != 0)
        *origin = "";
}

bool probes_take(void *context, const PointRow *row)
{
    Probes *probes = context;
    TimedProbe probe = {0};
    size_t length;

    note_origin(probes, &probes->machine, row->machine);
    note_origin(probes, &probes->cpu, row->cpu);
    if (strcmp(row->mode, "structure") != 0)
        return false;
    if (!parse_real(row->value, &probe.cycles) || !isfinite(probe.cycles) || probe.cycles <= 0 ||
        !parse_real(row->amount, &probe.amount) ||
        !hint_int(row->setup, "offset", 0, INT16_MAX, &probe.offset)) {
        probes->nfailed++;
        return true;
    }
    ProbeList *list = hint_find(row->setup, "trips", &length) ? &probes->sweeps : &probes->loops;
    probe.name = arena_strdup(&probes->arena, row->probe);
    probe.snippet = arena_strdup(&probes->arena, row->snippet);
    PUSH(list->items, list->count, probe);
    return true;
}

void probes_free(Probes *probes)
{
    free(probes->sweeps.items);
    free(probes->loops.items);
    arena_free(&probes->arena);
}
