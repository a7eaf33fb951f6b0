/* trace: runs a command, and writes the paths that its time went to. */
#include "cmd/trace/process/command.h"
#include "options.h"
#include "output.h"

#include "lib/cli.h"

#ifdef __x86_64__
static const bool host_is_x86 = true;
#else
static const bool host_is_x86 = false;
#endif

static const Cli cli = {
    .name = "trace",
    .options = "aem:o:qs:t:",
    .usage = "[-aeq] [-m cpu] [-o file] [-s function] [-t seconds] command [argument ...]",
    .help = "Runs a command, and writes its hot paths and their shares of the time, for disasm.\n"
            "  -a           write all that ran instead: each instruction and address\n"
            "  -e           with -a: run it under QEMU, as programs of other architectures are\n"
            "  -m cpu       with -a or -s: the command sees this CPU, and picks its routines\n"
            "  -o file      write there, and leave standard output to the command\n"
            "  -q           drop the command's output (else, without -o, it is kept in a file)\n"
            "  -s function  record the first call of this function; with -a, count only its calls\n"
            "  -t seconds   delay the command by at most this much (10; with -a or -s, no limit)\n",
};

/* Flags end at the command, which has its own. */
static int next_flag(int argc, char *argv[])
{
    const bool at_command = optind < argc && (argv[optind][0] != '-' || argv[optind][1] == '\0');

    return cli_next(&cli, at_command ? optind : argc, argv);
}

static Options parse_flags(int argc, char *argv[])
{
    Options options = {0};

    for (int option; (option = next_flag(argc, argv)) != -1;) {
        if (option == 'a')
            options.writes_all = true;
        else if (option == 'e')
            options.emulates = true;
        else if (option == 'm')
            options.cpu = optarg;
        else if (option == 'o')
            options.path = optarg;
        else if (option == 'q')
            options.drops_output = true;
        else if (option == 's')
            options.function = optarg;
        else
            options.seconds = cli_real(option, optarg, 0.01, 1e6);
    }
    if (optind == argc)
        die("a command is needed, as in: trace gzip -9 -c big");
    if (options.cpu && !options.writes_all && !options.function)
        die("-m needs -a or -s: a profile runs on this machine's own CPU");

    const char *arch = emulator_arch_of(argv[optind]);
    const bool is_foreign = arch && strcmp(arch, "x86_64") != 0;

    if (options.emulates && !options.writes_all)
        die("-e needs -a");
    options.emulates |= is_foreign || !host_is_x86;
    if (options.emulates && !options.writes_all)
        die("%s, so only -a can record it; disasm -p takes perf's samples",
            is_foreign ? "the command is not for x86-64" : "this host is not x86-64");
    options.command = argv + optind;
    return options;
}

int main(int argc, char *argv[])
{
    Options options = parse_flags(argc, argv);

    command_guard();
    options.output = output_open(options.path, options.drops_output, options.command);
    if (!options.writes_all && !options.function)
        return profile_command(&options);
    if (options.emulates)
        emulator_run(&options);
#ifdef __x86_64__
    else
        recorder_run(&options);
#endif
    return output_close();
}
