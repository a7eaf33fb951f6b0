#include "runs.h"

#include "lib/bound.h"

#include <math.h>
#include <stdlib.h>

enum { BRIEF = 32 }; /* bytes of a name that keeps its types */

static int compare_reals(const void *left, const void *right)
{
    return COMPARE(*(const double *)left, *(const double *)right);
}

/* A number for a pair of others, which starts as 0. */
static size_t *number_for(Map *map, size_t first, size_t second)
{
    const size_t key[] = {first, second};

    return map_object(map, VALUE_KEY(key), sizeof(size_t));
}

static void add_to_run(Arena *arena, Run *run, Row *row)
{
    if (row->sheet->type->kind == SHEET_SUMMARY) {
        run->summary = row;
        return;
    }
    if (!run->nviews || run->views[run->nviews - 1].sheet != row->sheet)
        ARENA_PUSH(arena, run->views, run->nviews, (Rows){.sheet = row->sheet});
    share_row(&run->views[run->nviews - 1], row);
}

/* Two files may each have a region of one name. Their rows in the summary make two regions; those
 * in other views cannot be told apart, and go to the first. The caller frees the list. */
static Region *sort_into_regions(Stream *stream, size_t *count)
{
    SCOPED(map_free) Map names = {0}, repeats = {0}, region_numbers = {0}, run_numbers = {0};
    Arena *arena = &stream->arena;
    Region *regions = NULL;

    for (Rows *table = stream->tables; table < stream->tables + stream->count; table++) {
        const SheetKind kind = table->sheet->type->kind;
        if (kind == SHEET_SUMMARY)
            *table = upgraded_summary(*table);
        for (Row *row = table->list; kind >= SHEET_SUMMARY && row != rows_end(*table); row++) {
            const char *name = row_text(row, "region"), *cpu = row_text(row, "cpu");
            const size_t name_id = map_intern(&names, name), cpu_id = map_intern(&names, cpu);
            const size_t repeat =
                kind == SHEET_SUMMARY ? (*number_for(&repeats, name_id, cpu_id))++ : 0;
            size_t *nth_region = number_for(&region_numbers, name_id, repeat);
            if (!regions || !*nth_region) {
                PUSH(regions, *count, (Region){0});
                *nth_region = *count;
            }
            Region *region = &regions[*nth_region - 1];
            size_t *nth_run = number_for(&run_numbers, *nth_region, cpu_id);
            if (!region->runs || !*nth_run) {
                ARENA_PUSH(arena, region->runs, region->count, (Run){.region = name, .cpu = cpu});
                *nth_run = region->count;
            }
            add_to_run(arena, &region->runs[*nth_run - 1], row);
        }
    }
    return regions;
}

/* A limit in words: `text` if the stream has that, or else from its name. */
static const char *limit_words(Arena *arena, const char *name, const char *text)
{
    if (*text || !*name)
        return text;
    return bound_phrase(name) ? bound_phrase(name) : arena_printf(arena, "pressure on %s", name);
}

/* From the summary, and from the bounds where that is silent. */
static void find_figures(Run *run, Arena *arena)
{
    const Row *summary = run->summary;
    const Rows bounds = run_view(run, SHEET_BOUNDS);
    const double iterations = row_number(summary, "iterations");
    const char *words = row_text(summary, "bound_text");

    run->title = region_title(arena, run->region, row_text(summary, "function"));
    run->name = strlen(run->title) <= BRIEF ? run->title : brief_name(arena, run->title);
    run->place = short_place(own_place(summary));
    run->subject = *run->place ? arena_printf(arena, "%s (%s)", run->name, run->place) : run->name;
    run->cycles = row_number(summary, "cycles_per_iteration");
    run->lifted = row_number(summary, "lifted_cycles");
    run->share = row_number(summary, "share");
    run->weight = row_number(summary, "weight");
    run->bound = row_text(summary, "bound");
    run->assumes = row_text(summary, "assumes");
    run->once = !strcmp(row_text(summary, "repeat"), "once");
    if ((isnan(run->cycles) || run->once) && iterations > 0)
        run->cycles = row_number(summary, "total_cycles") / iterations;
    for (const Row *row = bounds.list; row != rows_end(bounds) && !*run->bound; row++) {
        if (row_number(row, "binding") != 1)
            continue;
        run->bound = row_text(row, "limit");
        words = row_text(row, "description");
        run->lifted = row_number(row, "lifted_cycles");
        if (isnan(run->cycles))
            run->cycles = row_number(row, "cycles");
    }
    run->at_least = is_lower_bound(run->assumes);
    run->limit = run->at_least ? "" : limit_words(arena, run->bound, words);
    const char *next = row_text(summary, "lifted_bound");
    run->next_limit = run->at_least ? ""
                      : strstr(next, "recurrence") && !strcmp(next, run->bound)
                          ? "another such chain"
                          : limit_words(arena, next, row_text(summary, "lifted_text"));
}

/* The listing says which instructions set the pace, or else the critical chain does. */
static void find_blamed(Run *run, Arena *arena)
{
    const Rows listing = run_view(run, SHEET_LISTING);
    const Rows rows = listing.count ? listing : run_view(run, SHEET_CRITICAL);

    run->blamed = arena_alloc(arena, rows.count, sizeof *run->blamed);
    for (const Row *row = rows.list; row != rows_end(rows) && !run->at_least; row++)
        if (row_number(row, listing.count ? "sets_pace" : "binding") == 1 &&
            !isnan(row_number(row, "index")))
            run->blamed[run->nblamed++] = row_number(row, "index");
    qsort(run->blamed, run->nblamed, sizeof *run->blamed, compare_reals);
}

/* Puts a view that the summary holds in front, unless the stream has it as a table too. */
static void add_packed(Run *run, Arena *arena, const char *name, SheetKind kind)
{
    const Rows rows = run_view(run, kind).count ? (Rows){0} : row_unpack(run->summary, name);

    if (!rows.count)
        return;
    ARENA_PUSH(arena, run->views, run->nviews, rows);
    memmove(run->views + 1, run->views, (run->nviews - 1) * sizeof rows);
    run->views[0] = rows;
}

static void complete_run(Run *run, Stream *stream)
{
    add_packed(run, &stream->arena, "listing", SHEET_LISTING);
    if (!is_lower_bound(row_text(run->summary, "assumes")))
        add_packed(run, &stream->arena, "advice", SHEET_ADVICE);
    find_figures(run, &stream->arena);
    for (size_t i = 0; i < run->nviews; i++) {
        run->views[i] = upgraded_view(run->views[i], run->bound);
        if (run->views[i].sheet->type->kind == SHEET_LISTING)
            run->views[i] = readable_listing(stream, run->views[i], run->place, run->at_least);
    }
    find_blamed(run, &stream->arena);
}

/* Among many loops the totals would be clutter, unless views were asked for that they go with. */
static void add_totals(Run *run, Arena *arena, bool alone)
{
    const bool asked = run->nviews && run->views[run->nviews - 1].sheet->type->kind > SHEET_LISTING;

    if ((alone || asked) && *row_text(run->summary, "total_cycles"))
        ARENA_PUSH(arena, run->views, run->nviews, (Rows){run->summary->sheet, run->summary, 1});
}

Runs runs_gather(Stream *stream)
{
    Runs runs = {0};
    OWNED const Region *regions = sort_into_regions(stream, &runs.nregions);

    for (size_t i = 0; i < runs.nregions; i++) {
        for (Run *run = regions[i].runs; run < regions[i].runs + regions[i].count; run++) {
            complete_run(run, stream);
            runs.nruns++;
            runs.profiled |= !isnan(run->share);
            runs.has_details |= run->nviews > 0;
        }
    }
    gather_loops(&stream->arena, &runs, regions, runs.nregions);
    for (size_t i = 0; i < runs.nregions; i++)
        for (size_t j = 0; j < regions[i].count; j++)
            add_totals(&regions[i].runs[j], &stream->arena, runs.nloops == 1);
    runs.ranked = runs.nloops > 1 || (runs.profiled && *row_text(regions->runs->summary, "run"));
    return runs;
}

Rows run_view(const Run *run, SheetKind kind)
{
    for (size_t i = 0; i < run->nviews; i++)
        if (run->views[i].sheet->type->kind == kind)
            return run->views[i];
    return (Rows){0};
}

bool run_blames(const Run *run, Rows view, const Row *row)
{
    if (view.sheet->type->kind == SHEET_CRITICAL)
        return row_number(view.list, "binding") == 1 && !run->at_least;
    if (!has_word(view.sheet->type->needs, "text") && view.sheet->type->kind != SHEET_GRID)
        return false;
    const double key = run->nblamed ? row_number(row, "index") : NAN;
    return !isnan(key) && bsearch(&key, run->blamed, run->nblamed, sizeof key, compare_reals);
}
