#include "runs.h"

#include "lib/demangle.h"
#include "lib/text.h"

#include <math.h>
#include <unistd.h>

enum { WIDE_SPREAD = 10 }; /* percent */
enum { BUILD_DEPTH = 2 };  /* of a build's folder, below the one that has the sources */

#define AS_COLUMN(constant, column, reason) column,
const char *const cost_columns[] = {COSTS(AS_COLUMN)};
const char *const spread_columns[] = {"cycles_spread", "system_calls_spread", "pages_spread"};

/* Valid until the next call. */
static const char *read_function(Runs *runs, const Tsv *in, const char *column)
{
    abridge_name(&runs->key, demangle(&runs->name, tsv_field(in, column), NAME_ALONE, false));
    buf_clear(&runs->name);
    add_stable_name(&runs->name, buf_text(&runs->key));
    return buf_text(&runs->name);
}

/* A place in the project, as seen from the current folder, so that a baseline is the same in every
 * checkout. Valid until the next call. */
static const char *read_source(Runs *runs, const Tsv *in, const char *column)
{
    const char *source = tsv_field(in, column);
    size_t length = strlen(runs->folder);

    buf_clear(&runs->key);
    for (int up = 0; length > 1 && up <= BUILD_DEPTH; up++) {
        if (!strncmp(source, runs->folder, length) && source[length] == '/') {
            buf_puts(&runs->key, source + length + 1);
            return buf_text(&runs->key);
        }
        buf_puts(&runs->key, "../");
        while (runs->folder[--length] != '/')
            continue;
    }
    return source;
}

static Part *add_total(Runs *runs, Run *run, const Tsv *in, const double costs[])
{
    if (run->count++ == 0) {
        run->ended = arena_strdup(&runs->arena, tsv_field(in, "ended"));
        run->counted = arena_strdup(&runs->arena, tsv_field(in, "counted"));
        run->model = arena_strdup(&runs->arena, tsv_field(in, "model"));
    } else if (strcmp(run->ended, tsv_field(in, "ended")) != 0 ||
               strcmp(run->model, tsv_field(in, "model")) != 0) {
        die_at(in->at, "this run ended otherwise than the one before, or has another model");
    }
    if (has_word(tsv_field(in, "assumes"), "partial") ||
        (*run->ended && !past_prefix(run->ended, "exit=")))
        die_at(in->at, "the run was cut off%s%s", *run->ended ? ": " : "", run->ended);
    if (!(costs[CYCLES] > 0))
        die_at(in->at, "nothing ran%s%s", *run->counted ? " in " : "", run->counted);
    for (int i = 0; i < SPREAD_COUNT; i++) {
        run->least[i] = run->count == 1 ? costs[i] : fmin(run->least[i], costs[i]);
        run->most[i] = fmax(run->most[i], costs[i]);
        run->spread[i] = fmax(fmax(run->spread[i], run->most[i] - run->least[i]),
                              read_amount(in, tsv_find(in, spread_columns[i]), 0));
    }
    return &run->total;
}

/* The row's function, or its line of that. */
static Part *find_part(Runs *runs, Run *run, const Tsv *in, bool is_line)
{
    const char *name = read_function(runs, in, "function");
    MapEntry *entry = map_add(&run->functions, TEXT_KEY(name));

    if (!entry->value)
        entry->value = arena_copy(&runs->arena, &(Part){{0}, entry->key, "", "", "", NULL, NULL},
                                  sizeof(Part));
    Part *function = entry->value;
    if (!is_line)
        return function;

    buf_printf(&runs->name, "\t%s", read_source(runs, in, "source"));
    entry = map_add(&run->lines, runs->name.data, runs->name.length);
    if (!entry->value) {
        Part *line = arena_alloc(&runs->arena, 1, sizeof *line);

        *line = (Part){.function = function->function,
                       .source = entry->key + strlen(function->function) + 1,
                       .next = function->lines};
        line->own_function = arena_strdup(&runs->arena, read_function(runs, in, "own_function"));
        line->own_source = arena_strdup(&runs->arena, read_source(runs, in, "own_source"));
        entry->value = function->lines = line;
    }
    return entry->value;
}

bool runs_add_table(Runs *runs, Tsv *in)
{
    const bool is_total = tsv_find(in, "function") < 0, is_line = tsv_find(in, "source") >= 0;

    if (tsv_find(in, "retiring") < 0 || tsv_find(in, "stack") >= 0 || tsv_find(in, "text") >= 0 ||
        (is_total && tsv_find(in, "own_source") >= 0))
        return false;
    const int cpu = tsv_need(in, "cpu", "simulate");
    int columns[COST_COUNT];

    if (!getcwd(runs->folder, sizeof runs->folder) || *runs->folder != '/')
        *runs->folder = '\0';
    tsv_need(in, "cycles", "simulate");
    for (int i = 0; i < COST_COUNT; i++)
        columns[i] = tsv_find(in, cost_columns[i]);
    while (tsv_row(in)) {
        MapEntry *entry = read_cpu(in, cpu, &runs->cpus);
        double costs[COST_COUNT];

        if (!entry->value)
            entry->value = arena_alloc(&runs->arena, 1, sizeof(Run));
        for (int i = 0; i < COST_COUNT; i++)
            costs[i] = read_amount(in, columns[i], 0);
        Part *part = is_total ? add_total(runs, entry->value, in, costs)
                              : find_part(runs, entry->value, in, is_line);
        for (int i = 0; i < COST_COUNT; i++)
            part->costs[i] += costs[i];
    }
    return true;
}

static void take_mean(Part *part, size_t count)
{
    for (int i = 0; i < COST_COUNT; i++)
        part->costs[i] /= (double)count;
}

/* A wide spread widens the tolerance, and the gate would then pass nearly anything in silence. */
static void check_spread(const Run *run, const char *cpu, const char *file)
{
    const double percent = 100 * run->spread[CYCLES] / run->total.costs[CYCLES];

    if (percent > WIDE_SPREAD)
        warn_at((Place){file, 0},
                "the runs on %s differ by %.0f%%, and slowdowns of twice that will pass; give the "
                "program a fixed amount of work, such as Google Benchmark's Iterations()",
                cpu, percent);
}

void runs_finish(Runs *runs, const char *file)
{
    for (size_t c = 0; c < runs->cpus.count; c++) {
        Run *run = runs->cpus.entries[c].value;

        if (!run->count)
            die_at((Place){file, 0}, "the run has no total, which simulate -v total adds");
        take_mean(&run->total, run->count);
        check_spread(run, runs->cpus.entries[c].key, file);
        for (size_t i = 0; i < run->functions.count; i++)
            take_mean(run->functions.entries[i].value, run->count);
        for (size_t i = 0; i < run->lines.count; i++)
            take_mean(run->lines.entries[i].value, run->count);
    }
}

void runs_free(Runs *runs)
{
    for (size_t c = 0; c < runs->cpus.count; c++) {
        Run *run = runs->cpus.entries[c].value;
        map_free(&run->functions);
        map_free(&run->lines);
    }
    map_free(&runs->cpus);
    arena_free(&runs->arena);
    buf_free(&runs->name);
    buf_free(&runs->key);
}
