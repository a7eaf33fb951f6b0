#include "options.h"

#include "cmd/simulate/views/views.h"

#include "lib/cli.h"
#include "lib/text.h"

#include <stdlib.h>
#include <string.h>

enum { ITERATION_LIMIT = 1000000000, SIZE_LIMIT = 32767 };

static const Cli cli = {
    "simulate",
    "i:klLm:o:p:u:v:",
    "[-kL] [-i ITERATIONS] [-m CPU[,CPU...]] [-o NAME=N[,NAME=N...]] [-p PATCH]\n"
    "                [-u loop|unrolled] [-v VIEW[,VIEW...]] [FILE...]\n"
    "       simulate -l",
    "Simulates each region of a stream of instructions, or predicts each of a stream of points.\n"
    "  -i ITERATIONS  how often each region runs (100)\n"
    "  -k             skip the instructions that the model lacks\n"
    "  -L             LLVM's model as it is, for the numbers of llvm-mca\n"
    "  -l             list the CPUs\n"
    "  -m CPU         the CPUs to simulate (the host; for points, their own)\n"
    "  -o NAME=N      set dispatch, register-file, load-queue, store-queue, uop-queue,\n"
    "                 decode-width, call-latency (100), alias (0), hooks (1),\n"
    "                 timeline-iterations (10), timeline-cycles (80) or shortcuts (1)\n"
    "  -p PATCH       change the model; may be repeated\n"
    "  -u HOW         run as a loop or unrolled (a loop if it ends in a backward branch)\n"
    "  -v VIEW        the tables to print (summary): summary, bounds, critical, info, resources,\n"
    "                 pressure, static-pressure, timeline, waits, stalls, dispatch, scheduler,\n"
    "                 queues, retire, rob, registers, bottleneck, sequence\n",
};

static void set_option(Options *options, const char *word)
{
    Overrides *overrides = &options->overrides;
    const struct {
        const char *name;
        int *value, most;
    } known[] = {
        {"dispatch", &overrides->dispatch_width, SIZE_LIMIT},
        {"register-file", &overrides->register_file, SIZE_LIMIT},
        {"load-queue", &overrides->load_queue, SIZE_LIMIT},
        {"store-queue", &overrides->store_queue, SIZE_LIMIT},
        {"uop-queue", &overrides->uop_queue, SIZE_LIMIT},
        {"decode-width", &overrides->decode_width, SIZE_LIMIT},
        {"call-latency", &overrides->call_latency, CYCLE_LIMIT},
        {"alias", &overrides->alias, 1},
        {"hooks", &overrides->hooks, 1},
        {"timeline-iterations", &options->timeline_iterations, ITERATION_LIMIT},
        {"timeline-cycles", &options->timeline_cycles, INT32_MAX},
        {"shortcuts", &options->shortcuts, 1},
    };
    const size_t length = strcspn(word, "=");
    const char *text = word + length + (word[length] == '=');
    char setting[NEAREST_NAME_SIZE];
    Nearest nearest = {.word = setting};
    Buf hint = {0};
    int64_t value;

    snprintf(setting, sizeof setting, "%.*s", (int)length, word);
    for (size_t i = 0; i < COUNT(known); i++) {
        nearest_offer(&nearest, known[i].name, strlen(known[i].name));
        if (strcmp(setting, known[i].name) != 0)
            continue;
        if (!parse_int(text, 0, known[i].most, &value))
            die("-o %s takes a number from 0 to %d, as in %s=1", setting, known[i].most, setting);
        *known[i].value = (int)value;
        return;
    }
    nearest_suggest(&nearest, &hint);
    die("-o: unknown setting '%s'%s", setting, buf_text(&hint));
}

static void add_cpu(Options *options, const char *name)
{
    RESERVE(options->cpus, options->cpus_room, options->ncpus + 1);
    options->cpus[options->ncpus++] = name;
}

static void add_view(Options *options, const char *name)
{
    options->views =
        reserve(options->views, &options->views_room, options->nviews + 1, sizeof(View *));
    options->views[options->nviews++] = view_named(name);
}

static void each_word(Options *options, int option, void (*add)(Options *, const char *))
{
    char *rest = optarg;

    if (!rest[strspn(rest, ", ")])
        die("-%c needs a name", option);
    for (char *word; (word = next_word(&rest, ", "));)
        add(options, word);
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
        .iterations = 100,
        .run_as = RUN_AUTO,
        .overrides = {.call_latency = 100, .hooks = true},
        .timeline_iterations = 10,
        .timeline_cycles = 80,
        .shortcuts = true,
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
            options->overrides.as_llvm = true;
            break;
        case 'l':
            options->list = true;
            break;
        case 'm':
            each_word(options, option, add_cpu);
            break;
        case 'o':
            each_word(options, option, set_option);
            break;
        case 'p':
            RESERVE(options->patches, options->patches_room, options->npatches + 1);
            options->patches[options->npatches++] = optarg;
            break;
        case 'u':
            options->run_as = run_as_named(optarg);
            break;
        default:
            each_word(options, option, add_view);
        }
    }
    if (options->overrides.as_llvm && options->run_as != RUN_AUTO)
        die("-u chooses how the front end runs, and -L has no front end");
    if (options->overrides.decode_width && !options->overrides.uop_queue)
        warn_at(NOWHERE, "-o decode-width has no effect without -o uop-queue");
}

void options_free(Options *options)
{
    free((void *)options->cpus);
    free((void *)options->patches);
    free((void *)options->views);
}
