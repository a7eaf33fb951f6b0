/* The hot lines of each source file, with those around them. */
#include "whole.h"

#include <math.h>

enum { CONTEXT = 2 };                  /* lines before and after a hot one */
static const double hot_share = 0.001; /* of the cycles */

typedef struct {
    Map lines; /* the numbers of those to be shown */
    int64_t last;
    double cycles, hottest;
} File;

/* Returns how many lines it added. */
static size_t add_hot_line(Stream *stream, Map *files, const Group *place)
{
    int64_t line;
    const char *path = split_place(&stream->arena, place->key, &line);

    if (!source_line(stream, place->key, false))
        return 0;
    File *file = map_object(files, TEXT_KEY(path), sizeof *file);
    file->cycles += place->cycles;
    file->hottest = fmax(file->hottest, place->cycles);
    file->last = MAX(file->last, line + CONTEXT);
    for (int64_t near = line - CONTEXT; near <= line + CONTEXT; near++)
        map_add(&file->lines, VALUE_KEY(near));
    return 1 + 2 * CONTEXT;
}

/* The line takes over its place's link, and leads on to the assembly. */
static void set_line(Whole *whole, Map *ids, const Row *row, const Group *place, double hottest)
{
    const char *id = html_id(ids, whole->cpu, short_place(place->key));
    Costs sum = {0};

    for (const Row *part = place->rows.list; part != rows_end(place->rows); part++) {
        const Costs costs = costs_of(part);
        costs_add(&sum, &costs);
    }
    set_costs(row, sum, whole->cycles, hottest);
    row_set(row, "anchor", id);
    row_set(row, "link", link_to(whole, place->key));
    map_add(&whole->links, TEXT_KEY(place->key))->value = (void *)id;
}

static Excerpt excerpt_of(Whole *whole, Map *ids, const Map *places, const char *path, File *file)
{
    Arena *arena = &whole->stream->arena;
    Rows table = rows_of_type(arena, "source");

    for (int64_t line = 1, before = 0; line <= file->last; line++) {
        if (!map_find(&file->lines, VALUE_KEY(line)))
            continue;
        const char *place = arena_printf(arena, "%s:%ld", path, (long)line);
        const char *text = source_line(whole->stream, place, false);
        const Group *costs = map_get(places, TEXT_KEY(place));
        if (!text)
            break;
        if (table.count && line > before + 1)
            row_set(add_row(&table), "line", "⋮");
        const Row *row = add_row(&table);
        row_set(row, "line", strrchr(place, ':') + 1);
        row_set(row, "source_text", text);
        if (costs)
            set_line(whole, ids, row, costs, file->hottest);
        before = line;
    }
    map_free(&file->lines);
    return (Excerpt){arena_strdup(arena, short_place(path)), "", file->cycles, table};
}

/* One of the user's functions leads to its hottest line, and not to its assembly. */
static void link_functions(Whole *whole)
{
    for (size_t i = whole->own.count; i--;) {
        const Row *row = &whole->own.list[i];
        const char *link = link_to(whole, row_text(row, "own_source"));
        if (*link)
            map_add(&whole->links, TEXT_KEY(row_text(row, "own_function")))->value = (void *)link;
    }
}

Excerpts annotate_source(Whole *whole, Map *ids, size_t row_limit)
{
    /* A line of the user's has the cost of the library code under it. */
    const Groups tables[] = {rows_grouped(whole->own, "own_source"),
                             rows_grouped(whole->lines, "source")};
    SCOPED(map_free) Map places = {0}, files = {0};
    Excerpts excerpts = {0};
    size_t rows = 0;

    for (size_t i = 0; i < COUNT(tables); i++) {
        for (size_t j = 0; j < tables[i].count; j++) {
            Group *place = &tables[i].list[j];
            MapEntry *entry = map_add(&places, TEXT_KEY(place->key));
            if (entry->value)
                continue;
            entry->value = place;
            if (rows < row_limit && place->cycles >= hot_share * whole->cycles)
                rows += add_hot_line(whole->stream, &files, place);
        }
    }
    for (size_t i = 0; i < files.count; i++)
        ARENA_PUSH(&whole->stream->arena, excerpts.list, excerpts.count,
                   excerpt_of(whole, ids, &places, files.entries[i].key, files.entries[i].value));
    link_functions(whole);
    return excerpts;
}
