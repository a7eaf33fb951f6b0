#include "counters.h"

#include "lib/model/resource.h"
#include "lib/text.h"

#include <math.h>

static const char ALL_MICRO_OPS[] = "NumMicroOps";

/* counters.tsv has the counters of llvm-exegesis that are not the cycles of their namesakes. */
static bool find_listed(const Model *model, const Table *listed, Counter *counter, Arena *arena)
{
    static const char *const kinds[] = {"cycles", "micro-ops", "instructions", "confined",
                                        "nothing"};
    enum { NAME, COUNTS, RESOURCES, NFIELDS };
    Cursor row = table_find(listed, counter->name);
    char *fields[NFIELDS];
    uint64_t resources = 0;

    if (!cursor_next(&row, arena, fields, NFIELDS))
        return false;
    for (const char *name; (name = next_word(&fields[RESOURCES], " "));) {
        const int resource = model_find_resource(model, name);
        if (resource < 0)
            return false;
        resources |= UINT64_C(1) << resource;
    }
    const int kind = find_name(kinds, COUNT(kinds), fields[COUNTS]);
    if (kind < 0)
        die_at(cursor_place(&row), "unknown word \"%s\"", fields[COUNTS]);
    counter->kind = (CounterKind)kind;
    counter->resources = resources;
    return true;
}

static Counter find_counter(const Model *model, const Table *listed, const char *name, Arena *arena)
{
    Counter counter = {name, COUNTS_UNKNOWN, 0};
    int64_t number;

    if (!strcmp(name, ALL_MICRO_OPS))
        return (Counter){name, COUNTS_ALL_MICRO_OPS, 0};
    if (listed->data && find_listed(model, listed, &counter, arena))
        return counter;
    const char *confined = past_prefix(name, CONFINED_PREFIX);
    /* Files from 2018 give LLVM's number for the resource, which counts from 1. */
    const int resource = parse_int(name, 1, (int64_t)model->nresources, &number)
                             ? (int)number - 1
                             : model_find_resource(model, confined ? confined : name);
    return resource < 0 ? counter
                        : (Counter){name, confined ? COUNTS_CONFINED : COUNTS_CYCLES,
                                    UINT64_C(1) << resource};
}

static const char *complain(const Model *model, const char *name, Arena *arena)
{
    Nearest nearest = {.word = name};
    SCOPED(buf_free) Buf text = {0};

    nearest_offer(&nearest, ALL_MICRO_OPS, strlen(ALL_MICRO_OPS));
    for (size_t i = 0; i < model->nresources; i++)
        nearest_offer(&nearest, model->resources[i].name, strlen(model->resources[i].name));
    buf_printf(&text, "%s has no resource for the counter %s", model->cpu, name);
    nearest_suggest(&nearest, &text);
    return arena_strdup(arena, text.data);
}

Counters *counters_match(const Model *model, const char *names, Arena *arena)
{
    Counters *counters = arena_alloc(arena, 1, sizeof *counters);
    char *rest = arena_strdup(arena, names);
    SCOPED(table_close) Table listed = {0};

    if (table_exists(".", "counters"))
        table_open(&listed, ".", "counters", "counter\tcounts\tresources");
    for (const char *name; counters->count < COUNTER_LIMIT && (name = next_word(&rest, " "));) {
        const Counter counter = find_counter(model, &listed, name, arena);
        if (counter.kind == COUNTS_UNKNOWN && !counters->complaint)
            counters->complaint = complain(model, name, arena);
        counters->can_judge |= counter_is_judged(&counter);
        counters->list[counters->count++] = counter;
    }
    return counters;
}

/* As water finds its level: members that stand above it already get nothing. */
static void fill_members(const Model *model, uint64_t members, double cycles,
                         double pressure[RESOURCE_LIMIT])
{
    double level = 0;

    for (uint64_t before = 0; members != before;) {
        double total = cycles, units = 0;
        before = members;
        for (uint64_t rest = before; rest;) {
            const size_t member = take_resource(&rest);
            total += pressure[member];
            units += model->resources[member].units;
        }
        level = total / units;
        for (uint64_t rest = before; rest;) {
            const size_t member = take_resource(&rest);
            if (pressure[member] > level * model->resources[member].units)
                members &= ~(UINT64_C(1) << member);
        }
    }
    while (members) {
        const size_t member = take_resource(&members);
        pressure[member] = level * model->resources[member].units;
    }
}

/* A resource is busy whenever a part of it is. */
static void charge_with_supers(const Model *model, int resource, double cycles,
                               double pressure[RESOURCE_LIMIT])
{
    for (size_t depth = 0; resource >= 0 && depth < model->nresources; depth++) {
        pressure[resource] += cycles;
        resource = model->resources[resource].super;
    }
}

void idealize_pressure(const Model *model, const Ports *ports, double pressure[RESOURCE_LIMIT])
{
    const Use *const end = ports->uses + ports->count;
    size_t ngroups = 0;

    for (size_t i = 0; i < model->nresources; i++)
        pressure[i] = 0;
    for (const Use *use = ports->uses; use < end; use++) {
        if (model->resources[use->resource].members)
            ngroups++;
        else
            charge_with_supers(model, use->resource, use->cycles, pressure);
    }
    for (unsigned width = 0; ngroups; width++) {
        for (const Use *use = ports->uses; use < end; use++) {
            const Resource *group = &model->resources[use->resource];
            if (group->members && group->units == width) {
                fill_members(model, group->members, use->cycles, pressure);
                ngroups--;
            }
        }
    }
    for (size_t i = 0; i < model->nresources; i++)
        for (uint64_t rest = model->resources[i].members; rest;)
            pressure[i] += pressure[take_resource(&rest)];
}

void counters_expect(const Counters *counters, const Model *model, const Ports *ports,
                     double expected[COUNTER_LIMIT])
{
    double pressure[RESOURCE_LIMIT];

    idealize_pressure(model, ports, pressure);
    for (size_t i = 0; i < counters->count; i++) {
        const CounterKind kind = counters->list[i].kind;
        double cycles = 0;
        for (uint64_t rest = counters->list[i].resources; rest;) {
            const size_t resource = take_resource(&rest);
            cycles +=
                kind == COUNTS_CONFINED ? ports_within(model, ports, resource) : pressure[resource];
        }
        expected[i] = kind == COUNTS_ALL_MICRO_OPS  ? ports->uops
                      : kind == COUNTS_MICRO_OPS    ? fmin(cycles, ports->uops)
                      : kind == COUNTS_INSTRUCTIONS ? fmin(cycles, 1)
                                                    : cycles;
    }
}
