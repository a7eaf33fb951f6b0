/* schedcheck: compares measurements with a scheduling model, and proposes a patch. */
#include "cmd/schedcheck/views/views.h"
#include "lib/cli.h"
#include "lib/text.h"

#include <stdlib.h>
#include <string.h>

static const Cli cli = {
    .name = "schedcheck",
    .options = "e:k:m:n:p:qr:v:x",
    .usage = "[-qx] [-e epsilon] [-k reg|mem] [-m cpu] [-n points] [-p patch] [-r percent]\n"
             "                  [-v view[,view...]] [file ...]",
    .help = "Compares the points from yaml2tsv with LLVM's scheduling model.\n"
            "  -e epsilon  a value matches within this many cycles (0.1)\n"
            "  -r percent  or within this share of the expected value (0)\n"
            "  -k reg|mem  keep only register-only snippets, or only those that use memory\n"
            "  -m cpu      use this CPU's model, whatever the rows say\n"
            "  -n points   propose nothing for an opcode with fewer points (1)\n"
            "  -p patch    apply a patch to the model; may be repeated\n"
            "  -q          print no warnings\n"
            "  -v views    points (the default), classes, patch, omitted; or tablegen\n"
            "  -x          exit with status 1 on a mismatch\n",
};

typedef struct {
    const char *name;
    void (*show)(const Findings *findings);
} View;

static const View views[] = {{"points", show_points},
                             {"classes", show_classes},
                             {"patch", show_patch},
                             {"omitted", show_omitted},
                             {"tablegen", show_tablegen}};

typedef struct {
    const View *views[COUNT(views)];
    size_t nviews;
    bool quiet, strict;
} Options;

static bool wants(const Options *options, void (*show)(const Findings *))
{
    for (size_t i = 0; i < options->nviews; i++)
        if (options->views[i]->show == show)
            return true;
    return false;
}

static void add_views(Options *options, char *list)
{
    for (char *name; (name = next_word(&list, ","));) {
        const View *view = views;
        while (view != views + COUNT(views) && strcmp(view->name, name) != 0)
            view++;
        if (view == views + COUNT(views))
            die("-v: no view \"%s\"; there are points, classes, patch, omitted and tablegen", name);
        if (!wants(options, view->show))
            options->views[options->nviews++] = view;
    }
    if (options->nviews > 1 && wants(options, show_tablegen))
        die("-v: tablegen is no table, so it cannot go with other views");
}

static SnippetFilter parse_keep(const char *text)
{
    if (strcmp(text, "reg") != 0 && strcmp(text, "mem") != 0)
        die("-k: expected reg or mem, not \"%s\"", text);
    return *text == 'r' ? KEEP_REGISTER : KEEP_MEMORY;
}

static void parse_flags(int argc, char *argv[], Options *options, Findings *findings)
{
    Catalog *catalog = &findings->points.catalog;
    Evidence *evidence = &findings->evidence;

    catalog->patches = arena_alloc(&catalog->arena, (size_t)argc, sizeof *catalog->patches);
    for (int option; (option = cli_next(&cli, argc, argv)) != -1;) {
        switch (option) {
        case 'e':
            evidence->tolerance.absolute = cli_real(option, optarg, 0, 1e9);
            break;
        case 'k':
            findings->points.keep = parse_keep(optarg);
            break;
        case 'm':
            findings->points.cpu = optarg;
            break;
        case 'n':
            evidence->min_points = (size_t)cli_int(option, optarg, 1, INT32_MAX);
            break;
        case 'p':
            catalog->patches[catalog->npatches++] = optarg;
            break;
        case 'q':
            options->quiet = true;
            break;
        case 'r':
            evidence->tolerance.relative = cli_real(option, optarg, 0, 1e6) / 100;
            break;
        case 'v':
            add_views(options, optarg);
            break;
        default:
            options->strict = true;
            break;
        }
    }
    if (!options->nviews)
        options->views[options->nviews++] = &views[0];
}

/* A misspelt -m would otherwise make every row unknown. */
static void check_cpu(const char *cpu)
{
    Buf why = {0};
    Model *model = model_open(cpu, NULL, &why);

    if (!model)
        die("-m: %s", buf_text(&why));
    model_close(model);
}

static void warn_of_unknown(const Points *points)
{
    if (points->nunknown)
        warn_at(points->first_unknown, "%zu %s: %s", points->nunknown,
                points->nunknown == 1 ? "point is unknown" : "points are unknown; the first",
                points->first_reason);
}

/* Centroids decide when they are all that is shown. */
static bool has_mismatch(const Findings *findings, const Options *options)
{
    const bool by_centroid = options->nviews == 1 && wants(options, show_classes);

    for (size_t i = 0; i < findings->points.count; i++) {
        const Point *point = &findings->points.points[i];
        if (point_is_judged(point) &&
            (by_centroid ? point->group->verdict : point->verdict) == VERDICT_MISMATCH)
            return true;
    }
    return false;
}

int main(int argc, char *argv[])
{
    static Findings findings = {.evidence.tolerance.absolute = 0.1};
    Options options = {0};

    parse_flags(argc, argv, &options, &findings);
    if (findings.points.cpu)
        check_cpu(findings.points.cpu);

    tsv_open(&findings.in, argv + optind, argc - optind);
    if (wants(&options, show_points))
        findings.points.rows = spool_open(findings.in.ncolumns);
    findings_make(&findings);

    for (size_t i = 0; i < options.nviews; i++) {
        if (i)
            putchar('\n');
        options.views[i]->show(&findings);
    }
    if (!options.quiet)
        warn_of_unknown(&findings.points);
    if (!options.quiet && (wants(&options, show_patch) || wants(&options, show_tablegen)))
        warn_of_omissions(&findings);
    return finish(options.strict && has_mismatch(&findings, &options) ? STATUS_FOUND : STATUS_DONE);
}
