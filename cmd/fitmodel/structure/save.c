/* Saves a fitted core as this machine's own, which `native` then means. */
#include "structure.h"

#include "lib/model/host.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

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

void save_core(Parent parent, const char *rows)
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
