#include "figures.h"

#include <math.h>

#define NOTABLE 0.05 /* of the cycles */

enum {
    ENOUGH_SAMPLES = 32,
    FLAW_CYCLES = 100, /* that an instruction without a real cost might take */
    DECIMALS = 2,
};

/* The weights alone give the right sum, but a block's true count corrects for the luck of the draw.
 * That would mislead for one that was timed only while it was still cold. */
static double cycles_per_time(const Code *code)
{
    return (code->samples >= ENOUGH_SAMPLES ? (double)code->block->executions / code->weight : 1) /
           CYCLE;
}

void figures_add_sites(Figures *figures, const System *system, const Code *code, size_t first,
                       size_t end)
{
    const double executions = (double)code->block->executions, scale = cycles_per_time(code);
    int slots = 0;

    for (const Uop *uop = code->uops; uop < code->uops + code->nuops; uop++)
        slots += uop->site >= first && uop->site < end ? uop->slots : 0;
    figures->retiring += executions * slots / system->machine->dispatch_width;
    figures->instructions += executions * (double)(end - first);
    for (const Tally *tally = code->tallies + first; tally < code->tallies + end; tally++) {
        const Traffic *traffic = traffic_of(tally);

        for (int level = LEVEL_L1; level < LEVEL_MEMORY; level++)
            figures->misses[level] += (double)traffic->misses[level];
        for (int stall = 0; tally->stalls && stall < STALL_KINDS; stall++)
            figures->stalls[stall] += tally->stalls[stall] * scale;
        for (int level = LEVEL_L1; traffic->string_cycles && level < LEVEL_COUNT; level++)
            figures->stalls[level] += traffic->string_cycles[level];
    }
    if (code->flawed_site >= first && code->flawed_site < end)
        figures->flawed[code->flaw] += executions;
    if (end < code->block->nsites)
        return;
    figures->mispredicts += (double)mispredicts_of(system, code);
    figures->branches += code->exit != EXIT_NONE ? executions : 0;
    figures->system_calls += (double)code->block->system_calls;
}

void figures_add_code(Figures *figures, const System *system, const Code *code)
{
    figures_add_sites(figures, system, code, 0, code->block->nsites);
}

Figures system_figures(const System *system)
{
    Figures total = {0};

    for (size_t i = 0; i < system->chip.ncodes; i++)
        figures_add_code(&total, system, system->chip.codes[i]);
    return total;
}

void figures_add_share(Figures *to, const Figures *from, const double shares[CAUSE_COUNT])
{
    const double share = shares[CAUSE_RETIRING];

    to->instructions += from->instructions * share;
    to->branches += from->branches * share;
    to->system_calls += from->system_calls * share;
    to->retiring += from->retiring * share;
    to->mispredicts += from->mispredicts * shares[CAUSE_SPECULATION];
    for (int level = LEVEL_L1; level < LEVEL_MEMORY; level++)
        to->misses[level] += from->misses[level] * shares[CAUSE_MEMORY];
    for (StallKind stall = 0; stall < STALL_KINDS; stall++)
        to->stalls[stall] += from->stalls[stall] * shares[cause_of(stall)];
    for (size_t flaw = 0; flaw < COUNT(to->flawed); flaw++)
        to->flawed[flaw] += from->flawed[flaw] * share;
}

double figures_cause(const Figures *figures, Cause cause)
{
    double cycles = cause == CAUSE_RETIRING ? figures->retiring : 0;

    for (StallKind stall = 0; stall < STALL_KINDS; stall++)
        cycles += cause_of(stall) == cause ? figures->stalls[stall] : 0;
    return cycles;
}

double figures_cycles(const Figures *figures)
{
    double cycles = figures->retiring;

    for (StallKind stall = 0; stall < STALL_KINDS; stall++)
        cycles += figures->stalls[stall];
    return cycles;
}

bool figures_rest_on(const Figures *figures, Flaw flaw)
{
    return figures->flawed[flaw] * FLAW_CYCLES > figures_cycles(figures) * NOTABLE;
}

static void put_assumes(TsvOut *out, const Figures *figures, const char *assumes)
{
    static const char *const words[] = {
        [FLAW_PLACEHOLDER] = "placeholder", [FLAW_UNMODELLED] = "unmodelled"};
    SCOPED(buf_free) Buf all = {0};

    buf_puts(&all, assumes);
    for (Flaw flaw = FLAW_PLACEHOLDER; flaw <= FLAW_UNMODELLED; flaw++)
        if (figures_rest_on(figures, flaw))
            buf_printf(&all, "%s%s", all.length ? " " : "", words[flaw]);
    tsv_put(out, buf_text(&all));
}

/* The parts are rounded first, so that they add up as they are written. */
void figures_put(TsvOut *out, const Figures *figures, const char *assumes)
{
    Figures shown = *figures;

    shown.retiring = round(shown.retiring * 100) / 100;
    for (StallKind stall = 0; stall < STALL_KINDS; stall++)
        shown.stalls[stall] = round(shown.stalls[stall] * 100) / 100;
    tsv_put_real(out, shown.instructions, 0);
    tsv_put_real(out, figures_cycles(&shown), DECIMALS);
    for (Cause cause = 0; cause < CAUSE_COUNT; cause++)
        tsv_put_real(out, figures_cause(&shown, cause), DECIMALS);
    tsv_put_real(out, shown.mispredicts, 0);
    for (int level = LEVEL_L1; level < LEVEL_MEMORY; level++)
        tsv_put_real(out, shown.misses[level], 0);
    for (StallKind stall = 0; stall <= STALL_CHAIN; stall++)
        tsv_put_real(out, shown.stalls[stall], DECIMALS);
    tsv_put_real(out, shown.branches, 0);
    tsv_put_real(out, shown.system_calls, 0);
    put_assumes(out, figures, assumes);
}
