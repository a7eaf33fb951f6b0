/* The views that say where the cycles go. */
#include "survey.h"

#include <inttypes.h>
#include <stdlib.h>

#define HOT_SHARE 1e-4 /* of the cycles, for an instruction to be listed */

void write_total(Survey *survey, TsvOut *out)
{
    const Playback *playback = survey->playback;
    const Machine *machine = survey->system->machine;

    start_row(survey, out);
    figures_put(out, &survey->total, buf_text(&survey->assumes));
    tsv_put_int(out, (int64_t)survey->system->pages);
    tsv_put_int(out, (int64_t)playback->threads);
    tsv_put(out, playback->command);
    tsv_put(out, playback->counted);
    tsv_put(out, playback->ended ? playback->ended : "");
    /* The release stands for the shipped costs of instructions, and a hash for the parameters. */
    tsv_put(out, arena_printf(&survey->arena, "%s/%s/%08" PRIx32, machine->model->name, VERSION,
                              (uint32_t)hash_bytes(machine->params, sizeof machine->params)));
    tsv_end(out);
}

void write_spots(Survey *survey, RunView view, TsvOut *out)
{
    const Spots *spots = &survey->spots[view];

    survey_detail(survey);
    for (size_t i = 0; i < spots->map.count; i++) {
        const Spot *spot = spots->list[i];

        if (!(spot->figures.instructions > 0) && !(spot->inclusive > 0) && !(spot->calls > 0))
            continue;
        start_row(survey, out);
        tsv_put(out, spot->frame.function);
        if (view == RUN_LINES || view == RUN_OWN)
            tsv_put(out, spot->frame.source);
        figures_put(out, &spot->figures, buf_text(&survey->assumes));
        if (view == RUN_FUNCTIONS)
            tsv_put_real(out, spot->inclusive, 2);
        if (view == RUN_FUNCTIONS || view == RUN_STACKS)
            tsv_put_real(out, spot->calls, 0);
        if (view == RUN_FUNCTIONS || view == RUN_LINES)
            put_frame(out, spot->most);
        if (view == RUN_OWN)
            tsv_put(out, spot->most.function);
        tsv_end(out);
    }
}

static int by_address(const void *left, const void *right)
{
    const CodeSite *a = left, *b = right;
    const Site *x = &a->code->block->sites[a->site], *y = &b->code->block->sites[b->site];
    const int order = strcmp(a->code->block->file, b->code->block->file);

    if (order)
        return order;
    ORDER_BY(x->file_address, y->file_address);
    return strcmp(site_row(x).bytes, site_row(y).bytes);
}

/* Returns how many there are. An instruction can be in several blocks. */
static size_t list_hot_code(const Survey *survey, CodeSite **listed)
{
    const System *system = survey->system;
    const double least = figures_cycles(&survey->total) * HOT_SHARE;
    size_t count = 0;

    for (size_t i = 0; i < system->chip.ncodes; i++) {
        const Code *code = system->chip.codes[i];
        Figures figures = {0};

        figures_add_code(&figures, system, code);
        for (size_t site = 0; figures_cycles(&figures) > least && site < code->block->nsites;
             site++)
            PUSH(*listed, count, (CodeSite){code, site});
    }
    if (count)
        qsort(*listed, count, sizeof **listed, by_address);
    return count;
}

void write_code(Survey *survey, TsvOut *out)
{
    OWNED CodeSite *listed = NULL;
    const size_t count = list_hot_code(survey, &listed);

    for (size_t i = 0; i < count;) {
        const CodeSite *first = &listed[i];
        const Site *site = &first->code->block->sites[first->site];
        Figures figures = {0};

        for (; i < count && !by_address(first, &listed[i]); i++)
            figures_add_sites(&figures, survey->system, listed[i].code, listed[i].site,
                              listed[i].site + 1);
        start_row(survey, out);
        put_frame(out, (Frame){site->scope->function, site->source});
        tsv_put_int(out, (int64_t)site->file_address);
        tsv_put(out, site->text);
        tsv_put_real(out, figures.instructions, 0);
        figures_put(out, &figures, buf_text(&survey->assumes));
        tsv_put(out, first->code->block->file);
        tsv_put(out, first->code->block->symbol);
        tsv_end(out);
    }
}
