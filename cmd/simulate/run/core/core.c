#include "core.h"

#include <stdlib.h>

enum {
    UOP_CACHE_WAYS = 8,
    STRING_LINES = 1 << 22, /* the rest of a longer string is taken to cost the same */
};

ThreadCore *core_new(Chip *chip)
{
    const int *params = chip->uncore.params;
    ThreadCore *core = xcalloc(1, sizeof *core);

    core->chip = chip;
    caches_open(&core->caches, &chip->uncore);
    core->branch_unit = branch_unit_new(chip->branches, params);
    core->uop_cache =
        tags_new(params[PARAM_UOP_CACHE] / params[PARAM_UOP_CACHE_ENTRY], UOP_CACHE_WAYS, false);
    chip->code.grace = grace_of(params[PARAM_UOP_CACHE] ? &core->uop_cache : &core->caches.l1i);
    chip->running = NULL;
    return core;
}

void core_free(ThreadCore *core)
{
    caches_close(&core->caches);
    branch_unit_free(core->branch_unit);
    tags_free(&core->uop_cache);
    free(core);
}

void core_interrupt(ThreadCore *core)
{
    core->last = NULL;
    branch_unit_interrupt(core->branch_unit);
}

/* Returns whether the code is decoded. *worst is what became of its slowest line. */
static bool fetch(ThreadCore *core, Code *code, Found *worst)
{
    const bool cached = core->chip->uncore.params[PARAM_UOP_CACHE] > 0;
    Turnover *turnover = &core->chip->code;
    uint32_t misses = 0;

    for (size_t i = 0; cached && i < code->nentries; i++)
        misses += !tags_hit(&core->uop_cache, code->entries[i]);
    const bool decodes = misses || !cached;
    for (uint64_t at = code->start / LINE_BYTES; decodes && at <= (code->end - 1) / LINE_BYTES;
         at++) {
        const Found found = caches_fetch(&core->caches, at * LINE_BYTES);
        const Found slower = (found & FOUND_LEVEL) > (*worst & FOUND_LEVEL) ? found : *worst;

        *worst =
            (Found)((slower & FOUND_LEVEL) | ((*worst & FOUND_PAGE ? *worst : found) & FOUND_PAGE));
        misses += !cached && found;
    }
    turnover->misses += misses;
    code->fetched_until = misses ? 0 : turnover->misses + turnover->grace;
    return decodes;
}

static void count_miss(Traffic *traffic, uint64_t address, Found found)
{
    if (!traffic->misses[LEVEL_L1] || address < traffic->lowest)
        traffic->lowest = address;
    if (address > traffic->highest)
        traffic->highest = address;
    for (int level = LEVEL_L1; level < LEVEL_MEMORY; level++)
        traffic->misses[level] += level < (found & FOUND_LEVEL);
}

static inline Found touch_line(ThreadCore *core, Traffic *traffic, uint64_t address, bool writes,
                               bool counts)
{
    const Found found = caches_access(&core->caches, address, writes, &traffic->stride);

    if (found & FOUND_LEVEL && counts)
        count_miss(traffic, address, found);
    return found;
}

/* An update of memory is a load, and then a store that hits. */
static inline void record(Stretch *stretch, const AccessOps *access, Touch touch)
{
    RESERVE(stretch->touches, stretch->touches_room, stretch->ntouches + 2);
    if ((access->kind & (ACCESS_READS | ACCESS_WRITES)) != ACCESS_WRITES) {
        touch.uop = access->load;
        touch.flags |= access->kind & ACCESS_READS ? 0 : TOUCH_PREFETCHES;
        stretch->touches[stretch->ntouches++] = touch;
        touch.found = 0;
    }
    if (access->kind & ACCESS_WRITES) {
        touch.uop = access->store;
        touch.flags |= TOUCH_STORES;
        stretch->touches[stretch->ntouches++] = touch;
    }
}

static void touch_lines(ThreadCore *core, const Code *code, const AccessOps *access,
                        uint64_t address, bool counts, Stretch *stretch)
{
    for (uint64_t left = access->width, flags = 0;; flags = TOUCH_SECOND_LINE) {
        const uint64_t room = LINE_BYTES - address % LINE_BYTES;
        const Found found = touch_line(core, code->tallies[access->site].traffic, address,
                                       access->kind & ACCESS_WRITES, counts);
        if (stretch)
            record(stretch, access,
                   (Touch){address, found, 0, (uint8_t)MIN(left, room), (uint8_t)flags});
        if (__builtin_expect(left <= room, 1))
            return;
        address += room;
        left -= room;
    }
}

static ALWAYS_INLINE void touch(ThreadCore *core, const Code *code, const AccessOps *access,
                                uint64_t address, bool counts, Stretch *stretch)
{
    if (!caches_used_lately(&core->caches, address, address + access->width - 1,
                            access->kind & ACCESS_WRITES))
        touch_lines(core, code, access, address, counts, stretch);
    else if (stretch)
        record(stretch, access, (Touch){address, 0, 0, (uint8_t)access->width, 0});
}

/* A string runs at the rate of the slowest path that its lines take. One can be as long as a
 * million other instructions, so it is charged here and never sampled. A copy is paced by its
 * writes. */
static void touch_string(ThreadCore *core, const Code *code, const AccessOps *access,
                         uint64_t address, int64_t elements, bool counts)
{
    const double bytes = (elements < 0 ? -(double)elements : (double)elements) * access->width;
    const double lines = (bytes + (double)(address % LINE_BYTES)) / LINE_BYTES;
    const double scale = lines > STRING_LINES ? lines / STRING_LINES : 1;
    const bool paces =
        access + 1 == code->accesses + code->naccesses || access[1].site != access->site;
    const double least =
        paces ? LINE_BYTES * 1000.0 / core->chip->uncore.params[PARAM_STRING_BANDWIDTH] : 0;
    Traffic *traffic = code->tallies[access->site].traffic;

    if (!traffic->string_cycles)
        traffic->string_cycles =
            arena_alloc(&core->chip->lowering.arena, LEVEL_COUNT, sizeof(double));
    for (int done = 0; elements && done < lines && done < STRING_LINES; done++) {
        const Found found =
            touch_line(core, traffic, address, access->kind & ACCESS_WRITES, counts);
        const double cycles = (double)transfer_time(&core->chip->costs, found) / CYCLE;

        traffic->string_cycles[LEVEL_L1] += counts * least * scale;
        if (cycles > least)
            traffic->string_cycles[found & FOUND_LEVEL] += counts * (cycles - least) * scale;
        address += elements < 0 ? -(uint64_t)LINE_BYTES : LINE_BYTES;
    }
}

/* Returns the numbers that are left. */
static const uint64_t *touch_irregular(ThreadCore *core, const Code *code, const uint64_t *numbers,
                                       bool counts, Stretch *stretch)
{
    for (const AccessOps *access = code->accesses; access < code->accesses + code->naccesses;
         access++) {
        if (access->kind & ACCESS_STRING) {
            touch_string(core, code, access, numbers[0], (int64_t)numbers[1], counts);
            numbers += 2;
            continue;
        }
        for (uint64_t left = access->kind & ACCESS_LIST ? *numbers++ : 1; left; left--)
            touch(core, code, access, *numbers++, counts, stretch);
    }
    return numbers;
}

static ALWAYS_INLINE void watch(ThreadCore *core, const Batch *batch, bool counts,
                                const uint32_t *visits, const uint8_t *steps, Stretch *stretch)
{
    Code *const *codes = core->chip->codes;
    const uint64_t *numbers = batch->numbers;
    const bool always_decodes = !core->chip->uncore.params[PARAM_UOP_CACHE];
    Code *last = core->last;

    for (size_t i = 0; i < batch->nblocks; i++) {
        const size_t before = stretch ? stretch->ntouches : 0;
        Code *code = codes[batch->blocks[i]];
        unsigned flags = stretch ? steps[i] : 0;
        Found fetched = 0;

        if (code->fetched_until <= core->chip->code.misses ? fetch(core, code, &fetched)
                                                           : always_decodes)
            flags |= STEP_DECODED;
        if (code->irregular)
            numbers = touch_irregular(core, code, numbers, counts, stretch);
        else
            for (const AccessOps *access = code->accesses, *end = access + code->naccesses;
                 access < end; access++)
                touch(core, code, access, *numbers++, counts, stretch);
        if (stretch) {
            if (last)
                last->successors[last->last_taken = flags & STEP_TAKEN] = code;
            if (code == last && !code->pace)
                lower_as_loop(&core->chip->lowering, code);
            stretch->steps[stretch->nsteps++] =
                (Execution){code,      last,
                            visits[i], (uint32_t)(stretch->ntouches - before),
                            fetched,   (uint8_t)(flags | (counts ? STEP_COUNTS : 0))};
        }
        last = code;
    }
    core->last = last;
}

void core_watch(ThreadCore *core, const Batch *batch, bool counts, const uint32_t *visits,
                const uint8_t *steps, Stretch *stretch)
{
    Chip *chip = core->chip;

    /* What a Code remembers of one core does not hold for another. */
    if (chip->running != core) {
        chip->running = core;
        chip->code.misses += chip->code.grace;
    }
    if (visits) {
        RESERVE(stretch->steps, stretch->steps_room, stretch->nsteps + batch->nblocks);
        RESERVE(stretch->touches, stretch->touches_room, 1);
        watch(core, batch, counts, visits, steps, stretch);
    } else {
        watch(core, batch, counts, NULL, NULL, NULL);
    }
}
