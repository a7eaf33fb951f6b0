/* How a whole run's report opens: what the run takes, and why. */
#include "whole.h"

#include <math.h>

enum { NAMED_CALLEES = 3, CPU_FUNCTIONS = 8 };
enum { NOTABLE = 5 }; /* percent of the run, in a function worth naming */
enum { MOSTLY = 60 }; /* percent of a function */

static const char *command_of(Arena *arena, const Whole *whole)
{
    const char *command = row_text(whole->total.list, "recording");
    return *command ? clipped(arena, command, NAME_LIMIT) : "the program";
}

static void say_pace(Arena *arena, Buf *out, const Whole *whole)
{
    const double instructions = row_number(whole->total.list, "instructions");
    const char *function = row_text(whole->total.list, "counted");

    say_cpu(out, whole->cpu);
    buf_printf(out, "`%s` takes %s cycles", command_of(arena, whole), in_words(whole->cycles).text);
    if (*function)
        buf_printf(out, " in %s", short_name(arena, function));
    if (instructions > 0)
        buf_printf(out, ", for %s instructions (%s a cycle)", in_words(instructions).text,
                   real(instructions / whole->cycles, 2).text);
    buf_puts(out, ".\n");
}

/* Names the callees of the first function in which the time divides. */
static void say_division(Arena *arena, Buf *out, const Whole *whole)
{
    const double point = whole->cycles / 100;
    const Frame *caller = &whole->root, *named[NAMED_CALLEES];
    size_t count = 0;

    while (caller->child && caller->child->costs.cycles >= MERE_CALLER * point)
        caller = caller->child;
    for (const Frame *callee = caller->child;
         callee && count < NAMED_CALLEES && callee->costs.cycles >= NOTABLE * point;
         callee = callee->next)
        named[count++] = callee;
    if (caller->function)
        buf_printf(out, "%s of the cycles are in %s", percent(caller->costs.cycles / point).text,
                   short_name(arena, caller->function));
    for (size_t i = 0; i < count; i++) {
        const Frame *most = named[i]->child;
        const char *first = caller->function ? ", which calls " : "The cycles are spent in ";
        buf_printf(out, "%s%s (%s",
                   !i              ? first
                   : i + 1 < count ? ", "
                                   : " and ",
                   short_name(arena, named[i]->function),
                   percent(named[i]->costs.cycles / point).text);
        if (most && 100 * most->costs.cycles >= MOSTLY * named[i]->costs.cycles &&
            strcmp(most->function, named[i]->function) != 0)
            buf_printf(out, ", mostly in %s", short_name(arena, most->function));
        buf_putc(out, ')');
    }
    buf_puts(out, caller->function || count ? ".\n" : "");
}

static void say_kernel(Buf *out, const Row *total)
{
    const double calls = row_number(total, "system_calls"), pages = row_number(total, "pages");

    if (calls + pages > 0)
        buf_printf(out, "The kernel's time for %s and %s of memory is not counted.\n",
                   counted((size_t)fmin(fmax(calls, 0), 1e18), "system call").text,
                   counted((size_t)fmin(fmax(pages, 0), 1e18), "new page").text);
}

/* What a cause means, with the parts of it that matter in this run. */
static const char *explain_cause(Arena *arena, const Whole *whole, size_t cause)
{
    static const char *const meanings[CAUSE_COUNT] = {
        "running the instructions themselves", "waiting for code to be fetched and decoded",
        "work thrown away after a mispredicted branch", "waiting inside the core",
        "waiting for data"};
    static const char *const parts[][3] = {{"core", "chain_bound", "earlier results"},
                                           {"core", "port_bound", "busy ports"},
                                           {"memory", "l1_bound", "L1"},
                                           {"memory", "l2_bound", "L2"},
                                           {"memory", "l3_bound", "L3"},
                                           {"memory", "dram_bound", "DRAM"},
                                           {"memory", "tlb_bound", "TLB"},
                                           {"memory", "store_bound", "stores"}};
    const char *text = meanings[cause], *separator = ":";

    for (size_t i = 0; i < COUNT(parts); i++) {
        const double share = 100 * row_number(whole->total.list, parts[i][1]) / whole->cycles;
        if (strcmp(parts[i][0], causes[cause].column) != 0 || !(share >= 1))
            continue;
        text = arena_printf(arena, "%s%s %s %s", text, separator, parts[i][2], percent(share).text);
        separator = ",";
    }
    return text;
}

Section section_of_whole(const Whole *whole)
{
    Arena *arena = &whole->stream->arena;
    const Row *total = whole->total.list;
    Rows table = rows_of_type(arena, "causes");
    Answer answer = {0};

    if (!(whole->cycles > 0))
        return (Section){0};
    say_pace(arena, &answer.facts, whole);
    say_division(arena, &answer.facts, whole);
    say_kernel(&answer.facts, total);
    say_assumptions(&answer.cautions, row_text(total, "assumes"));
    say_ending(&answer.cautions, row_text(total, "ended"));
    for (size_t i = 0; total && i < CAUSE_COUNT; i++) {
        const Row *row = add_row(&table);
        row_set(row, "cause", causes[i].words);
        row_set_number(row, "time", 100 * row_amount(total, causes[i].column) / whole->cycles);
        row_set(row, "meaning", explain_cause(arena, whole, i));
    }
    return (Section){.answer = answer, .rows = total ? table : (Rows){0}, .fold = table.count};
}

Section section_of_cpus(Wholes wholes)
{
    const Whole *fewest = wholes.list, *most = wholes.list, *const end = wholes.list + wholes.count;
    Arena *arena = &fewest->stream->arena;
    Rows table = rows_of_type(arena, "cpus");

    for (const Whole *whole = wholes.list; whole < end; whole++) {
        fewest = whole->cycles < fewest->cycles ? whole : fewest;
        most = whole->cycles > most->cycles ? whole : most;
    }
    for (const Whole *whole = wholes.list; whole < end; whole++) {
        const Costs costs = costs_of(whole->total.list);
        const Row *row = add_row(&table);
        row_set(row, "cpu", whole->cpu);
        row_set(row, "link", whole->link ? whole->link : "");
        row_set_count(row, "cycles", whole->cycles);
        set_costs(row, costs, whole->cycles, most->cycles);
        for (size_t i = 0; i < CAUSE_COUNT; i++)
            row_set_count(row, causes[i].column, costs.causes[i]);
    }
    Section section = section_of(table, table.count);
    buf_printf(&section.answer.facts,
               "Across %zu CPUs, `%s` takes from %s cycles on %s to %s on %s.\n", wholes.count,
               command_of(arena, fewest), in_words(fewest->cycles).text, fewest->cpu,
               in_words(most->cycles).text, most->cpu);
    return section;
}

Section section_of_cpu_functions(Wholes wholes, size_t row_limit)
{
    Arena *arena = &wholes.list->stream->arena;
    Rows table = rows_of_type(arena, "cpu-functions");
    SCOPED(map_free) Map cells_of = {0}; /* each function's row */

    add_column(table, "function");
    for (size_t i = 0; i < wholes.count; i++)
        add_column(table, wholes.list[i].cpu);
    /* Each CPU's hottest comes first, then each one's second, and so on. */
    for (size_t rank = 0; rank < wholes.list->functions.count; rank++)
        for (size_t i = 0; i < wholes.count && cells_of.count < row_limit; i++)
            if (rank < wholes.list[i].functions.count)
                map_intern(&cells_of, row_text(&wholes.list[i].functions.list[rank], "function"));
    for (size_t i = 0; i < cells_of.count; i++) {
        cells_of.entries[i].value = add_row(&table)->cells;
        table.list[i].cells[0] = short_name(arena, cells_of.entries[i].key);
    }
    for (size_t i = 0; i < wholes.count; i++) {
        const Rows rows = wholes.list[i].functions;
        for (const Row *row = rows.list; row != rows_end(rows); row++) {
            const char **cells = map_get(&cells_of, TEXT_KEY(row_text(row, "function")));
            if (cells)
                cells[1 + i] = count_cell(arena, row_number(row, "cycles"));
        }
    }
    return section_of(table, CPU_FUNCTIONS);
}
