#include "loops.h"

#include <math.h>

enum { WIDEST_ACCESS = 64 }; /* bytes */
#define NO_COMMON_UNIT "the loop changed, and the two have no unit of work in common"
#define MISALIGNED 1.25 /* times the cycles, from which a bad alignment is worth a note */
#define SPARSER 2       /* times, which a vector that loads the unused fields too can account for */

static Judgement per(const char *unit, const Region *old, double old_work, const Region *new,
                     double new_work, const char *note)
{
    return (Judgement){SAME, unit, old->cycles / old_work, new->cycles / new_work, note};
}

static Judgement incomparable(const char *note)
{
    return (Judgement){INCOMPARABLE, "", NAN, NAN, note};
}

/* It leaps over memory, as down a column, so how far it gets says little of what it does. */
static bool leaps(const Region *region)
{
    return region->instructions > 0 && region->bytes > WIDEST_ACCESS * region->instructions;
}

/* The bytes that it passes over for each that it uses. */
static double sparseness(const Region *region)
{
    return region->accessed > 0 ? fmax(region->bytes / region->accessed, 1) : NAN;
}

/* It passes over more memory for each byte that it uses, as when a record grows. What that costs
 * depends on the size of the data, which a loop does not show. */
static bool strides_further(const Region *old, const Region *new)
{
    if (!(old->bytes > 0 && new->bytes > old->bytes))
        return false;
    if (sparseness(new) > SPARSER * sparseness(old))
        return true;
    if (old->accessed > 0 && old->accessed == new->accessed)
        return new->bytes > new->accessed;
    return new->bytes > new->accessed && old->flops > 0 && old->flops == new->flops;
}

/* Bytes come first, since a change that adds flops to the same data is a slowdown. But a stride
 * that changes while the flops or the accesses do not is only another layout of the data. */
static Judgement choose_unit(const Region *old, const Region *new, bool has_work)
{
    const bool bytes = old->bytes > 0 && new->bytes > 0, flops = old->flops > 0 && new->flops > 0;
    const bool restrided = bytes && old->bytes != new->bytes;

    if (old->partial != new->partial)
        return incomparable("one side lacks its last instructions: its stream may be cut off");
    if (!has_work)
        return per("iteration", old, 1, new, 1, "a summary has no bytes or flops");
    if (restrided && flops && old->flops == new->flops)
        return per("flop", old, old->flops, new, new->flops, "only the stride changed");
    if (restrided && old->accessed > 0 && old->accessed == new->accessed)
        return per("iteration", old, 1, new, 1, "only the stride changed");
    if (bytes && !(restrided && leaps(old) != leaps(new)))
        return per("byte", old, old->bytes, new, new->bytes, "");
    if (flops)
        return per("flop", old, old->flops, new, new->flops, "");
    if (old->bytes != new->bytes || old->flops != new->flops)
        return incomparable(NO_COMMON_UNIT);
    if (old->lanes == new->lanes || (old->cycles == new->cycles && old->instructions > 0 &&
                                     old->instructions == new->instructions))
        return per("iteration", old, 1, new, 1, "neither has a unit of work");

    /* The wider loop does at least its lanes' worth, and more if it is unrolled too. */
    const Judgement lanes =
        per("lane", old, old->lanes, new, new->lanes, "only the vectors' width is known");
    return (lanes.after < lanes.before) == (new->lanes > old->lanes) ? lanes
                                                                     : incomparable(NO_COMMON_UNIT);
}

static Verdict direction(double before, double after, double tolerance)
{
    /* The slack keeps 2 -> 2.2 within 10%, which in binary it is not. */
    const double allowed = before * (tolerance / 100 + 1e-12);
    return after - before > allowed ? SLOWER : before - after > allowed ? FASTER : SAME;
}

Judgement judge(const Region *old, const Region *new, bool has_work, double tolerance)
{
    const bool remainder = (old && old->remainder) || (new ? new->remainder : false);
    Judgement judgement = {ERROR, "", NAN, NAN, remainder ? "a remainder loop" : ""};

    if (new && (isnan(new->cycles) || (old && isnan(old->cycles))))
        return judgement;
    if (!old || !new) {
        judgement.verdict = new ? APPEARED : VANISHED;
        return judgement;
    }
    judgement = choose_unit(old, new, has_work);
    if (judgement.verdict != INCOMPARABLE)
        judgement.verdict = direction(judgement.before, judgement.after, tolerance);

    /* A figure without its callee is a lower bound, so it can only prove its own side slower. */
    if (has_work && *judgement.unit && old->calls != new->calls &&
        (judgement.verdict == SLOWER) == old->calls) {
        judgement.verdict = INCOMPARABLE;
        judgement.note = new->calls ? "the loop now makes a call, whose time is not counted"
                                    : "the loop made a call, whose time was not counted";
    }
    /* So is one with a hazard. Two such may be alike, but neither is known to be the faster. */
    if ((old->hazard && judgement.verdict == SLOWER) ||
        (new->hazard &&
         (judgement.verdict == FASTER || (judgement.verdict == SAME && !old->hazard))))
        judgement.verdict = INCOMPARABLE;
    if ((old->hazard || new->hazard) && *judgement.unit)
        judgement.note = "the loop probably waits for something that is not simulated";
    if (has_work && judgement.verdict <= FASTER && strides_further(old, new)) {
        judgement.verdict = INCOMPARABLE;
        judgement.note = "the stride grew, which may cost cache misses";
    }
    const bool minor = judgement.verdict == SLOWER
                           ? old->remainder && new->remainder
                           : (judgement.verdict == INCOMPARABLE && remainder);
    const bool fails = judgement.verdict == SLOWER || judgement.verdict == INCOMPARABLE;
    if (minor && !new->partial) {
        judgement.verdict = REMAINDER;
        judgement.note = "it may be slower, but seems only to set up or finish a wider loop";
    } else if (!fails && !*judgement.note && new->misaligned > new->cycles * MISALIGNED) {
        judgement.note = "it is slower at some alignments";
    }
    return judgement;
}
