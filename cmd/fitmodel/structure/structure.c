#include "structure.h"

enum { FEWEST_HELD_OUT = 20 };

int fit_structure(const char *cpu, const Model *model, const Probes *probes, bool saves, Buf *rows)
{
    /* "native" may be a core that was saved before. The new one must beat it, not build on it. */
    Parent parent = {strchr(cpu, '/') ? cpu : model->cpu, false};
    Loops loops[LOOP_SETS];
    const Loops *fitted = &loops[LOOPS_FITTED], *held_out = &loops[LOOPS_HELD_OUT];
    int status = STATUS_DONE;

    for (LoopSet set = 0; set < LOOP_SETS; set++)
        loops_open(&loops[set], &probes->loops, set, isa_name(model->isa));
    if (saves && held_out->trial.count < FEWEST_HELD_OUT)
        die("-w needs timed loops to judge the core by, as from `snippets | measure`");
    /* A saved core keeps its parent's fitted rows where they know more than these timings. */
    parent.fitted =
        saves && loops_score(fitted, (Parent){parent.cpu, true}, buf_text(rows)).misfit <
                     loops_score(fitted, parent, buf_text(rows)).misfit;
    fit_sweeps(model, &probes->sweeps, rows);
    if (fitted->trial.count > 0)
        fit_choices(loops, model, parent, rows);

    const double before = loops_score(held_out, (Parent){cpu, true}, "").error;
    const double after = loops_score(held_out, parent, buf_text(rows)).error;
    if (held_out->trial.count > 0)
        fprintf(stderr,
                "fitmodel: on %zu loops that it did not fit, the mean error was %.1f%% and is "
                "now %.1f%%\n",
                held_out->trial.count, 100 * before, 100 * after);
    if (saves && after <= before) {
        save_core(parent, buf_text(rows));
    } else if (saves) {
        fputs("fitmodel: the core is not saved, since that is worse\n", stderr);
        status = STATUS_FOUND;
    }
    for (LoopSet set = 0; set < LOOP_SETS; set++)
        loops_close(&loops[set]);
    return status;
}
