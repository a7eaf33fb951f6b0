#include "section.h"

#include "lib/bound.h"

#include <math.h>

enum { NAMED_INSTRUCTIONS = 5 }; /* more are only counted */
enum { MOST_TRIPS = 90 };        /* percent */
enum { CLOSE_PREDICTION = 10 };  /* percent */
static const double WIDE_RANGE = 1.15;
static const double SAME = 0.005; /* cycles that two decimals do not show */

void answer_free(Answer *answer)
{
    buf_free(&answer->facts);
    buf_free(&answer->cautions);
}

static void say_pace(Buf *out, const Run *run, bool unit)
{
    buf_printf(out, "%s%s%s", run->at_least ? "at least " : "", amount(run->cycles, "cycle").text,
               !unit       ? ""
               : run->once ? " for one call"
                           : " per iteration");
}

static bool is_tie(const Run *run)
{
    return !run->npaths && *run->next_limit && run->cycles - run->lifted < SAME;
}

static void say_limit(Buf *out, const Run *run)
{
    if (*run->limit)
        buf_printf(out, ", %slimited by %s", run->npaths ? "mostly " : "", run->limit);
}

static void say_tie(Buf *out, const Run *run)
{
    if (is_tie(run))
        buf_printf(out, ", and just as much by %s", run->next_limit);
}

static void say_pace_on_cpu(Buf *out, const Run *run, bool unit)
{
    say_pace(out, run, unit);
    buf_printf(out, "%s%s", *run->cpu ? " on " : "", run->cpu);
    say_limit(out, run);
    say_tie(out, run);
}

/* The length of an instruction's mnemonic, with its prefix if it has one. */
static int mnemonic_length(const char *text)
{
    const size_t first = strcspn(text, " ");
    const bool prefixed =
        past_prefix(text, "lock ") || past_prefix(text, "rep ") || past_prefix(text, "repne ");

    return (int)(prefixed ? first + 1 + strcspn(text + first + 1, " ") : first);
}

static void say_blamed(Buf *out, const Run *run)
{
    const Rows listing = run_view(run, SHEET_LISTING);
    const Rows rows = listing.count ? listing : run_view(run, SHEET_CRITICAL);
    const bool bracketed = strchr(run->limit, '('); /* as the name of a port is */
    const char *open = bracketed ? ", because of " : " (", *close = bracketed ? "" : ")";
    size_t named = 0;

    if (run->nblamed > NAMED_INSTRUCTIONS) {
        buf_printf(out, "%s%zu instructions%s", open, run->nblamed, close);
        return;
    }
    for (const Row *row = rows.list; row != rows_end(rows); row++) {
        const char *text = row_text(row, "text");
        if (run_blames(run, rows, row))
            buf_printf(out, "%s%.*s", named++ ? ", " : open, mnemonic_length(text), text);
    }
    buf_puts(out, named ? close : "");
}

static void say_work(Buf *out, const Run *run)
{
    static const char *const units[][2] = {{"bytes_per_iteration", "byte"},
                                           {"flops_per_iteration", "flop"}};
    bool any = false;

    for (size_t i = 0; i < COUNT(units); i++) {
        const double work = row_number(run->summary, units[i][0]);
        if (!(work > 0))
            continue;
        buf_printf(out, "%s %s per %s (%s%s)", any ? " and" : "That is",
                   amount(run->cycles / work, "cycle").text, units[i][1],
                   amount(work, units[i][1]).text, any || run->once ? "" : " an iteration");
        any = true;
    }
    buf_puts(out, any ? ".\n" : "");
}

static void say_measured(Buf *out, const Run *run)
{
    const double measured = row_number(run->summary, "measured");
    const double spread = row_number(run->summary, "spread");
    const double gap = 100 * (run->cycles - measured) / measured;
    const char *error = row_text(run->summary, "measure_error");

    if (*error)
        buf_printf(out, "It could not be measured: %s.\n", error);
    if (isnan(measured))
        return;
    buf_printf(out, "It was measured at %s", amount(measured, "cycle").text);
    if (!isnan(spread))
        buf_printf(out, " (spread %s)", real(spread, 2).text);
    if (fabs(gap) < 0.05)
        buf_puts(out, ", as predicted");
    else if (isfinite(gap) && !(run->at_least && gap < 0))
        buf_printf(out, "; the prediction is %s %s", percent(fabs(gap)).text,
                   gap < 0 ? "lower" : "higher");
    buf_puts(out, ".\n");
}

static void say_excess(Buf *out, const Run *run)
{
    const double bound = row_number(run->summary, "bound_cycles");
    const char *why = row_text(run->summary, "excess");
    const bool unexplained = !strcmp(run->bound, bound_words[BOUND_WINDOW].name);

    if (*why && run->cycles - bound >= SAME)
        buf_printf(out, "%s needs %s; the pace is %s above it because %s.\n",
                   unexplained ? "The slowest single limit" : "That limit alone",
                   amount(bound, "cycle").text, real(run->cycles - bound, 2).text, why);
}

static void say_lifted(Buf *out, const Run *run)
{
    if (*run->limit && run->lifted > 0 && !is_tie(run))
        buf_printf(out, "Without that limit it would %stake %s%s%s.\n",
                   run->cycles - run->lifted >= SAME ? "" : "still ",
                   amount(run->lifted, "cycle").text, *run->next_limit ? ", limited by " : "",
                   run->next_limit);
}

static void say_range(Buf *out, const char *before, double least, double most)
{
    if (most - least >= SAME)
        buf_printf(out, "%s from %s to %s.\n", before, real(least, 2).text,
                   amount(most, "cycle").text);
}

static void say_share(Buf *out, const Run *run)
{
    if (!isnan(run->share) && !run->once)
        buf_printf(out, "It holds %s of the run's time.\n", percent(run->share).text);
}

static void say_verdict(Buf *out, const Run *run)
{
    const char *skipped = row_text(run->summary, "skipped");

    say_cpu(out, run->cpu);
    buf_puts(out, run->subject);
    if (isnan(run->cycles)) {
        buf_printf(out, " could not be simulated: %s.\n", row_text(run->summary, "error"));
        return;
    }
    buf_puts(out, " takes ");
    say_pace(out, run, true);
    if (has_word(run->assumes, "path") && row_number(run->summary, "paths") > 1)
        buf_printf(out, " on 1 of its %s paths", row_text(run->summary, "paths"));
    if (run->npaths)
        buf_printf(out, " on average over %zu paths", run->npaths);
    else if (number_of(skipped) > 0)
        buf_printf(out, " with %s of its instructions skipped", skipped);
    say_limit(out, run);
    if (*run->limit && !run->npaths)
        say_blamed(out, run);
    say_tie(out, run);
    buf_puts(out, ".\n");
}

static void say_coverage(Buf *out, const Run *run)
{
    const double covered = 100 * row_number(run->summary, "loop_weight");
    const double low = row_number(run->summary, "loop_cycles_low"),
                 high = row_number(run->summary, "loop_cycles_high");

    if (high > WIDE_RANGE * low)
        buf_printf(out, "That rests on only %s; the true mean may be anywhere from %s to %s.\n",
                   amount(row_number(run->summary, "trips"), "trip").text, real(low, 1).text,
                   amount(round(10 * high) / 10, "cycle").text);
    if (covered < MOST_TRIPS)
        buf_printf(out,
                   "The figure covers only %s of the loop's trips; the others take paths that were "
                   "not kept.\n",
                   percent(covered).text);
}

static bool has_failed(const Run *run)
{
    return isnan(run->cycles) && *row_text(run->summary, "error");
}

Answer answer_run(const Run *run)
{
    Answer answer = {0};
    Buf *out = &answer.facts;

    if (isnan(run->cycles) && !has_failed(run))
        return answer;
    say_verdict(out, run);
    if (!isnan(run->cycles) && !run->at_least) {
        say_work(out, run);
        say_excess(out, run);
        say_lifted(out, run);
        say_range(out, "Depending on where it lies in memory, it takes",
                  row_number(run->summary, "best_aligned"),
                  row_number(run->summary, "worst_aligned"));
    }
    say_assumptions(&answer.cautions, run->assumes);
    say_hazards(&answer.cautions, &(Region){.runs = (Run *)run, .count = 1}, 1);
    if (run->is_loop)
        say_coverage(&answer.cautions, run);
    say_measured(out, run);
    say_share(out, run);
    return answer;
}

/* Of some runs. */
typedef struct {
    const Run *fastest, *slowest, *cut_off;
    size_t simulated, failed;
    bool one_limit;
} Extremes;

static void add_extremes(Extremes *found, const Region *region)
{
    for (const Run *run = region->runs; run < region->runs + region->count; run++) {
        found->failed += has_failed(run);
        if (strstr(row_text(run->summary, "error"), "cut off") || has_word(run->assumes, "partial"))
            found->cut_off = run;
        if (isnan(run->cycles))
            continue;
        found->one_limit = !found->simulated++ ||
                           (found->one_limit && !strcmp(run->limit, found->fastest->limit) &&
                            is_tie(run) == is_tie(found->fastest));
        if (!found->fastest || run->cycles < found->fastest->cycles)
            found->fastest = run;
        if (!found->slowest || run->cycles > found->slowest->cycles)
            found->slowest = run;
    }
}

/* CPUs that failed are named, and take no part in the comparison. */
Answer answer_region(const Region *region)
{
    Extremes found = {0};
    Answer answer = {0};
    Buf *out = &answer.facts;

    add_extremes(&found, region);
    if (region->count == 1 || !found.fastest)
        return answer_run(region->runs);
    if (found.simulated == 1) {
        say_verdict(out, found.fastest);
    } else {
        buf_printf(out, "Across %zu CPUs, %s", found.simulated, region->runs->subject);
        if (found.slowest->cycles - found.fastest->cycles < SAME) {
            buf_puts(out, found.fastest->at_least ? " takes " : " takes the same ");
            say_pace(out, found.fastest, true);
            if (found.one_limit) {
                say_limit(out, found.fastest);
                say_tie(out, found.fastest);
            }
        } else {
            buf_puts(out, " takes from ");
            say_pace_on_cpu(out, found.fastest, true);
            buf_puts(out, *found.fastest->limit ? ", to " : " to ");
            say_pace_on_cpu(out, found.slowest, false);
        }
        buf_puts(out, ".\n");
    }
    for (const Run *run = region->runs; run < region->runs + region->count; run++) {
        if (has_failed(run))
            say_verdict(&answer.cautions, run);
        else
            say_assumptions(&answer.cautions, run->assumes);
    }
    say_hazards(&answer.cautions, region, 1);
    return answer;
}

Answer answer_loop(const Loop *loop)
{
    const Run *whole = loop->whole.runs;
    Extremes found = {0};
    Answer answer = {0};

    if (loop->whole.count > 1) {
        answer = answer_region(&loop->whole);
    } else if (!isnan(whole->cycles) || has_failed(whole)) {
        say_verdict(&answer.facts, whole);
        say_assumptions(&answer.cautions, whole->assumes);
    }
    say_hazards(&answer.cautions, loop->paths, loop->npaths);
    say_coverage(&answer.cautions, whole);
    for (size_t i = 0; i < loop->npaths; i++)
        add_extremes(&found, &loop->paths[i]);
    if (found.fastest)
        say_range(&answer.facts, whole->at_least ? "Its paths take at least" : "Its paths take",
                  found.fastest->cycles, found.slowest->cycles);
    say_share(&answer.facts, whole);
    if (found.failed && found.simulated)
        buf_printf(&answer.cautions,
                   "%zu of its %zu simulations failed, and are left out of the figure.\n",
                   found.failed, found.failed + found.simulated);
    return answer;
}

static void say_hottest(Answer *answer, const Runs *runs)
{
    const Run *run = runs->loops->whole.runs;
    Buf *out = &answer->facts;

    /* That is trace's name for the samples outside all regions. */
    if (!strcmp(run->region, "other") && has_failed(run))
        buf_printf(out, "No loop was recorded: %s", row_text(run->summary, "error"));
    else
        buf_printf(out, "The hottest code is %s, with %s of the time", run->subject,
                   percent(fmax(run->share, 0)).text);
    if (!isnan(run->cycles)) {
        buf_puts(out, ": ");
        say_pace_on_cpu(out, run, true);
    }
    buf_puts(out, ".\n");
    say_assumptions(&answer->cautions, run->assumes);
    say_hazards(&answer->cautions, runs->loops->paths, runs->loops->npaths);
    say_coverage(&answer->cautions, run);
    say_profile(answer, runs);
}

static void say_accuracy(Buf *out, const Runs *runs)
{
    size_t timed = 0, close = 0;

    for (const Loop *loop = runs->loops; loop < runs->loops + runs->nloops; loop++) {
        for (const Region *path = loop->paths; path < loop->paths + loop->npaths; path++) {
            for (const Run *run = path->runs; run < path->runs + path->count; run++) {
                const double ratio = run->cycles / row_number(run->summary, "measured");
                timed += isnan(ratio) ? 0 : 1;
                close += 100 * fabs(ratio - 1) <= CLOSE_PREDICTION;
            }
        }
    }
    if (timed)
        buf_printf(out, "The prediction is within %d%% of the measurement in %zu of %zu cases.\n",
                   CLOSE_PREDICTION, close, timed);
}

Answer answer_all(const Runs *runs)
{
    Extremes wholes = {0}, paths = {0};
    Answer answer = {0};
    Buf *out = &answer.facts;

    for (const Loop *loop = runs->loops; loop < runs->loops + runs->nloops; loop++) {
        add_extremes(&wholes, &loop->whole);
        for (size_t i = 0; i < loop->npaths; i++)
            add_extremes(&paths, &loop->paths[i]);
    }
    if (runs->profiled) {
        say_hottest(&answer, runs);
    } else if (wholes.slowest) {
        buf_printf(out, "The slowest of %zu regions is %s, %s ", runs->nloops,
                   wholes.slowest->subject, wholes.slowest->at_least ? "with" : "at");
        say_pace_on_cpu(out, wholes.slowest, true);
        buf_puts(out, ".\n");
        say_assumptions(&answer.cautions, wholes.slowest->assumes);
    } else if (wholes.failed) {
        buf_printf(out, "None of the %zu regions could be simulated.\n", runs->nloops);
    }
    say_accuracy(out, runs);
    if (paths.failed && paths.simulated)
        buf_printf(&answer.cautions, "%zu of the %zu simulations failed.\n", paths.failed,
                   runs->nruns);
    if (paths.cut_off)
        buf_printf(&answer.cautions, "The stream is cut off in %s, and regions may be missing.\n",
                   paths.cut_off->name);
    return answer;
}
