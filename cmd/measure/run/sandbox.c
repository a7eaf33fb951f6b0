#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): closefrom and syscall */
#include "sandbox.h"

#include "../host/memory.h"

#include <errno.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SIGNAL_STACK = 256 * 1024 };

/* What a child tells its parent. The code under test could write to it, so it holds no pointer. */
typedef struct {
    int finished;
    int signal, code;
    uint64_t pc;
} Report;

/* The child's, for its signal handler. */
static const Job *running;
static Report *report;

/* Sanitizers make system calls of their own before _exit(). */
static void leave(int status)
{
    syscall(SYS_exit_group, status);
}

static void on_signal(int signal, siginfo_t *info, void *context)
{
    Snapshot snapshot;

    host_read_context(context, &snapshot);
    if (signal == SIGTRAP) {
        snapshot.pc -= host.trap_advance;
        if (running->on_trap && running->on_trap(running->context, &snapshot)) {
            host_write_context(context, &snapshot);
            return;
        }
    }
    *report = (Report){.signal = signal, .code = info->si_code, .pc = snapshot.pc};
    leave(0);
}

static bool catch_signals(void)
{
    static const int signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGSYS, SIGXCPU};
    static char stack[SIGNAL_STACK]; /* the code under test has the stack pointer */
    const struct sigaction action = {.sa_sigaction = on_signal,
                                     .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigset_t none;

    for (size_t i = 0; i < COUNT(signals); i++)
        if (sigaction(signals[i], &action, NULL) != 0)
            return false;
    sigemptyset(&none);
    return sigprocmask(SIG_SETMASK, &none, NULL) == 0 &&
           sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL) == 0;
}

/* Returns 0 or an errno. At the hard limit on time the kernel kills, whatever the code has done. */
static int confine(const Job *job)
{
    closefrom(0);
    host_prepare_thread();
    const int counter = job->counts_cycles ? counter_open() : -1;

    if ((job->counts_cycles && counter < 0) || !catch_signals() ||
        setrlimit(RLIMIT_CPU, &(struct rlimit){CPU_SECONDS, CPU_SECONDS + 1}) != 0 ||
        prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || prctl(PR_SET_DUMPABLE, 0) != 0)
        return errno;
    return filter_system_calls(counter);
}

static void run_child(const Job *job)
{
    running = job;
    const int error = confine(job);

    if (error == 0) {
        job->work(job->context);
        report->finished = true;
    }
    leave(error);
}

static int wait_for_child(const Job *job)
{
    int status;

    if (!report)
        report = shared_alloc(sizeof *report);
    *report = (Report){0};
    const pid_t child = fork();
    if (child < 0)
        die("cannot start a child: %s", strerror(errno));
    if (child == 0)
        run_child(job);
    while (waitpid(child, &status, 0) < 0)
        if (errno != EINTR)
            die("cannot wait for a child: %s", strerror(errno));
    return status;
}

static void do_nothing(void *context)
{
    (void)context;
}

static const char *cause_of(int signal, int code)
{
    switch (signal) {
    case SIGILL:
        return "is illegal on this CPU";
    case SIGFPE:
        return "divides by zero, or overflows a division";
    case SIGSYS:
        return "makes a system call";
    case SIGTRAP:
        return "traps";
    case SIGXCPU:
    case SIGKILL:
        return "does not end within its time limit";
    case SIGSEGV:
    case SIGBUS:
        return code == SI_KERNEL ? "is privileged, or its address is misaligned or invalid"
                                 : "reaches outside the memory that it was given";
    default:
        return "was ended by a signal";
    }
}

Fault sandbox_run(const Job *job)
{
    int status = wait_for_child(job);

    if (report->finished)
        return (Fault){0};
    if (WIFSIGNALED(status))
        *report = (Report){.signal = WTERMSIG(status)};
    if (report->signal)
        return (Fault){cause_of(report->signal, report->code), report->pc};
    /* It exited. Either it could not be confined, or the code under test asked to exit. */
    status = wait_for_child(&(Job){.work = do_nothing, .counts_cycles = job->counts_cycles});
    if (!report->finished)
        die("cannot confine the code under test, so it is not run: %s",
            strerror(WEXITSTATUS(status)));
    return (Fault){.cause = cause_of(SIGSYS, 0)};
}
