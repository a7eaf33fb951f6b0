#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for sched_getaffinity() */
#include "options.h"

#include "lib/cli.h"
#include "lib/scratch.h"

#include <limits.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { ITERATION_LIMIT = 1000000000, SIZE_LIMIT = 32767 };
enum { USUAL_THREADS = 8 }; /* at most: more would wait for the one that reads */

static const Cli cli = {
    "simulate",
    "i:klLm:o:p:u:v:w:",
    "[-kL] [-i ITERATIONS] [-m CPU[,CPU...]] [-o NAME=N[,NAME=N...]] [-p PATCH]\n"
    "                [-u loop|unrolled] [-v VIEW[,VIEW...]] [-w NAME=N[,NAME=N...]] [FILE...]\n"
    "       simulate -l",
    "Simulates each region of a stream of instructions or a whole run, or predicts each point.\n"
    "  -i ITERATIONS  how often each region runs (100)\n"
    "  -k             skip the instructions that the model lacks\n"
    "  -L             LLVM's model as it is, for the numbers of llvm-mca\n"
    "  -l             list the CPUs\n"
    "  -m CPU         the CPUs to simulate (the host; for points, their own)\n"
    "  -o NAME=N      set dispatch, register-file, load-queue, store-queue, uop-queue,\n"
    "                 decode-width, call-latency (100), alias (0), hooks (1),\n"
    "                 timeline-iterations (10), timeline-cycles (80), details (1), shortcuts (1)\n"
    "                 or threads (one for each core); for a whole run also l2-size, l3-size,\n"
    "                 align-functions (0), memory-latency and the others in uopkit-whole-runs(7)\n"
    "  -p PATCH       change the model; may be repeated\n"
    "  -u HOW         run as a loop or unrolled (as disasm says in `repeat`)\n"
    "  -v VIEW        the tables to print (summary): summary, listing, bounds, critical, advice,\n"
    "                 what-if, info, resources, pressure, static-pressure, timeline, waits, "
    "stalls,\n"
    "                 dispatch, scheduler, queues, retire, rob, registers, bottleneck, sequence;\n"
    "                 for a whole run (all): total, functions, lines, own, stacks, code, what-if, "
    "advice\n"
    "  -w NAME=N      add a row to a whole run's what-if, with that setting of -o\n",
};

/* Rows of the model have underscores where settings have dashes. */
static void set_option(Options *options, int option, const char *word)
{
    const bool what_if = option == 'w';
#define AS_SETTING(constant, name, from, to, ...) {name, to, from, .param = (constant)},
    const struct {
        const char *name;
        int most, least;
        Param param;
        int *value; /* of a setting that is not a model's row */
    } known[] = {
        RUN_PARAMS(AS_SETTING){"mispredict-penalty", CYCLE_LIMIT,
                               .param = PARAM_MISPREDICT_PENALTY},
        {"reorder-buffer", SIZE_LIMIT / 2, .param = PARAM_REORDER_BUFFER},
        {"uop-cache", 1000000, .param = PARAM_UOP_CACHE},
        {"dispatch", SIZE_LIMIT, .param = PARAM_DISPATCH_SLOTS},
        {"register-file", SIZE_LIMIT, .param = PARAM_PHYSICAL_REGISTERS},
        {"load-queue", SIZE_LIMIT, .param = PARAM_LOAD_QUEUE_SIZE},
        {"store-queue", SIZE_LIMIT, .param = PARAM_STORE_QUEUE_SIZE},
        {"uop-queue", SIZE_LIMIT, .param = PARAM_UOP_QUEUE},
        {"decode-width", SIZE_LIMIT, .param = PARAM_UOP_QUEUE_FILL},
        {"call-latency", CYCLE_LIMIT, .param = PARAM_CALL_LATENCY},
        {"alias", 1, .param = PARAM_MAY_ALIAS},
        {"hooks", 1, .param = PARAM_HOOKS},
        {"timeline-iterations", ITERATION_LIMIT, .value = &options->timeline_iterations},
        {"timeline-cycles", INT32_MAX, .value = &options->timeline_cycles},
        {"details", 1, .value = &options->details},
        {"shortcuts", 1, .value = &options->shortcuts},
        {"align-functions", 1, .value = &options->align_functions},
        {"threads", THREAD_LIMIT, .value = &options->threads},
    };
    const size_t length = strcspn(word, "=");
    const char *text = word + length + (word[length] == '=');
    char setting[NEAREST_NAME_SIZE];
    Nearest nearest = {.word = setting};
    Buf hint = {0};
    int64_t value;

    snprintf(setting, sizeof setting, "%.*s", (int)length, word);
    for (size_t i = 0; i < COUNT(known); i++) {
        char name[NEAREST_NAME_SIZE];

        snprintf(name, sizeof name, "%s", known[i].name);
        for (char *c = name; (c = strchr(c, '_'));)
            *c = '-';
        nearest_offer(&nearest, name, strlen(name));
        if (strcmp(setting, name) != 0 || (what_if && known[i].value))
            continue;
        if (!parse_int(text, known[i].least, known[i].most, &value))
            die("-%c %s takes a number from %d to %d, as in %s=%d", option, setting, known[i].least,
                known[i].most, setting, MAX(1, known[i].least));
        if (what_if) {
            PUSH(options->changes, options->nchanges, (Setting){word, known[i].param, (int)value});
            return;
        }
        *(known[i].value ? known[i].value : &options->params[known[i].param].value) = (int)value;
        options->params[known[i].param].given |= !known[i].value;
        return;
    }
    nearest_suggest(&nearest, &hint);
    die("-%c: unknown setting '%s'%s", option, setting, buf_text(&hint));
}

static void add_view(Options *options, const char *name)
{
#define AS_NAME(constant, name) name,
    static const char *const run_views[] = {RUN_VIEWS(AS_NAME)};
    Nearest nearest = {.word = name};
    const View *view = view_named(name, &nearest);
    RunView run_view = 0;
    Buf hint = {0};

    for (; run_view < RUN_VIEW_COUNT && strcasecmp(name, run_views[run_view]) != 0; run_view++)
        nearest_offer(&nearest, run_views[run_view], strlen(run_views[run_view]));
    if (!view && run_view == RUN_VIEW_COUNT) {
        nearest_suggest(&nearest, &hint);
        die("unknown view '%s'%s; -h lists the views", name, buf_text(&hint));
    }
    if (view)
        PUSH(options->views, options->nviews, view);
    else
        options->run_view = name;
    if (run_view < RUN_VIEW_COUNT)
        PUSH(options->run_views, options->nrun_views, run_view);
    else
        options->region_view = name;
}

/* Whether a list starts with the path of a file, which then ends only at a comma. */
static bool starts_with_path(const char *list)
{
    char path[PATH_MAX];

    snprintf(path, sizeof path, "%.*s", (int)strcspn(list, ","), list);
    return strchr(path, '/') && access(path, F_OK) == 0;
}

/* Adds the words of an option's argument to the CPUs, the settings or the views. */
static void add_words(Options *options, int option, char *rest)
{
    if (!rest[strspn(rest, ", ")])
        die("-%c needs a name", option);
    for (char *word; *(rest += strspn(rest, ", ")) &&
                     (word = next_word(&rest, starts_with_path(rest) ? "," : ", "));) {
        if (option == 'm')
            PUSH(options->cpus, options->ncpus, word);
        else if (option == 'v')
            add_view(options, word);
        else
            set_option(options, option, word);
    }
}

static RunAs run_as_named(const char *name)
{
    if (!strcmp(name, "loop"))
        return RUN_LOOP;
    if (!strcmp(name, "unrolled"))
        return RUN_UNROLLED;
    die("-u takes loop or unrolled, not '%s'", name);
}

void options_parse(Options *options, int argc, char *argv[])
{
    *options = (Options){
        .run_as = RUN_AUTO,
        .timeline_iterations = 10,
        .timeline_cycles = 80,
        .shortcuts = true,
        .details = true,
    };
    for (int option; (option = cli_next(&cli, argc, argv)) != -1;) {
        switch (option) {
        case 'i':
            options->iterations = cli_int(option, optarg, 1, ITERATION_LIMIT);
            break;
        case 'k':
            options->skip = true;
            break;
        case 'L':
            options->as_llvm = true;
            break;
        case 'l':
            options->list = true;
            break;
        case 'p':
            PUSH(options->patches, options->npatches, path_to_reread(optarg));
            break;
        case 'u':
            options->run_as = run_as_named(optarg);
            break;
        default:
            add_words(options, option, optarg);
        }
    }
    if (options->as_llvm && options->run_as != RUN_AUTO)
        die("-u chooses how the front end runs, and -L has no front end");
    if (options->params[PARAM_UOP_QUEUE_FILL].value && !options->params[PARAM_UOP_QUEUE].value)
        warn_at(NOWHERE, "-o decode-width has no effect without -o uop-queue");
}

void options_check_input(const Options *options, bool whole_run)
{
    if (!whole_run && options->run_view)
        die("the view %s is of a whole run, which trace -a records", options->run_view);
    if (!whole_run && options->nchanges)
        die("-w is for a whole run, which trace -a records; for loops, use -o");
    if (whole_run && options->region_view)
        die("a whole run has no view %s; -h lists its views", options->region_view);
    if (whole_run && (options->as_llvm || options->iterations || options->run_as != RUN_AUTO))
        die("-L, -i and -u are for loops and blocks, and this is a whole run");
}

void options_free(Options *options)
{
    free(options->run_views);
    free(options->changes);
    free((void *)options->cpus);
    free((void *)options->patches);
    free((void *)options->views);
}

int threads_wanted(const Options *options)
{
    cpu_set_t cores;

    if (options->threads)
        return options->threads;
    const int count =
        sched_getaffinity(0, sizeof cores, &cores) ? USUAL_THREADS : CPU_COUNT(&cores);
    return MIN(count, USUAL_THREADS);
}
