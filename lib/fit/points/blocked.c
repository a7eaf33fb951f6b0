#include "blocked.h"

#include "lib/fit/model/cost.h"
#include "lib/fit/model/counters.h"
#include "lib/model/resource.h"
#include "lib/text.h"

#include <math.h>

/* Blockers whose speed alone is further off do not have the ports that the model gives them. */
static const double PACE_ERROR = 0.1;
/* Of a timing, as a share of it. */
static const double NOISE = 0.01;
/* Added cycles that may be a micro-op, and that surely are one. */
static const double FAINT = 0.45, CLEAR = 0.7;
/* An opcode that takes more than this share of the blockers' time may be what holds the mix back.
 */
static const double MOST_SHARE = 0.75;

typedef struct Mix {
    const char *set;
    struct Timed *blocker;
    double cycles, blockers; /* for each copy of the opcode */
    bool checks_blocker;
    const struct Mix *next;
} Mix;

/* All rows of one opcode. */
typedef struct Timed {
    const Mix *mixes;
    double pace; /* if it is a blocker: its cycles alone; else 0 */
    enum { UNCHECKED, SOUND, MISPLACED } state;
} Timed;

static Timed *timed_of(Blocked *blocked, const char *cpu, const char *opcode)
{
    const char *key = buf_format(&blocked->key, "%s %s", cpu, opcode);

    return map_object(&blocked->opcodes, key, blocked->key.length, sizeof(Timed));
}

bool blocked_take(Blocked *blocked, const PointRow *row)
{
    double cycles, blockers;

    if (!*row->blocked || !strcmp(row->blocked, NOTHING_BLOCKED))
        return false;
    if (!parse_real(row->value, &cycles) || !isfinite(cycles) || cycles <= 0)
        return true;
    Timed *own = timed_of(blocked, row->cpu, row->opcode);
    if (parse_real(row->blockers, &blockers)) {
        const Mix mix = {arena_strdup(&blocked->arena, row->blocked),
                         timed_of(blocked, row->cpu, row->blocker),
                         cycles,
                         blockers,
                         !strcmp(row->kind, CHECKS_BLOCKER),
                         own->mixes};
        own->mixes = arena_copy(&blocked->arena, &mix, sizeof mix);
    } else if (own->pace == 0 || cycles < own->pace) {
        own->pace = cycles;
    }
    return true;
}

/* The cycles of the blockers alone, which their ports set a floor to. */
static double blocked_cycles(const Model *model, const Mix *mix, size_t set)
{
    return mix->blockers * fmax(mix->blocker->pace, 1.0 / model->resources[set].units);
}

/* No mix is faster than its blockers. If many of an opcode's seem to be, the clock was off by that
 * much while they were timed. */
static double clock_error(const Model *model, const Timed *timed)
{
    double sum = 0;
    size_t fast = 0, all = 0;

    for (const Mix *mix = timed->mixes; mix; mix = mix->next) {
        const int set = model_find_resource(model, mix->set);
        const double ratio = set < 0 ? NAN : mix->cycles / blocked_cycles(model, mix, (size_t)set);
        all += ratio > 0;
        fast += ratio < 1;
        sum += ratio < 1 ? ratio : 0;
    }
    return 3 * fast > all ? sum / (double)fast : 1;
}

static double added_cycles(const Model *model, const Mix *mix, size_t set, double clock)
{
    return mix->blockers * (mix->cycles / clock / blocked_cycles(model, mix, set) - 1 - NOISE);
}

/* The model may be wrong about a blocker's own ports. Then it adds nothing to most other blockers
 * of its set or of a set around that, or it adds to most of those of a set elsewhere. */
static bool is_sound(const Model *model, Timed *blocker, size_t set)
{
    int votes[RESOURCE_LIMIT] = {0};

    if (blocker->state != UNCHECKED)
        return blocker->state == SOUND;
    const double clock = clock_error(model, blocker);
    for (const Mix *mix = blocker->mixes; mix; mix = mix->next) {
        const int other = model_find_resource(model, mix->set);
        if (other < 0 || mix->blocker == blocker || !mix->checks_blocker)
            continue;
        const bool adds = added_cycles(model, mix, (size_t)other, clock) >= FAINT;
        votes[other] += adds == resource_contains(model, (size_t)other, set) ? 1 : -1;
    }
    bool sound = fabs(blocker->pace * model->resources[set].units - 1) <= PACE_ERROR;
    for (size_t r = 0; r < model->nresources; r++)
        sound &= votes[r] >= 0;
    blocker->state = sound ? SOUND : MISPLACED;
    return sound;
}

/* A mix is slower than its ports wherever results meet on a bus, or a port is chosen badly, so a
 * second cycle must show nearly in full. A core that chooses the port at dispatch sends some copies
 * to one that the opcode's own set shares with this one, and that is no cycle either. */
static double whole_cycles(const Model *model, const double added[], size_t set)
{
    const uint64_t span = resource_span(model, set);

    for (size_t r = 0; added[set] < CLEAR && r < model->nresources; r++)
        if (added[r] >= CLEAR && resource_span(model, r) & span &&
            span & ~resource_span(model, r) && resource_span(model, r) & ~span)
            return 0;
    return isnan(added[set]) ? NAN : added[set] < FAINT ? 0 : fmax(1, floor(added[set] + 0.3));
}

/* Errors only add, so the least count holds: of a set's mixes, of the sets around it, and what the
 * set could run in the opcode's time alone. */
void blocked_counts(Blocked *blocked, const Model *model, const char *cpu, const char *opcode,
                    double alone, Buf *measurements)
{
    const Timed *timed = timed_of(blocked, cpu, opcode);
    const double clock = clock_error(model, timed);
    double added[RESOURCE_LIMIT];

    for (size_t r = 0; r < RESOURCE_LIMIT; r++)
        added[r] = NAN;
    for (const Mix *mix = timed->mixes; mix; mix = mix->next) {
        const int set = model_find_resource(model, mix->set);
        if (set >= 0 && !mix->checks_blocker && is_sound(model, mix->blocker, (size_t)set) &&
            alone <= MOST_SHARE * mix->blocker->pace * mix->blockers)
            added[set] = fmin(added[set], added_cycles(model, mix, (size_t)set, clock));
    }
    for (size_t r = 0; r < model->nresources; r++) {
        if (isnan(added[r]))
            continue;
        double count = floor(alone * model->resources[r].units * (1 + 2 * PACE_ERROR));
        for (size_t outer = 0; outer < model->nresources; outer++)
            if (resource_contains(model, outer, r))
                count = fmin(count, whole_cycles(model, added, outer));
        buf_format(&blocked->key, CONFINED_PREFIX "%s", model->resources[r].name);
        list_add_pair(measurements, blocked->key.data, count);
    }
}

void blocked_free(Blocked *blocked)
{
    map_free(&blocked->opcodes);
    buf_free(&blocked->key);
    arena_free(&blocked->arena);
}
