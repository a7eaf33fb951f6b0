/* Hot loops that the core limits get the advice of the loop engine, on their commonest path. */
#include "advice.h"

#include <math.h>
#include <stdlib.h>

#define CORE_BOUND 0.75   /* of a loop's cycles, that go neither to memory nor to mispredictions */
#define HIDDEN_MISSES 0.2 /* in a cycle; with more, a faster loop would only wait for its data */

enum { TRIP_LIMIT = 32 }; /* blocks */

typedef struct {
    const Code *codes[TRIP_LIMIT];
    size_t count;
} Trip;

/* Returns the share of the returns to the block that come that way. The vote finds a majority. */
static double find_trip(const System *system, const Code *head, Trip *best)
{
    double trips = 0, matches = 0, lead = 0;

    for (const Stretch *stretch = system->kept; stretch < system->kept + system->nkept; stretch++) {
        Trip trip = {0};

        for (const Execution *step = stretch->steps; step < stretch->steps + stretch->nsteps;
             step++) {
            if (step->code == head && trip.count) {
                const bool same = !memcmp(&trip, best, sizeof trip);

                if (!same && lead == 0)
                    *best = trip, matches = 0;
                matches += same || lead == 0;
                lead += same || lead == 0 ? 1 : -1;
            }
            trips += step->code == head;
            if (step->code == head || trip.count == TRIP_LIMIT)
                trip = (Trip){0};
            if (step->code == head || trip.count)
                trip.codes[trip.count++] = step->code;
        }
    }
    return matches > 0 ? matches / trips : 0;
}

/* It starts where a branch goes furthest back. The caller frees the rows. */
static Region region_of(const Trip *trip)
{
    Region region = {.fields = {[COLUMN_REPEAT] = "loop"}};
    size_t first = 0, room = 0;

    for (size_t i = 0; i < trip->count; i++)
        first = trip->codes[i]->start < trip->codes[first]->start ? i : first;
    for (size_t i = first; i < first + trip->count; i++) {
        const Code *code = trip->codes[i % trip->count], *next = trip->codes[(i + 1) % trip->count];

        RESERVE(region.rows, room, region.count + code->block->nsites);
        for (size_t site = 0; site < code->block->nsites; site++) {
            region.rows[region.count] = site_row(&code->block->sites[site]);
            region.rows[region.count++].annotation = &no_annotation;
        }
        InstructionRow *last = &region.rows[region.count - 1];
        last->taken = code->exit == EXIT_NONE    ? TAKEN_UNKNOWN
                      : next->start == code->end ? TAKEN_NO
                                                 : TAKEN_YES;
        last->has_target = last->taken == TAKEN_YES && code->exit <= EXIT_CONDITIONAL;
        last->target = next->start;
    }
    return region;
}

/* No more can be saved than the part of the loop's cycles that the change shortens. */
static void advise_on_trip(Survey *survey, const Trip *trip, double trips, Tips *tips)
{
    const System *system = survey->system;
    const Site *site = &trip->codes[0]->block->sites[trip->codes[0]->block->nsites - 1];
    Figures figures = {0};
    SCOPED(findings_free) Findings findings = {0};

    for (size_t i = 0; i < trip->count; i++)
        figures_add_code(&figures, system, trip->codes[i]);
    const double cycles = figures_cycles(&figures);
    const double own = cycles - figures_cause(&figures, CAUSE_SPECULATION) -
                       figures_cause(&figures, CAUSE_MEMORY) + figures.stalls[STALL_L1];
    if (own < CORE_BOUND * cycles || figures.misses[LEVEL_L1] > HIDDEN_MISSES * cycles)
        return;

    const Region region = region_of(trip);
    const Report report = simulator_run(survey->simulator, system->cpu, &region, NEEDS_BOUNDS);
    if (!*report.error)
        find_advice(report.analyst, &findings);
    if (findings.count) {
        const double steady = report.outcome.steady, gain = 1 - findings.list->cycles / steady;
        const Spot *line = spot_at(survey, RUN_LINES, site->scope->function, site->source);

        add_tip(tips, line, CAUSE_CORE, findings.list->kind, cycles,
                gain * fmin(own, trips * steady),
                arena_strdup(&survey->arena, buf_text(&findings.list->text)));
    }
    free(region.rows);
}

void advise_on_loops(Survey *survey, Tips *tips)
{
    const System *system = survey->system;
    OWNED bool *seen = xcalloc(system->chip.ncodes + 1, sizeof *seen);

    for (int n = 0; n < ADVISED_PLACES; n++) {
        const Code *hottest = NULL;
        double most = figures_cycles(&survey->total) * WORTH_ADVICE;
        Trip trip = {0};

        for (size_t i = 0; i < system->chip.ncodes; i++) {
            const Code *code = system->chip.codes[i];
            Figures figures = {0};

            figures_add_code(&figures, system, code);
            if (!seen[i] && !is_in_loader(code) && figures_cycles(&figures) > most)
                most = figures_cycles(&figures), hottest = code;
        }
        if (!hottest)
            break;
        const double share = find_trip(system, hottest, &trip);
        seen[hottest->block->id] = true;
        for (size_t i = 0; i < trip.count; i++)
            seen[trip.codes[i]->block->id] = true;
        if (trip.count && share > 0.5)
            advise_on_trip(survey, &trip, share * (double)hottest->block->executions, tips);
    }
}
