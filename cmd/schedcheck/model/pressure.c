#include "pressure.h"

#include <math.h>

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
static void charge_with_supers(const Model *model, int resource, int cycles,
                               double pressure[RESOURCE_LIMIT])
{
    for (size_t depth = 0; resource >= 0 && depth < model->nresources; depth++) {
        pressure[resource] += cycles;
        resource = model->resources[resource].super;
    }
}

void idealize_pressure(const Model *model, const int own[RESOURCE_LIMIT],
                       double pressure[RESOURCE_LIMIT])
{
    uint64_t groups = 0;

    for (size_t i = 0; i < model->nresources; i++)
        pressure[i] = 0;
    for (size_t i = 0; i < model->nresources; i++) {
        if (own[i] > 0 && model->resources[i].members)
            groups |= UINT64_C(1) << i;
        else if (own[i] > 0)
            charge_with_supers(model, (int)i, own[i], pressure);
    }
    for (unsigned width = 0; groups; width++) {
        for (uint64_t rest = groups; rest;) {
            const size_t group = take_resource(&rest);
            if (model->resources[group].units == width) {
                fill_members(model, model->resources[group].members, own[group], pressure);
                groups &= ~(UINT64_C(1) << group);
            }
        }
    }
    for (size_t i = 0; i < model->nresources; i++)
        for (uint64_t rest = model->resources[i].members; rest;)
            pressure[i] += pressure[take_resource(&rest)];
}

double resource_load(const Model *model, const int own[RESOURCE_LIMIT], size_t resource)
{
    double cycles = 0;

    for (size_t used = 0; used < model->nresources; used++)
        if (own[used] > 0 && resource_contains(model, resource, used))
            cycles += own[used];
    return cycles / model->resources[resource].units;
}

double rthroughput_of_cycles(const Model *model, const int own[RESOURCE_LIMIT])
{
    double cycles[RESOURCE_LIMIT] = {0}, busiest = 0;

    for (size_t used = 0; used < model->nresources; used++)
        for (size_t i = 0; own[used] > 0 && i < model->nresources; i++)
            cycles[i] += resource_contains(model, i, used) ? own[used] : 0;
    for (size_t i = 0; i < model->nresources; i++)
        busiest = fmax(busiest, cycles[i] / model->resources[i].units);
    return busiest;
}
