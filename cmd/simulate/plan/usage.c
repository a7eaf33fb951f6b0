/* From the resources that a class lists to the claims that an op makes when it issues.
 * A class charges a unit's cycles again to each group and super-resource around it. */
#include "cmd/simulate/engine/ports.h"

#include <string.h>

/* Cycles by resource, as a class lists them. */
typedef struct {
    uint64_t listed;
    int cycles[RESOURCE_LIMIT];
} Charges;

static void charge(Charges *charges, int resource, int cycles)
{
    if (cycles <= 0)
        return;
    charges->listed |= bit_at(resource);
    charges->cycles[resource] += cycles;
}

static bool contains(uint64_t outer, uint64_t inner)
{
    return (outer & inner) == inner;
}

static int breadth(const Port *port)
{
    return port->group ? count_bits(port->members) : 0;
}

/* The listed resources, narrowest first. */
static size_t sorted_claims(const Machine *machine, const Charges *charges, Claim *claims)
{
    size_t count = 0;

    for (uint64_t rest = charges->listed; rest; rest &= rest - 1) {
        const int r = lowest_bit(rest);
        const Port *port = &machine->ports[r];
        size_t at = count++;

        for (; at && breadth(&machine->ports[claims[at - 1].resource]) > breadth(port); at--)
            claims[at] = claims[at - 1];
        claims[at] = (Claim){port->members, charges->cycles[r], (uint8_t)r, 1, false, false};
    }
    return count;
}

/* The cycles of a resource that are owed to its parts, which groups are not charged for. */
static int cycles_of_parts(const Machine *machine, const Charges *charges, int resource)
{
    int cycles = 0;

    for (uint64_t rest = charges->listed; rest; rest &= rest - 1)
        if (machine->model->resources[lowest_bit(rest)].super == resource)
            cycles += charges->cycles[lowest_bit(rest)];
    return cycles;
}

static void set_claims(const Machine *machine, const Charges *charges, Usage *usage)
{
    Claim claims[RESOURCE_LIMIT];
    const size_t count = sorted_claims(machine, charges, claims);
    uint64_t grouped = 0;

    for (size_t i = 0; i < count; i++) {
        Claim claim = claims[i];
        const bool group = machine->ports[claim.resource].group;

        if (group)
            usage->all |= bit_at(claim.resource);
        if (claim.cycles <= 0)
            continue;
        const int passed_on = claim.cycles - cycles_of_parts(machine, charges, claim.resource);
        for (size_t j = i + 1; j < count; j++) {
            if (contains(claims[j].members, claim.members)) {
                claims[j].cycles -= passed_on;
                claims[j].needs++;
            }
        }
        if (group) {
            usage->overlapping |= (grouped & claim.members) != 0;
            grouped |= claim.members;
            claim.whole = claim.needs > count_bits(claim.members);
            claim.picks = !claim.whole;
        }
        if (claim.whole)
            claim.needs = 0;
        if (claim.whole || !group)
            usage->shut |= machine->hazards & bit_at(claim.resource);
        usage->claims[usage->nclaims++] = claim;
    }
}

/* Most ops can be offered to the ports with three masks, without a walk over their claims. */
static void set_masks(Usage *usage)
{
    size_t nany = 0;

    usage->simple = usage->nclaims && !usage->overlapping;
    for (const Claim *claim = usage->claims; claim < usage->claims + usage->nclaims; claim++) {
        usage->simple &= claim->needs == 1;
        if (!claim->picks)
            usage->all |= bit_at(claim->resource);
        else if (nany < COUNT(usage->any))
            usage->any[nany++] = claim->members;
        else
            usage->simple = false;
    }
    while (nany < COUNT(usage->any))
        usage->any[nany++] = usage->all;
}

/* The queues of the groups around a super-resource are entered too. */
static uint64_t buffers_around(const Machine *machine, int super)
{
    const uint64_t inner = machine->ports[super].members | bit_at(super);
    uint64_t buffers = 0;

    for (int r = 0; r < machine->nports; r++)
        if (r != super && machine->ports[r].buffer != -1 &&
            contains(machine->ports[r].members, inner))
            buffers |= bit_at(r);
    return buffers;
}

static void set_buffers(const Machine *machine, const Charges *charges, Usage *usage)
{
    bool unbuffered = true;

    for (uint64_t rest = charges->listed; rest; rest &= rest - 1) {
        const int r = lowest_bit(rest), super = machine->model->resources[r].super;
        const int buffer = machine->ports[r].buffer;

        unbuffered &= buffer == 0 || buffer == 1;
        if (buffer >= 0)
            usage->buffers |= bit_at(r);
        if (super >= 0)
            usage->buffers |= buffers_around(machine, super);
    }
    usage->immediate = unbuffered && (charges->listed & machine->hazards);
    for (uint64_t rest = usage->buffers; rest; rest &= rest - 1)
        if (machine->ports[lowest_bit(rest)].buffer > 0)
            usage->queues |= bit_at(lowest_bit(rest));
}

static const Usage *intern(Machine *machine, const Charges *charges)
{
    const size_t length = (size_t)machine->nports * sizeof *charges->cycles;
    MapEntry *entry = map_add(&machine->usages, charges->cycles, length);

    if (!entry->value) {
        const size_t claims = (size_t)count_bits(charges->listed) * sizeof(Claim);
        Usage *usage = arena_alloc(&machine->arena, 1, sizeof(Usage) + claims);

        usage->id = (uint32_t)(machine->usages.count - 1);
        set_claims(machine, charges, usage);
        set_masks(usage);
        usage->crowded = usage->overlapping && ports_too_few(machine, usage);
        set_buffers(machine, charges, usage);
        entry->value = usage;
    }
    return entry->value;
}

const Usage *usage_of_class(Machine *machine, const SchedClass *class)
{
    const uintptr_t address = (uintptr_t) class;
    MapEntry *entry = map_add(&machine->class_usages, &address, sizeof address);

    if (!entry->value) {
        Charges charges = {0};
        for (size_t i = 0; i < class->nuses; i++)
            charge(&charges, class->uses[i].resource, class->uses[i].release);
        entry->value = (void *)intern(machine, &charges);
    }
    return entry->value;
}

const Usage *usage_of_claims(Machine *machine, const Claim *claims, size_t nclaims)
{
    Charges charges = {0};

    for (size_t i = 0; i < nclaims; i++) {
        const int own = claims[i].resource;

        charge(&charges, own, claims[i].cycles);
        for (int r = 0; r < machine->nports; r++)
            if (r != own && contains(machine->ports[r].members, machine->ports[own].members))
                charge(&charges, r, claims[i].cycles);
    }
    return intern(machine, &charges);
}
