/* Checks what trace makes of bursts, on recordings that are made up.
 * usage: trips cut COUNT       random loop nests, stepped from random places, give their own paths
 *        trips patterns COUNT  random patterns of a branch, in short bursts, are told from a coin
 *        trips hazards TRIPS   prints the verdicts on some branches and loads, in bursts that long
 */
#include "random.h"

#include "cmd/trace/regions/regions.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { BURSTS = 12, BURST_STEPS = 1500, HOT_SECONDS = 100, CACHE = 1 << 20 };

/* The program, at one byte an instruction:
 *     OUTER; INNER: CALL; SKIP: jump to JOIN on some trips; ARM; JOIN: back to INNER; back to OUTER
 * and a CALLEE that only returns. */
enum { OUTER, INNER, CALL, SKIP, ARM, JOIN, LATCH, CALLEE, INSTRUCTIONS };

typedef struct {
    Recording recording;
    size_t wait; /* steps until the burst starts */
    size_t left;
} Run;

static void add_instructions(Recording *recording, const Flow *flows, size_t count)
{
    recording->instructions = xcalloc(count, sizeof(Instruction));
    recording->ninstructions = count;
    for (size_t i = 0; i < count; i++)
        recording->instructions[i] =
            (Instruction){.address = i + 1, .size = 1, .flow = flows[i], .seconds = 1};
}

static void step(Run *run, uint32_t instruction)
{
    if (run->wait > 0) {
        run->wait--;
    } else if (run->left > 0) {
        run->left--;
        recording_add_step(&run->recording, (Executed){instruction, 0});
    }
}

/* Every `period`th trip of the inner loop runs the arm. */
static void run_nest(Run *run, size_t trips, size_t period)
{
    while (run->left > 0) {
        step(run, OUTER);
        for (size_t i = 0; i < trips; i++) {
            step(run, INNER);
            step(run, CALL);
            step(run, CALLEE);
            step(run, SKIP);
            if (i % period == period - 1)
                step(run, ARM);
            step(run, JOIN);
        }
        step(run, LATCH);
    }
}

/* Returns what is wrong, or NULL. */
static const char *check_regions(const HotRegions *hot, size_t trips, size_t period)
{
    const bool is_short = trips <= 8;
    const size_t arms = is_short ? trips / period : trips % period == 0;
    double seconds = 0;

    if (hot->count != (is_short ? 1 : 3))
        return "a wrong number of paths";
    for (const HotRegion *path = hot->regions; path < hot->regions + hot->count; path++) {
        const double weight = (double)path->trips / (double)path->loop_trips;

        seconds += path->total;
        if (path->instructions[0] == OUTER ? path->length != 2 + 5 * (is_short ? trips : 1) + arms
                                           : path->instructions[0] != INNER || path->length > 6)
            return "a path that is no whole trip";
        if (path->length == 6 && fabs(weight - 1 / (double)period) > 0.04)
            return "a wrong weight";
    }
    return fabs(seconds - INSTRUCTIONS - HOT_SECONDS) > 1e-6 ? "time was lost or made up" : NULL;
}

static int check_cuts(uint64_t count)
{
    static const Flow flows[] = {FLOW_NEXT, FLOW_NEXT,   FLOW_CALL,   FLOW_BRANCH,
                                 FLOW_NEXT, FLOW_BRANCH, FLOW_BRANCH, FLOW_RETURN};
    size_t seen = 0;

    for (uint64_t seed = 0; seed < count; seed++) {
        uint64_t state = seed;
        const size_t period = 2 + random_below(&state, 3);
        const size_t trips = seed % 2 ? 4 + random_below(&state, 5) : 30 + random_below(&state, 60);
        Run run = {0};

        add_instructions(&run.recording, flows, INSTRUCTIONS);
        for (int i = 0; i < BURSTS; i++) {
            recording_start_burst(&run.recording, 1);
            run.wait = random_below(&state, 1000);
            run.left = BURST_STEPS;
            run_nest(&run, trips, period);
        }
        /* One more is cut off at once, on the instruction that has nearly all the samples. */
        recording_start_burst(&run.recording, 1);
        recording_add_step(&run.recording, (Executed){SKIP, 0});
        run.recording.instructions[SKIP].seconds += HOT_SECONDS;

        HotRegions hot = trips_cut(&run.recording);

        regions_choose(&run.recording, &hot, 1e-3);

        const char *fault = check_regions(&hot, trips, period);

        seen += hot.count;
        regions_free(&hot);
        recording_free(&run.recording);
        if (fault) {
            printf("seed %d: %s\n", (int)seed, fault);
            return 1;
        }
    }
    printf("%zu paths\n", seen);
    return 0;
}

static int print_hazards(uint64_t trips)
{
    enum { BRANCHES = 4, SUBJECTS = 8, TAKEN = SUBJECTS, NOT_TAKEN, BASE = 1 << 30 };
    static const char *const names[SUBJECTS] = {"always",           "period 7",    "coin",
                                                "copy of the coin", "small table", "large table",
                                                "bytes in a row",   "column"};
    static const Flow flows[SUBJECTS + 2] = {FLOW_BRANCH, FLOW_BRANCH, FLOW_BRANCH, FLOW_BRANCH};
    Recording recording = {0};
    uint64_t state = 1;

    add_instructions(&recording, flows, COUNT(flows));
    for (uint64_t burst = 0; burst < BURSTS * UINT64_C(100) / trips; burst++) {
        recording_start_burst(&recording, 1);
        for (uint64_t i = burst << 20; i < (burst << 20) + trips; i++) {
            const uint64_t random = random_next(&state);
            const uint64_t values[SUBJECTS] = {1,
                                               i % 7 == 0,
                                               random & 1,
                                               random & 1,
                                               random % (CACHE / 8),
                                               random % (CACHE * UINT64_C(8)),
                                               i,
                                               i * 4096};

            for (uint32_t n = 0; n < SUBJECTS; n++) {
                recording_add_step(&recording, (Executed){n, n < BRANCHES ? 0 : BASE + values[n]});
                recording_add_step(&recording, (Executed){values[n] ? TAKEN : NOT_TAKEN, 0});
            }
        }
    }

    Hazard *hazards = hazards_find(&recording, CACHE);

    for (size_t n = 0; n < SUBJECTS; n++)
        printf("%s: %s\n", names[n],
               hazards[n].is_unpredictable ? "unpredictable"
               : hazards[n].stride         ? "stride"
               : hazards[n].spread         ? "scattered"
                                           : "-");
    free(hazards);
    recording_free(&recording);
    return 0;
}

/* Whether a branch is marked whose outcomes repeat after `period`, or with 0 are random. */
static bool is_marked(uint64_t *state, uint64_t period, uint64_t outcomes_per_burst)
{
    enum { BRANCH, TAKEN, NOT_TAKEN, MANY_BURSTS = 100 };
    static const Flow flows[NOT_TAKEN + 1] = {FLOW_BRANCH};
    const uint64_t pattern = random_next(state);
    Recording recording = {0};

    add_instructions(&recording, flows, COUNT(flows));
    for (int burst = 0; burst < MANY_BURSTS; burst++) {
        const uint64_t start = random_next(state) % 1000;

        recording_start_burst(&recording, 1);
        for (uint64_t i = start; i < start + outcomes_per_burst; i++) {
            const bool taken = (period ? pattern >> i % period : random_next(state)) & 1;

            recording_add_step(&recording, (Executed){BRANCH, 0});
            recording_add_step(&recording, (Executed){taken ? TAKEN : NOT_TAKEN, 0});
        }
    }

    Hazard *hazards = hazards_find(&recording, CACHE);
    const bool marked = hazards[BRANCH].is_unpredictable;

    free(hazards);
    recording_free(&recording);
    return marked;
}

static int check_patterns(uint64_t count)
{
    size_t patterns = 0, coins = 0;

    for (uint64_t seed = 1; seed <= count; seed++) {
        uint64_t state = seed;

        patterns += is_marked(&state, 2 + seed % 11, 1 + seed / 11 % 20);
        coins += is_marked(&state, 0, 5 + seed % 20);
    }
    printf("marked: %zu patterns, %zu coins\n", patterns, coins);
    return 0;
}

int main(int argc, char *argv[])
{
    const uint64_t count = argc == 3 ? strtoull(argv[2], NULL, 10) : 0;

    if (count == 0)
        die("usage: trips cut|patterns|hazards NUMBER");
    if (!strcmp(argv[1], "hazards"))
        return print_hazards(count);
    return !strcmp(argv[1], "cut") ? check_cuts(count) : check_patterns(count);
}
