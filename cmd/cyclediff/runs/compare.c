#include "runs.h"

#include "lib/text.h"

#include <math.h>
#include <stdlib.h>

/* In percent: above what layout alone does to the model; see t/accuracy/layout.sh. */
#define DEFAULT_TOLERANCE 3.0
/* A further run falls outside the range of a few rather often, and outside twice that seldom. */
#define SPREADS 2
#define LEAST_CHANGE 0.01 /* of the old total, from which a change is worth a word */
enum { MOST_FUNCTIONS = 5 };

/* The kernel's time is not simulated. These are bounds on it in cycles: a null system call, a
 * page's share of clearing a huge one, and a call that does as much as to read 64 KiB. */
enum { CHEAPEST_CALL = 200, CHEAPEST_PAGE = 500, DEAREST_CALL = 100000 };
enum { STRAY_PAGES = 8 }; /* that come and go with where the stack and the heap begin */

#define AS_REASON(constant, column, reason) reason,
static const char *const reasons[] = {COSTS(AS_REASON)};

typedef struct {
    const char *old_cpu, *cpu;
    const Run *old, *new;
    double allowed; /* cycles */
    int sign;       /* 1 if it got slower, and -1 if faster */
    Cost decider;   /* CYCLES, SYSTEM_CALLS or PAGES */
} Pair;

static double growth(const Pair *pair, Cost cost)
{
    return pair->new->total.costs[cost] - pair->old->total.costs[cost];
}

static double noise(const Pair *pair, Cost cost)
{
    return SPREADS * fmax(pair->old->spread[cost], pair->new->spread[cost]);
}

static double beyond(double change, double slack)
{
    return copysign(fmax(fabs(change) - slack, 0), change);
}

static void judge(Pair *pair, double tolerance)
{
    const double *old = pair->old->total.costs;
    /* Another architecture's loader asks other things of the kernel, which is not its CPU's doing.
     */
    const double excused = strcmp(pair->old_cpu, pair->cpu) != 0 ? INFINITY : 0;
    const double calls = beyond(growth(pair, SYSTEM_CALLS), noise(pair, SYSTEM_CALLS) + excused);
    const double pages = beyond(growth(pair, PAGES), noise(pair, PAGES) + STRAY_PAGES + excused);
    const double terms[] = {[CYCLES] = growth(pair, CYCLES),
                            [SYSTEM_CALLS] = CHEAPEST_CALL * calls,
                            [PAGES] = CHEAPEST_PAGE * pages};
    const double sum = terms[CYCLES] + terms[SYSTEM_CALLS] + terms[PAGES];

    pair->allowed = old[CYCLES] * tolerance / 100 + noise(pair, CYCLES);
    pair->sign = (sum > pair->allowed) - (sum < -pair->allowed);
    for (Cost cost = SYSTEM_CALLS; cost <= PAGES; cost++)
        pair->decider =
            pair->sign * terms[cost] > pair->sign * terms[pair->decider] ? cost : pair->decider;
    if (pair->sign <= 0 && calls > old[SYSTEM_CALLS] * tolerance / 100 &&
        (pair->sign == 0 || DEAREST_CALL * calls > -sum)) {
        pair->sign = 1;
        pair->decider = SYSTEM_CALLS;
    }
}

/* Appends a sentence such as "+310%, from L3 misses in total() at cart.c:2", and returns the cause.
 * `function` may be NULL. */
static Cost explain(Buf *text, const Pair *pair, const Change *whole, const Change *function)
{
    const double percent = 100 * whole->delta / pair->old->total.costs[CYCLES];
    const bool grew = whole->delta > 0;
    Cost part = pair->decider;
    const Cost cause = part == CYCLES ? cause_of(whole, &part) : part;
    /* The same instructions take longer on a narrower core, and so do heavier ones. */
    const double work = whole->new->costs[INSTRUCTIONS] / whole->old->costs[INSTRUCTIONS];

    if (pair->decider != CYCLES)
        buf_printf(text, "%+.0f %s", whole->delta, reasons[part]);
    else if (part == RETIRING && (grew ? work - 1 : 1 - work) > LEAST_CHANGE)
        buf_printf(text, "%+.*f%%, from %s instructions", fabs(percent) < 10, percent,
                   grew ? "more" : "fewer");
    else
        buf_printf(text, "%+.*f%%, from %s%s", fabs(percent) < 10, percent,
                   grew ? "" : "less time on ", reasons[part]);
    if (!function)
        return cause;

    const Part *line = line_change(function, pair->decider).named;
    const bool is_own = !*line->own_function || !strcmp(line->own_function, line->function);
    buf_printf(text, " in %s()%s%s", function->named->function, *line->source ? " at " : "",
               is_own ? line->source : parse_source_line(line->source).file);
    if (!is_own)
        buf_printf(text, ", called from %s()%s%s", line->own_function,
                   *line->own_source ? " at " : "", line->own_source);
    return cause;
}

/* The columns that the two tables share. */
static void put_change(TsvOut *out, const Pair *pair, const Change *change)
{
    const double old = change->old->costs[CYCLES], new = change->new->costs[CYCLES];

    tsv_put_real(out, old, 0);
    tsv_put_real(out, new, 0);
    tsv_put_real(out, new - old, 0);
    tsv_put_real(out, 100 * (new - old) / pair->old->total.costs[CYCLES], 2);
}

static void put_verdict(TsvOut *out, const Options *options, const Pair *pair)
{
    static const char *const verdicts[] = {"faster", "same", "slower"};
    const Change total = {&pair->old->total, &pair->new->total, NULL, growth(pair, pair->decider)};
    const Changes list = function_changes(pair->old, pair->new, pair->decider);
    const Change *function = NULL;
    SCOPED(buf_free) Buf text = {0};

    for (size_t i = 0; i < list.count && !function; i++)
        function = list.changes[i].delta * pair->sign > 0 ? &list.changes[i] : NULL;
    tsv_put(out, options->benchmark);
    tsv_put(out, pair->cpu);
    put_change(out, pair, &total);
    tsv_put(out, verdicts[pair->sign + 1]);
    tsv_put(out, pair->sign ? cost_columns[explain(&text, pair, &total, function)] : "");
    tsv_put(out, buf_text(&text));
    tsv_put_real(out, 100 * pair->allowed / total.old->costs[CYCLES], 2);
    for (Cost cost = SYSTEM_CALLS; cost <= INSTRUCTIONS; cost++) {
        tsv_put_real(out, total.old->costs[cost], 0);
        tsv_put_real(out, total.new->costs[cost], 0);
    }
    tsv_put(out, pair->old_cpu);
    tsv_end(out);
    free(list.changes);
}

static void put_functions(TsvOut *out, const Options *options, Pair pair)
{
    const Changes list = function_changes(pair.old, pair.new, CYCLES);
    const double least =
        LEAST_CHANGE * fmax(pair.old->total.costs[CYCLES], pair.new->total.costs[CYCLES]);
    SCOPED(buf_free) Buf text = {0};

    pair.decider = CYCLES;
    for (size_t i = 0; i < list.count && i < MOST_FUNCTIONS && fabs(list.changes[i].delta) >= least;
         i++) {
        const Change *function = &list.changes[i], line = line_change(function, CYCLES);

        buf_clear(&text);
        tsv_put(out, options->benchmark);
        tsv_put(out, pair.cpu);
        put_change(out, &pair, function);
        tsv_put(out, function->named->function);
        tsv_put(out, line.named->source);
        tsv_put_real(out, line.delta, 0);
        tsv_put(out, cost_columns[explain(&text, &pair, function, function)]);
        tsv_put(out, buf_text(&text));
        tsv_end(out);
    }
    free(list.changes);
}

static void check_comparable(const Options *options, const Run *old, const Run *new)
{
    if (strcmp(old->ended, new->ended) != 0)
        die("the runs ended differently: the old with %s, the new with %s", old->ended, new->ended);
    if (!*old->counted != !*new->counted)
        die("only one of the runs counts just the calls of %s%s", old->counted, new->counted);
    if (!options->old_cpu && strcmp(old->model, new->model) != 0)
        die("the old run has the model %s, but the new one %s; record the baseline again",
            old->model, new->model);
}

bool compare_runs(const Options *options, const Runs *old, const Runs *new)
{
    static const char *const verdict_columns[] = {
        "benchmark",   "cpu",       "old_cycles",       "new_cycles",
        "delta",       "percent",   "verdict",          "cause",
        "explanation", "tolerance", "old_system_calls", "new_system_calls",
        "old_pages",   "new_pages", "old_instructions", "new_instructions",
        "old_cpu"};
    static const char *const function_columns[] = {
        "benchmark", "cpu",    "old_cycles", "new_cycles", "delta",      "percent",
        "function",  "source", "line_delta", "cause",      "explanation"};
    OWNED Pair *pairs = xcalloc(new->cpus.count, sizeof *pairs);
    TsvOut out = tsv_writer(stdout);
    size_t count = 0;
    bool slower = false;

    for (size_t i = 0; i < new->cpus.count; i++) {
        const MapEntry *entry = &new->cpus.entries[i];
        const char *old_cpu = options->old_cpu ? options->old_cpu : entry->key;
        const Run *other = map_get(&old->cpus, TEXT_KEY(old_cpu));

        if (!other || (options->new_cpu && strcmp(options->new_cpu, entry->key) != 0))
            continue;
        check_comparable(options, other, entry->value);
        pairs[count] =
            (Pair){.old_cpu = old_cpu, .cpu = entry->key, .old = other, .new = entry->value};
        judge(&pairs[count], isnan(options->tolerance) ? DEFAULT_TOLERANCE : options->tolerance);
        slower |= pairs[count++].sign > 0;
    }
    tsv_put_row(&out, verdict_columns, COUNT(verdict_columns));
    for (size_t i = 0; i < count; i++)
        put_verdict(&out, options, &pairs[i]);
    putchar('\n');
    tsv_put_row(&out, function_columns, COUNT(function_columns));
    for (size_t i = 0; i < count; i++)
        put_functions(&out, options, pairs[i]);
    return slower;
}
