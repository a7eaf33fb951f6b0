/* cluster: groups the points of a stream whose measurements are alike. */
#include "cloud.h"
#include "lib/cli.h"

#include <stdlib.h>

static const Cli cli = {
    "cluster", "a:e:n:", "[-a dbscan|naive] [-e epsilon] [-n minpoints] [file ...]",
    "Groups points with like measurements, and appends the columns cluster and stable.\n"
    "  -a  dbscan groups by distance (the default); naive by opcode and class\n"
    "  -e  the greatest distance between neighbours (0.1)\n"
    "  -n  the fewest neighbours that start a cluster, the point included (3)\n"};

static void read_rows(Tsv *in, Cloud *cloud)
{
    in->keeps_malformed = true; /* a report must learn that the stream was cut off */
    while (tsv_row(in)) {
        if (in->malformed && (!in->ends_mid_line || cloud->error < 0))
            continue;
        if (in->malformed)
            in->fields[cloud->error] = "the stream was cut off in this row";
        cloud_add(cloud, in);
        progress(cloud->count, "points");
    }
}

static void write_rows(const Tsv *in, const Cloud *cloud)
{
    static const char *const columns[] = {"cluster", "stable"};
    OWNED char **fields = xcalloc(in->ncolumns, sizeof *fields);
    char number[24] = "0";
    size_t shown = 0; /* what `number` holds */
    TsvFilter filter;

    tsv_filter_open(&filter, in, columns, COUNT(columns));
    for (size_t r = 0; r < cloud->count; r++) {
        const Row *row = &cloud->rows[r];
        const char *own[] = {number, "1"};
        if (!row->family || row->cluster == DBSCAN_NOISE) {
            own[0] = row->family ? "noise" : "error";
        } else {
            if (row->cluster != shown)
                snprintf(number, sizeof number, "%zu", shown = row->cluster);
            own[1] = row->family->is_unstable ? "0" : "1";
        }
        for (size_t i = 0; i < in->ncolumns; i++)
            fields[i] = i ? strchr(fields[i - 1], '\0') + 1 : row->fields;
        tsv_filter_row(&filter, fields, own);
    }
    tsv_filter_close(&filter);
}

int main(int argc, char *argv[])
{
    double epsilon = 0.1;
    size_t min_points = 3;
    bool naive = false;

    for (int option; (option = cli_next(&cli, argc, argv)) != -1;) {
        if (option == 'e')
            epsilon = cli_real(option, optarg, 0, 1e12);
        else if (option == 'n')
            min_points = (size_t)cli_int(option, optarg, 0, INT32_MAX);
        else if (!strcmp(optarg, "naive") || !strcmp(optarg, "dbscan"))
            naive = !strcmp(optarg, "naive");
        else
            die("-a takes dbscan or naive, not \"%s\"", optarg);
    }

    /* As llvm-exegesis holds it, which decides for points that are just epsilon apart. */
    epsilon = (float)epsilon;

    Tsv in;
    Cloud cloud;
    tsv_open(&in, argv + optind, argc - optind);
    cloud_open(&cloud, &in, naive);
    read_rows(&in, &cloud);
    for (size_t i = 0; i < cloud.spaces.count; i++)
        if (naive)
            assign_by_family(&cloud, cloud.spaces.entries[i].value, epsilon);
        else
            assign_by_density(&cloud, cloud.spaces.entries[i].value, epsilon, min_points);
    write_rows(&in, &cloud);
    exit(finish(STATUS_DONE)); /* with all of it still in use, so nothing is freed */
}
