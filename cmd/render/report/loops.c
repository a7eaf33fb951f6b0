/* Puts the paths of each loop together. */
#include "runs.h"

#include <math.h>

enum { LEAST_LOOPS = 3 }; /* that are shown of a profile, however flat */

static const Run *run_on(const Region *region, const char *cpu)
{
    for (size_t i = 0; i < region->count; i++)
        if (!strcmp(region->runs[i].cpu, cpu))
            return &region->runs[i];
    return NULL;
}

static void add_words(Buf *list, const char *words)
{
    for (char word[SHOWN_SIZE]; take_word(&words, word);)
        if (!has_word(buf_text(list), word))
            buf_printf(list, "%s%s", list->length ? " " : "", word);
}

/* The limit is that of the path on which most cycles are spent. */
static Run whole_of(Arena *arena, const Loop *loop, const Run *likeliest)
{
    Run whole = *likeliest;
    size_t weighed = 0;
    SCOPED(buf_free) Buf assumes = {0};

    for (size_t i = 0; i < loop->npaths; i++) {
        const Run *run = run_on(&loop->paths[i], likeliest->cpu);
        if (!run || !(run->weight > 0 && run->cycles >= 0))
            continue;
        add_words(&assumes, run->assumes);
        if (!weighed++ || run->weight * run->cycles > whole.weight * whole.cycles)
            whole = *run;
    }
    if (weighed > 1) {
        whole.npaths = weighed;
        whole.cycles = row_number(whole.summary, "loop_cycles");
        whole.assumes = arena_strdup(arena, buf_text(&assumes));
        whole.at_least = is_lower_bound(whole.assumes);
        whole.limit = whole.at_least ? "" : whole.limit;
    }
    whole.title = likeliest->title;
    whole.name = likeliest->name;
    whole.place = likeliest->place;
    whole.subject = likeliest->subject;
    whole.share = row_number(whole.summary, "loop_share");
    return whole;
}

static void make_whole(Arena *arena, Loop *loop)
{
    Region *commonest = loop->paths;

    for (Region *path = loop->paths; path < loop->paths + loop->npaths; path++)
        commonest = path->runs->weight > commonest->runs->weight ? path : commonest;
    commonest->commonest = true;
    loop->whole = loop->paths[0];
    for (size_t i = 0; i < loop->whole.count; i++)
        loop->whole.runs[i].is_loop = loop->npaths == 1;
    if (loop->npaths == 1)
        return;
    loop->whole.runs = arena_alloc(arena, loop->whole.count, sizeof *loop->whole.runs);
    for (size_t i = 0; i < loop->whole.count; i++)
        loop->whole.runs[i] = whole_of(arena, loop, &loop->paths[0].runs[i]);
    /* The first path has the name of the whole loop. */
    for (Run *run = loop->paths->runs; run < loop->paths->runs + loop->paths->count; run++) {
        run->title = arena_printf(arena, "%s:path1", run->title);
        run->subject =
            arena_printf(arena, "%s:path1%s", run->name, run->subject + strlen(run->name));
        run->name = arena_printf(arena, "%s:path1", run->name);
    }
}

void gather_loops(Arena *arena, Runs *runs, const Region *regions, size_t count)
{
    SCOPED(map_free) Map latest = {0}; /* the last loop of each name */

    runs->loops = arena_alloc(arena, count, sizeof *runs->loops);
    for (size_t i = 0; i < count; i++) {
        const char *name = row_text(regions[i].runs->summary, "loop");
        MapEntry *entry = map_add(&latest, TEXT_KEY(name));
        Loop *loop = entry->value;
        /* A second file may use the name again; its first path is then called as the first was. */
        if (!*name || !loop || !strcmp(loop->paths->runs->region, regions[i].runs->region))
            loop = entry->value = &runs->loops[runs->nloops++];
        ARENA_PUSH(arena, loop->paths, loop->npaths, regions[i]);
    }
    for (Loop *loop = runs->loops; loop < runs->loops + runs->nloops; loop++) {
        make_whole(arena, loop);
        loop->rank = fmax(loop->whole.runs->share, 0);
    }
    SORT_FALLING(runs->loops, runs->nloops, rank);
}

static size_t rows_in(const Region *region)
{
    size_t count = 0;

    for (const Run *run = region->runs; run < region->runs + region->count; run++)
        for (size_t i = 0; i < run->nviews; i++)
            count += run->views[i].count;
    return count;
}

size_t choose_shown(Runs *runs, double least_share, size_t row_limit)
{
    enum { HEADING_ROWS = 8 }; /* the room that a region's sentences and notes take */
    size_t rows = 0, left_out = 0;

    least_share = runs->profiled ? least_share : 0;
    for (Loop *loop = runs->loops; loop < runs->loops + runs->nloops; loop++) {
        loop->whole.shown = rows < row_limit && (loop - runs->loops < LEAST_LOOPS ||
                                                 fmax(loop->whole.runs->share, 0) >= least_share);
        for (Region *path = loop->paths; path < loop->paths + loop->npaths; path++) {
            path->shown = loop->whole.shown &&
                          (path == loop->paths || path->commonest ||
                           (rows < row_limit && fmax(path->runs->share, 0) >= least_share));
            rows += path->shown ? HEADING_ROWS + rows_in(path) : 0;
            left_out += !path->shown;
        }
    }
    return left_out;
}

void rank_loops(Runs *runs)
{
    if (runs->profiled)
        return;
    for (Loop *loop = runs->loops; loop < runs->loops + runs->nloops; loop++)
        loop->rank = loop->whole.runs->cycles;
    SORT_FALLING(runs->loops, runs->nloops, rank);
    for (Loop *loop = runs->loops + 1; loop < runs->loops + runs->nloops; loop++)
        loop->rank = loop->paths->runs->cycles -
                     row_number(run_view(loop->paths->runs, SHEET_ADVICE).list, "cycles");
    SORT_FALLING(runs->loops + 1, runs->nloops - 1, rank);
}
