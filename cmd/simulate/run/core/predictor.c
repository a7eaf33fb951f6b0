#include "predictor.h"

#include "lib/mem.h"

#include <math.h>

#define LENGTH_RATIO 3.0 /* of each history to the one before */

enum {
    VALUE_MASK = (1 << VALUE_BITS) - 1,
    /* In a tagged entry: it was right where a shorter history was wrong.
     * In the base: the branch has entries in the tagged tables. */
    USEFUL = 1 << (VALUE_SHIFT + VALUE_BITS),
    TAG_SHIFT = VALUE_SHIFT + VALUE_BITS + 1,
    TRIAL = 1024, /* surprises */
    REST = 15 * TRIAL,
    RARE = 6, /* runs for each surprise, at least, in a branch that may rest */
};

Predictor *predictor_new(const int params[PARAM_COUNT])
{
    const uint32_t entries = (uint32_t)params[PARAM_PREDICTOR_ENTRIES] / HISTORIES;
    Predictor *predictor = xcalloc(1, sizeof *predictor + sizeof(uint32_t) * entries * HISTORIES);

    predictor->entries = entries;
    predictor->returns_room = (uint32_t)params[PARAM_RETURN_STACK];
    for (int i = 0; i < HISTORIES; i++) {
        predictor->lengths[i] =
            (uint32_t)ceil(params[PARAM_PREDICTOR_HISTORY] / pow(LENGTH_RATIO, HISTORIES - 1 - i));
        predictor->powers[i] = HASH_FACTOR * HASH_FACTOR;
        for (uint32_t n = 0; n < predictor->lengths[i]; n++)
            predictor->powers[i] *= HASH_FACTOR;
    }
    return predictor;
}

static inline uint32_t value_of(uint32_t entry)
{
    return entry >> VALUE_SHIFT & VALUE_MASK;
}

/* An entry changes its mind only once it is no longer sure. */
static inline uint32_t trained(uint32_t entry, uint32_t value)
{
    const uint32_t sure = entry & SURE;

    if (value_of(entry) == value)
        return entry + (sure < SURE);
    return sure ? entry - 1 : (entry & ~(uint32_t)(USEFUL - 1)) | value << VALUE_SHIFT;
}

/* Two longer histories get an entry, so that two paths cannot take turns in one for ever. If all
 * are useful, they must prove it again. */
static void allocate(uint32_t *const entries[], const uint32_t tags[], int first, uint32_t value)
{
    int taken = 0;

    for (int i = first; i < HISTORIES && taken < 2; i++) {
        if (!(*entries[i] & USEFUL)) {
            *entries[i] = tags[i] << TAG_SHIFT | value << VALUE_SHIFT;
            taken++;
        }
    }
    for (int i = first; i < HISTORIES && !taken; i++)
        *entries[i] &= ~(uint32_t)USEFUL;
}

bool predictor_consult(Predictor *predictor, uint32_t *base, uint64_t branch, uint32_t value)
{
    uint32_t *entries[HISTORIES], tags[HISTORIES], *best = base, *second = base;
    const bool surprise = value_of(*base) != value;
    int longer = 0;

    /* A branch that is new, or has taken the place of another, needs no history yet. */
    if (!(*base & USEFUL) && !(surprise && *base & SURE)) {
        *base = trained(*base, value) | surprise;
        return surprise;
    }
    const uint64_t path = (predictor->path * HASH_FACTOR + branch) * HASH_FACTOR;
#pragma GCC unroll 4
    for (int i = 0; i < HISTORIES; i++) {
        const uint64_t old =
            predictor->paths[(predictor->ntaken - predictor->lengths[i]) % PATH_RING];
        const uint64_t hash = path - old * predictor->powers[i];

        entries[i] = predictor->tables + (size_t)i * predictor->entries +
                     ((hash >> 32) * predictor->entries >> 32);
        tags[i] = (uint32_t)(hash >> 16) >> TAG_SHIFT;
        const bool matches = *entries[i] >> TAG_SHIFT == tags[i];
        second = matches ? best : second;
        best = matches ? entries[i] : best;
        longer = matches ? i + 1 : longer;
    }
    /* An entry that has proved nothing yet gives way to a sure one of a shorter history. */
    const uint32_t longest = *best, shorter = *second;
    const bool yields = !(longest & (SURE | USEFUL)) && (shorter & SURE) > 1;
    const bool wrong = value_of(yields ? shorter : longest) != value;

    *best = trained(longest, value);
    if (value_of(longest) != value_of(shorter))
        *best = value_of(longest) == value ? *best | USEFUL : *best & ~(uint32_t)USEFUL;
    if (yields)
        *second = trained(shorter, value);
    *base |= USEFUL;
    if (wrong && value_of(longest) != value)
        allocate(entries, tags, longer, value);
    return wrong;
}

bool predictor_judge(Predictor *predictor, Habit *habit, uint64_t branch, bool taken)
{
    const bool surprise = value_of(habit->counter) != taken;

    habit->counter = trained(habit->counter, taken);
    if (habit->rest) {
        habit->rest -= surprise;
        return surprise;
    }
    const bool wrong =
        predictor_consult(predictor, predictor_base(predictor, branch), branch, taken);

    habit->runs++;
    habit->wrong += wrong;
    if ((habit->surprises += surprise) == TRIAL) {
        const bool rests = habit->wrong >= TRIAL - TRIAL / 32 && habit->runs >= RARE * TRIAL;

        *habit = (Habit){.counter = habit->counter, .rest = rests ? REST : 0};
    }
    return wrong;
}
