/* fitmodel: turns timings into the rows of a patch that make a core's model agree with them. */
#include "lib/cli.h"
#include "structure/structure.h"

#include <stdlib.h>

static const Cli CLI = {
    "fitmodel",
    "m:w",
    "[-w] [-m CPU] [FILE...]",
    "Turns timed blocks, points or a table of opcodes into a patch for a CPU's model.\n"
    "  -m CPU  the model to correct (the host's)\n"
    "  -w      save the result as this machine's core, unless it is worse\n",
};

static void report(const Forms *forms, size_t ntimings, Buf *text)
{
    size_t timed = 0, changed = 0;

    for (const Form *form = forms->items; form < forms->items + forms->count; form++) {
        timed += !isnan(form->timed[LATENCY]) || !isnan(form->timed[THROUGHPUT]);
        changed += has_moved(form, LATENCY) || has_moved(form, THROUGHPUT);
    }
    buf_printf(text,
               "# fitmodel wrote this for %s from %zu timings. Of its %zu opcodes, %zu were timed "
               "alone and %zu change.\n",
               forms->model->cpu, ntimings, forms->count, timed, changed);
}

static void warn_of_unheeded(const Forms *forms)
{
    enum { NAMED = 8 };
    SCOPED(buf_free) Buf names = {0};
    size_t count = 0;

    for (const Form *form = forms->items; form < forms->items + forms->count; form++)
        if (form->unheeded && count++ < NAMED)
            list_add_word(&names, form->opcode->name);
    if (count > NAMED)
        buf_printf(&names, " and %zu more", count - NAMED);
    if (count)
        warn_at(NOWHERE,
                "the patch does not follow the timings of %s: the core fixes their figures, "
                "or similar opcodes outvote them",
                names.data);
}

int main(int argc, char *argv[])
{
    const char *cpu = "native";
    bool saves = false;
    SCOPED(timings_free) Blocks blocks = {0};
    SCOPED(probes_free) Probes probes = {0};
    SCOPED(buf_free) Buf text = {0};
    Forms forms;

    for (int option; (option = cli_next(&CLI, argc, argv)) != -1;) {
        cpu = option == 'm' ? optarg : cpu;
        saves |= option == 'w';
    }
    if (saves && strchr(cpu, '/'))
        die("with -w, -m takes the name of a CPU and not a path");
    Model *model = model_open_core(cpu, NULL, false, &text);
    if (!model)
        die("%s; simulate -l lists the CPUs", buf_text(&text));
    forms_open(&forms, model);
    Points points = {
        .cpu = model->cpu, .take = probes_take, .context = &probes, .catalog.core = model};
    for (int i = optind; i < argc || i == optind; i++) {
        SCOPED(input_close) Input input;
        input_open(&input, argv + i, i < argc, false);
        timings_read(&input, &forms, &blocks, &points);
    }
    if (saves)
        check_origin(&probes);
    const size_t unjudged = adopt_points(&forms, &points),
                 nprobes = probes.sweeps.count + probes.loops.count;
    const size_t ntimings = blocks.count + points.count - unjudged + nprobes;
    const size_t nlost = blocks.nskipped + unjudged + probes.nfailed;
    points_free(&points);
    if (!ntimings)
        die("the input has no timing of an instruction that %s has", model->cpu);
    if (nlost)
        warn_at(NOWHERE, "left out %zu timings that failed, or hold an instruction that %s lacks",
                nlost, model->cpu);

    if (blocks.count)
        gather_evidence((Parent){cpu, false}, &forms, &blocks);
    generalise(&forms, LATENCY);
    generalise(&forms, THROUGHPUT);
    fit_mixes((Parent){cpu, false}, &forms, &blocks);
    follow_plain_forms(&forms);

    warn_of_unheeded(&forms);
    report(&forms, ntimings, &text);
    write_rows(&forms, &text);
    const int status =
        nprobes || saves ? fit_structure(cpu, model, &probes, saves, &text) : STATUS_DONE;
    if (!saves)
        printf("kind\tname\tfield\tvalue%s\n%s", nprobes ? "\twhen" : "", buf_text(&text));
    free(forms.items);
    model_close(model);
    return finish(status);
}
