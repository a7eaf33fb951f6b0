/* Which branches are mispredicted. Directions and indirect targets come from tagged tables that are
 * indexed by ever longer paths of taken branches, as in TAGE (Seznec and Michaud, JILP 2006) and in
 * Intel's cores (Yavarzadeh et al., IEEE S&P 2023). Returns come from a stack. */
#ifndef SIMULATE_RUN_PREDICTOR_H
#define SIMULATE_RUN_PREDICTOR_H

#include "cmd/simulate/run/stream/hash.h"

#include "lib/model/params.h"

#include <stdbool.h>

enum { HISTORIES = 4, PATH_RING = 1024, BASE_BITS = 14, RETURN_RING = 256 };

/* The low bits of an entry of any table: what the branch does, and how sure that is. */
enum { SURE = 3, VALUE_SHIFT = 2, VALUE_BITS = 16 };

typedef struct {
    uint64_t path; /* a polynomial hash of all taken branches */
    uint32_t ntaken, entries;
    uint32_t lengths[HISTORIES];
    uint64_t powers[HISTORIES]; /* HASH_FACTOR to each length plus 2 */
    uint32_t nreturns, returns_held, returns_room;
    uint64_t returns[RETURN_RING];
    uint64_t paths[PATH_RING];     /* the hash after each of the last taken branches */
    uint32_t base[1 << BASE_BITS]; /* by address alone */
    uint32_t tables[];             /* the entries of each history */
} Predictor;

/* Most lookups are for branches that mostly go one way, and whose exceptions no history explains.
 * So such a branch rests on a plain counter for a time, and then gets another trial. Start from
 * {0}. */
typedef struct {
    uint32_t counter;
    uint32_t rest;                   /* the misses that are left before the next trial */
    uint32_t runs, surprises, wrong; /* in this trial: of the counter, and of the tables */
} Habit;

/* The caller frees it. */
Predictor *predictor_new(const int params[PARAM_COUNT]);
bool predictor_consult(Predictor *predictor, uint32_t *base, uint64_t branch, uint32_t value);
bool predictor_judge(Predictor *predictor, Habit *habit, uint64_t branch, bool taken);

static inline uint32_t *predictor_base(Predictor *predictor, uint64_t branch)
{
    return &predictor->base[branch * HASH_FACTOR >> (64 - BASE_BITS)];
}

/* These predict and learn, and return whether they were wrong. A branch that has never needed its
 * history leaves the tables alone. */
static inline bool predictor_misses(Predictor *predictor, Habit *habit, uint64_t branch, bool taken)
{
    const uint32_t entry = habit->rest ? habit->counter : *predictor_base(predictor, branch);

    return entry != ((uint32_t)taken << VALUE_SHIFT | SURE) &&
           predictor_judge(predictor, habit, branch, taken);
}

static inline bool predictor_misses_target(Predictor *predictor, uint64_t branch, uint64_t target)
{
    const uint32_t value = (uint32_t)(target * HASH_FACTOR >> (64 - VALUE_BITS));
    uint32_t *base = predictor_base(predictor, branch);

    return *base != (value << VALUE_SHIFT | SURE) &&
           predictor_consult(predictor, base, branch, value);
}

static inline void predictor_take(Predictor *predictor, uint64_t branch, uint64_t target)
{
    predictor->path = predictor->path * HASH_FACTOR + (branch ^ target << 17);
    predictor->paths[++predictor->ntaken % PATH_RING] = predictor->path;
}

static inline void predictor_call(Predictor *predictor, uint64_t back)
{
    predictor->returns[++predictor->nreturns % RETURN_RING] = back;
    predictor->returns_held += predictor->returns_held < predictor->returns_room;
}

static inline bool predictor_expects_return(const Predictor *predictor, uint64_t target)
{
    return predictor->returns_held &&
           predictor->returns[predictor->nreturns % RETURN_RING] == target;
}

/* With an empty stack, a return is predicted as any indirect branch is. */
static inline bool predictor_misses_return(Predictor *predictor, uint64_t branch, uint64_t target)
{
    if (!predictor->returns_held)
        return predictor_misses_target(predictor, branch, target);
    predictor->returns_held--;
    return predictor->returns[predictor->nreturns-- % RETURN_RING] != target;
}

#endif
