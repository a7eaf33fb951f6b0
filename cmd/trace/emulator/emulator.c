#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for memfd_create() */
#include "emulation.h"

#include "cmd/trace/output.h"
#include "cmd/trace/process/command.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { ROUNDS_BETWEEN_LOOKS = 64 };

static const double nap = 500e-6;

/* The Makefile embeds it. */
extern const char plugin_so[], plugin_so_end[];

const char *emulator_arch_of(const char *name)
{
    SCOPED(arena_free) Arena arena = {0};
    const Architecture *arch = program_find(&arena, name).arch;

    return arch ? arch->name : NULL;
}

/* Returns the argument for -plugin. QEMU opens both files through our folder in /proc, so the
 * program inherits neither. */
static char *open_channel(Emulation *run)
{
    const Architecture *arch = run->program.arch;
    const ssize_t size = plugin_so_end - plugin_so;
    const int code = memfd_create("plugin", MFD_CLOEXEC), log = memfd_create("log", MFD_CLOEXEC);
    Channel *channel = MAP_FAILED;

    if (write(code, plugin_so, (size_t)size) == size && ftruncate(log, sizeof *channel) == 0)
        channel = mmap(NULL, sizeof *channel, PROT_READ | PROT_WRITE, MAP_SHARED, log, 0);
    if (channel == MAP_FAILED)
        die("cannot share memory with QEMU: %s", strerror(errno));
    channel->reader = getpid();
    channel->mmap_number = arch->mmap;
    channel->is_aarch64 = strcmp(arch->name, "aarch64") == 0;
    run->channel = channel;
    return arena_printf(&run->arena, "/proc/%d/fd/%d,channel=/proc/%d/fd/%d", getpid(), code,
                        getpid(), log);
}

/* Returns whether all that ran was recorded. */
static bool follow(Emulation *run, Command *command, double seconds)
{
    Channel *channel = run->channel;
    const double start = seconds_now();

    for (unsigned long round = 1;
         !command->has_ended && !command->is_abandoned && !channel->is_closed; round++) {
        command_wait(command, logs_read(run) ? 0 : nap);
        if (round % ROUNDS_BETWEEN_LOOKS == 0)
            logs_end(run, false);
        if (run->stream.error || (seconds > 0 && seconds_now() - start > seconds))
            channel->is_closed = true;
        progress(run->instructions, "instructions");
    }
    const bool was_closed = atomic_exchange(&channel->is_closed, true);

    logs_read(run);

    const bool others_run = logs_end(run, true);

    while (!command->has_ended && !command->is_abandoned)
        command_wait(command, 1);
    return !was_closed && (command->has_ended || !others_run);
}

static void report_gaps(const Emulation *run, const Command *command, const char *cpu)
{
    if (run->nthreads == 0)
        fail_at(NOWHERE,
                "QEMU ran nothing of %s; it must be built with plugins, as the package "
                "qemu-user is and qemu-user-static is not",
                command->name);
    if (run->channel->is_full)
        fail_at(NOWHERE, "the recording stops where %s had over %d threads or %d MB of code",
                command->name, RING_COUNT, RECORDS_SIZE >> 22);
    if (command->signal == SIGILL && !cpu && run->channel->is_aarch64)
        warn_at(NOWHERE, "if %s was built for SVE, name a CPU that has it with -m", command->name);
    if (run->ran_another_program)
        warn_at(NOWHERE, "%s ran another program, which QEMU does not follow", command->name);
    if (run->gathers > 0)
        warn_at(NOWHERE,
                "this QEMU hides the addresses of %llu gathers and scatters, so their "
                "cache misses are left out",
                (unsigned long long)run->gathers);
}

static void free_run(Emulation *run)
{
    insn_reader_close(&run->reader);
    free((void *)run->pieces);
    free(run->shapes);
    free(run->logs);
    map_free(&run->finder.files);
    map_free(&run->pages);
    map_free(&run->variants);
    map_free(&run->processes);
    arena_free(&run->arena);
}

void emulator_run(const Options *options)
{
    Emulation run = {.finder.nearest.word = options->function};
    const char *name = options->command[0];

    run.program = program_find(&run.arena, name);
    if (!run.program.arch)
        die("cannot run %s: %s", name,
            run.program.path ? "QEMU takes only ELF programs, and no script" : strerror(ENOENT));

    const char *arch = run.program.arch->name;
    char **words = program_emulator(&run.arena, &run.program, options, open_channel(&run));
    Command command = command_start(words, options->output, NULL);

    command.name = name;
    output_prepare_recording();
    insn_reader_open(&run.reader, arch);
    stream_begin(&run.stream, options, arch);

    const bool is_whole = follow(&run, &command, options->seconds);

    if (options->function && !run.stream.error)
        symbols_check_called(&run.finder, !is_whole);

    const char *ending = command_describe_ending(&command);

    report_gaps(&run, &command, options->cpu);
    free_run(&run);
    stream_end(&run.stream, is_whole ? ending : "running");
}
