/* Where a whole run's cycles go, and what would save some. */
#include "whole.h"

#include <ctype.h>

/* The rows that are shown at first. With these the report in a terminal stays under 150 lines. */
enum { GAIN_ROWS = 4, OWN_ROWS = 8, WHAT_IF_ROWS = 6, FUNCTION_ROWS = 20, LINE_ROWS = 12 };
/* Beyond the first few, they have at least this percentage of the cycles. */
enum { LEAST_ROWS = 3 };
static const double least_share = 0.5;
enum { PIECES_OF_ADVICE = 3, UNADVISED_PLACES = 2 };
enum { COSTLY = 15 }; /* percent of the run, in a line of which the reader expects a word */

const char *link_to(const Whole *whole, const char *key)
{
    const char *link = *key ? map_get(&whole->links, TEXT_KEY(key)) : NULL;
    return link ? link : "";
}

static size_t first_rows(Room room, size_t usual)
{
    return (usual + room.divisor - 1) / room.divisor;
}

/* Of `count` rows, only those within the room were made. */
static Section end_table(Rows table, size_t count, Room room, size_t fold)
{
    const char *share = find_column(table.sheet, "inclusive") >= 0 ? "inclusive" : "time";
    Section section = section_of(table, first_rows(room, fold));

    section.left_out = count - MIN(count, room.row_limit);
    while (section.fold > LEAST_ROWS &&
           row_number(&table.list[section.fold - 1], share) < least_share)
        section.fold--;
    return section;
}

/* Adds the row that shows one of the stream's. */
typedef void RowMaker(const Whole *whole, Rows *table, const Row *from);

static Section make_table(const Whole *whole, Room room, const char *type, Rows rows, RowMaker *add,
                          size_t fold)
{
    Rows table = rows_of_type(&whole->stream->arena, type);

    for (size_t i = 0; i < rows.count && i < room.row_limit; i++)
        add(whole, &table, &rows.list[i]);
    return end_table(table, rows.count, room, fold);
}

static const Row *add_place(const Whole *whole, Rows *table, const char *function,
                            const char *place)
{
    const Row *row = add_row(table);

    row_set(row, "function", short_name(&whole->stream->arena, function));
    set_source(whole->stream, row, place);
    row_set(row, "link", link_to(whole, *link_to(whole, place) ? place : function));
    return row;
}

/* The user's own frame if the row has one, and else the row's function and line. */
static const char *own_text(const Row *row, const char *column)
{
    return row_text(row, *row_text(row, "own_function") ? column : past_prefix(column, "own_"));
}

static double saves(const Whole *whole, const Row *change)
{
    return 100 * row_number(change, "saving") / whole->cycles;
}

static const char *gain_sentence(Arena *arena, const Row *tip)
{
    const char *function = row_text(tip, "function"), *advice = row_text(tip, "advice");

    advice = *advice ? advice : "no advice";
    if (strcmp(function, own_text(tip, "own_function")) != 0)
        return arena_printf(arena, "In %s, %s.", short_name(arena, function), advice);
    return arena_printf(arena, "%c%s.", toupper((unsigned char)*advice), advice + 1);
}

static void add_gain(const Whole *whole, Rows *table, const Row *tip)
{
    const char *own = own_text(tip, "own_function");
    const Row *row = add_place(whole, table, own, own_text(tip, "own_source"));

    if (!*own)
        row_set(row, "function", "the whole program");
    row_set_number(row, "saves", saves(whole, tip));
    row_set(row, "advice", gain_sentence(&whole->stream->arena, tip));
    for (const Cause *cause = causes; cause < causes + CAUSE_COUNT; cause++) {
        if (strcmp(cause->column, row_text(tip, "cause")) != 0)
            continue;
        row_set(row, "cause", cause->words);
        row_set(row, "class", cause->column);
    }
}

/* A small gain must not seem to be the whole answer, so costly lines without advice are named. */
static void say_unadvised(Buf *out, const Whole *whole)
{
    const Rows rows = whole->own.count ? whole->own : whole->functions;
    size_t named = 0;

    for (const Row *row = rows.list; row != rows_end(rows) && named < UNADVISED_PLACES; row++) {
        const Costs costs = costs_of(row);
        const char *function = own_text(row, "own_function"),
                   *place = short_place(row_text(row, "own_source"));
        bool advised = false;

        if (!(100 * costs.cycles >= COSTLY * whole->cycles))
            break;
        for (const Row *tip = whole->advice.list; tip != rows_end(whole->advice); tip++)
            advised |= !strcmp(function, own_text(tip, "own_function")) ||
                       !strcmp(row_text(tip, "kind"), "loader");
        if (!advised)
            buf_printf(out, "%s %s%s%s (%s, mostly %s)", named++ ? " or" : "There is no advice for",
                       short_name(&whole->stream->arena, function), *place ? " at " : "", place,
                       percent(100 * costs.cycles / whole->cycles).text, main_cause(costs)->words);
    }
    if (named || !whole->advice.count)
        buf_printf(out,
                   "%s: the model found no change in one place that would save much, so look "
                   "for work to avoid.\n",
                   named ? "" : "There is no advice");
}

/* Each place comes once, with its best piece of advice and then the next best, a line each. */
static Section gains(const Whole *whole, Room room)
{
    Arena *arena = &whole->stream->arena;
    Rows table = rows_of_type(arena, "gains");
    OWNED size_t *pieces = xcalloc(whole->advice.count, sizeof *pieces);
    SCOPED(map_free) Map places = {0};
    SCOPED(buf_free) Buf place = {0};

    for (const Row *tip = whole->advice.list; tip != rows_end(whole->advice); tip++) {
        buf_format(&place, "%s\t%s", own_text(tip, "own_function"), own_text(tip, "own_source"));
        const size_t gain = map_intern(&places, place.data);

        if (gain >= room.row_limit)
            continue;
        if (!pieces[gain]++)
            add_gain(whole, &table, tip);
        else if (pieces[gain] <= PIECES_OF_ADVICE || whole->stream->all)
            row_set(&table.list[gain], "advice",
                    arena_printf(arena, "%s\n%s That alone saves %s.",
                                 row_text(&table.list[gain], "advice"), gain_sentence(arena, tip),
                                 percent(saves(whole, tip)).text));
    }
    Section section = end_table(table, places.count, room, GAIN_ROWS);
    if (whole->advised)
        say_unadvised(&section.answer.facts, whole);
    return section;
}

static void add_own_line(const Whole *whole, Rows *table, const Row *line)
{
    const char *callee = row_text(line, "callee"), *place = row_text(line, "own_source");

    if (!*place)
        return;
    const Row *row = add_place(whole, table, row_text(line, "own_function"), place);
    row_set(row, "callee", *callee ? short_name(&whole->stream->arena, callee) : "");
    set_costs(row, costs_of(line), whole->cycles, row_amount(whole->own.list, "cycles"));
}

static void add_what_if(const Whole *whole, Rows *table, const Row *change)
{
    const Row *row = add_row(table);

    row_set(row, "if",
            row_text(change, *row_text(change, "description") ? "description" : "what_if"));
    row_set_number(row, "saves", saves(whole, change));
    row_set_count(row, "cycles", row_number(change, "cycles"));
}

/* The first `count` rows are taken in turn from those with the most cycles of their own, and from
 * the user's functions with the most in all. They go by the latter, and so do the others. */
static Rows ranked_functions(const Whole *whole, size_t count)
{
    const Rows by_self = whole->functions, by_all = rows_sorted(by_self, "inclusive", FALLING);
    const Row *self = by_self.list, *all = by_all.list;
    SCOPED(map_free) Map own = {0}, first = {0};
    Rows ranked = {.sheet = by_self.sheet};

    for (const Row *row = whole->own.list; row != rows_end(whole->own); row++)
        if (*row_text(row, "own_source"))
            map_intern(&own, row_text(row, "own_function"));
    while (self != rows_end(by_self) && first.count < count) {
        const bool inclusive = first.count % 2 && all != rows_end(by_all);
        const Row *row = inclusive ? all++ : self++;
        const bool wanted = own.count
                                ? map_find(&own, TEXT_KEY(row_text(row, "function"))) != NULL
                                : 100 * row_number(row, "inclusive") < MERE_CALLER * whole->cycles;
        if (wanted || !inclusive)
            map_add(&first, POINTERS(row->cells));
    }
    for (int part = 1; part >= 0; part--)
        for (const Row *row = by_all.list; row != rows_end(by_all); row++)
            if ((map_find(&first, POINTERS(row->cells)) != NULL) == part)
                share_row(&ranked, row);
    return ranked;
}

static void add_function(const Whole *whole, Rows *table, const Row *function)
{
    const char *place = row_text(function, "defined_at");
    const double inclusive = row_number(function, "inclusive");
    const Costs costs = costs_of(function);
    const Row *row = add_place(whole, table, row_text(function, "function"), "");

    row_set(row, "from", short_place(*place ? place : row_text(function, "file")));
    row_set_number(row, "inclusive", 100 * inclusive / whole->cycles);
    row_set_count(row, "cycles", costs.cycles);
    row_set_count(row, "calls", row_number(function, "calls"));
    set_costs(row, costs, whole->cycles, row_amount(whole->functions.list, "cycles"));
    /* The causes are those of its own cycles, which say little if its callees have most. */
    if (10 * costs.cycles < inclusive)
        row_set(row, "mostly", "");
}

static void add_line(const Whole *whole, Rows *table, const Row *line)
{
    const Row *row = add_place(whole, table, row_text(line, "function"), row_text(line, "source"));

    set_costs(row, costs_of(line), whole->cycles, row_amount(whole->lines.list, "cycles"));
}

static Section lines(const Whole *whole, Room room)
{
    Section section = make_table(whole, room, "hot-lines", whole->lines, add_line, LINE_ROWS);
    double unplaced = 0;

    for (const Row *line = whole->lines.list; line != rows_end(whole->lines); line++)
        if (!*row_text(line, "source"))
            unplaced += 100 * row_amount(line, "cycles") / whole->cycles;
    if (unplaced > 50)
        buf_printf(
            &section.answer.cautions,
            "%s of the cycles are in code without source lines; compile with -g to get them.\n",
            percent(unplaced).text);
    return section;
}

Sections sections_of_whole(const Whole *whole, Room room)
{
    const Rows functions = ranked_functions(whole, first_rows(room, FUNCTION_ROWS));

    return (Sections){
        {gains(whole, room),
         make_table(whole, room, "own-lines", whole->own, add_own_line, OWN_ROWS),
         make_table(whole, room, "ideals", whole->what_if, add_what_if, WHAT_IF_ROWS),
         make_table(whole, room, "hot-functions", functions, add_function, FUNCTION_ROWS),
         lines(whole, room)},
        MOST_SECTIONS};
}
