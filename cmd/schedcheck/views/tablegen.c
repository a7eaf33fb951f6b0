/* The proposal as TableGen: a write and an InstRW for each set of opcodes that end up alike. */
#include "views.h"

#include <math.h>

/* LLVM has only whole latencies. */
static bool same_costs(const Costs *a, const Costs *b)
{
    return lround(a->latency) == lround(b->latency) && costs_equal(FIELD_UOPS, a, b) &&
           costs_equal(FIELD_RESOURCES, a, b);
}

static bool leads_its_set(const Samples *first, const Samples *samples)
{
    while (!same_costs(&first->patched, &samples->patched))
        first = first->next;
    return first == samples;
}

static void put_comment(const Samples *leader)
{
    const ClassEntry *entry = leader->entry;
    bool variant = false;

    for (const Samples *other = leader; other; other = other->next)
        variant |= other->variant && same_costs(&other->patched, &leader->patched);
    printf("// %s, class %s\n", entry->model->cpu, entry->class->name);
    printf("// Was: latency %ld, micro-ops %d, resources %s\n", lround(entry->costs.latency),
           entry->costs.uops, *entry->text.resources ? entry->text.resources : "none");
    if (variant)
        puts("// The class depends on the operands: put this write into its SchedWriteVariant.");
    if (entry->class->nadvances || entry->class->nlatencies > 1)
        puts("// Add the class's other writes and its reads to the InstRW.");
}

static void put_definition(const Samples *leader)
{
    const Model *model = leader->entry->model;
    const Costs *costs = &leader->patched;
    Buf name = {0}, resources = {0}, cycles = {0};

    for (size_t i = 0; i < model->nresources; i++) {
        if (costs->cycles[i] > 0) {
            buf_printf(&resources, "%s%s", cycles.length ? ", " : "", model->resources[i].name);
            buf_printf(&cycles, "%s%d", cycles.length ? ", " : "", costs->cycles[i]);
        }
    }
    buf_printf(&name, "Measured%s_%u", leader->opcode->name, leader->entry->class->id);
    printf("def %s : SchedWriteRes<[%s]> {\n  let Latency = %ld;\n  let ReleaseAtCycles = [%s];\n"
           "  let NumMicroOps = %d;\n}\n",
           name.data, buf_text(&resources), lround(costs->latency), buf_text(&cycles), costs->uops);
    printf("def : InstRW<[%s], (instrs\n  %s", buf_text(&name), leader->opcode->name);
    for (const Samples *other = leader->next; other; other = other->next)
        if (same_costs(&other->patched, costs))
            printf(",\n  %s", other->opcode->name);
    puts(")>;");
    buf_free(&name);
    buf_free(&resources);
    buf_free(&cycles);
}

void show_tablegen(const Findings *findings)
{
    puts("// Proposed by schedcheck. It lists only opcodes that the input names.");
    for (size_t i = 0; i < findings->evidence.nclasses; i++) {
        const Samples *first = findings->evidence.classes[i];
        for (const Samples *samples = first; samples; samples = samples->next) {
            if (same_costs(&samples->patched, &samples->entry->costs) ||
                !leads_its_set(first, samples))
                continue;
            putchar('\n');
            put_comment(samples);
            put_definition(samples);
        }
    }
}
