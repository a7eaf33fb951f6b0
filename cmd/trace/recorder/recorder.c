/* Runs an x86-64 command from a cache of translated code, which logs all that it does.
 *
 * The program holds only a small stub (stub.S) and memory that it shares with us (layout.h). Its
 * threads ask ours for code that is not yet translated, and hand over their logs. Nothing stays
 * attached to it, and if we end first, it goes on in its own code. */
#include "services.h"

#include "cmd/trace/output.h"
#include "cmd/trace/process/command.h"
#include "cmd/trace/table.h"

#include <errno.h>
#include <poll.h>
#include <sys/personality.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

static void attach(void *tracee, pid_t id)
{
    if (!tracee_follow(tracee, id))
        die("ptrace is forbidden (%s): by kernel.yama.ptrace_scope, by a container, or because a "
            "debugger follows trace",
            strerror(errno));
}

static void await_program(void *tracee)
{
    tracee_await_program(tracee);
}

/* Leaves it stopped before its first instruction. It inherits our personality, but must not inherit
 * our limits. */
static Command start_command(const Options *options, Tracee *tracee)
{
    struct rlimit files;

    if (personality((unsigned)personality(UINT32_MAX) | ADDR_NO_RANDOMIZE) < 0 &&
        options->writes_all)
        warn_at(NOWHERE, "addresses will differ between runs, since personality() is refused: %s",
                strerror(errno));

    const Command command = command_start(options->command, options->output,
                                          &(Follower){attach, await_program, tracee});

    if (getrlimit(RLIMIT_NOFILE, &files) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
    output_prepare_recording();
    return command;
}

/* Lets all threads go, and waits until what they have logged is written. */
static void stop_recording(Run *run, const char *why)
{
    pthread_mutex_lock(&run->lock);
    run->is_partial |= why && run->guests;
    run->cut_short_by = run->cut_short_by ? run->cut_short_by : why;
    guest_release_all(run);
    while (run->guests)
        pthread_cond_wait(&run->has_no_guests, &run->lock);
    pthread_mutex_unlock(&run->lock);
}

/* ^Z stops our reader too, and we may then be stuck in a write. A command that handles the signal
 * waits for us, and so cannot stop; but the shell must see the job stop all the same. */
static void notice_suspension(Run *run, Command *command)
{
    const sigset_t suspend = signal_set(signal_bit(SIGTSTP));
    struct timespec limit;

    if (sigtimedwait(&suspend, NULL, &(struct timespec){0}) < 0 || command->is_stopped)
        return;
    clock_gettime(CLOCK_REALTIME, &limit);
    limit.tv_sec++;
    if (pthread_mutex_timedlock(&run->lock, &limit) == 0) {
        pthread_mutex_unlock(&run->lock);
    } else {
        command_note_stop(command, true);
        command->is_stopped = false;
    }
}

/* A wait for the command would also take the stops that another thread of ours is waiting for. So
 * we sleep until there is a signal, and then look while nobody uses ptrace. */
static void await_command(Run *run, Command *command, double seconds)
{
    const double deadline = seconds_now() + seconds;
    const sigset_t awaited =
        signal_set(signal_bit(SIGCHLD) | signal_bit(SIGCONT) | signal_bit(SIGTERM));
    struct pollfd signals = {signalfd(-1, &awaited, SFD_CLOEXEC), POLLIN, 0};

    while (!command->has_ended && !command->is_abandoned) {
        const double left = deadline - seconds_now();

        if (seconds > 0 && left <= 0) {
            stop_recording(run, "when the time that -t allows was up");
            seconds = 0;
        }
        poll(&signals, 1, seconds > 0 && left < 1 ? (int)(1000 * left) + 1 : 1000);
        tracee_exclude(true);
        command_wait(command, 0);
        tracee_exclude(false);
        notice_suspension(run, command);
    }
    close(signals.fd);
    stop_recording(run, command->has_ended ? NULL : "when tracing had to end");
}

void recorder_run(const Options *options)
{
    SymbolFinder finder = {.nearest.word = options->function};
    Recording call = {0};
    const Cpuid cpuid = options->cpu ? cpuid_of(options->cpu) : (Cpuid){0};
    Stream stream = {0};
    Run run = {.stream = options->writes_all ? &stream : NULL,
               .call = options->writes_all ? NULL : &call,
               .finder = options->function ? &finder : NULL,
               .cpuid = options->cpu ? &cpuid : NULL,
               .lock = PTHREAD_MUTEX_INITIALIZER,
               .has_no_guests = PTHREAD_COND_INITIALIZER,
               .serve = serve,
               .blocks = {.captures_stack = options->function != NULL,
                          .answers_cpuid = options->cpu != NULL}};
    Tracee tracee;
    Command command = start_command(options, &tracee);

    if (run.stream)
        stream_begin(run.stream, options, "x86_64");
    pthread_mutex_lock(&run.lock);
    if (!program_enter(&run, &tracee, NULL) && !tracee.is_gone)
        fail_at(NOWHERE, "nothing of %s can be recorded", command.name);
    pthread_mutex_unlock(&run.lock);
    await_command(&run, &command, options->seconds);
    if (run.finder && !stream.error)
        symbols_check_called(run.finder, run.is_partial);

    const char *ending = command_describe_ending(&command);

    if (run.stream)
        stream_end(run.stream, run.is_partial ? "running" : ending);
    else
        table_write_call(&call, options->function, ending);
    recording_free(&call);
    map_free(&finder.files);
    blocks_free(&run.blocks);
}
