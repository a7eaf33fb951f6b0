#include "run.h"

#include "views/survey.h"

static const struct {
    const char *columns;                        /* those after cpu */
    void (*write)(Survey *survey, TsvOut *out); /* NULL: its rows are Spots */
} views[RUN_VIEW_COUNT] = {
    [RUN_TOTAL] = {FIGURE_COLUMNS " pages threads recording counted ended model", write_total},
    [RUN_FUNCTIONS] = {"function " FIGURE_COLUMNS " inclusive calls file defined_at", NULL},
    [RUN_LINES] = {"function source " FIGURE_COLUMNS " own_function own_source", NULL},
    [RUN_OWN] = {"own_function own_source " FIGURE_COLUMNS " callee", NULL},
    [RUN_STACKS] = {"stack " FIGURE_COLUMNS " calls", NULL},
    [RUN_CODE] = {"function source address text executions " FIGURE_COLUMNS " file symbol",
                  write_code},
    [RUN_WHAT_IF] = {"what_if cycles saving description", write_what_ifs},
    [RUN_ADVICE] = {"function source own_function own_source cause kind advice cycles saving",
                    write_run_advice},
};

void simulate_whole_run(Simulator *simulator, Tsv *in)
{
    const Options *options = simulator->options;
    TsvOut out = tsv_writer(stdout);
    Playback playback;

    playback_read(&playback, simulator, in);
    const size_t step = 1 + options->nchanges, ncpus = playback.nsystems / step;
    OWNED Survey *surveys = xcalloc(ncpus, sizeof *surveys);

    for (size_t cpu = 0; cpu < ncpus; cpu++)
        survey_open(&surveys[cpu], &playback, &playback.systems[cpu * step], simulator);
    for (size_t i = 0; i < (options->nrun_views ? options->nrun_views : RUN_VIEW_COUNT); i++) {
        const RunView view = options->nrun_views ? options->run_views[i] : (RunView)i;

        fputs(i ? "\ncpu\t" : "cpu\t", stdout);
        write_columns(views[view].columns, stdout);
        for (size_t cpu = 0; cpu < ncpus; cpu++)
            if (views[view].write)
                views[view].write(&surveys[cpu], &out);
            else
                write_spots(&surveys[cpu], view, &out);
    }
    for (size_t cpu = 0; cpu < ncpus; cpu++)
        survey_close(&surveys[cpu]);
    playback_free(&playback);
}
