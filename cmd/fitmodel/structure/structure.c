/* Fits the structure, judges the result, and saves it as this machine's core, which `native` then
 * means. */
#include "structure.h"

#include "lib/model/host.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FEWEST_HELD_OUT = 20 };

void check_origin(const Probes *probes)
{
    SCOPED(arena_free) Arena arena = {0};

    if (!probes->machine || strcmp(probes->machine, host_identity(CPUINFO, &arena)) != 0)
        die("-w saves the core of this machine, so it needs points that measure has timed here, on "
            "this microcode");
    diag_mute(true);
    const char *cpu = host_cpu(CPUINFO, &arena);
    diag_mute(false);
    if (strcmp(probes->cpu, cpu) != 0)
        die("-w saves the core of this machine's %s, and not all points were timed on that", cpu);
}

/* Those that are missing become private, as the XDG specification asks. */
static void make_folders(char *path)
{
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        if (access(path, F_OK) != 0 && mkdir(path, S_IRWXU) != 0 && errno != EEXIST)
            die("cannot make %s: %s", path, strerror(errno));
        *slash = '/';
    }
}

/* The core starts from `parent`, and replaces the last one at once. A failure is fatal. */
static void save_core(Parent parent, const char *rows)
{
    SCOPED(arena_free) Arena arena = {0};
    const char *identity = host_identity(CPUINFO, &arena);
    SCOPED(buf_free) Buf path = {0}, draft = {0};

    if (!host_saved_core(identity, &path))
        die("cannot save the core: neither XDG_CONFIG_HOME nor HOME is set");
    make_folders(path.data);
    buf_printf(&draft, "%s.XXXXXX", path.data);
    const int descriptor = mkstemp(draft.data);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    const bool written =
        file && fprintf(file,
                        "kind\tname\tfield\tvalue\twhen\n"
                        "core\t\t%s\t%s\n"
                        "core\t\tmachine\t%s\n"
                        "core\t\tchecked\tloops timed on this machine\n%s",
                        parent.fitted ? "from" : "from_unfitted", parent.cpu, identity, rows) > 0;

    if (!file || fclose(file) != 0 || !written || rename(draft.data, path.data) != 0) {
        const int cause = errno;

        unlink(draft.data);
        die("cannot write %s: %s", path.data, strerror(cause));
    }
    fprintf(stderr, "fitmodel: saved %s, which simulate now uses without -m\n", path.data);
}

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
