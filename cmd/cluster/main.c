/* cluster: groups the points of a stream whose measurements are alike. */
#include "assign.h"
#include "lib/cli.h"

#include <stdlib.h>
#include <string.h>

static const Cli cli = {
    "cluster", "a:e:n:", "[-a dbscan|naive] [-e epsilon] [-n minpoints] [file ...]",
    "Groups points with like measurements, and appends the columns cluster and stable.\n"
    "  -a  dbscan groups by distance (the default); naive by opcode and class\n"
    "  -e  the greatest distance between neighbours (0.1)\n"
    "  -n  the fewest neighbours that start a cluster, the point included (3)\n"};

/* The rows wait here until the last has been seen, each as its fields one after another. */
typedef struct {
    Arena arena;
    char **packed;
    size_t count, capacity;
    Buf scratch;
} Rows;

static void keep_row(Rows *rows, const Tsv *in)
{
    buf_clear(&rows->scratch);
    for (size_t i = 0; i < in->ncolumns; i++)
        buf_add(&rows->scratch, in->fields[i], strlen(in->fields[i]) + 1);
    RESERVE(rows->packed, rows->capacity, rows->count + 1);
    rows->packed[rows->count++] =
        arena_copy(&rows->arena, rows->scratch.data, rows->scratch.length - 1);
}

static size_t family_of(Clustering *c, const char *opcode, const char *detail, Buf *name)
{
    buf_clear(name);
    if (*opcode) {
        buf_puts(name, opcode);
        buf_putc(name, '\t');
        buf_puts(name, detail);
    }
    return map_intern(&c->families, buf_text(name));
}

static void read_rows(Tsv *in, bool naive, Rows *rows, Cloud *cloud, Clustering *c)
{
    const int opcode = naive ? tsv_need(in, "opcode", "yaml2tsv") : tsv_find(in, "opcode");
    const char *class = tsv_find(in, "class_id") >= 0 ? "class_id" : "class";
    const int detail = tsv_find(in, naive ? class : "config");

    in->keeps_malformed = true; /* a report must learn that the stream was cut off */
    for (size_t capacity = 0; tsv_row(in);) {
        if (in->malformed && (!in->ends_mid_line || cloud->error < 0))
            continue;
        if (in->malformed)
            in->fields[cloud->error] = "the stream was cut off in this row";
        const size_t family =
            family_of(c, tsv_get(in, opcode), tsv_get(in, detail), &rows->scratch);
        RESERVE(c->rows, capacity, rows->count + 1);
        c->rows[rows->count] = (Membership){.family = family, .cluster = CLUSTER_ERROR};
        cloud_add(cloud, in, rows->count);
        keep_row(rows, in);
        progress(rows->count, "points");
    }
}

static void write_rows(const Tsv *in, const Rows *rows, const Clustering *c)
{
    static const char *const columns[] = {"cluster", "stable"};
    char **fields = xcalloc(in->ncolumns, sizeof *fields);
    char number[24] = "0";
    size_t shown = 0; /* what `number` holds */
    TsvFilter filter;

    tsv_filter_open(&filter, in, columns, COUNT(columns));
    for (size_t r = 0; r < rows->count; r++) {
        const size_t cluster = c->rows[r].cluster;
        const char *own[] = {number, c->rows[r].unstable ? "0" : "1"};
        if (cluster == CLUSTER_NOISE || cluster == CLUSTER_ERROR)
            own[0] = cluster == CLUSTER_NOISE ? "noise" : "error";
        else if (cluster != shown)
            snprintf(number, sizeof number, "%zu", shown = cluster);
        for (size_t i = 0; i < in->ncolumns; i++)
            fields[i] = i ? strchr(fields[i - 1], '\0') + 1 : rows->packed[r];
        tsv_filter_row(&filter, fields, own);
    }
    tsv_filter_close(&filter);
    free(fields);
}

int main(int argc, char *argv[])
{
    Clustering clustering = {.epsilon = 0.1, .min_points = 3};
    bool naive = false;

    for (int option; (option = cli_next(&cli, argc, argv)) != -1;) {
        if (option == 'e')
            clustering.epsilon = cli_real(option, optarg, 0, 1e12);
        else if (option == 'n')
            clustering.min_points = (size_t)cli_int(option, optarg, 0, INT32_MAX);
        else if (!strcmp(optarg, "naive") || !strcmp(optarg, "dbscan"))
            naive = !strcmp(optarg, "naive");
        else
            die("-a takes dbscan or naive, not \"%s\"", optarg);
    }

    /* As llvm-exegesis holds it, which decides for points that are just epsilon apart. */
    clustering.epsilon = (float)clustering.epsilon;

    Tsv in;
    Cloud cloud;
    Rows rows = {0};
    tsv_open(&in, argv + optind, argc - optind);
    cloud_open(&cloud, &in);
    read_rows(&in, naive, &rows, &cloud, &clustering);
    for (size_t i = 0; i < cloud.spaces.count; i++)
        (naive ? assign_by_family : assign_by_density)(&clustering, cloud.spaces.entries[i].value);
    write_rows(&in, &rows, &clustering);
    exit(finish(STATUS_DONE)); /* with all of it still in use, so nothing is freed */
}
