#include "ports.h"

#include "lib/model/resource.h"

#include <math.h>

/* What a change costs when the best is chosen, beside a miss of the throughput by a ratio of e. */
#define MISS_COST 40.0
#define MOVE_COST 0.5     /* other ports */
#define GUESS_COST 1.5    /* and in LLVM's model, where they must be more than a good guess */
#define HOLD_COST 1.0     /* a port held e times as long */
#define TRIM_COST 0.4     /* the other uses cut down */
#define FRACTION_COST 3.6 /* so a fraction of a short use mends only a miss of over 9% */

static unsigned units_in(const Model *model, uint64_t span)
{
    unsigned units = 0;

    while (span)
        units += model->resources[take_resource(&span)].units;
    return units;
}

uint64_t ports_used(const Ports *ports)
{
    uint64_t used = 0;

    for (const Use *use = ports->uses; use < ports->uses + ports->count; use++)
        used |= UINT64_C(1) << use->resource;
    return used;
}

uint64_t ports_behind(const Model *model, uint64_t resources)
{
    uint64_t span = 0;

    while (resources)
        span |= resource_span(model, take_resource(&resources));
    return span;
}

/* A core says which ports load and store. LLVM's models do not, but their plain moves show it. */
static uint64_t find_memory_ports(Model *model, bool llvm)
{
    static const char *const moves[] = {"MOV64rm", "MOV64mr", "MOVAPSrm", "MOVAPSmr",
                                        "LDRXui",  "STRXui",  "LD",       "SD"};
    uint64_t resources = 0;

    for (size_t r = 0; r < model->nresources; r++)
        if (model->resources[r].roles & (ROLE_LOAD | ROLE_STORE))
            resources |= UINT64_C(1) << r;
    for (size_t i = 0; llvm && i < COUNT(moves); i++) {
        if (isa_find_opcode(model->isa, moves[i])) {
            const Ports ports = ports_of_class(model, resolve_opcode(model, moves[i]).class);
            resources |= ports_used(&ports);
        }
    }
    return ports_behind(model, resources);
}

void port_map_open(PortMap *map, Model *model, uint64_t used, bool llvm)
{
    const uint64_t memory_ports = find_memory_ports(model, llvm);

    *map = (PortMap){.model = model, .llvm = llvm};
    for (size_t r = 0; r < model->nresources; r++) {
        map->memory |= (uint64_t)((resource_span(model, r) & memory_ports) != 0) << r;
        for (size_t outer = 0; outer < model->nresources; outer++)
            map->containers[r] |= (uint64_t)resource_contains(model, outer, r) << outer;
    }
    for (size_t r = 0; r < model->nresources; r++) {
        const int whole = model->resources[r].super;
        map->relatives[r] = UINT64_C(1) << r;
        /* A pipe for stores may be only one of several that can do them. */
        if (llvm && whole >= 0 && model->resources[r].units == 1)
            map->relatives[r] |= UINT64_C(1) << whole;
        for (size_t other = 0; other < model->nresources && !(map->memory >> r & 1); other++) {
            const bool nested = (map->containers[r] >> other | map->containers[other] >> r) & 1;
            const bool is_queue = model->resources[other].buffer > 0 && !(used >> other & 1);
            map->relatives[r] |= (uint64_t)(nested && !is_queue && !(map->memory >> other & 1))
                                 << other;
        }
    }
}

void ports_add(Ports *ports, size_t resource, double cycles)
{
    size_t at = 0;

    for (size_t i = 0; i < ports->count; i++)
        if (ports->uses[i].cycles != floor(ports->uses[i].cycles))
            cycles = floor(cycles);
    while (at < ports->count && ports->uses[at].resource < resource)
        at++;
    if (at < ports->count && ports->uses[at].resource == resource) {
        ports->uses[at].cycles = fmin(ports->uses[at].cycles + cycles, CYCLE_LIMIT);
        if (ports->uses[at].cycles <= 0)
            memmove(&ports->uses[at], &ports->uses[at + 1], (--ports->count - at) * sizeof(Use));
    } else if (ports->count < USE_LIMIT && cycles > 0) {
        memmove(&ports->uses[at + 1], &ports->uses[at], (ports->count++ - at) * sizeof(Use));
        ports->uses[at] = (Use){(uint8_t)resource, fmin(cycles, CYCLE_LIMIT)};
    }
}

Ports ports_of_class(const Model *model, const SchedClass *class)
{
    Ports ports = {.uops = class->valid ? class->uops : 1};
    int own[RESOURCE_LIMIT];

    class_own_cycles(model, class, own);
    for (size_t r = 0; r < model->nresources; r++)
        ports_add(&ports, r, own[r] + (r == class->losing_resource ? class->lost_cycles : 0));
    return ports;
}

bool ports_compute(const PortMap *map, const Ports *ports)
{
    return ports_used(ports) & ~map->memory;
}

bool ports_equal(const Ports *a, const Ports *b)
{
    bool equal = a->count == b->count;

    for (size_t i = 0; equal && i < a->count; i++)
        equal =
            a->uses[i].resource == b->uses[i].resource && a->uses[i].cycles == b->uses[i].cycles;
    return equal;
}

double ports_within(const Model *model, const Ports *ports, size_t resource)
{
    double cycles = 0;

    for (const Use *use = ports->uses; use < ports->uses + ports->count; use++)
        cycles += resource_contains(model, resource, use->resource) ? use->cycles : 0;
    return cycles;
}

void demand_add(Demand *demand, const Ports *ports, double times)
{
    demand->slots += times * fmax(1, ports->uops - ports->fused);
    for (const Use *use = ports->uses; use < ports->uses + ports->count; use++) {
        demand->cycles[use->resource] += times * use->cycles;
        demand->used |= UINT64_C(1) << use->resource;
    }
}

/* The cycles of the uses that cannot leave these ports, for each of their units. */
static double confined(const Model *model, const Demand *demand, uint64_t span)
{
    double cycles = 0;

    for (uint64_t rest = demand->used; rest;) {
        const size_t r = take_resource(&rest);
        cycles += resource_span(model, r) & ~span ? 0 : demand->cycles[r];
    }
    return cycles / fmax(1, units_in(model, span));
}

double demand_cycles(const PortMap *map, const Demand *demand)
{
    const Model *model = map->model;
    double most = map->llvm ? 0 : demand->slots / model->params[PARAM_DISPATCH_WIDTH];
    double charged[RESOURCE_LIMIT] = {0};

    for (uint64_t rest = demand->used; rest;) {
        const size_t r = take_resource(&rest);
        const uint64_t span = resource_span(model, r);
        for (uint64_t outers = map->containers[r]; outers;) {
            const size_t outer = take_resource(&outers);
            charged[outer] += demand->cycles[r];
            most = fmax(most, charged[outer] / fmax(1, model->resources[outer].units));
        }
        /* Two groups that overlap fill their union, which need not be a group. */
        for (uint64_t others = map->llvm ? 0 : rest; others;) {
            const uint64_t other = resource_span(model, take_resource(&others));
            if (span & other && span & ~other && other & ~span)
                most = fmax(most, confined(model, demand, span | other));
        }
    }
    return most;
}

/* The cycles in which copies of an instruction are dispatched, if none is split to fill a cycle.
 */
static double packed_cycles(const Model *model, int slots)
{
    const int width = model->params[PARAM_DISPATCH_WIDTH], copies = width / (slots > 1 ? slots : 1);

    if (model->params[PARAM_DISPATCH_SPLITS])
        return (double)slots / width;
    return copies ? 1.0 / copies : ceil((double)slots / width);
}

double ports_throughput(const PortMap *map, const Ports *ports)
{
    Demand demand = {0};

    demand_add(&demand, ports, 1);
    if (map->llvm)
        return ports->count ? demand_cycles(map, &demand)
                            : (double)ports->uops / map->model->params[PARAM_DISPATCH_WIDTH];
    return fmax(demand_cycles(map, &demand), packed_cycles(map->model, (int)demand.slots));
}

typedef struct {
    const PortMap *map;
    double target, least_cost;
    uint64_t fixed;
    const double *favour;
    Ports best;
} Search;

static void offer(Search *search, const Ports *ports, double cost)
{
    if (cost >= search->least_cost)
        return;
    cost += MISS_COST * fabs(log(ports_throughput(search->map, ports) / search->target));
    if (cost < search->least_cost) {
        search->least_cost = cost;
        search->best = *ports;
    }
}

/* Offers `rest` with as many cycles on this resource as bring it to the target. */
static void offer_use(Search *search, const Ports *rest, const Use *old, size_t resource,
                      double cost)
{
    const PortMap *map = search->map;
    double room = search->target * map->model->resources[resource].units;

    for (const Use *use = rest->uses; use < rest->uses + rest->count; use++)
        room -= map->containers[use->resource] >> resource & 1 ? use->cycles : 0;
    if (resource != old->resource)
        cost +=
            MOVE_COST + map->llvm * GUESS_COST - (search->favour ? search->favour[resource] : 0);
    /* Other ports and other cycles together can reach any figure, so for LLVM's model they would
     * say nothing. There other ports are held for one cycle, or else for as long as before. */
    const bool guesses = map->llvm && resource != old->resource;
    const double choices[] = {old->cycles, guesses ? 1 : floor(room), ceil(room),
                              round(room * 20) / 20};
    for (size_t i = 0; i < (guesses ? 2 : COUNT(choices) - map->llvm); i++) {
        const double cycles = choices[i];
        Ports ports = *rest;
        if (cycles < 1 || (map->llvm && cycles != floor(cycles)))
            continue;
        ports_add(&ports, resource, cycles);
        offer(search, &ports,
              cost + HOLD_COST * fabs(log(cycles / (guesses ? 1 : old->cycles))) +
                  (cycles != floor(cycles)) * FRACTION_COST * fmin(1, 1.5 / cycles));
    }
}

/* The uses but one. Trim 1 cuts each down to what the target allows, and 2 drops those that
 * compute. */
static Ports other_uses(const Search *search, const Ports *prior, const Use *left_out, int trim)
{
    const Model *model = search->map->model;
    Ports rest = {prior->uops, prior->fused, 0, {{0}}};

    while (!search->map->llvm && rest.uops > 1 + rest.fused &&
           packed_cycles(model, rest.uops - rest.fused) > search->target * 1.03)
        rest.uops--;
    for (const Use *use = prior->uses; use < prior->uses + prior->count; use++) {
        const double most =
            fmax(1, floor(search->target * 1.03 * model->resources[use->resource].units));
        if (search->fixed >> use->resource & 1 && search->map->llvm)
            ports_add(&rest, use->resource, use->cycles);
        else if (use != left_out && (trim < 2 || search->map->memory >> use->resource & 1))
            ports_add(&rest, use->resource, floor(trim ? fmin(use->cycles, most) : use->cycles));
    }
    return rest;
}

Ports ports_for_throughput(const PortMap *map, const Ports *prior, double cycles, uint64_t fixed,
                           const double *favour)
{
    Search search = {map, cycles, INFINITY, fixed, favour, *prior};
    const double before = ports_throughput(map, prior);

    offer(&search, prior, 0);
    for (const Use *use = prior->uses; use < prior->uses + prior->count; use++) {
        if (fixed >> use->resource & 1)
            continue;
        /* It is likelier that the busiest resource is wrong than that another is. */
        const double share = use->cycles / map->model->resources[use->resource].units / before;
        for (int trim = 0; trim <= (cycles < before ? 2 - map->llvm : 0); trim++) {
            const Ports rest = other_uses(&search, prior, use, trim);
            for (uint64_t choices = map->relatives[use->resource] & ~fixed; choices;)
                offer_use(&search, &rest, use, take_resource(&choices),
                          trim * TRIM_COST + (1 - share) / 4);
        }
    }
    return search.best;
}
