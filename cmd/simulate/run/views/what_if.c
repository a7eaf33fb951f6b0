/* The run again with one thing changed. */
#include "survey.h"

/* A core without a micro-op cache still has to decode. */
Change perfect_fetch(const Survey *survey)
{
    const unsigned decoding = survey->system->machine->params[PARAM_UOP_CACHE] ? STEP_DECODED : 0;

    return (Change){.steps = STEP_SLOW_TARGET | STEP_NO_TARGET | decoding, .fetches = true};
}

/* The cycles of strings, from this Level on, which no stretch holds. */
static double string_cycles(const System *system, int first)
{
    double cycles = 0;

    for (size_t i = 0; i < system->chip.ncodes; i++) {
        const Code *code = system->chip.codes[i];

        for (size_t site = 0; code->block->irregular && site < code->block->nsites; site++)
            for (int level = first;
                 traffic_of(&code->tallies[site])->string_cycles && level < LEVEL_COUNT; level++)
                cycles += traffic_of(&code->tallies[site])->string_cycles[level];
    }
    return cycles;
}

double cycles_saved(Survey *survey, Change change)
{
    return system_saving(survey->system, &change,
                         figures_cycles(&survey->total) - string_cycles(survey->system, LEVEL_L1));
}

static void write_what_if(Survey *survey, const char *name, const char *description, double saving,
                          TsvOut *out)
{
    start_row(survey, out);
    tsv_put(out, name);
    tsv_put_real(out, figures_cycles(&survey->total) - saving, 0);
    tsv_put_real(out, saving, 0);
    tsv_put(out, description);
    tsv_end(out);
}

void write_what_ifs(Survey *survey, TsvOut *out)
{
    const System *system = survey->system;
    const Options *options = survey->simulator->options;

    write_what_if(survey, "perfect-prediction", "every branch is predicted",
                  cycles_saved(survey, (Change){.steps = STEP_MISPREDICTED}), out);
    write_what_if(
        survey, "all-hits", "every load and store hits the first-level cache",
        cycles_saved(survey, (Change){.found = FOUND_ALL}) + string_cycles(system, LEVEL_L2), out);
    write_what_if(survey, "perfect-tlb", "no load or store misses the TLB",
                  cycles_saved(survey, (Change){.found = FOUND_PAGE}), out);
    write_what_if(survey, "perfect-fetch",
                  "all code and branch targets are in the front end's caches",
                  cycles_saved(survey, perfect_fetch(survey)), out);
    for (size_t i = 0; i < options->nchanges; i++) {
        const Setting *change = &options->changes[i];
        const Figures figures = system_figures(&system[i + 1]);
        const char *text =
            arena_printf(&survey->arena, "%.*s is %d", (int)strcspn(change->word, "="),
                         change->word, change->value);

        write_what_if(survey, change->word, text,
                      figures_cycles(&survey->total) - figures_cycles(&figures), out);
    }
}
