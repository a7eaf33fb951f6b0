/*
 * The kernel drops a signal that the program ignores, unless the thread that it is addressed to is
 * traced: the first thread of a process, or for SIGCHLD the parent. If that one is stopped, the
 * signal wakes some other thread, whose system call may fail for it. So while such a thread is held
 * the others are attached too, though not stopped, and what the signal does to them is undone.
 */
#include "holder.h"

#include "interruption.h"

#include <errno.h>
#include <math.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { EVENT_SHIFT = 8, SIGNAL_MASK = 0xff };
enum { NAP_NANOSECONDS = 100000, PATIENCE = 200 /* naps */ };

static bool attach(Thread *thread)
{
    if (!thread->is_attached)
        thread->is_attached = thread_request(thread->id, PTRACE_SEIZE, 0, PTRACE_O_TRACESYSGOOD);
    return thread->is_attached;
}

/* Tries it on a child of our own, before the command has done anything. */
static void need_ptrace(void)
{
    const pid_t child = fork();

    if (child < 0)
        die("cannot fork: %s", strerror(errno));
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        _exit(pause());
    }
    const int error = attach(&(Thread){.id = child}) ? 0 : errno;

    kill(child, SIGKILL);
    waitpid(child, NULL, 0);
    if (error == 0)
        return;

    FILE *yama = fopen("/proc/sys/kernel/yama/ptrace_scope", "r");
    const int scope = yama ? getc(yama) : '0';

    if (scope >= '2')
        die("ptrace is forbidden: the sysctl kernel.yama.ptrace_scope is %c, and must be 0 or 1",
            scope);
    die("ptrace is forbidden (%s): by a seccomp filter or a security module, as in some "
        "containers, or because a debugger follows trace",
        strerror(error));
}

Holder holder_start(char *const words[], int output)
{
    if (access("/proc/thread-self/schedstat", R_OK) != 0 ||
        access("/proc/thread-self/children", R_OK) != 0)
        die("samples need /proc/PID/task/TID/schedstat and children, which this kernel lacks");
    need_ptrace();
    prctl(PR_SET_CHILD_SUBREAPER, 1); /* orphans stay ours to find and to attach to */
    return (Holder){.command = command_start(words, output, NULL)};
}

static bool is_held(const Thread *thread)
{
    return thread->is_interrupted || thread->is_stepped;
}

static bool takes_signals(const Thread *thread)
{
    return thread->id == thread->process || thread->has_children;
}

void holder_shield(Holder *holder, Thread *held)
{
    if (!held || !takes_signals(held))
        return;
    for (size_t i = 0; i < holder->census.live.count; i++) {
        Thread *other = holder->census.live.items[i];

        if (other->process == held->process && other != held && attach(other))
            held->shares_signals = other->shares_signals = true;
    }
}

bool holder_ask(Holder *holder, Thread *thread)
{
    holder_shield(holder, thread);
    return thread->is_interrupted =
               attach(thread) && thread_request(thread->id, PTRACE_INTERRUPT, 0, 0);
}

static bool must_stay_attached(const Holder *holder, const Thread *thread)
{
    for (size_t i = 0; i < holder->census.live.count; i++) {
        const Thread *other = holder->census.live.items[i];

        if (other->process == thread->process && is_held(other) && takes_signals(other))
            return true;
    }
    return false;
}

static bool is_ignored(const Thread *thread, int signal)
{
    const ThreadSignals signals = thread_signals(thread);

    return (signals_ignored(&signals) & signal_bit(signal)) != 0;
}

/* A thread that goes on takes whatever signal waits. The one that it woke would then have no stop
 * at which to mend its call. */
static void let_others_take_signals(const Thread *thread)
{
    for (int i = 0; i < PATIENCE; i++) {
        const ThreadSignals signals = thread_signals(thread);

        if (!(signals.pending_for_all & signals_ignored(&signals) & ~signals.blocked))
            return;
        nanosleep(&(struct timespec){.tv_nsec = NAP_NANOSECONDS}, NULL);
    }
}

/* The program's own int3 has the code SI_KERNEL, and its kill() none above 0. */
static bool is_our_trap(const Thread *thread)
{
    siginfo_t info;

    return thread->is_stepped &&
           thread_request(thread->id, PTRACE_GETSIGINFO, 0, (uintptr_t)&info) && info.si_code > 0 &&
           info.si_code != SI_KERNEL;
}

static Stop read_stop(Thread *thread, int status)
{
    const int signal = status & SIGNAL_MASK;
    const bool was_asked = thread->is_interrupted;

    thread->is_interrupted = false; /* any stop answers the request */
    if (status >> EVENT_SHIFT == PTRACE_EVENT_STOP)
        return (Stop){signal != SIGTRAP ? STOP_GROUP
                      : was_asked       ? STOP_ASKED
                                        : STOP_OTHER,
                      thread, 0};
    if (signal == SYSTEM_CALL_STOP) {
        interruption_go_on(thread);
        return (Stop){STOP_CALL, thread, 0};
    }
    return signal == SIGTRAP && is_our_trap(thread) ? (Stop){STOP_TRAP, thread, 0}
                                                    : (Stop){STOP_SIGNAL, thread, signal};
}

static bool has_deadline(const Thread *thread)
{
    return thread->rest.stage != REST_NONE && thread->rest.deadline > 0;
}

static void keep_deadlines(Holder *holder)
{
    const double now = seconds_now();

    holder->deadline = 0;
    for (size_t i = 0; i < holder->census.live.count; i++) {
        const Thread *thread = holder->census.live.items[i];

        if (has_deadline(thread) && thread->rest.deadline <= now)
            thread_request(thread->id, PTRACE_INTERRUPT, 0, 0);
        else if (has_deadline(thread) &&
                 (holder->deadline == 0 || thread->rest.deadline < holder->deadline))
            holder->deadline = thread->rest.deadline;
    }
}

Stop holder_wait(Holder *holder, double seconds)
{
    if (holder->deadline > 0) {
        keep_deadlines(holder);
        seconds = holder->deadline > 0 ? fmin(seconds, holder->deadline - seconds_now()) : seconds;
    }
    const siginfo_t change = command_wait(&holder->command, seconds);
    Thread *thread = census_find(&holder->census, change.si_pid);

    if (change.si_pid == 0 || change.si_code == CLD_STOPPED || change.si_code == CLD_CONTINUED)
        return (Stop){0};
    if (change.si_code == CLD_TRAPPED && thread) {
        thread->is_attached = true; /* after an exec it may be another that has taken this id */
        return read_stop(thread, change.si_status);
    }
    if (change.si_code == CLD_TRAPPED)
        thread_request(change.si_pid, PTRACE_DETACH, 0,
                       change.si_status >> EVENT_SHIFT ? 0 : (uintptr_t)change.si_status);
    return (Stop){thread ? STOP_GONE : STOP_NONE, thread, 0};
}

void holder_resume(Holder *holder, const Stop *stop)
{
    Thread *thread = stop->thread;
    unsigned request = PTRACE_DETACH;

    if (stop->kind == STOP_GONE) {
        thread->is_attached = thread->is_interrupted = false;
        thread->rest.stage = REST_NONE;
    }
    if (stop->kind == STOP_NONE || stop->kind == STOP_GONE)
        return;
    if (thread->is_stepped) {
        thread_request(thread->id, thread->has_breakpoint ? PTRACE_CONT : PTRACE_SINGLESTEP, 0, 0);
        return;
    }
    if (stop->kind == STOP_GROUP || (stop->signal != 0 && !is_ignored(thread, stop->signal)))
        interruption_give_up(thread);
    else if (stop->kind != STOP_CALL)
        interruption_hide(thread);

    if (has_deadline(thread))
        holder->deadline = thread->rest.deadline;
    if (thread->rest.stage != REST_NONE)
        request = PTRACE_SYSCALL;
    else if (stop->kind != STOP_GROUP && stop->kind != STOP_TRAP &&
             must_stay_attached(holder, thread))
        request = PTRACE_CONT;
    if (thread->shares_signals)
        let_others_take_signals(thread);
    thread->is_attached = request != PTRACE_DETACH;
    thread_request(thread->id, request, 0, (uintptr_t)stop->signal);
}

bool holder_is_busy(const Holder *holder)
{
    for (size_t i = 0; i < holder->census.live.count; i++) {
        const Thread *thread = holder->census.live.items[i];

        /* A zombie never stops, and a call that no signal can end is not cut short. */
        if (is_held(thread) && !strchr("ZD", thread_state(thread)))
            return true;
    }
    return false;
}

static bool has_rest(const Holder *holder)
{
    for (size_t i = 0; i < holder->census.live.count; i++)
        if (holder->census.live.items[i]->rest.stage != REST_NONE)
            return true;
    return false;
}

/* The kernel lets go of the other threads when we exit, and does not wake them. */
void holder_close(Holder *holder, int status)
{
    if (has_rest(holder))
        command_leave_guard(status);
    while (has_rest(holder)) {
        const Stop stop = holder_wait(holder, 1);

        holder_resume(holder, &stop);
        if (stop.kind == STOP_NONE)
            census_update(&holder->census, NULL, NULL);
    }
    census_free(&holder->census);
}
