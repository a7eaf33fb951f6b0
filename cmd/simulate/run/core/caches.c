#include "caches.h"

#include <stdlib.h>

enum {
    LINES_PER_KIB = 1024 / LINE_BYTES,
    TLB_WAYS = 4,
    STLB_WAYS = 8,
    L1I_WAYS = 8,
    L3_WAYS = 8,
    L3_TICK = 16,         /* cycles, in which its clock counts */
    ENTRY_BITS = 3,       /* a line holds 8 entries of a page table */
    REGION_BITS = 6,      /* the stream prefetcher watches regions of 64 lines */
    STREAM_STEP = 2,      /* lines; a longer step is left to the stride prefetcher */
    STREAM_PROOF = 2,     /* steps in one direction before it runs ahead */
    ERA_SHIFT = 42,       /* a line of user space has no more bits */
    CLEARED_LINES = 1024, /* at most, of a fresh page, are still in the cache */
};

/* Page tables lie in address spaces of their own. */
enum { GUEST_TABLES = 1 << 30, HOST_TABLES = 1 << 29 };

typedef struct Stream {
    uint32_t line;
    int steps; /* in a row, negative if they go down */
} Stream;

void uncore_open(Uncore *uncore, const int params[PARAM_COUNT])
{
    /* The last level takes what L2 evicts, so the two sizes add up. */
    const int64_t size = params[PARAM_L3_SIZE] + params[PARAM_L2_SIZE];

    *uncore = (Uncore){.params = params, .l3 = tags_new(size * LINES_PER_KIB, L3_WAYS, true)};
}

void uncore_pass_time(Uncore *uncore, double cycles)
{
    uncore->clock += 1 + (uint32_t)(uint64_t)(cycles / L3_TICK);
}

/* Other guests of the machine fill L3 too, so a slow walk keeps less of it than a fast one does.
 * Some lines are luckier than others. */
static bool was_pushed_out(const Uncore *uncore, uint32_t tag, uint32_t used)
{
    const uint64_t lifetime = (uint64_t)uncore->params[PARAM_L3_LIFETIME] * 1000 / L3_TICK;

    return lifetime && uncore->clock - used > lifetime * (128 + (scramble(tag) >> 56)) / 256;
}

void uncore_close(Uncore *uncore)
{
    for (size_t i = 0; i < uncore->nspaces; i++)
        free(uncore->touched[i]);
    free((void *)uncore->touched);
    tags_free(&uncore->l3);
}

void caches_open(Caches *caches, Uncore *uncore)
{
    const int *params = uncore->params;

    *caches = (Caches){
        .era = UINT64_C(1) << ERA_SHIFT,
        .l1 = tags_new((int64_t)params[PARAM_L1_SIZE] * LINES_PER_KIB, params[PARAM_L1_WAYS], true),
        .l1i = tags_new((int64_t)params[PARAM_L1I_SIZE] * LINES_PER_KIB, L1I_WAYS, false),
        .l2 =
            tags_new((int64_t)params[PARAM_L2_SIZE] * LINES_PER_KIB, params[PARAM_L2_WAYS], false),
        .dtlb = tags_new(params[PARAM_DTLB_ENTRIES], TLB_WAYS, false),
        .itlb = tags_new(params[PARAM_ITLB_ENTRIES], TLB_WAYS, false),
        .stlb = tags_new(params[PARAM_STLB_ENTRIES], STLB_WAYS, false),
        .page_bits = 31 - __builtin_clz((unsigned)params[PARAM_PAGE_SIZE] * LINES_PER_KIB),
        .streams = xcalloc(2 * (size_t)params[PARAM_PREFETCH_STREAMS] + 1, sizeof(Stream)),
        .uncore = uncore,
    };
    caches_enter_space(caches, 0);
}

void caches_enter_space(Caches *caches, uint32_t space)
{
    Uncore *uncore = caches->uncore;

    while (uncore->nspaces <= space)
        PUSH(uncore->touched, uncore->nspaces,
             xcalloc(((size_t)KEY_MARK >> caches->page_bits) / 8 + 1, 1));
    caches->space = space;
}

void caches_close(Caches *caches)
{
    const Tags *const all[] = {&caches->l1,   &caches->l1i,  &caches->l2,
                               &caches->dtlb, &caches->itlb, &caches->stlb};

    for (size_t i = 0; i < COUNT(all); i++)
        tags_free(all[i]);
    free(caches->streams);
}

/* The kernel's choice of a page is as good as random, and here it is the same on every run. */
static uint32_t physical(const Caches *caches, uint32_t space, uint32_t line)
{
    const uint32_t within = (1U << caches->page_bits) - 1;
    const uint64_t frame = scramble((uint64_t)space << 32 | line >> caches->page_bits) >> 34;

    return ((uint32_t)frame & ~within) | (line & within) | KEY_MARK;
}

/* Looks for a physical line beyond the first level. */
static Found look_further(Caches *caches, uint32_t line, uint32_t dirty)
{
    const Uncore *uncore = caches->uncore;
    const Use l2 = tags_use(&caches->l2, line);
    const Found found = (Found)((l2.evicted & DIRTY) << (WRITE_BACK_SHIFT + LEVEL_L3));

    *l2.tag |= dirty;
    if (l2.hit)
        return LEVEL_L2;
    if (!uncore->params[PARAM_L3_SIZE])
        return (Found)(found << 1 | LEVEL_MEMORY);

    const Use l3 = tags_use(&uncore->l3, line);
    uint32_t *const used = word_of(&uncore->l3, l3);
    const bool held = l3.hit && !was_pushed_out(uncore, *l3.tag, *used);

    *used = uncore->clock;
    if (held)
        return found | LEVEL_L3;
    /* Where L3 does not hold the data, what L2 writes back soon goes on to memory. */
    return (Found)(found | found << 1 | LEVEL_MEMORY);
}

/* Only the last level of each table is large enough to leave the caches. The host's is indexed by
 * the guest's physical page, and a guest is given its pages mostly in order. */
static Found walk(Caches *caches, uint32_t page)
{
    const uint32_t entries = page >> ENTRY_BITS;
    const int guest =
        look_further(caches, physical(caches, caches->space | GUEST_TABLES, entries), 0);
    const int host =
        caches->uncore->params[PARAM_NESTED_PAGING]
            ? look_further(caches, physical(caches, caches->space | HOST_TABLES, entries), 0)
            : 0;

    return (Found)(FOUND_BY_WALK | ((guest & FOUND_LEVEL) | (host & FOUND_LEVEL) << 2)
                                       << WALK_SHIFT);
}

static Found miss_page(Caches *caches, uint32_t line, bool writes)
{
    const uint32_t page = line >> caches->page_bits, bit = page % (KEY_MARK >> caches->page_bits);
    uint8_t *touched = &caches->uncore->touched[caches->space][bit / 8];

    if (tags_hit(&caches->stlb, page))
        return FOUND_IN_STLB;
    if (*touched >> bit % 8 & 1)
        return walk(caches, page);
    /* A fault, in which the kernel writes the entry and clears a page that is to be written. */
    *touched |= (uint8_t)(1 << bit % 8);
    caches->uncore->pages++;
    for (uint32_t i = 0; writes && i < 1U << caches->page_bits && i < CLEARED_LINES; i++)
        look_further(caches, physical(caches, caches->space, page << caches->page_bits | i), DIRTY);
    walk(caches, page);
    return FOUND_BY_WALK;
}

static Stream *stream_near(const Caches *caches, uint32_t line)
{
    const uint64_t entries = 2 * (uint64_t)caches->uncore->params[PARAM_PREFETCH_STREAMS];

    return &caches->streams[(uint64_t)hash_of(line >> REGION_BITS, 32) * entries >> 32];
}

/* A stream goes on into the next region. */
static bool follows_stream(const Caches *caches, uint32_t line)
{
    Stream *stream = stream_near(caches, line);
    const Stream *before = stream;

    if ((before->line ^ line) >> REGION_BITS)
        before = stream_near(caches, line & 1U << (REGION_BITS - 1) ? line + STREAM_STEP
                                                                    : line - STREAM_STEP);
    const int64_t step = (int64_t)line - before->line;
    int steps = before->steps;

    if (llabs(step) > STREAM_STEP)
        steps = 0;
    else if (step > 0)
        steps = steps < 0 ? steps + 1 : steps + (steps <= STREAM_PROOF);
    else if (step < 0)
        steps = steps > 0 ? steps - 1 : steps - (steps >= -STREAM_PROOF);
    *stream = (Stream){line, steps};
    return abs(steps) >= STREAM_PROOF && caches->uncore->params[PARAM_PREFETCH_STREAMS];
}

static bool follows_stride(const Caches *caches, Stride *last, uint64_t address)
{
    const int64_t stride = (int64_t)(address - last->address);
    const int64_t reach = caches->uncore->params[PARAM_PREFETCH_STRIDE];
    const bool steady = stride == last->stride && stride && stride <= reach && stride >= -reach;

    last->address = address;
    last->stride = stride;
    return steady;
}

/* Intel's cores complete an aligned pair of lines. AMD's learn which lines near a miss are used. */
static bool follows_neighbour(const Caches *caches, Stride *last, uint32_t line)
{
    const int *params = caches->uncore->params;
    const uint32_t neighbour = stream_near(caches, line)->line;
    const int64_t offset = (int64_t)line - neighbour;

    if (!offset || llabs(offset) * LINE_BYTES > params[PARAM_PREFETCH_REGION])
        return params[PARAM_PREFETCH_PAIRS] && (line ^ neighbour) == 1;
    const bool steady = offset == last->offset;

    last->offset = offset;
    return steady;
}

/* A line that a prefetcher would have asked for is fetched here, when it is needed. So prefetches
 * that nothing uses take neither room nor bandwidth. */
static Found miss_line(Caches *caches, uint64_t address, uint32_t evicted, Stride *stride)
{
    const uint32_t line = key_of(address >> LINE_BITS);
    Found found = look_further(caches, physical(caches, caches->space, line), 0);
    const bool strides = follows_stride(caches, stride, address);

    if ((found & FOUND_LEVEL) > LEVEL_L2 && follows_neighbour(caches, stride, line))
        found |= FOUND_NEARBY;
    if (evicted & DIRTY) {
        tags_make_dirty(&caches->l2, physical(caches, caches->space, evicted >> 1));
        found |= 1 << (WRITE_BACK_SHIFT + LEVEL_L2);
    }
    return found | (follows_stream(caches, line) ? FOUND_STREAM : strides ? FOUND_STRIDE : 0);
}

static Found translate(Caches *caches, uint32_t line, bool writes)
{
    const uint32_t page = line >> caches->page_bits;
    uint64_t *const recent = &caches->recent_pages[hash_of(page, RECENT_PAGE_BITS)];
    Found found = 0;

    if (*recent != (page | caches->page_era) && !tags_hit(&caches->dtlb, page)) {
        found = miss_page(caches, line, writes);
        caches->page_era += UINT64_C(1) << 32;
    }
    *recent = page | caches->page_era;
    return found;
}

Found caches_access(Caches *caches, uint64_t address, bool writes, Stride *stride)
{
    const uint32_t line = key_of(address >> LINE_BITS);
    const uint32_t place = hash_of((uint32_t)(address >> LINE_BITS), RECENT_BITS);
    Found found = translate(caches, line, writes);
    const Use l1 = tags_use(&caches->l1, line);

    *l1.tag |= writes;
    if (!l1.hit) {
        uint32_t *const its_place = word_of(&caches->l1, l1);

        caches->recent[0][*its_place] = caches->recent[1][*its_place] = 0;
        *its_place = place;
        found |= miss_line(caches, address, l1.evicted, stride);
    }
    if (found)
        caches->era = (++caches->misses / RECENT_MISSES + 1) << ERA_SHIFT;
    caches->recent[writes][place] = address >> LINE_BITS ^ caches->era;
    return found;
}

Found caches_fetch(Caches *caches, uint64_t address)
{
    const uint32_t line = key_of(address >> LINE_BITS);
    Found found = 0;

    if (!tags_hit(&caches->itlb, line >> caches->page_bits))
        found = miss_page(caches, line, false);
    if (tags_hit(&caches->l1i, line))
        return found;
    const int level = look_further(caches, physical(caches, caches->space, line), 0) & FOUND_LEVEL;

    /* A stream of code is brought into L2 ahead of time. */
    return (Found)(found | (level > LEVEL_L2 && follows_stream(caches, line) ? LEVEL_L2 : level));
}
