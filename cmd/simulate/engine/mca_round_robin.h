/* Which of several free ports an op gets. The rule is that of LLVM's MCA library:
 *
 *   - The ports are served in rounds, from the highest down.
 *   - A port that is busy when its place comes loses it.
 *   - A port that is taken after its place has passed sits out the next round.
 *
 * With the group P015 idle, three ops get P5, P1 and P0. If P5 is busy, the first gets P1, and only
 * P0 is still due. If an op that can run nowhere else then takes P5, the next round is P1, P0. */
#ifndef SIMULATE_MCA_ROUND_ROBIN_H
#define SIMULATE_MCA_ROUND_ROBIN_H

#include "cmd/simulate/plan/machine.h"

#include <assert.h>

typedef struct {
    uint64_t due;   /* the ports whose place in this round has not come */
    uint64_t ahead; /* those that sit out the next one */
    uint64_t ports;
} RoundRobin;

static inline RoundRobin round_robin_next(RoundRobin round)
{
    return (RoundRobin){.due = round.ports & ~round.ahead, .ports = round.ports};
}

/* The port whose place it is, among the free ones. It stays due until it is taken. */
static inline int round_robin_choose(RoundRobin *round, uint64_t free)
{
    while (!(round->due & free)) {
        assert(free & round->ports);
        *round = round_robin_next(*round);
    }
    const int port = highest_bit(round->due & free);
    round->due &= UINT64_MAX >> (63 - port);
    return port;
}

/* The port has no unit left, whoever chose it. This has no branches, which would be hard to
 * predict. */
static inline void round_robin_taken(RoundRobin *round, int port)
{
    const uint64_t bit = bit_at(port), ends = -(uint64_t)(round->due == bit);
    const uint64_t ahead = round->ahead | (round->due < bit ? bit : 0);

    round->due = (round->due & ~bit) | (round->ports & ~ahead & ends);
    round->ahead = ahead & ~ends;
}

#endif
