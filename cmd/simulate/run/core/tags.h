/* A set-associative table that forgets what was used least recently: the tags of a cache, a TLB or
 * a target buffer. A key is not 0, and has up to 31 bits. */
#ifndef SIMULATE_RUN_TAGS_H
#define SIMULATE_RUN_TAGS_H

#include "cmd/simulate/run/stream/hash.h"

#include "lib/mem.h"

#include <stdbool.h>
#include <stdint.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

#define ALWAYS_INLINE inline __attribute__((always_inline))

enum { KEY_MARK = 1 << 30, DIRTY = 1, LANES = 16 };

typedef int8_t Lanes __attribute__((vector_size(LANES)));

/* Sixteen ways of a set, so that all are searched and aged at once. */
typedef struct {
    Lanes prints; /* a hash of each key, which is never 0 */
    Lanes ages;   /* how many ways were used later, less the way's number, so zeros are a start */
} WayGroup;

/* A set is its WayGroups, then a tag for each way (a key, and below it DIRTY), and then a word for
 * each way if the user wants those. */
typedef struct {
    char *sets;
    uint32_t mask, nways, ngroups, set_size;
} Tags;

/* The sets are a power of two, so there may be up to twice as many ways as were asked for. */
Tags tags_new(int64_t entries, int64_t ways, bool with_words);
void tags_free(const Tags *tags);

static inline uint32_t lane_bits(Lanes truths)
{
#ifdef __SSE2__
    return (uint32_t)_mm_movemask_epi8((__m128i)truths);
#else
    uint32_t bits = 0;

    for (int i = 0; i < LANES; i++)
        bits |= (uint32_t)(truths[i] & 1) << i;
    return bits;
#endif
}

static inline WayGroup *set_of(const Tags *tags, uint32_t key)
{
    return (WayGroup *)(tags->sets + (size_t)(key & tags->mask) * tags->set_size);
}

static inline Lanes print_of(uint32_t key)
{
    return (Lanes){0} + (int8_t)(hash_of(key, 8) | 1);
}

/* The key's way, or -1. */
static ALWAYS_INLINE int way_of(const WayGroup *set, uint32_t ngroups, uint32_t key)
{
    const uint32_t *held = (const uint32_t *)(set + ngroups);
    uint64_t alike = 0;

    for (uint32_t i = 0; i < ngroups; i++)
        alike |= (uint64_t)lane_bits(set[i].prints == print_of(key)) << i * LANES;
    for (; alike; alike &= alike - 1)
        if (held[__builtin_ctzll(alike)] >> 1 == key)
            return __builtin_ctzll(alike);
    return -1;
}

/* Gives the key to the way of that age, which becomes the youngest. Returns the way. */
static ALWAYS_INLINE int renew_way(WayGroup *set, uint32_t ngroups, int8_t age, uint32_t key)
{
    Lanes numbers = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    uint64_t way = 0;

    for (uint32_t i = 0; i < ngroups; i++, numbers += LANES) {
        const Lanes ages = set[i].ages + numbers, chosen = ages == age;

        set[i].ages = ((ages - (ages < age)) & ~chosen) - numbers;
        set[i].prints ^= (set[i].prints ^ print_of(key)) & chosen;
        way |= (uint64_t)lane_bits(chosen) << i * LANES;
    }
    return __builtin_ctzll(way);
}

typedef struct {
    uint32_t *tag;
    uint32_t evicted; /* the tag that made room */
    bool hit;
} Use;

static ALWAYS_INLINE Use use_groups(const Tags *tags, uint32_t ngroups, uint32_t key)
{
    WayGroup *set = set_of(tags, key);
    uint32_t *held = (uint32_t *)(set + ngroups);
    const int way = way_of(set, ngroups, key);

    if (way >= 0) {
        renew_way(set, ngroups, (int8_t)(set[way / LANES].ages[way % LANES] + way), key);
        return (Use){held + way, 0, true};
    }
    held += renew_way(set, ngroups, (int8_t)(tags->nways - 1), key);

    const Use use = {held, *held, false};
    *held = key << 1;
    return use;
}

Use tags_use_wide(const Tags *tags, uint32_t key);

/* Finds the key, or puts it in the place of the oldest. */
static ALWAYS_INLINE Use tags_use(const Tags *tags, uint32_t key)
{
    return tags->ngroups == 1 ? use_groups(tags, 1, key) : tags_use_wide(tags, key);
}

/* The word of the way that was used. It is not in Use, which must fit in two registers. */
static inline uint32_t *word_of(const Tags *tags, Use use)
{
    return use.tag + tags->nways;
}

static inline bool tags_hit(const Tags *tags, uint32_t key)
{
    return tags_use(tags, key).hit;
}

/* It does not count as a use. */
void tags_make_dirty(const Tags *tags, uint32_t key);

/* What was found in a table is not looked up again until `grace` other things have missed it, as
 * it is hardly the oldest there before then. */
typedef struct {
    uint64_t misses, grace;
} Turnover;

static inline uint64_t grace_of(const Tags *tags)
{
    return (tags->mask + 1ULL) * tags->nways / 4 + 1;
}

/* The key of a line, a page or the like, by its number. Neighbours stay neighbours. */
static inline uint32_t key_of(uint64_t number)
{
    return (uint32_t)(number ^ number >> 30 << 18) % KEY_MARK | KEY_MARK;
}

#endif
