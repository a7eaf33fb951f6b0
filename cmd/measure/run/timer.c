#include "timer.h"

#include "cores.h"

#include <math.h>
#include <stdlib.h>

enum {
    GAUGE_BODY = 240,    /* instructions in a gauge's loop: a multiple of every dispatch width */
    GAUGE_CYCLES = 4000, /* short, since quiet spells often last only microseconds */
    GAUGE_READINGS = 50, /* but at least as long as this many steps of the clock */
    SHORT_CHAIN = 8,
    FILLERS_PER_CYCLE = 6,
    SHORT_WAIT = 10, /* times shorter than the first */
};

static const double ATTEMPT_SECONDS = 0.02; /* on one core, before another is tried */
static const double WARMING_SECONDS = 0.001;

static const char BUSY[] = "the machine was too busy: another thread kept sharing the core";
static const char BAD_X87[] =
    "the x87 stack overflows or runs empty, or its values leave the ordinary range";

/* What children write. */
typedef struct {
    CoreHistory history;
    Samples samples;
    int extraordinary;
    double rough_cycles; /* of the longest run, if that made the child give up */
} Results;

struct Timer {
    double patience;
    bool exhausted;        /* the last wait was in vain, so the next gets one attempt */
    bool throttled;        /* the last wait for the full pace was in vain, so the next is short */
    double choosy_seconds; /* what is left of that wait for this piece of code */
    bool counts_cycles;
    double lowest_rate; /* of the quiet rates by which figures were given */
    Cores cores;
    const uint8_t *chain, *short_chain, *one_trip, *probes[PROBE_COUNT];
    Results *results;
};

/* One child's work. */
typedef struct {
    const Timer *timer;
    const Trial *trials;
    size_t ntrials;
    double cycle_limit;
    size_t trips;    /* of the chain's loop */
    double overhead; /* ticks of a gauge that makes one trip */
    size_t times[LENGTH_LIMIT];
    Registers registers;
} Attempt;

static double time_gauge(Attempt *attempt, const uint8_t *code, size_t trips)
{
    attempt->registers.general[host.first_argument] = trips;
    const uint64_t start = clock_read();
    host_run(&attempt->registers, code);
    return (double)(clock_read() - start);
}

/* Two chains of as many trips differ in nothing but their links, not even in a mispredicted exit.
 */
static double time_chain(void *context)
{
    Attempt *attempt = context;
    const size_t trips = attempt->trips * 3 / 2;
    const double few = time_gauge(attempt, attempt->timer->short_chain, trips);
    const double many = time_gauge(attempt, attempt->timer->chain, trips);

    return (many - few) / (double)(trips * (GAUGE_BODY - SHORT_CHAIN));
}

static void warm_up(const Attempt *attempt)
{
    const Trial *trial = &attempt->trials[0];

    for (size_t at = 0; at < trial->memory.size; at += PAGE)
        (void)((const volatile char *)trial->memory.bytes)[at];
    const double seconds = trial->needs_warming ? WARMING_SECONDS : trial->warm_seconds;
    for (const double end = clock_seconds() + seconds; clock_seconds() < end;)
        trial_repeat(trial, 1);
}

/* The empty loop is kept short, since running it is what makes a core throttle it. */
static double time_probe(void *context, Probe probe)
{
    Attempt *attempt = context;
    const size_t body = probe == PROBE_FILLERS ? GAUGE_BODY : 1;
    const size_t unit = probe == PROBE_FILLERS ? FILLERS_PER_CYCLE : GAUGE_BODY / 4;
    const size_t trips = attempt->trips * unit;

    /* 512-bit units are switched off soon after their last use, and run at a quarter of their rate
     * until they are on again. */
    if (probe == PROBE_BRANCHES && attempt->trials->needs_warming)
        trial_repeat(&attempt->trials[attempt->ntrials - 1], 1);
    /* One that was taken in a slow spell would make all later probes look too fast. The chain is
     * not used for it, since its exit would then be predicted otherwise than the short one's. */
    if (probe == PROBE_FILLERS)
        attempt->overhead =
            fmin(attempt->overhead, time_gauge(attempt, attempt->timer->one_trip, 1));
    const double ticks = time_gauge(attempt, attempt->timer->probes[probe], trips + unit);

    return (ticks - attempt->overhead) / (double)(trips * body);
}

static double time_runs(const Attempt *attempt, size_t length, size_t times)
{
    const uint64_t start = clock_read();

    if (!trial_repeat(&attempt->trials[length], times))
        attempt->timer->results->extraordinary = true;
    return (double)(clock_read() - start) / (double)times;
}

/* The first runs bring back what the gauges and the other lengths pushed out. */
static double time_code(void *context, size_t length)
{
    Attempt *attempt = context;

    time_runs(attempt, length, attempt->times[length] > 1 ? 2 : 1);
    const double ticks = time_runs(attempt, length, attempt->times[length]);

    /* A sweep pushes the gauges out in turn, and a cold gauge would pass for a shared core. */
    if (attempt->trials->warm_seconds > 0) {
        for (Probe probe = 0; probe < PROBE_COUNT; probe++)
            time_probe(attempt, probe);
        time_chain(attempt);
    }
    return ticks;
}

static double seconds(void *context)
{
    (void)context;
    return clock_seconds();
}

static double clock_step(void)
{
    uint64_t least = UINT64_MAX;

    for (int i = 0; i < 256 || (least == UINT64_MAX && i < 65536); i++) {
        const uint64_t first = clock_read(), step = clock_read() - first;

        least = step > 0 && step < least ? step : least;
    }
    return (double)least;
}

/* Sizes the gauges for this clock, and the timings to last about twice as long as a gauge. */
static void calibrate(Attempt *attempt)
{
    enum { TRIES = 8, LONG = 16, MOST = 4096 };
    const Timer *timer = attempt->timer;
    double least_short = INFINITY, least_long = INFINITY, least_run = INFINITY;

    for (int i = 0; i < TRIES; i++) {
        least_long = fmin(least_long, time_gauge(attempt, timer->chain, LONG + 1));
        least_short = fmin(least_short, time_gauge(attempt, timer->chain, 1));
    }
    const double trip = fmax(least_long - least_short, 1) / LONG;
    const double trips =
        fmax((double)GAUGE_CYCLES / GAUGE_BODY, GAUGE_READINGS * clock_step() / trip);

    attempt->overhead = least_short;
    attempt->trips = (size_t)fmin(trips, MOST);
    for (int i = 0; i < 3; i++)
        least_run = fmin(least_run, time_runs(attempt, 0, 1));
    if (least_run / trip * GAUGE_BODY > attempt->cycle_limit)
        timer->results->rough_cycles = least_run / trip * GAUGE_BODY;
    for (size_t i = 0; i < attempt->ntrials; i++)
        attempt->times[i] = (size_t)fmin(ceil(2 * trips * trip / fmax(least_run, 1)), MOST);
}

/* What has taken long to warm up is given longer. */
static double attempt_seconds(const Trial *trial)
{
    return ATTEMPT_SECONDS + 2 * trial->warm_seconds;
}

static void work(void *context)
{
    Attempt *attempt = context;
    Results *results = attempt->timer->results;
    const Stopwatch watch = {time_chain, time_probe, time_code,
                             seconds,    attempt,    attempt->timer->counts_cycles};

    warm_up(attempt);
    calibrate(attempt);
    if (!results->extraordinary && results->rough_cycles <= 0)
        sample(&watch, &results->history, &results->samples, attempt_seconds(attempt->trials));
}

Timer *timer_open(double patience)
{
    Timer *timer = xcalloc(1, sizeof *timer);

    cores_open(&timer->cores);
    timer->patience = patience;
    timer->counts_cycles = counter_works();
    timer->lowest_rate = INFINITY;
    timer->chain = write_counted_loop(SLOT_CHAIN, host.chain_link, GAUGE_BODY);
    timer->short_chain = write_counted_loop(SLOT_SHORT_CHAIN, host.chain_link, SHORT_CHAIN);
    timer->one_trip = write_counted_loop(SLOT_ONE_TRIP, host.chain_link, GAUGE_BODY);
    timer->probes[PROBE_BRANCHES] = write_counted_loop(SLOT_BRANCHES, host.filler, 0);
    timer->probes[PROBE_FILLERS] = write_counted_loop(SLOT_FILLERS, host.filler, GAUGE_BODY - 1);
    timer->results = shared_alloc(sizeof *timer->results);
    timer->results->history.is_wide = host_is_wide();
    return timer;
}

void timer_close(Timer *timer)
{
    if (quiet_rate(&timer->results->history) > 1.05 * timer->lowest_rate)
        warn_at(NOWHERE, "another thread shared the core without a pause when the run began, so "
                         "the first figures may be too high; run it again");
    shared_free(timer->results, sizeof *timer->results);
    cores_close(&timer->cores);
    free(timer);
}

const char *timer_cpu(const Timer *timer)
{
    return timer->cores.name;
}

static Timing time_round(Timer *timer, const Trial trials[], size_t ntrials, Effort effort)
{
    const size_t nsamples = effort.samples;
    Attempt attempt = {
        .timer = timer, .trials = trials, .ntrials = ntrials, .cycle_limit = effort.cycle_limit};
    const Job job = {.work = work, .context = &attempt, .counts_cycles = timer->counts_cycles};
    Samples *samples = &timer->results->samples;
    size_t iterations[LENGTH_LIMIT], gathered = 0;

    attempt.registers.keeps_denormals = trials->registers.keeps_denormals; /* a change is slow */
    *samples = (Samples){.nlengths = ntrials, .wanted = nsamples};
    timer->results->extraordinary = false;
    timer->results->rough_cycles = 0;
    /* Attempts are counted, not seconds, so that being stopped costs no patience. */
    for (long left = timer->exhausted ? 0 : lround(timer->patience / attempt_seconds(trials));;
         left--) {
        samples->choosy_seconds = left > 0 && timer->choosy_seconds > 0 ? ATTEMPT_SECONDS : 0;
        const Fault fault = sandbox_run(&job);

        if (fault.cause)
            return (Timing){.failure = fault.cause, .crashed = true};
        if (timer->results->extraordinary)
            return (Timing){.failure = BAD_X87};
        if (timer->results->rough_cycles > 0)
            return (Timing){BUSY, .too_long = true, .figure.cycles = timer->results->rough_cycles};
        if (samples->count == ntrials * nsamples)
            break;
        timer->choosy_seconds -= ATTEMPT_SECONDS;
        left += samples->count > gathered; /* slow code is not a busy machine */
        gathered = samples->count > gathered ? samples->count : gathered;
        if (left <= 0) {
            timer->exhausted = true;
            return (Timing){.failure = BUSY};
        }
        attempt.cycle_limit = INFINITY;
        cores_move_on(&timer->cores);
    }
    timer->exhausted = false;
    timer->throttled = timer->choosy_seconds <= 0;
    timer->lowest_rate = fmin(timer->lowest_rate, samples->quiet_rate);
    samples->nlengths = ntrials; /* the code under test could have written there */
    samples->wanted = nsamples;
    if (effort.choosy_seconds <= 0)
        samples->throttling = 0;
    for (size_t i = 0; i < ntrials; i++)
        iterations[i] = trials[i].iterations;
    return (Timing){.figure = figure_of(samples, iterations)};
}

Timing timer_time(Timer *timer, const Trial trials[], size_t ntrials, Effort effort)
{
    Figure rounds[SAMPLE_LIMIT];

    timer->choosy_seconds =
        fmin(effort.choosy_seconds, timer->patience / 2) / (timer->throttled ? SHORT_WAIT : 1);
    for (size_t count = 0;; effort.cycle_limit = INFINITY) {
        Timing timing = time_round(timer, trials, ntrials, effort);

        if (timing.failure)
            return timing;
        rounds[count++] = timing.figure;
        const bool agree = figure_of_rounds(rounds, count, &timing.figure);
        if (count >= (agree ? effort.least_rounds : effort.most_rounds))
            return timing;
    }
}
