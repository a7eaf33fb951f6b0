/* cyclediff: compares two outputs of simulate, and fails if a program or a loop got slower. */
#include "input.h"

#include "lib/cli.h"

#include <ctype.h>
#include <math.h>

static const Cli cli = {
    "cyclediff", "bkMm:n:t:x",
    "[-kMx] [-m cpu,cpu] [-n name] [-t percent] old.tsv new.tsv\n"
    "       cyclediff -b [run.tsv ...]",
    "Compares two whole runs, or two summaries of loops; status 1 if the new is slower.\n"
    "  -b          write a baseline from one or more runs of a program\n"
    "  -k          status 1 also if a loop vanished\n"
    "  -M          compare the loops' measured cycles\n"
    "  -m cpu,cpu  compare the first CPU with the second; one file may hold both\n"
    "  -n name     the benchmark's name, for reports\n"
    "  -t percent  the change that still counts as the same (3 for runs, 0 for loops)\n"
    "  -x          status 1 also if any region appeared or vanished\n"};

static void read_cpus(Options *options, char *text)
{
    char *comma = strchr(text, ',');

    if (!comma)
        die("-m needs two CPUs, as in -m skylake,znver4");
    for (char *c = text; *c; c++)
        *c = (char)tolower((unsigned char)*c);
    *comma = '\0';
    options->old_cpu = text;
    options->new_cpu = comma + 1;
}

/* A gate must not pass in silence because it found nothing to compare on a CPU. */
static void check_cpus(const Options *options, const Map *old, const Map *new)
{
    size_t common = 0;

    if (options->old_cpu) {
        if (!map_find(old, TEXT_KEY(options->old_cpu)))
            die("the old summary has nothing for the CPU \"%s\"", options->old_cpu);
        if (!map_find(new, TEXT_KEY(options->new_cpu)))
            die("the new summary has nothing for the CPU \"%s\"", options->new_cpu);
        return;
    }
    for (size_t i = 0; i < new->count; i++)
        common += map_find(old, new->entries[i].key, new->entries[i].length) != NULL;
    if (!common)
        die("the summaries have no CPU in common; to compare across CPUs, give -m %s,%s",
            old->entries[0].key, new->entries[0].key);
    for (size_t i = 0; i < new->count; i++)
        if (!map_find(old, new->entries[i].key, new->entries[i].length))
            warn_at(NOWHERE, "the old summary has nothing for the CPU \"%s\"", new->entries[i].key);
}

static bool compare(const Options *options, Input *old, Input *new)
{
    if (!old->loops.count != !new->loops.count)
        die("one file has loops and the other a whole run; record the baseline again");
    if (!new->loops.count) {
        if (new->loops.measured)
            die("-M is for loops: a whole run has no measured cycles");
        check_cpus(options, &old->runs.cpus, &new->runs.cpus);
        return compare_runs(options, &old->runs, &new->runs);
    }
    check_cpus(options, &old->loops.cpus, &new->loops.cpus);
    if (!options->old_cpu)
        return compare_loops(options, &old->loops, &new->loops);

    SCOPED(summary_free)
    Summary first = summary_of_cpu(&old->loops, options->old_cpu, options->new_cpu);
    SCOPED(summary_free)
    Summary second = summary_of_cpu(&new->loops, options->new_cpu, options->new_cpu);
    return compare_loops(options, &first, &second);
}

int main(int argc, char *argv[])
{
    Options options = {.tolerance = NAN, .benchmark = ""};
    SCOPED(input_free) Input old = {0}, new = {0};
    bool baseline = false, fails = false;

    for (int option; (option = cli_next(&cli, argc, argv)) != -1;) {
        baseline |= option == 'b';
        options.keep |= option == 'k';
        options.strict |= option == 'x';
        if (option == 'M')
            old.loops.measured = new.loops.measured = true;
        else if (option == 'm')
            read_cpus(&options, optarg);
        else if (option == 'n')
            options.benchmark = optarg;
        else if (option == 't')
            options.tolerance = cli_real(option, optarg, 0, 1e6);
    }
    const int count = argc - optind;

    if (baseline) {
        input_read(&old, argv + optind, count);
        if (old.loops.count)
            die("-b is for whole runs: a summary of loops is a baseline as it is");
        write_baseline(&old.runs);
    } else if (count == 2 || (count == 1 && options.old_cpu)) {
        input_read(&old, argv + optind, 1);
        if (count == 2)
            input_read(&new, argv + optind + 1, 1);
        fails = compare(&options, &old, count == 2 ? &new : &old);
    } else {
        die("give two summaries, the old and the new; one of them may be - for stdin");
    }
    return finish(fails ? STATUS_FOUND : STATUS_DONE);
}
