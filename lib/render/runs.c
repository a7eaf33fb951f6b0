#include "lib/render/runs.h"

#include "lib/map.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { UNIT_LIMIT = 256, TIMELINE_LIMIT = 100 * 1000, TIMELINE_AREA_LIMIT = 200 * 1000 * 1000 };

/* A row of a view, with the numbers that sort it into place. */
typedef struct {
    size_t region, run, sheet, row;
} Entry;

static int compare_entries(const void *left, const void *right)
{
    const Entry *a = left, *b = right;
    const size_t keys[][2] = {
        {a->region, b->region}, {a->run, b->run}, {a->sheet, b->sheet}, {a->row, b->row}};

    for (size_t i = 0; i < COUNT(keys); i++)
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    return 0;
}

static int compare_reals(const void *left, const void *right)
{
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static Entry *sorted_entries(Runs *runs, const Sheet *sheets, size_t nsheets, size_t *count)
{
    Map regions = {0}, pairs = {0};
    Buf key = {0};
    size_t capacity = 1;
    Entry *entries = xcalloc(capacity, sizeof *entries);

    *count = 0;
    for (size_t i = 0; i < nsheets; i++) {
        const Rows rows = sheet_rows(&sheets[i]);
        for (size_t row = 0; sheets[i].type->kind >= SHEET_SUMMARY && row < rows.count; row++) {
            const char *region = rows_text(rows, row, "region"), *cpu = rows_text(rows, row, "cpu");
            buf_clear(&key);
            buf_printf(&key, "%s\t%s", region, cpu); /* no cell holds a tab */
            RESERVE(entries, capacity, *count + 1);
            entries[(*count)++] =
                (Entry){map_intern(&regions, region), map_intern(&pairs, key.data), i, row};
        }
    }
    qsort(entries, *count, sizeof *entries, compare_entries);
    runs->nregions = regions.count;
    runs->list = arena_alloc(&runs->arena, pairs.count, sizeof *runs->list);
    map_free(&regions);
    map_free(&pairs);
    buf_free(&key);
    return entries;
}

static void find_chain(Run *run, Arena *arena)
{
    const Rows critical = run_view(run, SHEET_CRITICAL);

    run->chain = arena_alloc(arena, critical.count, sizeof *run->chain);
    for (size_t row = 0; row < critical.count; row++) {
        run->chain[run->nchain] = rows_number(critical, row, "index");
        if (!isnan(run->chain[run->nchain]))
            run->nchain++;
    }
    qsort(run->chain, run->nchain, sizeof *run->chain, compare_reals);
}

/* Makes the next run of `count` entries. */
static void add_run(Runs *runs, const Sheet *sheets, const Entry *entries, size_t count)
{
    Run *run = &runs->list[runs->count];
    size_t *pick = arena_alloc(&runs->arena, count, sizeof *pick), nviews = 0;

    for (size_t i = 0; i < count; i++)
        nviews += i == 0 || entries[i].sheet != entries[i - 1].sheet;
    run->views = arena_alloc(&runs->arena, nviews, sizeof *run->views);
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || entries[i].sheet != entries[i - 1].sheet)
            run->views[run->nviews++] = (Rows){&sheets[entries[i].sheet], &pick[i], 0};
        pick[i] = entries[i].row;
        run->views[run->nviews - 1].count++;
    }
    run->region = rows_text(run->views[0], 0, "region");
    run->cpu = rows_text(run->views[0], 0, "cpu");
    run->first = runs->count && !strcmp(run->region, run[-1].region) ? run[-1].first : runs->count;
    find_chain(run, &runs->arena);
    runs->count++;
}

void runs_gather(Runs *runs, const Sheet *sheets, size_t nsheets)
{
    size_t count;

    *runs = (Runs){0};
    Entry *entries = sorted_entries(runs, sheets, nsheets, &count);
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && entries[end].run == entries[start].run)
            end++;
        add_run(runs, sheets, entries + start, end - start);
    }
    free(entries);
    for (size_t i = 0; i < nsheets; i++) {
        if (sheets[i].type->kind == SHEET_SUMMARY && !runs->summary.sheet)
            runs->summary = sheet_rows(&sheets[i]);
        else if (sheets[i].type->kind >= SHEET_SUMMARY && sheets[i].nrows)
            runs->has_details = true;
    }
}

void runs_free(Runs *runs)
{
    arena_free(&runs->arena);
}

Rows run_view(const Run *run, SheetKind kind)
{
    for (size_t i = 0; i < run->nviews; i++)
        if (run->views[i].sheet->type->kind == kind)
            return run->views[i];
    return (Rows){0};
}

bool run_chains(const Run *run, const char *index)
{
    const double key = number_of(index);
    return !isnan(key) && bsearch(&key, run->chain, run->nchain, sizeof key, compare_reals);
}

static const char *unit_name(Rows rows, size_t row, Buf *name)
{
    buf_clear(name);
    buf_puts(name, rows_text(rows, row, "resource"));
    if (rows_number(rows, row, "units") > 1 || rows_number(rows, row, "unit") > 0)
        buf_printf(name, ".%s", rows_text(rows, row, "unit"));
    return buf_text(name);
}

/* Numbers the units and the instructions. The whole iteration's rows go first, as they list every
 * unit in the model's order. */
static void name_axes(Rows rows, Map *units, Map *indexes, Buf *name)
{
    for (int whole = 1; whole >= 0; whole--) {
        for (size_t row = 0; row < rows.count; row++) {
            if (whole != !*rows_text(rows, row, "index"))
                continue;
            map_intern(indexes, rows_text(rows, row, "index"));
            if (*unit_name(rows, row, name))
                map_intern(units, buf_text(name));
        }
    }
}

static bool fill_grid(Pressure *grid, Rows rows, Map *units, Map *indexes, Buf *name)
{
    grid->units = arena_alloc(&grid->arena, grid->nunits, sizeof *grid->units);
    grid->busy = arena_alloc(&grid->arena, grid->nunits, sizeof *grid->busy);
    grid->indexes = arena_alloc(&grid->arena, grid->nrows, sizeof *grid->indexes);
    grid->texts = arena_alloc(&grid->arena, grid->nrows, sizeof *grid->texts);
    grid->cycles = arena_alloc(&grid->arena, grid->nrows * grid->nunits, sizeof *grid->cycles);
    for (size_t i = 0; i < units->count; i++)
        grid->units[i] = arena_strdup(&grid->arena, units->entries[i].key);
    for (size_t row = 0; row < rows.count; row++) {
        const char *index = rows_text(rows, row, "index"), *cycles = rows_text(rows, row, "cycles");
        const size_t line = map_intern(indexes, index);
        grid->indexes[line] = index;
        grid->texts[line] = *index ? rows_text(rows, row, "text") : "per iteration";
        if (!*unit_name(rows, row, name) || !*cycles || number_of(cycles) == 0)
            continue;
        const size_t unit = map_intern(units, buf_text(name));
        if (grid->cycles[line * grid->nunits + unit])
            return false;
        grid->cycles[line * grid->nunits + unit] = cycles;
        grid->busy[unit] = true;
    }
    return true;
}

bool pressure_grid(Pressure *grid, Rows rows)
{
    Map units = {0}, indexes = {0};
    Buf name = {0};

    name_axes(rows, &units, &indexes, &name);
    *grid = (Pressure){.nunits = units.count, .nrows = indexes.count};
    const bool done = units.count <= UNIT_LIMIT && fill_grid(grid, rows, &units, &indexes, &name);
    if (!done)
        arena_free(&grid->arena);
    map_free(&units);
    map_free(&indexes);
    buf_free(&name);
    return done;
}

static const char *const stage_names[] = {"dispatched", "ready", "issued", "executed", "retired"};

long timeline_end(Rows rows)
{
    double end = 0;

    for (size_t row = 0; row < rows.count; row++) {
        for (size_t i = 0; i < COUNT(stage_names); i++) {
            const char *text = rows_text(rows, row, stage_names[i]);
            const double cycle = number_of(text);
            if (*text && !(cycle >= 0 && cycle < TIMELINE_LIMIT))
                return 0;
            end = fmax(end, cycle + 1);
        }
    }
    return end * (double)rows.count <= TIMELINE_AREA_LIMIT ? (long)end : 0;
}

Stages timeline_stages(Rows rows, size_t row, long end)
{
    long at[COUNT(stage_names)];

    for (size_t i = 0; i < COUNT(stage_names); i++)
        at[i] = (long)fmin(rows_number(rows, row, stage_names[i]), (double)end);
    return (Stages){at[0], at[1] < at[2] ? at[1] : at[2], at[2], at[3], at[4]};
}

WaitLevel wait_level(Rows rows, size_t row, const Column *column)
{
    if (rows.sheet->type->kind != SHEET_WAITS ||
        !has_word("queue_wait ready_wait retire_wait", column->name))
        return WAIT_SHORT;
    const char *buffer = strcmp(column->name, "retire_wait") != 0 ? "buffer_size" : "rob_size";
    const double wait = number_of(rows_cell(rows, row, column->at));
    const double size = rows_number(rows, row, buffer);

    if (!(wait > 0) || rows_find(rows, buffer) < 0 || !*rows_text(rows, row, "index"))
        return WAIT_SHORT;
    if (!(size > 0))
        return WAIT_UNBUFFERED;
    return wait >= size ? WAIT_FULL : 2 * wait >= size ? WAIT_HALF : WAIT_SHORT;
}
