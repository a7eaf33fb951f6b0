#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for pipe2() */
#include "command.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static pid_t guard;
/* As they were when trace started. */
static sigset_t blocked_at_start;
static bool ignored_children;

double seconds_now(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

sigset_t signal_set(uint64_t bits)
{
    sigset_t signals;

    sigemptyset(&signals);
    for (; bits; bits &= bits - 1)
        sigaddset(&signals, __builtin_ctzll(bits) + 1);
    return signals;
}

/* All but those that our own faults raise. The keyboard and kill(0) send to the command as well. */
static sigset_t foreign_signals(void)
{
    return signal_set(~(signal_bit(SIGSEGV) | signal_bit(SIGBUS) | signal_bit(SIGILL) |
                        signal_bit(SIGFPE) | signal_bit(SIGABRT) | signal_bit(SIGPIPE) |
                        signal_bit(SIGXFSZ)));
}

static int await_tracer(pid_t tracer)
{
    const sigset_t awaited = foreign_signals();
    siginfo_t info;
    int status;

    while (waitpid(tracer, &status, WNOHANG) == 0) {
        const int signal = sigwaitinfo(&awaited, &info);

        if (signal == SIGRTMIN && info.si_pid == tracer)
            return info.si_value.sival_int;
        if (signal == SIGTERM || signal == SIGHUP)
            kill(tracer, SIGTERM);
        else if (signal == SIGCONT && info.si_pid != tracer)
            kill(tracer, SIGCONT);
    }
    if (WIFSIGNALED(status) && WTERMSIG(status) != SIGPIPE)
        die("the tracer was ended by signal %d (%s)", WTERMSIG(status),
            strsignal(WTERMSIG(status)));
    return WIFEXITED(status) ? WEXITSTATUS(status) : STATUS_TROUBLE;
}

void command_guard(void)
{
    const sigset_t foreign = foreign_signals();

    sigprocmask(SIG_BLOCK, &foreign, &blocked_at_start);
    ignored_children = signal(SIGCHLD, SIG_DFL) == SIG_IGN;
    guard = getpid();

    const pid_t tracer = fork();

    if (tracer < 0)
        die("cannot fork: %s", strerror(errno));
    if (tracer > 0)
        exit(await_tracer(tracer));
    prctl(PR_SET_NAME, "uopkit-helper"); /* so that `pkill -9 trace` spares it */
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (getppid() != guard)
        exit(STATUS_TROUBLE);
}

void command_leave_guard(int status)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        close(fd);
    if (getppid() == guard)
        sigqueue(guard, SIGRTMIN, (union sigval){.sival_int = status});
}

/* Runs it once `go` says so, with the signals that trace was given, or writes errno to `failure`.
 */
static _Noreturn void run(char *const words[], int output, int go, int failure)
{
    char byte;

    if (read(go, &byte, 1) != 1)
        _exit(STATUS_TROUBLE);
    if (ignored_children)
        signal(SIGCHLD, SIG_IGN);
    sigprocmask(SIG_SETMASK, &blocked_at_start, NULL);
    if (dup2(output, STDOUT_FILENO) >= 0)
        execvp(words[0], words);
    _exit(write(failure, &errno, sizeof errno) < 0 ? STATUS_TROUBLE : STATUS_FOUND);
}

Command command_start(char *const words[], int output, const Follower *follower)
{
    int go[2], failure[2], error;
    const pid_t id = pipe2(go, O_CLOEXEC) == 0 && pipe2(failure, O_CLOEXEC) == 0 ? fork() : -1;

    if (id < 0)
        die("cannot start %s: %s", words[0], strerror(errno));
    close(id == 0 ? go[1] : go[0]);
    if (id == 0)
        run(words, output, go[0], failure[1]);
    close(output);
    close(failure[1]);
    if (follower)
        follower->attach(follower->context, id);
    if (write(go[1], "", 1) == 1 && follower)
        follower->await_program(follower->context);
    if (read(failure[0], &error, sizeof error) > 0) {
        waitpid(id, NULL, 0); /* until then it has `output`, which would pass for being in use */
        die("cannot run %s: %s", words[0], strerror(error));
    }
    close(go[1]);
    close(failure[0]);
    return (Command){.name = words[0], .id = id};
}

void command_note_stop(Command *command, bool is_stopped)
{
    if (is_stopped != command->is_stopped && getppid() == guard)
        kill(guard, is_stopped ? SIGSTOP : SIGCONT);
    command->is_stopped = is_stopped;
}

static siginfo_t next_change(Command *command)
{
    siginfo_t change = {0};

    waitid(P_ALL, 0, &change, WEXITED | WSTOPPED | WCONTINUED | WNOHANG | __WALL);
    if (change.si_pid != command->id || change.si_code == CLD_TRAPPED)
        return change;
    command_note_stop(command, change.si_code == CLD_STOPPED);
    if (change.si_code != CLD_STOPPED && change.si_code != CLD_CONTINUED) {
        command->has_ended = true;
        *(change.si_code == CLD_EXITED ? &command->status : &command->signal) = change.si_status;
    }
    return change;
}

siginfo_t command_wait(Command *command, double seconds)
{
    siginfo_t change = next_change(command);
    const double wait = change.si_pid == 0 && seconds > 0 ? seconds : 0;
    const struct timespec time = {(time_t)wait, (long)((wait - (double)(time_t)wait) * 1e9)};
    const uint64_t changes = change.si_pid == 0 ? signal_bit(SIGCHLD) | signal_bit(SIGCONT) : 0;
    const sigset_t awaited = signal_set(changes | signal_bit(SIGTERM));
    const int signal = sigtimedwait(&awaited, NULL, &time);

    command->is_abandoned |= signal == SIGTERM;
    if (change.si_pid == 0)
        change = next_change(command);
    if (signal == SIGCONT && command->is_stopped && change.si_pid == 0)
        kill(command->id, SIGCONT); /* it was sent to trace alone */
    return change;
}

const char *command_describe_ending(Command *command)
{
    if (!command->has_ended) {
        warn_at(NOWHERE, "%s goes on untraced, as process %d", command->name, (int)command->id);
        return "running";
    }
    if (command->signal != 0)
        warn_at(NOWHERE, "%s was ended by signal %d (%s)", command->name, command->signal,
                strsignal(command->signal));
    else if (command->status != 0)
        warn_at(NOWHERE, "%s exited with status %d", command->name, command->status);
    snprintf(command->ending, sizeof command->ending, command->signal ? "signal=%d" : "exit=%d",
             command->signal ? command->signal : command->status);
    return command->ending;
}
