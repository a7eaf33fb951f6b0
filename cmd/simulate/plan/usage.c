#include "usage.h"

#include "lib/model/resource.h"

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

/* Groups only: cycles_of_parts() accounts for super-resources. */
static bool in_group(const Machine *machine, int group, int inner)
{
    return group != inner && machine->ports[group].group &&
           resource_contains(machine->model, (size_t)group, (size_t)inner);
}

static int breadth(const Port *port)
{
    return port->group ? count_bits(port->members) : 0;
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

/* What is left of a listed resource, given the claims on narrower ones that the usage has. */
static Claim remainder_of(const Machine *machine, const Charges *charges, const Usage *usage,
                          int resource)
{
    const Port *port = &machine->ports[resource];
    Claim claim = {port->members, charges->cycles[resource], (uint8_t)resource, .needs = 1};

    for (const Claim *inner = usage->claims; inner < usage->claims + usage->nclaims; inner++) {
        if (in_group(machine, resource, inner->resource)) {
            claim.cycles -= inner->cycles - cycles_of_parts(machine, charges, inner->resource);
            claim.needs++;
        }
    }
    claim.whole = port->group && claim.needs > breadth(port);
    claim.picks = port->group && !claim.whole;
    claim.needs = claim.whole ? 0 : claim.needs;
    return claim;
}

static int narrowest(const Machine *machine, uint64_t resources)
{
    int best = lowest_bit(resources);

    for (; resources; resources &= resources - 1)
        if (breadth(&machine->ports[lowest_bit(resources)]) < breadth(&machine->ports[best]))
            best = lowest_bit(resources);
    return best;
}

static void set_claims(const Machine *machine, const Charges *charges, Usage *usage)
{
    uint64_t grouped = 0;

    usage->all = charges->listed & ~machine->kinds;
    for (uint64_t rest = charges->listed; rest;) {
        const Claim claim = remainder_of(machine, charges, usage, narrowest(machine, rest));
        const uint64_t bit = bit_at(claim.resource),
                       members = bit & machine->kinds ? 0 : claim.members;

        rest &= ~bit;
        if (claim.cycles <= 0)
            continue;
        usage->overlapping |= (grouped & members) != 0;
        grouped |= members;
        usage->reserved |= claim.picks ? 0 : machine->hazards & bit;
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

static void set_buffers(const Machine *machine, const Charges *charges, Usage *usage)
{
    bool unbuffered = true;

    for (uint64_t rest = charges->listed; rest; rest &= rest - 1) {
        const int r = lowest_bit(rest), super = machine->model->resources[r].super;
        const int buffer = machine->ports[r].buffer;

        unbuffered &= buffer == 0 || buffer == 1;
        if (buffer >= 0)
            usage->buffers |= bit_at(r);
        /* The queues of the groups around a super-resource are entered too. */
        for (int group = 0; super >= 0 && group < machine->nports; group++)
            if (machine->ports[group].buffer != -1 && in_group(machine, group, super))
                usage->buffers |= bit_at(group);
    }
    usage->immediate = unbuffered && (charges->listed & machine->hazards);
    for (uint64_t rest = usage->buffers; rest; rest &= rest - 1)
        if (machine->ports[lowest_bit(rest)].buffer > 0)
            usage->queues |= bit_at(lowest_bit(rest));
}

/* Groups that share members fit if each still finds one when the highest is always taken. */
uint64_t usage_conflicts(const Usage *usage, uint64_t free, const uint64_t units[RESOURCE_LIMIT])
{
    uint64_t open = free, started = 0, blockers = 0, spare[RESOURCE_LIMIT];

    for (size_t i = 0; i < usage->nclaims; i++) {
        const Claim *claim = &usage->claims[i];

        if (claim->whole)
            continue;
        if (!(open & claim->members)) {
            blockers |= free & claim->members;
            continue;
        }
        const int kind = highest_bit(open & claim->members);
        const uint64_t left = started & bit_at(kind) ? spare[kind] : units[kind];
        started |= bit_at(kind);
        if (!(spare[kind] = left & (left - 1)))
            open &= ~bit_at(kind);
    }
    return blockers;
}

static bool is_oversubscribed(const Machine *machine, const Usage *usage)
{
    uint64_t units[RESOURCE_LIMIT] = {0};

    for (int r = 0; r < machine->nports; r++)
        units[r] = machine->ports[r].choices;
    return usage_conflicts(usage, UINT64_MAX, units) != 0;
}

/* Only the narrowest group of an op is settled at dispatch; any other still picks at issue.
 * So do several micro-ops on a wide group, which would seldom all be given one port. */
static void set_options(Machine *machine, Usage *usage)
{
    Claim claims[RESOURCE_LIMIT];

    usage->port = NO_PORT;
    for (size_t i = 0; i < usage->nclaims && usage->port == NO_PORT && !usage->options; i++) {
        const Claim *claim = &usage->claims[i];

        if (machine->assignable & bit_at(claim->resource))
            usage->port = claim->resource;
        if (!(machine->assigned & bit_at(claim->resource)) || claim->needs != 1 ||
            (claim->cycles > 1 && count_bits(claim->members) > 2))
            continue;
        usage->options = claim->members;
        usage->narrowed = arena_alloc(&machine->arena, (size_t)machine->nports, sizeof(Usage *));
        memcpy(claims, usage->claims, usage->nclaims * sizeof *claims);
        for (uint64_t rest = claim->members; rest; rest &= rest - 1) {
            claims[i].resource = (uint8_t)lowest_bit(rest);
            usage->narrowed[lowest_bit(rest)] = usage_of_claims(machine, claims, usage->nclaims);
        }
    }
}

static const Usage *intern(Machine *machine, const Charges *charges)
{
    const size_t length = (size_t)machine->nports * sizeof *charges->cycles;
    MapEntry *entry = map_add(&machine->usages, charges->cycles, length);

    if (entry->value)
        return entry->value;
    const size_t claims = (size_t)count_bits(charges->listed) * sizeof(Claim);
    Usage *usage = entry->value = arena_alloc(&machine->arena, 1, sizeof(Usage) + claims);

    usage->id = (uint32_t)(machine->usages.count - 1);
    set_claims(machine, charges, usage);
    set_masks(usage);
    usage->oversubscribed = usage->overlapping && is_oversubscribed(machine, usage);
    set_buffers(machine, charges, usage);
    set_options(machine, usage); /* it adds entries */
    return usage;
}

const Usage *usage_of_class(Machine *machine, const SchedClass *class)
{
    const size_t at = (uintptr_t) class % RECENT_CLASSES;

    if (machine->recent[at].class != class) {
        Charges charges = {0};
        for (size_t i = 0; i < class->nuses; i++)
            charge(&charges, class->uses[i].resource, class->uses[i].release);
        machine->recent[at].class = class;
        machine->recent[at].usage = intern(machine, &charges);
    }
    return machine->recent[at].usage;
}

const Usage *usage_of_claims(Machine *machine, const Claim *claims, size_t nclaims)
{
    Charges charges = {0};

    for (size_t i = 0; i < nclaims; i++) {
        const int own = claims[i].resource;

        charge(&charges, own, claims[i].cycles);
        for (int r = 0; r < machine->nports; r++)
            if (in_group(machine, r, own))
                charge(&charges, r, claims[i].cycles);
    }
    return intern(machine, &charges);
}
