#include "ports.h"

void ports_reset(Ports *ports, const Machine *machine, uint64_t rotating, bool observed)
{
    ports->machine = machine;
    ports->free = UINT64_MAX;
    ports->one_cycle = ports->full = 0;
    ports->plain = observed ? 0 : machine->kinds & ~machine->hazards;
    ports->several = machine->several;
    ports->rotating = rotating | (observed ? machine->several : 0);
    ports->next_release = NEVER;
    ports->nholds = 0;
    ports->observed = observed;
    RESERVE(ports->holds, ports->holds_room, (size_t)(machine->npipes + machine->nports + 1));
    for (int r = 0; r < machine->nports; r++) {
        const Port *port = &machine->ports[r];

        ports->units[r] = port->choices;
        ports->rounds[r] = (RoundRobin){port->choices, 0, port->choices};
        ports->room[r] = port->buffer;
        ports->returning[r] = ports->groups_of[r] = 0;
    }
    for (uint64_t groups = rotating; groups; groups &= groups - 1)
        for (uint64_t rest = machine->ports[lowest_bit(groups)].members; rest; rest &= rest - 1)
            ports->groups_of[lowest_bit(rest)] |= bit_at(lowest_bit(groups));
}

void ports_release(Ports *ports, Cycle now)
{
    uint64_t released = 0;
    Cycle next = NEVER;
    size_t kept = 0;

    for (size_t i = 0; i < ports->nholds; i++) {
        const Hold hold = ports->holds[i];

        if (hold.until > now) {
            ports->holds[kept++] = hold;
            next = MIN(hold.until, next);
        } else {
            released |= bit_at(hold.resource);
            ports->units[hold.resource] |= bit_at(hold.unit);
        }
    }
    ports->nholds = kept;
    ports->next_release = next;
    ports->free |= released;
    ports->full &= ~(released & ports->machine->hazards);
}

/* The units of a kind are alike, so unless someone observes, any free one will do. */
static int take_unit(Ports *ports, int kind, int cycles)
{
    const Port *port = &ports->machine->ports[kind];
    assert(ports->units[kind]);
    int unit = lowest_bit(ports->units[kind]);

    if (ports->rotating & bit_at(kind)) {
        unit = round_robin_choose(&ports->rounds[kind], ports->units[kind]);
        round_robin_taken(&ports->rounds[kind], unit);
    }
    if (!(ports->units[kind] &= ~bit_at(unit)))
        ports_exhaust(ports, kind);
    ports->grants[ports->ngrants++] = (Grant){port->first_pipe + unit, cycles};
    return unit;
}

void ports_hold(Ports *ports, int resource, int cycles, Cycle now)
{
    Hold hold = {now + cycles, (uint8_t)resource, 0};

    if (ports->machine->kinds & bit_at(resource))
        hold.unit = (uint8_t)take_unit(ports, resource, cycles);
    else
        ports->free &= ~bit_at(resource);
    ports->holds[ports->nholds++] = hold;
    ports->next_release = MIN(hold.until, ports->next_release);
}

uint64_t ports_blockers(const Ports *ports, const Usage *usage)
{
    uint64_t blockers = 0;

    for (size_t i = 0; i < usage->nclaims; i++) {
        const Claim *claim = &usage->claims[i];
        if (count_bits(ports->free & claim->members) < claim->needs ||
            !(ports->free & bit_at(claim->resource)))
            blockers |= claim->members;
    }
    if (!blockers)
        blockers = usage->all & ~ports->free;
    if (blockers || !usage->overlapping || usage->oversubscribed)
        return blockers;
    return usage_conflicts(usage, ports->free, ports->units);
}

static bool has_choice(const Ports *ports, const Claim *claim)
{
    const uint64_t free = ports->free & claim->members;
    return !claim->whole && (free & (free - 1));
}

static int scarcity(const Ports *ports, const Claim *claim)
{
    return count_bits(ports->free & claim->members) * RESOURCE_LIMIT + claim->resource;
}

static void sort_scarcest_first(const Ports *ports, const Claim **claims, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        const Claim *claim = claims[i];
        size_t at = i;

        for (; at && scarcity(ports, claims[at - 1]) > scarcity(ports, claim); at--)
            claims[at] = claims[at - 1];
        claims[at] = claim;
    }
}

/* Claims that have no choice are served at once; of the others, the one with the least. */
void ports_take_overlapping(Ports *ports, const Usage *usage, Cycle now)
{
    const Claim *open[RESOURCE_LIMIT];
    size_t nopen = 0;

    for (size_t i = 0; i < usage->nclaims; i++) {
        if (has_choice(ports, &usage->claims[i]))
            open[nopen++] = &usage->claims[i];
        else
            ports_claim(ports, &usage->claims[i], now);
    }
    while (nopen) {
        size_t kept = 0;

        sort_scarcest_first(ports, open, nopen);
        for (size_t i = 0; i < nopen; i++) {
            if (i > 0 && has_choice(ports, open[i]))
                open[kept++] = open[i];
            else
                ports_claim(ports, open[i], now);
        }
        nopen = kept;
    }
}
