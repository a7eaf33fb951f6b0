/* schedcheck: compares measurements with a scheduling model, and proposes a patch. */
#include "cmd/schedcheck/findings.h"
#include "lib/cli.h"
#include "lib/scratch.h"
#include "lib/text.h"

static const Cli cli = {
    .name = "schedcheck",
    .options = "b:e:f:k:m:n:p:qr:u:v:x",
    .usage = "[-qx] [-b baseline] [-e epsilon] [-f finding] [-k reg|mem] [-m cpu]\n"
             "                  [-n points] [-p patch] [-r percent] [-u code] [-v view[,view...]]\n"
             "                  [file ...]",
    .help = "Compares measured points, or a table of opcodes, with LLVM's scheduling model.\n"
            "  -b baseline  show what was mended and what broke since this earlier output\n"
            "  -e epsilon   a value matches within this many cycles (0.1)\n"
            "  -r percent   or within this share of the expected value (0)\n"
            "  -f finding   write the patch or the TableGen of this finding alone\n"
            "  -k reg|mem   keep only register-only snippets, or only those that use memory\n"
            "  -m cpu       use this CPU's model, whatever the rows say\n"
            "  -n points    propose nothing for an opcode with fewer points (1)\n"
            "  -p patch     apply a patch to the model; may be repeated\n"
            "  -q           print no warnings\n"
            "  -u code      rank by the opcodes in this stream from disasm; may be repeated\n"
            "  -v views     points (the default), findings, classes, patch, omitted, changes;\n"
            "               or tablegen\n"
            "  -x           exit with status 1 on a mismatch, or with -b if something broke\n",
};

static const char *const view_names[] = {"points",  "classes", "findings", "patch",
                                         "omitted", "changes", "tablegen"};
static View *const views[COUNT(view_names)] = {show_points,  show_classes, show_findings,
                                               show_patch,   show_omitted, show_changes,
                                               show_tablegen};

typedef struct {
    View *views[COUNT(views)];
    size_t nviews;
    char *baseline;
    bool quiet, strict;
} Options;

static bool wants(const Options *options, View *view)
{
    for (size_t i = 0; i < options->nviews; i++)
        if (options->views[i] == view)
            return true;
    return false;
}

static void add_views(Options *options, char *list)
{
    for (char *name; (name = next_word(&list, ","));) {
        const int view = find_name(view_names, COUNT(view_names), name);
        if (view < 0)
            die("-v: no view \"%s\"; there are points, findings, classes, patch, omitted, "
                "changes and tablegen",
                name);
        if (!wants(options, views[view]))
            options->views[options->nviews++] = views[view];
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

    catalog->patches = arena_alloc(&catalog->arena, (size_t)argc, sizeof *catalog->patches);
    for (int option; (option = cli_next(&cli, argc, argv)) != -1;) {
        switch (option) {
        case 'b':
            options->baseline = optarg;
            break;
        case 'e':
            findings->tolerance.given = true;
            findings->tolerance.absolute = cli_real(option, optarg, 0, 1e9);
            break;
        case 'f':
            findings->only = (size_t)cli_int(option, optarg, 1, INT32_MAX);
            break;
        case 'k':
            findings->points.keep = parse_keep(optarg);
            break;
        case 'm':
            findings->points.cpu = optarg;
            break;
        case 'n':
            findings->min_points = (size_t)cli_int(option, optarg, 1, INT32_MAX);
            break;
        case 'p':
            catalog->patches[catalog->npatches++] = path_to_reread(optarg);
            break;
        case 'q':
            options->quiet = true;
            break;
        case 'r':
            findings->tolerance.given = true;
            findings->tolerance.relative = cli_real(option, optarg, 0, 1e6) / 100;
            break;
        case 'u':
            usage_read(findings, optarg);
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
        add_views(options, options->baseline ? (char[]){"changes"} : (char[]){"points"});
    if (findings->only && !wants(options, show_patch) && !wants(options, show_tablegen))
        die("-f needs -v patch or -v tablegen");
    if (!options->baseline && wants(options, show_changes))
        die("-v: changes needs -b, the output of an earlier run");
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

/* Counts, by cause, the mismatches that the patch does not mend. */
static void warn_of_omissions(const Points *points)
{
    SCOPED(map_free) Map reasons = {0};

    for (size_t i = 0; i < points->count; i++)
        if (points->points[i].no_fix)
            ++*(size_t *)map_object(&reasons, TEXT_KEY(points->points[i].no_fix), sizeof(size_t));
    for (size_t i = 0; i < reasons.count; i++) {
        const size_t count = *(const size_t *)reasons.entries[i].value;
        warn_at(NOWHERE, "left out %zu point%s: %s", count, count == 1 ? "" : "s",
                reasons.entries[i].key);
    }
}

static void warn_of_gaps(const Findings *findings, const Options *options)
{
    const Points *points = &findings->points;
    const Map *counters = &points->catalog.counters;

    if (points->nunknown)
        warn_at(points->first_unknown, "%zu %s: %s", points->nunknown,
                points->nunknown == 1 ? "point is unknown" : "points are unknown; the first",
                points->first_reason);
    for (size_t i = 0; i < counters->count; i++) {
        const Counters *list = counters->entries[i].value;
        if (list->complaint && list->can_judge)
            warn_at(NOWHERE, "%s; the other counters are judged", list->complaint);
    }
    if (!wants(options, show_patch) && !wants(options, show_tablegen))
        return;
    if (!findings->only)
        warn_of_omissions(points);
    for (size_t i = 0; i < points->catalog.nllvm; i++) {
        const Model *model = points->catalog.llvm[i];
        if (strcmp(model->cpu, model->name) != 0)
            warn_at(NOWHERE, "%s only borrows the model of %s; in LLVM, a change reaches both",
                    model->cpu, model->name);
    }
}

/* Centroids decide when they are all that is shown. */
static bool has_mismatch(const Findings *findings, const Options *options)
{
    const bool by_centroid = options->nviews == 1 && wants(options, show_classes);

    for (size_t i = 0; i < findings->points.count; i++) {
        const Point *point = &findings->points.points[i];
        if (by_centroid ? point->group && point->group->verdict == VERDICT_MISMATCH
                        : point->verdict == VERDICT_MISMATCH)
            return true;
    }
    return false;
}

/* A check that saw nothing must not pass. */
static int check(const Findings *findings, const Options *options)
{
    const size_t *counts = findings->outcomes;

    if (!findings->ngroups && !findings->points.nprobes)
        fail_at(NOWHERE, "-x: no point could be judged");
    else if (options->baseline &&
             counts[OUTCOME_NEW] + counts[OUTCOME_GONE] == findings->topics.count)
        fail_at(NOWHERE, "-x: the points have no opcode and mode in common with the baseline");
    if (findings->in.rows.ends_mid_line)
        fail_at(findings->in.rows.at,
                "-x: the last row has no newline, so the stream may be cut off");
    return (options->baseline ? counts[OUTCOME_BROKE] > 0 : has_mismatch(findings, options))
               ? STATUS_FOUND
               : STATUS_DONE;
}

int main(int argc, char *argv[])
{
    static Findings findings = {.tolerance.absolute = 0.1}; /* it lasts until the exit */
    Options options = {0};

    parse_flags(argc, argv, &options, &findings);
    if (findings.points.cpu)
        check_cpu(findings.points.cpu);
    if (options.baseline)
        baseline_read(&findings, options.baseline);

    const bool converts = wants(&options, show_tablegen) && findings.points.catalog.npatches;
    findings.points.keeps_rows = wants(&options, show_points);
    if (input_open(&findings.in, argv + optind, argc - optind, converts))
        findings_make(&findings);
    else if (findings.points.cpu) /* the patches are all there is to convert */
        catalog_model(&findings.points.catalog, findings.points.cpu, "", false, &(Buf){0});
    else
        die("there are no points, so -m must say which CPU the patch is for");
    if (findings.only > findings.ncauses)
        die("-f: there is no finding %zu; -v findings lists the %zu that there are", findings.only,
            findings.ncauses);
    if (options.baseline)
        baseline_compare(&findings);

    for (size_t i = 0; i < options.nviews; i++) {
        if (i)
            putchar('\n');
        options.views[i](&findings);
    }
    if (!options.quiet)
        warn_of_gaps(&findings, &options);
    return finish(options.strict ? check(&findings, &options) : STATUS_DONE);
}
