/* The hot instructions of each symbol. */
#include "whole.h"

enum { GAP = 16 }; /* bytes; no instruction is so long */

/* A line or a function leads to its hottest instruction. `anchors` is by a row's cells. */
static void name_anchors(Whole *whole, Map *ids, Rows code, Map *anchors)
{
    for (const Row *row = code.list; row != rows_end(code); row++) {
        const char *const keys[] = {row_text(row, "source"), row_text(row, "function")};
        for (size_t i = 0; i < COUNT(keys); i++) {
            if (!*keys[i] || *link_to(whole, keys[i]))
                continue;
            MapEntry *anchor = map_add(anchors, POINTERS(row->cells));
            if (!anchor->value)
                anchor->value = (void *)html_id(ids, whole->cpu, row_text(row, "address"));
            map_add(&whole->links, TEXT_KEY(keys[i]))->value = anchor->value;
        }
    }
}

static Excerpt excerpt_of(Whole *whole, Map *ids, const Group *symbol)
{
    const Rows code = rows_sorted(symbol->rows, "address", RISING);
    Rows table = rows_of_type(code.sheet->arena, "assembly");
    SCOPED(map_free) Map anchors = {0};

    name_anchors(whole, ids, symbol->rows, &anchors);
    for (const Row *from = code.list, *before = NULL; from != rows_end(code); before = from++) {
        const char *place = row_text(from, "source"),
                   *anchor = map_get(&anchors, POINTERS(from->cells));
        if (row_number(from, "address") - row_number(before, "address") >= GAP)
            row_set(add_row(&table), "hex_address", "⋮");
        const Row *row = add_row(&table);
        row_set(row, "anchor", anchor ? anchor : "");
        row_set(row, "hex_address", hex_address(from));
        row_set(row, "text", row_text(from, "text"));
        row_set_count(row, "executions", row_number(from, "executions"));
        set_costs(row, costs_of(from), whole->cycles, row_number(symbol->rows.list, "cycles"));
        if (strcmp(place, row_text(before, "source")) != 0)
            set_source(whole->stream, row, place);
    }
    return (Excerpt){short_name(code.sheet->arena, symbol->key),
                     short_place(row_text(code.list, "file")), symbol->cycles, table};
}

Excerpts annotate_assembly(Whole *whole, Map *ids, size_t row_limit)
{
    const Groups symbols = rows_grouped(whole->code, "symbol");
    Excerpts excerpts = {0};

    SORT_FALLING(symbols.list, symbols.count, cycles);
    for (size_t i = 0; i < symbols.count && row_limit; i++) {
        Group *symbol = &symbols.list[i];
        symbol->rows.count = MIN(symbol->rows.count, row_limit);
        row_limit -= symbol->rows.count;
        ARENA_PUSH(&whole->stream->arena, excerpts.list, excerpts.count,
                   excerpt_of(whole, ids, symbol));
    }
    return excerpts;
}
