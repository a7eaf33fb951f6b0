#include "pieces.h"

#include <stdlib.h>

enum { PIECE = 1 << 13, OVERLAP = 1 << 10 }; /* instructions */

typedef struct {
    Simulator *simulator;
    const Cpu *cpu;
    RunAs run_as;
    Totals totals;
    /* Each limit over all pieces, and the cycles of those in which it binds. */
    Limit limits[LIMIT_LIMIT], lifted[LIMIT_LIMIT];
    double bound_for[LIMIT_LIMIT];
    size_t nlimits;
    double lifted_cycles;
} Pieces;

/* Plans the first `count` of the simulator's instructions, and returns the cycles of one pass. */
static int64_t run_once(const Pieces *pieces, size_t count)
{
    Simulator *simulator = pieces->simulator;
    const Cpu *cpu = pieces->cpu;

    plan_region(&simulator->plan, cpu->machine, cpu->effects, simulator->instructions, count,
                pieces->run_as);
    return engine_run(simulator->engine, &simulator->plan, &(Run){.iterations = 1}).cycles;
}

static size_t find_limit(Pieces *pieces, Limit limit)
{
    size_t at = 0;

    while (at < pieces->nlimits && strcmp(pieces->limits[at].name, limit.name) != 0)
        at++;
    if (at == pieces->nlimits) {
        pieces->limits[pieces->nlimits++] = limit;
        pieces->limits[at].cycles = 0;
    }
    return at;
}

/* `share`: of the plan, that which is not overlap. */
static void add_limits(Pieces *pieces, double cycles, double share)
{
    Bounds *bounds = &pieces->simulator->bounds;

    pieces->simulator->plan.single_pass = true;
    bounds_compute(pieces->cpu->effects, &pieces->simulator->plan, cycles / share, bounds);
    for (size_t i = 0; i < bounds->nlimits; i++)
        pieces->limits[find_limit(pieces, bounds->limits[i])].cycles +=
            bounds->limits[i].cycles * share;
    if (!bounds->nlimits)
        return;
    const size_t binding = find_limit(pieces, bounds->binding);
    pieces->bound_for[binding] += cycles;
    pieces->lifted[binding] = bounds->lifted;
    pieces->lifted_cycles += bounds->lifted.cycles * share;
}

/* The first `overlap` of the simulator's instructions have been counted before. */
static int64_t add_piece(Pieces *pieces, size_t overlap, size_t count)
{
    const int64_t before = overlap ? run_once(pieces, overlap) : 0;
    const int64_t cycles = run_once(pieces, count) - before;

    totals_add(&pieces->totals, &pieces->simulator->plan, overlap);
    add_limits(pieces, (double)cycles, (double)(count - overlap) / (double)count);
    return cycles;
}

/* The region's bound is the one that holds for the most cycles. */
static void set_bounds(const Pieces *pieces, double steady, Bounds *bounds)
{
    size_t most = 0;

    for (size_t i = 0; i < pieces->nlimits; i++)
        most = pieces->bound_for[i] > pieces->bound_for[most] ? i : most;
    memcpy(bounds->limits, pieces->limits, sizeof bounds->limits);
    bounds->nlimits = pieces->nlimits;
    bounds->steady = steady;
    if (!pieces->nlimits)
        return;
    bounds->binding = pieces->limits[most];
    bounds->lifted = pieces->lifted[most];
    bounds->lifted.cycles = pieces->lifted_cycles;
}

/* The cycles that the head of the region saves if it follows the tail, which the simulator holds.
 */
static int64_t overlap_gain(const Pieces *pieces, const Instruction *head, size_t count)
{
    Simulator *simulator = pieces->simulator;
    Instruction *instructions =
        RESERVE(simulator->instructions, simulator->instructions_room, 2 * count);

    memcpy(instructions + count, head, count * sizeof *head);
    const int64_t tail = run_once(pieces, count), behind_tail = run_once(pieces, 2 * count) - tail;
    memcpy(instructions, head, count * sizeof *head);
    return run_once(pieces, count) - behind_tail;
}

/* No piece is a loop by itself. */
static RunAs run_as_of_piece(const Region *region, RunAs run_as)
{
    const InstructionRow *last = &region->rows[region->count - 1];
    const bool loops = last->has_target && last->target <= last->address;

    return run_as == RUN_UNROLLED || (run_as == RUN_AUTO && !loops) ? RUN_UNROLLED : RUN_ONCE;
}

void simulate_in_pieces(Simulator *simulator, const Cpu *cpu, RunAs run_as, Report *report)
{
    const Region *region = report->input;
    Pieces pieces = {.simulator = simulator, .cpu = cpu, .run_as = run_as_of_piece(region, run_as)};
    Instruction *head = NULL;
    size_t overlap = 0, nhead = 0;
    int64_t cycles = 0;

    for (size_t first = 0; first < region->count; first += PIECE) {
        const size_t end = first + PIECE < region->count ? first + PIECE : region->count;
        size_t count = overlap;

        if (!simulator_resolve(simulator, cpu, first, end, &count, report))
            break;
        if (count == overlap)
            continue;
        cycles += add_piece(&pieces, overlap, count);
        overlap = count < OVERLAP ? count : OVERLAP;
        if (!head) {
            nhead = overlap;
            head = xcalloc(nhead, sizeof *head);
            memcpy(head, simulator->instructions, nhead * sizeof *head);
        }
        memmove(simulator->instructions, simulator->instructions + count - overlap,
                overlap * sizeof *head);
    }
    if (head && !simulator->error.length) {
        const int64_t steady = cycles - overlap_gain(&pieces, head, nhead);

        report->outcome = (Outcome){cycles + (report->iterations - 1) * steady, (double)steady,
                                    .estimated = true};
        report->totals = pieces.totals;
        set_bounds(&pieces, (double)steady, &simulator->bounds);
        analyst_begin(cpu->analyst, &simulator->plan, cpu->effects, pieces.run_as,
                      &simulator->bounds, (double)steady);
    }
    free(head);
}
