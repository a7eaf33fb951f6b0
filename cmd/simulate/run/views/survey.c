#include "survey.h"

#include "cmd/simulate/analysis/assumes.h"

#include <stdlib.h>

/* What the kernel takes at the least, to say when its time could rival the program's. */
enum { SYSTEM_CALL_CYCLES = 1000, FAULT_CYCLES = 2000 };

static void find_assumptions(Survey *survey)
{
    const Playback *playback = survey->playback;
    const System *system = survey->system;
    const double kernel =
        survey->total.system_calls * SYSTEM_CALL_CYCLES + (double)system->pages * FAULT_CYCLES;
    const int source = system->machine->params[PARAM_RUN_SOURCE];
    const struct {
        bool holds;
        const char *word;
    } words[] = {
        {source == SOURCE_NONE, "generic-caches"},
        {source == SOURCE_PUBLISHED, "untimed-caches"},
        {2 * kernel > figures_cycles(&survey->total), "kernel"},
        {playback->most_threads > 1, "threads"},
        {playback->subnormals > 0, "subnormals"},
    };

    assumes_words(
        &survey->assumes, "",
        plan_assumes(&(Plan){.machine = system->machine}) |
            (playback->ended && strcmp(playback->ended, "running") != 0 ? 0 : ASSUMES_PARTIAL));
    for (size_t i = 0; i < COUNT(words); i++)
        if (words[i].holds)
            buf_printf(&survey->assumes, "%s%s", survey->assumes.length ? " " : "", words[i].word);
}

void survey_open(Survey *survey, const Playback *playback, System *system, Simulator *simulator)
{
    *survey = (Survey){playback, system, simulator, .total = system_figures(system)};
    find_assumptions(survey);
    if (figures_rest_on(&survey->total, FLAW_UNMODELLED))
        warn_at(NOWHERE, "%s; trace -a -m %s hides from a program what that CPU lacks",
                buf_text(&system->chip.lowering.first_flaw), system->cpu->name);
}

Spot *spot_at(Survey *survey, RunView view, const char *function, const char *source)
{
    Spot *spot = map_object(&survey->spots[view].map, POINTERS(function, source), sizeof *spot);

    if (!spot->frame.function)
        *spot = (Spot){.frame = {function, source}, .most = {no_text, no_text}};
    return spot;
}

static int by_cycles(const void *left, const void *right)
{
    const Spot *a = *(Spot *const *)left, *b = *(Spot *const *)right;

    ORDER_BY(b->cycles, a->cycles);
    const int order = strcmp(a->frame.function, b->frame.function);
    return order ? order : strcmp(a->frame.source, b->frame.source);
}

static void rank(Survey *survey, Spots *spots)
{
    spots->list = arena_alloc(&survey->arena, spots->map.count, sizeof(Spot *));
    for (size_t i = 0; i < spots->map.count; i++) {
        spots->list[i] = spots->map.entries[i].value;
        spots->list[i]->cycles = figures_cycles(&spots->list[i]->figures);
    }
    qsort((void *)spots->list, spots->map.count, sizeof(Spot *), by_cycles);
}

static void add_block(Survey *survey, const Code *code)
{
    const Block *block = code->block;

    for (size_t first = 0, end; first < block->nsites; first = end) {
        const Site *site = &block->sites[first];
        const Scope *scope = site->scope;
        Spot *function = spot_at(survey, RUN_FUNCTIONS, scope->function, no_text);
        Spot *line = spot_at(survey, RUN_LINES, scope->function, site->source);

        end = end_of_line(block, first);
        figures_add_sites(&function->figures, survey->system, code, first, end);
        figures_add_sites(&line->figures, survey->system, code, first, end);
        if (!*function->most.source)
            function->most = (Frame){block->file, site->source};
    }
    spot_at(survey, RUN_FUNCTIONS, block->owner, no_text)->calls += (double)block->calls;
}

void survey_detail(Survey *survey)
{
    const System *system = survey->system;

    if (survey->detailed)
        return;
    survey->detailed = true;
    for (size_t i = 0; i < system->chip.ncodes; i++)
        if (system->chip.codes[i]->block->executions)
            add_block(survey, system->chip.codes[i]);
    survey_stacks(survey);
    for (RunView view = 0; view < RUN_VIEW_COUNT; view++)
        rank(survey, &survey->spots[view]);
}

void survey_close(Survey *survey)
{
    for (RunView view = 0; view < RUN_VIEW_COUNT; view++)
        map_free(&survey->spots[view].map);
    buf_free(&survey->assumes);
    arena_free(&survey->arena);
}
