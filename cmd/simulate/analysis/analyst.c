#include "analyst.h"

#include <stdlib.h>

Analyst *analyst_new(const Effects *effects, Engine *engine, const Plan *plan, const Bounds *bounds)
{
    Machine *machine = effects->machine;
    Analyst *analyst = xcalloc(1, sizeof *analyst);

    analyst->machine = machine;
    analyst->engine = engine;
    analyst->plan = plan;
    analyst->effects = machine->as_llvm ? NULL : effects;
    analyst->bounds = bounds;
    analyst->extensions = extensions_open(machine->model->isa, machine->model->hardware);
    return analyst;
}

void analyst_free(Analyst *analyst)
{
    for (size_t i = 0; i < VARIANT_COUNT; i++) {
        if (analyst->variants[i]) {
            machine_free(analyst->variants[i]->machine);
            effects_free(analyst->variants[i]);
        }
    }
    free(analyst->trial.instructions);
    plan_free(&analyst->trial.own);
    graph_free(&analyst->trial.bounds.graph);
    arena_free(&analyst->trial.arena);
    free(analyst->glossary);
    buf_free(&analyst->last_labels);
    arena_free(&analyst->arena);
    extensions_close(analyst->extensions);
    free(analyst);
}

Buf *findings_add(Findings *findings, const char *kind, size_t instruction, int resource,
                  double cycles)
{
    const Finding finding = {kind, instruction, resource, cycles, {0}};
    size_t at = findings->count;

    PUSH(findings->list, findings->count, finding);
    for (; at && findings->list[at - 1].cycles > cycles; at--)
        findings->list[at] = findings->list[at - 1];
    findings->list[at] = finding;
    return &findings->list[at].text;
}

void findings_free(Findings *findings)
{
    for (size_t i = 0; i < findings->count; i++)
        buf_free(&findings->list[i].text);
    free(findings->list);
}
