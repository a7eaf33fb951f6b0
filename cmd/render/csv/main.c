/* render-csv: any stream as CSV, or clustered points as the clusters file of llvm-exegesis. */
#include "lib/cli.h"
#include "writers.h"

static const Cli cli = {"render-csv", "c", "[-c] [file ...]",
                        "Writes a stream as CSV.\n"
                        "  -c  write the clusters file of llvm-exegesis, from clustered points\n"};

static void write_row(Cells *out, char *const fields[], size_t count)
{
    for (size_t i = 0; i < count; i++)
        cells_put(out, fields[i]);
    cells_end(out);
}

static void write_tables(Tsv *in, Cells *out)
{
    in->several = true;
    tsv_check_header(in);
    for (;;) {
        write_row(out, in->names, in->ncolumns);
        while (tsv_row(in))
            write_row(out, in->fields, in->ncolumns);
        if (!tsv_next_table(in))
            return;
        cells_end(out);
    }
}

int main(int argc, char *argv[])
{
    bool clusters_file = false;

    while (cli_next(&cli, argc, argv) != -1)
        clusters_file = true;

    Tsv in;
    SCOPED(cells_close) Cells out = {.terminal = isatty(STDOUT_FILENO)};
    tsv_open(&in, argv + optind, argc - optind);
    (clusters_file ? write_clusters_file : write_tables)(&in, &out);
    tsv_close(&in);
    return finish(STATUS_DONE);
}
