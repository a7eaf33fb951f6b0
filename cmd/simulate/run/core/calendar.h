/* A calendar of the execution units: which are taken in each cycle near the present. An op takes
 * the first free place after its sources are ready, so older ops have the first choice. */
#ifndef SIMULATE_RUN_CALENDAR_H
#define SIMULATE_RUN_CALENDAR_H

#include "code.h"

enum { CALENDAR_CYCLES = 2048 }; /* a cycle that is further from another forgets it */

/* Start from {0}. */
typedef struct {
    struct {
        int64_t cycle;
        uint64_t taken;
    } days[CALENDAR_CYCLES];
    struct {
        int64_t from, to;
    } full[RESOURCE_LIMIT]; /* cycles in which a resource is known to have no unit left */
} Calendar;

static inline bool calendar_take(Calendar *calendar, uint64_t pipes, int64_t cycle)
{
    const size_t at = (uint64_t)cycle % CALENDAR_CYCLES;
    const uint64_t taken = calendar->days[at].cycle == cycle ? calendar->days[at].taken : 0;

    if (!(pipes & ~taken))
        return false;
    calendar->days[at].cycle = cycle;
    calendar->days[at].taken = taken | bit_at(highest_bit(pipes & ~taken));
    return true;
}

/* Returns the cycle that it took. */
static inline int64_t calendar_take_first(Calendar *calendar, const Demand *demand, int64_t cycle)
{
    if (calendar_take(calendar, demand->pipes, cycle))
        return cycle;

    int64_t *from = &calendar->full[demand->resource].from,
            *to = &calendar->full[demand->resource].to;
    const int64_t wanted = cycle++;
    if (wanted >= *from && wanted <= *to)
        cycle = MAX(cycle, *to);
    else
        *from = wanted;
    while (!calendar_take(calendar, demand->pipes, cycle))
        cycle++;
    return *to = cycle;
}

/* Returns when the op issues. The micro-ops of one op need not all find their units in one cycle.
 */
static inline Time calendar_issue(Calendar *calendar, const Uop *uop, Time ready)
{
    Time issue = ready;

    for (const Demand *demand = uop->demands; demand < uop->demands + uop->ndemands; demand++) {
        int64_t cycle = calendar_take_first(calendar, demand, ready >> CYCLE_BITS);

        issue = max_time(cycle << CYCLE_BITS, issue);
        for (int more = demand->cycles; --more;)
            cycle = calendar_take_first(calendar, demand, cycle);
    }
    return issue;
}

#endif
