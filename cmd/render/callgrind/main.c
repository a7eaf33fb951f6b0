/* render-callgrind: a whole run as a profile in Callgrind's format, which Valgrind's manual
 * defines. */
#include "cmd/render/report/whole/whole.h"
#include "lib/cli.h"
#include "lib/demangle.h"

#include <math.h>

static const Cli cli = {
    "render-callgrind", "", "[FILE...]",
    "Writes simulate's output for a whole run as a Callgrind file, for KCachegrind.\n"};

/* In the order of Costs. */
static const char events[] = "Cycles Ir Retiring FrontEnd BadSpeculation Core Memory Mispredicts "
                             "L1Misses L2Misses L3Misses";

/* Of one function by another. */
typedef struct {
    Costs costs;
    double count;
    const Row *last; /* the stack that was added last */
} Calls;

/* A name is written once, and after that only its number. */
typedef struct {
    Map files, functions;
    Map homes; /* each function's file */
    Arena *arena;
} Names;

static void put_name(Map *known, const char *key, const char *name, const char *shown)
{
    const size_t count = known->count, number = map_intern(known, name);

    if (number < count)
        printf("%s=(%zu)\n", key, number + 1);
    else
        printf("%s=(%zu) %s\n", key, number + 1, *shown ? shown : "???");
}

/* The keys are those for its file and its name. */
static void put_function(Names *names, const char *file_key, const char *name_key,
                         const char *function)
{
    const char *home = map_get(&names->homes, TEXT_KEY(function)), *file = home ? home : "";
    SCOPED(buf_free) Buf name = {0};

    put_name(&names->files, file_key, file, file);
    put_name(&names->functions, name_key, function,
             demangle(&name, function, NAME_WITH_TYPES, false));
}

/* Costs are whole numbers. Each is a step of the rounded running sum, so no fraction is lost. */
static void put_step(const char *position, const Costs *before, const Costs *after)
{
    fputs(position, stdout);
    for (size_t i = 0; i < COST_COUNT; i++)
        printf(" %.0f", round(after->all[i]) - round(before->all[i]));
    putchar('\n');
}

static Costs put_lines(Names *names, Rows lines)
{
    Costs sum = {0};

    for (const Row *row = lines.list; row != rows_end(lines); row++) {
        int64_t line;
        const char *file = split_place(names->arena, row_text(row, "source"), &line);
        const Costs before = sum, own = costs_of(row);

        put_function(names, "fl", "fn", row_text(row, "function"));
        if (line)
            put_name(&names->files, "fi", file, file);
        costs_add(&sum, &own);
        printf("%ld", (long)line);
        put_step("", &before, &sum);
    }
    return sum;
}

/* The keys are "caller;callee". A stack that recurs counts once for each call in it. */
static void add_stack(Map *pairs, const Row *stack)
{
    const Costs costs = costs_of(stack);
    const char *caller = row_text(stack, "stack");

    for (const char *callee; (callee = strchr(caller, ';')); caller = callee + 1) {
        const char *end = callee + 1 + strcspn(callee + 1, ";");
        Calls *calls = map_object(pairs, caller, (size_t)(end - caller), sizeof *calls);
        if (calls->last != stack)
            costs_add(&calls->costs, &costs);
        calls->last = stack;
        calls->count += *end ? 0 : row_amount(stack, "calls");
    }
}

/* An inlined function is never called, but readers drop a call that has no count. */
static void put_calls(Names *names, Rows stacks)
{
    SCOPED(map_free) Map pairs = {0};

    for (const Row *stack = stacks.list; stack != rows_end(stacks); stack++)
        add_stack(&pairs, stack);
    for (size_t i = 0; i < pairs.count; i++) {
        const char *pair = pairs.entries[i].key;
        const size_t length = strcspn(pair, ";");
        const Calls *calls = pairs.entries[i].value;
        put_function(names, "fl", "fn", arena_copy(names->arena, pair, length));
        put_function(names, "cfi", "cfn", pair + length + 1);
        printf("calls=%.0f 0\n", fmax(calls->count, 1));
        put_step("0", &(Costs){0}, &calls->costs);
    }
}

static void put_profile(Arena *arena, const Whole *whole)
{
    Names names = {.arena = arena};

    for (const Row *row = whole->functions.list; row != rows_end(whole->functions); row++) {
        int64_t line;
        const char *file = split_place(arena, row_text(row, "defined_at"), &line);
        map_add(&names.homes, TEXT_KEY(row_text(row, "function")))->value =
            (void *)(*file ? file : row_text(row, "file"));
    }
    printf("# callgrind format\nversion: 1\ncreator: uopkit " VERSION "\ncmd: %s\ndesc: CPU: %s\n"
           "desc: Assumes: %s\npositions: line\nevents: %s\n\n",
           row_text(whole->total.list, "recording"), whole->cpu,
           row_text(whole->total.list, "assumes"), events);
    const Costs sum = put_lines(&names, whole->lines.count ? whole->lines : whole->functions);
    put_calls(&names, whole->stacks);
    put_step("\ntotals:", &(Costs){0}, &sum);
    map_free(&names.files);
    map_free(&names.functions);
    map_free(&names.homes);
}

int main(int argc, char *argv[])
{
    Stream stream = {.no_source = true};

    cli_next(&cli, argc, argv);
    stream_open(&stream, argv + optind, argc - optind);
    stream_read(&stream);
    const Wholes wholes = wholes_gather(&stream);
    if (wholes.count > 1)
        die("a Callgrind file is for one CPU, and this run has %zu; give simulate only one",
            wholes.count);
    if (!wholes.count || !(wholes.list->lines.count + wholes.list->functions.count))
        die("this has no lines or functions of a whole run, which trace -a | disasm | simulate "
            "writes");
    put_profile(&stream.arena, wholes.list);
    stream_close(&stream);
    return finish(STATUS_DONE);
}
