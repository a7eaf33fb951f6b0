/* measure: times regions of code, or the snippets of points, on this machine. */
#include "lib/cli.h"
#include "rows.h"

#include <signal.h>

enum { DEFAULT_PATIENCE = 30, LONGEST_PATIENCE = 86400 };

static const Cli cli = {
    "measure",
    "w:",
    "[-w seconds] [file ...]",
    "Time the regions from disasm, or the points from snippets, on this machine.\n"
    "  -w seconds  how long to wait for a quiet core before giving up (30)\n",
};

int main(int argc, char *argv[])
{
    double patience = DEFAULT_PATIENCE;
    Rows rows = {0};

    for (int option; (option = cli_next(&cli, argc, argv)) != -1;)
        patience = cli_real(option, optarg, 0, LONGEST_PATIENCE);
    if (!host.arch)
        die("it runs only on x86-64 and AArch64 machines");
    tsv_open(&rows.in, argv + optind, argc - optind);
    /* Whoever started us may have asked the kernel to discard how children end. */
    signal(SIGCHLD, SIG_DFL);

    rows.timer = timer_open(patience);
    describer_open(&rows.describer);
    if (tsv_find(&rows.in, "snippet") >= 0)
        measure_points(&rows);
    else
        measure_regions(&rows);
    timer_close(rows.timer);
    describer_close(&rows.describer);
    tsv_filter_close(&rows.filter);
    tsv_close(&rows.in);
    buf_free(&rows.bytes);
    buf_free(&rows.why);
    return finish(STATUS_DONE);
}
