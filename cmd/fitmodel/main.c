/* fitmodel: turns timings into the rows of a patch that make a core's model agree with them. */
#include "fit.h"

#include "lib/cli.h"

#include <math.h>

static const Cli CLI = {
    "fitmodel",
    "m:",
    "[-m CPU] [FILE...]",
    "Turns timed blocks, points or a table of opcodes into a patch for a CPU's model.\n"
    "  -m CPU  the model to correct (the host's)\n",
};

static void report(const Forms *forms, const Blocks *blocks)
{
    size_t timed = 0, changed = 0;

    for (const Form *form = forms->items; form < forms->items + forms->count; form++) {
        timed += !isnan(form->timed[LATENCY]) || !isnan(form->timed[THROUGHPUT]);
        changed += form->fitted.figures[LATENCY] != form->prior.figures[LATENCY] ||
                   !ports_equal(&form->fitted.ports, &form->prior.ports);
    }
    printf("# fitmodel wrote this for %s from %zu timings. Of its %zu opcodes, %zu were timed "
           "alone and %zu "
           "change.\n",
           forms->model->cpu, blocks->count + blocks->nfigures, forms->count, timed, changed);
}

int main(int argc, char *argv[])
{
    const char *cpu = "native";
    Blocks blocks = {0};
    Buf text = {0};
    Forms forms;
    Tsv in;

    while (cli_next(&CLI, argc, argv) != -1)
        cpu = optarg;
    Model *model = model_open_core(cpu, NULL, false, &text);
    if (!model)
        die("%s; simulate -l lists the CPUs", buf_text(&text));
    forms_open(&forms, model);
    tsv_open(&in, argv + optind, argc - optind);
    in.several = true;
    timings_read(&in, &forms, &blocks);
    tsv_close(&in);
    if (!blocks.count && !blocks.nfigures)
        die("the input has no timing of an instruction that %s has", model->cpu);
    if (blocks.nskipped)
        warn_at(NOWHERE, "left out %zu timings that failed, or hold an instruction that %s lacks",
                blocks.nskipped, model->cpu);

    if (blocks.count)
        gather_evidence(cpu, &forms, &blocks);
    generalise(&forms);
    if (blocks.count)
        fit_mixes(cpu, &forms, &blocks);
    follow_plain_forms(&forms);

    write_rows(&forms, &text);
    puts("kind\tname\tfield\tvalue");
    report(&forms, &blocks);
    fputs(buf_text(&text), stdout);
    buf_free(&text);
    blocks_free(&blocks);
    forms_close(&forms);
    model_close(model);
    return finish(STATUS_DONE);
}
