#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for __WALL */
#include "tracee.h"

#include <errno.h>
#include <sys/ptrace.h>
#include <sys/wait.h>

enum {
    STOP_EXEC = SIGTRAP | PTRACE_EVENT_EXEC << 8,
    FAULTS = 1 << (SIGILL - 1) | 1 << (SIGTRAP - 1) | 1 << (SIGBUS - 1) | 1 << (SIGFPE - 1) |
             1 << (SIGSEGV - 1),
};

static pthread_mutex_t attached = PTHREAD_MUTEX_INITIALIZER;

void tracee_exclude(bool is_on)
{
    (is_on ? pthread_mutex_lock : pthread_mutex_unlock)(&attached);
}

/* Unlike thread_get_registers(), this has the same layout for a 32-bit program. */
static bool get_registers(const Tracee *tracee, Registers *registers)
{
    return thread_request(tracee->id, PTRACE_GETREGS, 0, (uintptr_t)registers);
}

static void set_registers(const Tracee *tracee, const Registers *registers)
{
    thread_request(tracee->id, PTRACE_SETREGS, 0, (uintptr_t)registers);
}

/* Returns why it stopped, or 0 if it is gone; its status is left for its parent. A thread that
 * calls exec takes its process's id, so we wait for any, but only for this thread's own. */
static int await_stop(Tracee *tracee)
{
    siginfo_t info;

    if (tracee->is_gone || waitid(P_ALL, 0, &info, WSTOPPED | __WALL | __WNOTHREAD) != 0) {
        tracee->is_gone = true;
        return 0;
    }
    tracee->id = info.si_pid;
    tracee->has_new_program |= info.si_status == STOP_EXEC;
    return info.si_status;
}

/* The signal that a stop holds back, or 0. */
static uintptr_t signal_of(int stop)
{
    return stop < SYSTEM_CALL_STOP ? (uintptr_t)stop : 0;
}

static void run_to_system_call(Tracee *tracee)
{
    for (int stop = 0; stop != SYSTEM_CALL_STOP && !tracee->is_gone; stop = await_stop(tracee))
        thread_request(tracee->id, PTRACE_SYSCALL, 0, signal_of(stop));
}

static void save_state(Tracee *tracee)
{
    get_registers(tracee, &tracee->registers);
    thread_request(tracee->id, PTRACE_GETSIGMASK, sizeof tracee->mask, (uintptr_t)&tracee->mask);
}

bool tracee_follow(Tracee *tracee, pid_t child)
{
    *tracee = (Tracee){.id = child};
    tracee_exclude(true);
    if (thread_request(tracee->id, PTRACE_SEIZE, 0, PTRACE_O_TRACEEXEC | PTRACE_O_TRACESYSGOOD))
        return true;
    tracee_exclude(false);
    return false;
}

void tracee_await_program(Tracee *tracee)
{
    for (int stop; (stop = await_stop(tracee)) != STOP_EXEC && !tracee->is_gone;)
        thread_request(tracee->id, PTRACE_CONT, 0, signal_of(stop));
    run_to_system_call(tracee);
    save_state(tracee);
}

bool tracee_attach(Tracee *tracee, const Guest *guest)
{
    if (!tracee_follow(tracee, guest->id))
        return false;
    tracee->system_call = space_stub(guest->space, stub_ordinary_call);
    thread_request(tracee->id, PTRACE_INTERRUPT, 0, 0);
    for (int stop; (stop = await_stop(tracee)) >> 8 != PTRACE_EVENT_STOP && !tracee->is_gone;)
        thread_request(tracee->id, PTRACE_CONT, 0, signal_of(stop));
    save_state(tracee);
    return true;
}

void tracee_detach(const Tracee *tracee)
{
    set_registers(tracee, &tracee->registers);
    thread_set_blocked(tracee->id, tracee->mask);
    thread_request(tracee->id, PTRACE_DETACH, 0, 0);
    tracee_exclude(false);
}

int64_t tracee_call(Tracee *tracee, const uint64_t call[CALL_WORDS])
{
    const bool had_new_program = tracee->has_new_program;
    Registers r = tracee->registers;

    r.rip = tracee->system_call;
    r.system_call = -1; /* so that no earlier call is restarted */
    r.rax = call[0];
    r.rdi = call[1];
    r.rsi = call[2];
    r.rdx = call[3];
    r.r10 = call[4];
    r.r8 = call[5];
    r.r9 = call[6];
    set_registers(tracee, &r);
    run_to_system_call(tracee); /* its entry */
    run_to_system_call(tracee);
    if (tracee->has_new_program != had_new_program)
        save_state(tracee);
    return get_registers(tracee, &r) ? (int64_t)r.rax : -ESRCH;
}

bool tracee_step(Tracee *tracee, Guest *guest)
{
    Context *context = guest->context;
    Registers r = tracee->registers;
    uint64_t *const general[REGISTER_COUNT] = {&r.rax, &r.rcx, &r.rdx, &r.rbx, &r.rsp, &r.rbp,
                                               &r.rsi, &r.rdi, &r.r8,  &r.r9,  &r.r10, &r.r11,
                                               &r.r12, &r.r13, &r.r14, &r.r15};
    int stop = 0;

    for (size_t i = 0; i < REGISTER_COUNT; i++)
        *general[i] = context->registers[i];
    r.rip = context->pc;
    r.flags = context->flags;
    r.system_call = -1;
    r.gs_base = guest->segments[SEGMENT_GS];
    set_registers(tracee, &r);
    /* The kernel answers a fault that is blocked by removing its handler. */
    thread_set_blocked(tracee->id, ~(uint64_t)FAULTS);
    do {
        thread_request(tracee->id, PTRACE_SINGLESTEP, 0, signal_of(stop));
        stop = await_stop(tracee);
    } while (stop == SIGSTOP || stop >> 8 == PTRACE_EVENT_STOP);
    if (stop != SIGTRAP || !get_registers(tracee, &r) || r.cs != tracee->registers.cs)
        return false;
    for (size_t i = 0; i < REGISTER_COUNT; i++)
        context->registers[i] = *general[i];
    context->pc = r.rip;
    context->flags = r.flags;
    guest->segments[SEGMENT_GS] = r.gs_base;
    guest->segments[SEGMENT_FS] = tracee->registers.fs_base = r.fs_base;
    return true;
}
