/* Advice for a line that waits for memory, from how its worst instruction walks through its data.
 */
#include "advice.h"

#include <math.h>

#define STEADY 0.7 /* of the steps, to have one stride */
#define SERIAL 0.6 /* of its latency, that a miss costs if it hardly overlaps with others */

enum { USED_LINES = 1 << 14 };
enum { HUGE_PAGE = 2048 };       /* KiB */
enum { CROWDING_STRIDE = 1024 }; /* its multiples reach at most 4 of a cache's 64 sets */

/* What the kept stretches show of an instruction. */
typedef struct {
    int64_t stride;   /* 0 unless most steps have one */
    double used;      /* bytes of a line that it fetched, by any instruction, soon after */
    double footprint; /* bytes */
    bool stores;
    bool column; /* it comes back for the bytes that it stepped over */
} Walk;

/* The line that is advised on. */
typedef struct {
    Survey *survey;
    Tips *tips;
    const int *params;
    const Spot *line;
    const char *subject; /* its worst instruction, to start a sentence */
    Walk walk;
} Suspect;

typedef struct {
    uint64_t line, bytes; /* a bit for each */
    bool fetched, left;   /* by the instruction; a miss after it has left is a new fetch */
} LineUse;

typedef struct {
    CodeSite worst;
    Walk walk;
    LineUse *uses;
    uint64_t last;
    int64_t lead, steps, matches;
    int64_t turns, shifts; /* steps off the stride, and those of them that lead to another column */
    bool after_gap;        /* since `last`, a part of the run was not kept */
    double lines, bytes;
} Watcher;

static LineUse *use_of(const Watcher *watcher, uint64_t line)
{
    return &watcher->uses[scramble(line) % USED_LINES];
}

static void forget_use(Watcher *watcher, LineUse *use)
{
    watcher->lines += use->fetched;
    watcher->bytes += use->fetched ? count_bits(use->bytes) : 0;
    *use = (LineUse){0};
}

/* A walk through records keeps its offset in them, and one down a column moves on by an element. */
static void watch_turn(Watcher *watcher, int64_t step)
{
    const double stride = fabs((double)watcher->walk.stride),
                 offset = fmod(fabs((double)step), stride);

    watcher->turns++;
    watcher->shifts +=
        offset > 0 && (watcher->after_gap || offset <= LINE_BYTES || stride - offset <= LINE_BYTES);
}

/* The stride is the winner of a vote for the majority, and counts its steps from when it took over.
 */
static void watch_step(Watcher *watcher, uint64_t address)
{
    const int64_t step = (int64_t)(address - watcher->last);
    Walk *walk = &watcher->walk;

    if (!watcher->lead && step != walk->stride)
        walk->stride = step, watcher->matches = watcher->turns = watcher->shifts = 0;
    if (step != walk->stride)
        watch_turn(watcher, step);
    watcher->lead += step == walk->stride ? 1 : -1;
    watcher->matches += step == walk->stride;
    watcher->steps++;
    watcher->last = address;
    watcher->after_gap = false;
}

static void watch_touch(Watcher *watcher, const Execution *step, const Touch *touch)
{
    const uint64_t line = touch->address / LINE_BYTES;
    const bool misses = touch->found & FOUND_LEVEL;
    LineUse *use = use_of(watcher, line);

    if (use->line != line || (misses && use->left))
        forget_use(watcher, use);
    use->line = line;
    use->bytes |= UINT64_MAX >> (LINE_BYTES - touch->width) << touch->address % LINE_BYTES;
    if (step->code != watcher->worst.code ||
        step->code->uops[touch->uop].site != watcher->worst.site ||
        touch->address == watcher->last || touch->flags & TOUCH_SECOND_LINE)
        return;
    if (line != watcher->last / LINE_BYTES)
        use_of(watcher, watcher->last / LINE_BYTES)->left = true;
    use->fetched |= misses;
    watcher->walk.stores = touch->flags & TOUCH_STORES;
    watch_step(watcher, touch->address);
}

static Walk watch_walk(const System *system, CodeSite worst)
{
    const Traffic *traffic = traffic_of(&worst.code->tallies[worst.site]);
    OWNED LineUse *uses = xcalloc(USED_LINES, sizeof *uses);
    Watcher watcher = {.worst = worst, .uses = uses};

    for (const Stretch *stretch = system->kept; stretch < system->kept + system->nkept; stretch++) {
        const Touch *touch = stretch->touches;

        for (const Execution *step = stretch->steps; step < stretch->steps + stretch->nsteps;
             step++)
            for (uint32_t i = 0; i < step->ntouches; i++)
                watch_touch(&watcher, step, touch++);
        for (size_t i = 0; i < USED_LINES; i++)
            forget_use(&watcher, &watcher.uses[i]);
        watcher.after_gap = true;
    }
    if ((double)watcher.matches < STEADY * (double)watcher.steps)
        watcher.walk.stride = 0;
    watcher.walk.column = 2 * watcher.shifts > watcher.turns;
    watcher.walk.used = watcher.lines > 0 ? round(watcher.bytes / watcher.lines) : LINE_BYTES;
    /* Its addresses may lie in several arrays, far apart. */
    watcher.walk.footprint =
        fmin((double)(traffic->highest - traffic->lowest) + LINE_BYTES,
             (double)system->chip.uncore.pages * system->machine->params[PARAM_PAGE_SIZE] * 1024);
    return watcher.walk;
}

static const char *say_size(const Suspect *suspect, double bytes)
{
    const bool large = bytes >= 1 << 20;
    const double size = bytes / (large ? 1 << 20 : 1 << 10);

    return arena_printf(&suspect->survey->arena, "%.*g %s", size < 1000 ? 3 : 9,
                        size < 1000 ? size : round(size), large ? "MiB" : "KiB");
}

static double size_of(const int *params, Level level)
{
    return 1024.0 * params[level == LEVEL_L1   ? PARAM_L1_SIZE
                           : level == LEVEL_L2 ? PARAM_L2_SIZE
                                               : PARAM_L3_SIZE];
}

static Level level_that_holds(const int *params, double bytes)
{
    Level level = LEVEL_L1;

    while (level < LEVEL_MEMORY && bytes > size_of(params, level))
        level++;
    return level;
}

/* The share of their latency that the instruction's misses cost. */
static double serial_share(const System *system, CodeSite worst)
{
    const Time *latency = system->chip.costs.latency;
    Figures figures = {0};
    double cycles = 0, alone = 0;

    figures_add_sites(&figures, system, worst.code, worst.site, worst.site + 1);
    for (int level = LEVEL_L2; level < LEVEL_COUNT; level++) {
        cycles += figures.stalls[level];
        alone += figures.misses[level - 1] * (double)(latency[level] - latency[level - 1]) / CYCLE;
    }
    return alone > 0 ? cycles / alone : 0;
}

static void offer(const Suspect *suspect, const char *kind, Change change, const char *text)
{
    change.line = &suspect->line->frame;
    add_tip(suspect->tips, suspect->line, CAUSE_MEMORY, kind,
            figures_cause(&suspect->line->figures, CAUSE_MEMORY),
            cycles_saved(suspect->survey, change), text);
}

static void advise_on_stride(const Suspect *suspect)
{
    const Walk *walk = &suspect->walk;
    const double stride = fabs((double)walk->stride);
    const double packed = walk->column ? walk->footprint : walk->footprint * walk->used / stride;
    const Change change = {.found = FOUND_ALL,
                           .kept = walk->used / LINE_BYTES,
                           .level = level_that_holds(suspect->params, packed),
                           .streams = true};
    const char *padding = fmod(stride, CROWDING_STRIDE) > 0
                              ? ""
                              : "; if neither can be done, pad each row, since steps of "
                                "this size crowd into a few of the cache's sets";

    if (walk->column)
        offer(suspect, "column", change,
              arena_printf(&suspect->survey->arena,
                           "%s goes down a column, %.0f bytes at a step, and uses %.0f bytes of "
                           "each 64-byte line: swap the loops, or transpose the data%s",
                           suspect->subject, stride, walk->used, padding));
    else
        offer(suspect, "sparse", change,
              arena_printf(&suspect->survey->arena,
                           "%s uses %.0f bytes of each 64-byte line that it fetches, one record of "
                           "%.0f bytes at a step: keep those fields in an array of their own",
                           suspect->subject, walk->used, stride));
}

static void advise_on_chains(const Suspect *suspect)
{
    const char *remedy = is_in_library(suspect->line)
                             ? "choose a container that follows fewer pointers"
                             : "lay the data out in the order in which it is visited, "
                               "or work on several chains at once";

    offer(suspect, "dependent",
          (Change){.found = FOUND_ALL, .kept = 1, .level = LEVEL_MEMORY, .streams = true},
          arena_printf(&suspect->survey->arena,
                       "%s jumps about in %s of data, and its misses wait for each other: %s",
                       suspect->subject, say_size(suspect, suspect->walk.footprint), remedy));
}

static void advise_on_capacity(const Suspect *suspect)
{
    const Level last = size_of(suspect->params, LEVEL_L3) > 0 ? LEVEL_L3 : LEVEL_L2;
    const Level holder = level_that_holds(suspect->params, suspect->walk.footprint);
    const Level level = MIN(holder - 1, last);

    offer(suspect, "capacity", (Change){.found = FOUND_ALL, .kept = 1, .level = level},
          arena_printf(&suspect->survey->arena,
                       "%s %s %s of data, and L%d holds %s: make the data smaller, or finish one "
                       "part of it before the next",
                       suspect->subject,
                       suspect->walk.stride ? "passes again and again over" : "jumps about in",
                       say_size(suspect, suspect->walk.footprint), level + 1,
                       say_size(suspect, size_of(suspect->params, level))));
}

static void advise_on_pages(const Suspect *suspect)
{
    const double reach =
        1024.0 * suspect->params[PARAM_STLB_ENTRIES] * suspect->params[PARAM_PAGE_SIZE];

    if (suspect->walk.footprint >= 2 * reach && suspect->params[PARAM_PAGE_SIZE] < HUGE_PAGE)
        offer(suspect, "pages", (Change){.found = FOUND_PAGE},
              arena_printf(&suspect->survey->arena,
                           "the TLB covers only %s of this line's %s of data: ask for huge pages, "
                           "with madvise(MADV_HUGEPAGE), and then simulate with -o page-size=%d",
                           say_size(suspect, reach), say_size(suspect, suspect->walk.footprint),
                           HUGE_PAGE));
}

void advise_on_memory(Survey *survey, const Spot *line, CodeSite worst, Tips *tips)
{
    const System *system = survey->system;
    const Traffic *traffic = traffic_of(&worst.code->tallies[worst.site]);
    const double fetched = (double)traffic->misses[LEVEL_L1] * LINE_BYTES;

    if (!(fetched > 0) || traffic->string_cycles)
        return;
    const Walk walk = watch_walk(system, worst);
    const char *subject =
        arena_printf(&survey->arena, "this %s (%s)", walk.stores ? "store" : "load",
                     worst.code->block->sites[worst.site].text);
    const Suspect suspect = {survey, tips, system->machine->params, line, subject, walk};

    if (fabs((double)walk.stride) > 2 * walk.used && 2 * walk.used <= LINE_BYTES)
        advise_on_stride(&suspect);
    else if (!walk.stride && serial_share(system, worst) > SERIAL)
        advise_on_chains(&suspect);
    else if (fetched > 2 * walk.footprint && walk.footprint > size_of(suspect.params, LEVEL_L1))
        advise_on_capacity(&suspect);
    advise_on_pages(&suspect);
}
