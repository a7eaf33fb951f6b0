/* "How many cycles, and why?" in one sentence. */
#include "lib/render/runs.h"

#include "lib/bound.h"
#include "lib/text.h"

#include <math.h>
#include <string.h>

enum { NAMED_STEPS = 5 }; /* a longer chain is only counted */

typedef struct {
    double cycles, lifted;
    const char *bound, *next;
} Answer;

/* From the summary, and from the bounds where that is silent. */
static Answer answer_of(const Run *run)
{
    const Rows summary = run_view(run, SHEET_SUMMARY), bounds = run_view(run, SHEET_BOUNDS);
    Answer answer = {rows_number(summary, 0, "cycles_per_iteration"),
                     rows_number(summary, 0, "lifted_cycles"), rows_text(summary, 0, "bound"),
                     rows_text(summary, 0, "lifted_bound")};
    const double iterations = rows_number(summary, 0, "iterations");

    if (isnan(answer.cycles) && iterations > 0)
        answer.cycles = rows_number(summary, 0, "total_cycles") / iterations;
    for (size_t row = 0; row < bounds.count && !*answer.bound; row++) {
        if (rows_number(bounds, row, "binding") != 1)
            continue;
        answer.bound = rows_text(bounds, row, "limit");
        answer.lifted = rows_number(bounds, row, "lifted_cycles");
        if (isnan(answer.cycles))
            answer.cycles = rows_number(bounds, row, "cycles");
    }
    return answer;
}

static void say_name(Buf *out, const char *region)
{
    /* "all" is disasm's name for a file without markers. */
    if (!*region || !strcmp(region, "all"))
        buf_puts(out, "the code");
    else
        buf_printf(out, "%s%s", isnan(number_of(region)) ? "" : "region ", region);
}

static void say_cycles(Buf *out, double cycles)
{
    char number[NUMBER_SIZE];

    format_real(number, round(cycles * 100) / 100, 2);
    buf_printf(out, "%s cycle%s", number, strcmp(number, "1") != 0 ? "s" : "");
}

static void say_limit(Buf *out, const char *bound)
{
    const char *phrase = bound_phrase(bound);

    if (*bound)
        buf_printf(out, ", limited by %s%s", phrase ? "" : "pressure on ", phrase ? phrase : bound);
}

/* The length of an instruction's mnemonic, with its prefix if it has one. */
static int mnemonic_length(const char *text)
{
    const size_t first = strcspn(text, " ");
    const bool prefixed =
        !strncmp(text, "lock ", 5) || !strncmp(text, "rep ", 4) || !strncmp(text, "repne ", 6);

    return (int)(prefixed ? first + 1 + strcspn(text + first + 1, " ") : first);
}

static void say_chain(Buf *out, Rows critical)
{
    if (critical.count > NAMED_STEPS) {
        buf_printf(out, " (%zu instructions)", critical.count);
        return;
    }
    for (size_t row = 0; row < critical.count; row++) {
        const char *text = rows_text(critical, row, "text");
        buf_printf(out, "%s%.*s%s", row ? ", " : " (", mnemonic_length(text), text,
                   row + 1 < critical.count ? "" : ")");
    }
}

static void say_subject(Buf *out, const Run *run)
{
    if (*run->cpu)
        buf_printf(out, "On %s, ", run->cpu);
    say_name(out, run->region);
}

void answer_run(Buf *out, const Run *run)
{
    const Rows summary = run_view(run, SHEET_SUMMARY);
    const Answer answer = answer_of(run);
    const char *error = rows_text(summary, 0, "error"), *skipped = rows_text(summary, 0, "skipped");

    if (isnan(answer.cycles) && !*error)
        return;
    say_subject(out, run);
    if (isnan(answer.cycles)) {
        buf_printf(out, " could not be simulated: %s.", error);
        return;
    }
    buf_puts(out, " takes ");
    say_cycles(out, answer.cycles);
    buf_puts(out, " per iteration");
    if (number_of(skipped) > 0)
        buf_printf(out, " with %s of its instructions skipped", skipped);
    say_limit(out, answer.bound);
    if (strstr(answer.bound, "recurrence"))
        say_chain(out, run_view(run, SHEET_CRITICAL));
    if (*answer.bound && answer.lifted > 0) {
        const bool gain = answer.cycles - answer.lifted >= 0.005;
        buf_printf(out, "; without that limit it would %stake ", gain ? "" : "still ");
        say_cycles(out, answer.lifted);
        if (strstr(answer.bound, "recurrence") && !strcmp(answer.next, answer.bound))
            buf_puts(out, ", limited by another such chain");
        else
            say_limit(out, answer.next);
    }
    buf_putc(out, '.');
}

typedef struct {
    const Run *fastest, *slowest;
    double least, most;
    size_t failed;
} Extremes;

static Extremes find_extremes(const Run *runs, size_t count)
{
    Extremes found = {0};

    for (const Run *run = runs; run < runs + count; run++) {
        const double cycles = answer_of(run).cycles;
        if (isnan(cycles)) {
            found.failed += *rows_text(run_view(run, SHEET_SUMMARY), 0, "error") != '\0';
            continue;
        }
        if (!found.fastest || cycles < found.least)
            found.fastest = run, found.least = cycles;
        if (!found.slowest || cycles > found.most)
            found.slowest = run, found.most = cycles;
    }
    return found;
}

static void say_speed(Buf *out, const Run *run, const char *unit)
{
    const Answer answer = answer_of(run);

    say_cycles(out, answer.cycles);
    buf_printf(out, "%s%s%s", unit, *run->cpu ? " on " : "", run->cpu);
    say_limit(out, answer.bound);
}

static void say_failures(Buf *out, size_t failed, size_t count)
{
    if (failed)
        buf_printf(out, "; %zu of the %zu simulations failed", failed, count);
    buf_putc(out, '.');
}

/* The bound of all the runs, or "" if they differ. */
static const char *shared_bound(const Run *runs, size_t count)
{
    const char *bound = answer_of(runs).bound;

    for (size_t i = 1; i < count; i++)
        if (strcmp(answer_of(&runs[i]).bound, bound) != 0)
            return "";
    return bound;
}

void answer_region(Buf *out, const Run *runs, size_t count)
{
    const Extremes found = find_extremes(runs, count);

    if (count == 1 || !found.fastest) {
        answer_run(out, runs);
        return;
    }
    buf_printf(out, "Across %zu CPUs, ", count);
    say_name(out, runs->region);
    if (found.most - found.least < 0.005) {
        buf_puts(out, " takes the same ");
        say_cycles(out, found.least);
        buf_puts(out, " per iteration");
        say_limit(out, shared_bound(runs, count));
    } else {
        buf_puts(out, " takes from ");
        say_speed(out, found.fastest, " per iteration");
        buf_puts(out, *answer_of(found.fastest).bound ? ", to " : " to ");
        say_speed(out, found.slowest, "");
    }
    say_failures(out, found.failed, count);
}

void answer_all(Buf *out, const Runs *runs)
{
    if (runs->nregions == 1) {
        answer_region(out, runs->list, runs->count);
        return;
    }
    const Extremes found = find_extremes(runs->list, runs->count);
    if (found.slowest) {
        buf_printf(out, "The slowest of %zu regions is ", runs->nregions);
        say_name(out, found.slowest->region);
        buf_puts(out, ", at ");
        say_speed(out, found.slowest, " per iteration");
        say_failures(out, found.failed, runs->count);
    } else if (found.failed) {
        buf_printf(out, "None of the %zu regions could be simulated.", runs->nregions);
    }
}
