/* The execution units during a run: which are free, whose turn it is, and how full the queues in
 * front of them are. The common cases are inline, because every op passes through them. */
#ifndef SIMULATE_PORTS_H
#define SIMULATE_PORTS_H

#include "cmd/simulate/plan/machine.h"

typedef int64_t Cycle;
#define NEVER (INT64_MAX / 4)

/* Choices are taken in rounds, from the highest bit down. */
typedef struct {
    uint64_t left;  /* in this round */
    uint64_t spent; /* used out of turn, so left out of the next round */
    uint64_t choices;
} Turn;

/* A unit that is busy, or a group that is closed. */
typedef struct {
    Cycle until;
    uint8_t resource, unit;
} Hold;

/* A unit that an op was given. */
typedef struct {
    int pipe, cycles;
} Grant;

typedef struct {
    const Machine *machine;
    uint64_t free;     /* the kinds that have a free unit, and the groups that are not closed */
    uint64_t brief;    /* the kinds that get a unit back in the next cycle, without a Hold */
    uint64_t plain;    /* the kinds that can be brief */
    uint64_t several;  /* the kinds that have more than one unit */
    uint64_t full;     /* the buffers that take no more ops */
    uint64_t rotating; /* the resources whose turn matters to this run */
    Cycle next_release;
    Hold *holds; /* oldest first */
    size_t nholds, holds_room;
    bool watched;                   /* it matters which unit of a kind an op gets */
    size_t ngrants;                 /* if watched */
    Grant grants[RESOURCE_LIMIT];   /* of the last op */
    uint64_t units[RESOURCE_LIMIT]; /* the free ones of each kind */
    uint64_t lent[RESOURCE_LIMIT];  /* the units that a brief kind with several gets back */
    uint64_t groups_of[RESOURCE_LIMIT];
    Turn turns[RESOURCE_LIMIT];
    int room[RESOURCE_LIMIT]; /* in each queue */
} Ports;

void ports_reset(Ports *ports, const Machine *machine, uint64_t rotating, bool watched);
/* The resources that keep an op from issuing now; 0 if it can. */
uint64_t ports_blockers(const Ports *ports, const Usage *usage);
/* Whether an op's overlapping groups would block it for ever. */
bool ports_too_few(const Machine *machine, const Usage *usage);

/* The rarer halves of the inline functions below. */
void ports_release(Ports *ports, Cycle now);
void ports_hold(Ports *ports, int resource, int cycles, Cycle now);
void ports_take_overlapping(Ports *ports, const Usage *usage, Cycle now);

static inline void ports_begin_cycle(Ports *ports, Cycle now)
{
    for (uint64_t rest = ports->brief & ports->several; rest; rest &= rest - 1) {
        ports->units[lowest_bit(rest)] |= ports->lent[lowest_bit(rest)];
        ports->lent[lowest_bit(rest)] = 0;
    }
    ports->free |= ports->brief;
    ports->brief = 0;
    if (now >= ports->next_release)
        ports_release(ports, now);
}

static inline bool ports_accept(const Ports *ports, const Usage *usage)
{
    const uint64_t free = ports->free;

    if (usage->all & ~free)
        return false;
    if (usage->simple)
        return free & usage->any[0] && free & usage->any[1];
    return !usage->nclaims || !ports_blockers(ports, usage);
}

static inline void turn_new_round(Turn *turn)
{
    turn->left = turn->choices ^ turn->spent;
    turn->spent = 0;
}

/* The number of the free choice whose turn it is. */
static inline int turn_pick(Turn *turn, uint64_t free)
{
    if (!(free & turn->left)) {
        turn_new_round(turn);
        if (!(free & turn->left))
            turn->left = turn->choices;
    }
    const int pick = highest_bit(free & turn->left);
    turn->left &= (UINT64_C(2) << pick) - 1;
    return pick;
}

static inline void turn_note(Turn *turn, uint64_t used)
{
    if (used > turn->left)
        turn->spent |= used;
    else if (!(turn->left &= ~used))
        turn_new_round(turn);
}

/* The last free unit of a kind is gone. */
static inline void ports_exhaust(Ports *ports, int kind)
{
    ports->free &= ~bit_at(kind);
    for (uint64_t rest = ports->groups_of[kind]; rest; rest &= rest - 1)
        turn_note(&ports->turns[lowest_bit(rest)], bit_at(kind));
}

static inline void ports_claim(Ports *ports, const Claim *claim, Cycle now)
{
    int resource = claim->resource;

    if (claim->picks) {
        const uint64_t free = ports->free & claim->members;

        if (!free)
            return; /* the op's other claims took every member */
        resource = ports->rotating & bit_at(resource) ? turn_pick(&ports->turns[resource], free)
                                                      : lowest_bit(free);
    }
    if (claim->cycles > 1 || !(ports->plain & bit_at(resource))) {
        ports_hold(ports, resource, claim->cycles, now);
        return;
    }
    ports->brief |= bit_at(resource);
    if (ports->several & bit_at(resource)) {
        const uint64_t units = ports->units[resource];

        ports->lent[resource] |= units & -units;
        if ((ports->units[resource] = units & (units - 1)))
            return;
    }
    ports_exhaust(ports, resource);
}

/* Gives an op the units that it claims; ports_accept() must have agreed. */
static inline void ports_take(Ports *ports, const Usage *usage, Cycle now)
{
    const Claim *const end = usage->claims + usage->nclaims;

    ports->ngrants = 0;
    if (usage->overlapping)
        ports_take_overlapping(ports, usage, now);
    else
        for (const Claim *claim = usage->claims; claim < end; claim++)
            ports_claim(ports, claim, now);
}

static inline void ports_enter_buffers(Ports *ports, const Usage *usage)
{
    ports->full |= usage->buffers & ~usage->queues;
    for (uint64_t rest = usage->queues; rest; rest &= rest - 1)
        if (--ports->room[lowest_bit(rest)] == 0)
            ports->full |= rest & -rest;
}

/* A resource without a queue stays shut to dispatch until its Hold ends. */
static inline void ports_leave_buffers(Ports *ports, const Usage *usage)
{
    ports->full &= ~usage->buffers | usage->shut;
    for (uint64_t rest = usage->queues; rest; rest &= rest - 1)
        ports->room[lowest_bit(rest)]++;
}

#endif
