/* Fits the sizes, latencies and bandwidths that show as steps in the sweeps. */
#include "structure.h"

#include "lib/fit/probes.h"

enum { PASSES = 4, REACH = 16 }; /* a value stays within this factor of the core's */

/* In units of the misfit, where one timing that is off by a tenth makes 0.1. */
static const double WORST_MISFIT = 1, CLEAR_GAIN = 0.25;

/* Sizes are built as 4, 5, 6 or 7 times a power of two. */
typedef enum { ANY_NUMBER, SIZE, NONE_OR_ANY } Values;

/* A parameter is judged only by the sweeps that were made for it, so that it cannot be bent to what
 * the others lack. The heights of the plateaus come before the places of the steps. */
typedef struct {
    Param param;
    Values values;
    const char *sweeps[2];
} Unknown;

static const Unknown UNKNOWNS[] = {
    {PARAM_MEMORY_LATENCY, ANY_NUMBER, {"chase", "window"}},
    {PARAM_L2_LATENCY, ANY_NUMBER, {"chase"}},
    {PARAM_L3_LATENCY, ANY_NUMBER, {"chase"}},
    {PARAM_L1_SIZE, SIZE, {"chase"}},
    {PARAM_L2_SIZE, SIZE, {"chase"}},
    {PARAM_STLB_LATENCY, ANY_NUMBER, {"pages"}},
    {PARAM_DTLB_ENTRIES, SIZE, {"pages"}},
    {PARAM_STLB_ENTRIES, SIZE, {"pages"}},
    {PARAM_WALK_LATENCY, ANY_NUMBER, {"pages"}},
    {PARAM_PAGE_WALKERS, ANY_NUMBER, {"walks"}},
    {PARAM_L2_BANDWIDTH, ANY_NUMBER, {"read"}},
    {PARAM_L3_BANDWIDTH, ANY_NUMBER, {"read"}},
    {PARAM_MEMORY_BANDWIDTH, ANY_NUMBER, {"read"}},
    {PARAM_L2_WRITE_BANDWIDTH, ANY_NUMBER, {"write"}},
    {PARAM_L3_WRITE_BANDWIDTH, ANY_NUMBER, {"write"}},
    {PARAM_MEMORY_WRITE_BANDWIDTH, ANY_NUMBER, {"write"}},
    {PARAM_L3_LIFETIME, NONE_OR_ANY, {"chase", "read"}},
    {PARAM_L3_SIZE, SIZE, {"chase", "read"}},
    {PARAM_MISS_BUFFERS, ANY_NUMBER, {"far-misses"}},
    {PARAM_L3_OVERLAP, NONE_OR_ANY, {"near-misses"}},
    {PARAM_PREFETCH_STRIDE, ANY_NUMBER, {"stride"}},
    {PARAM_PREFETCH_PAIRS, NONE_OR_ANY, {"neighbours"}},
    {PARAM_PREFETCH_REGION, NONE_OR_ANY, {"neighbours"}},
    {PARAM_SET_FILL_CYCLES, NONE_OR_ANY, {"column"}},
    {PARAM_PREDICTOR_ENTRIES, SIZE, {"pattern"}},
    {PARAM_MISPREDICT_PENALTY, ANY_NUMBER, {"guesses"}},
    {PARAM_FAST_TARGETS, SIZE, {"jumps"}},
    {PARAM_TARGETS, SIZE, {"jumps"}},
    {PARAM_SLOW_TARGET_CYCLES, ANY_NUMBER, {"jumps"}},
    {PARAM_TARGET_MISS_CYCLES, ANY_NUMBER, {"jumps"}},
    {PARAM_UOP_CACHE, SIZE, {"code"}},
    {PARAM_CODE_BANDWIDTH, ANY_NUMBER, {"code"}},
    {PARAM_REORDER_BUFFER, ANY_NUMBER, {"window"}},
    {PARAM_WAITING_OPS, ANY_NUMBER, {"waiting"}},
    {PARAM_RESULTS_IN_FLIGHT, ANY_NUMBER, {"results"}},
    {PARAM_LOADS_IN_FLIGHT, ANY_NUMBER, {"loads"}},
    {PARAM_STORES_IN_FLIGHT, ANY_NUMBER, {"stores"}},
};

#define AS_RANGE(constant, name, least, greatest, ...) {name, least, greatest},
#define AS_PARAM(...) AS_RANGE(__VA_ARGS__, 0)
static const struct {
    const char *name;
    int least, greatest;
} RANGES[] = {PROCESSOR_PARAMS(AS_PARAM)};

static double misfit(const int params[], const Unknown *unknown, const ProbeList *sweeps)
{
    double sum = 0;

    for (const TimedProbe *probe = sweeps->items; probe < sweeps->items + sweeps->count; probe++)
        for (size_t i = 0; i < COUNT(unknown->sweeps) && unknown->sweeps[i]; i++)
            if (!strcmp(probe->name, unknown->sweeps[i]))
                sum += fmin(
                    fabs(log(probe_cycles(params, probe->name, probe->amount) / probe->cycles)),
                    WORST_MISFIT); /* which a NaN gets too */
    return sum;
}

static int next_value(int value, Values values)
{
    return value + (values == SIZE && value >= 4 ? 1 << (29 - __builtin_clz((unsigned)value))
                                                 : 1 + value / 40);
}

/* A step in a sweep lies between two amounts, so of values that fit alike the middle one is taken.
 */
static void fit_unknown(int params[], const Unknown *unknown, int start, const ProbeList *sweeps)
{
    const Param param = unknown->param;
    const int before = params[param];
    double least = misfit(params, unknown, sweeps) - 1e-3;
    int first = -1, last = -1;

    for (int value = 0; value <= RANGES[param].greatest;
         value = next_value(value, unknown->values)) {
        const bool is_near = !start || (value <= start * REACH && value * REACH >= start);

        if (value < RANGES[param].least || (!is_near && unknown->values != NONE_OR_ANY))
            continue;
        params[param] = value;
        const double sum = misfit(params, unknown, sweeps);

        if (sum < least - 1e-9)
            first = value;
        if (sum < least + 1e-9 && first >= 0) {
            last = value;
            least = sum;
        }
    }
    params[param] = first < 0                           ? before
                    : unknown->values == SIZE || !first ? first
                                                        : (int)lround(sqrt((double)first * last));
}

/* Values that gain little go back to the core's. Returns the misfit, with a price on the others. */
static double fit_all(int params[], const int given[], const ProbeList *sweeps)
{
    double sum = 0;

    for (size_t i = 0; i < PASSES * COUNT(UNKNOWNS); i++) {
        const Unknown *unknown = &UNKNOWNS[i % COUNT(UNKNOWNS)];

        fit_unknown(params, unknown, given[unknown->param], sweeps);
    }
    for (const Unknown *unknown = UNKNOWNS; unknown < UNKNOWNS + COUNT(UNKNOWNS); unknown++) {
        const int fitted = params[unknown->param];
        const double with = misfit(params, unknown, sweeps) + CLEAR_GAIN;

        params[unknown->param] = given[unknown->param];
        const double without = misfit(params, unknown, sweeps);
        if (with < without)
            params[unknown->param] = fitted;
        sum += fmin(with, without);
    }
    return sum;
}

/* Some parameters move only together, so the fit starts from several machines: the core's own, and
 * that with larger or smaller caches, with neighbours, and with huge pages. */
void fit_sweeps(const Model *model, const ProbeList *sweeps, Buf *rows)
{
    const int *given = model->params;
    const struct {
        Param param;
        int value;
    } starts[] = {
        {PARAM_L2_SIZE, given[PARAM_L2_SIZE]},
        {PARAM_L2_SIZE, 2 * given[PARAM_L2_SIZE]},
        {PARAM_L3_SIZE, given[PARAM_L3_SIZE] / 4},
        {PARAM_L3_SIZE, 4 * given[PARAM_L3_SIZE]},
        {PARAM_L3_LIFETIME, given[PARAM_L3_LIFETIME] ? 0 : 80000},
        {PARAM_PAGE_SIZE, 2048},
    };
    int best[PARAM_COUNT], params[PARAM_COUNT];
    double least = INFINITY;

    if (sweeps->count == 0)
        return;
    memcpy(best, given, sizeof best);
    for (size_t i = 0; i < COUNT(starts); i++) {
        memcpy(params, given, sizeof params);
        params[starts[i].param] = starts[i].value;
        const double sum = fit_all(params, given, sweeps);

        if (sum < least - CLEAR_GAIN) {
            least = sum;
            memcpy(best, params, sizeof best);
        }
    }
    best[PARAM_RUN_SOURCE] = SOURCE_TIMED;
    buf_puts(rows, "# From the sweeps.\n");
    for (Param param = 0; param < PARAM_COUNT; param++)
        if (best[param] != given[param] || param == PARAM_RUN_SOURCE)
            buf_printf(rows, "processor\t\t%s\t%d\n", RANGES[param].name, best[param]);
}
