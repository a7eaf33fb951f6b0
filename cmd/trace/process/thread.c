#include "thread.h"

#include <elf.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/uio.h>
#include <unistd.h>

/* Where struct user has the debug registers, and which of them enables the others. */
enum { DEBUG_REGISTERS = 848, DEBUG_CONTROL = 7 };

bool thread_request(pid_t id, unsigned request, uintptr_t address, uintptr_t data)
{
    return ptrace(request, id, address, data) == 0;
}

void thread_set_blocked(pid_t id, uint64_t signals)
{
    thread_request(id, PTRACE_SETSIGMASK, sizeof signals, (uintptr_t)&signals);
}

bool thread_get_registers(const Thread *thread, Registers *registers)
{
    struct iovec buffer = {registers, sizeof *registers};

    return thread_request(thread->id, PTRACE_GETREGSET, NT_PRSTATUS, (uintptr_t)&buffer) &&
           buffer.iov_len == sizeof *registers;
}

bool thread_set_registers(const Thread *thread, const Registers *registers)
{
    struct iovec buffer = {(void *)registers, sizeof *registers};

    return thread_request(thread->id, PTRACE_SETREGSET, NT_PRSTATUS, (uintptr_t)&buffer);
}

uint64_t thread_peek(const Thread *thread, uint64_t address)
{
    return (uint64_t)ptrace(PTRACE_PEEKDATA, thread->id, address, NULL);
}

static bool set_debug_register(const Thread *thread, unsigned number, uint64_t value)
{
    return thread_request(thread->id, PTRACE_POKEUSER, DEBUG_REGISTERS + number * sizeof value,
                          value);
}

bool thread_set_breakpoint(Thread *thread, uint64_t address)
{
    if (address != 0 && !set_debug_register(thread, 0, address))
        return false;
    thread->has_breakpoint = address != 0;
    return set_debug_register(thread, DEBUG_CONTROL, thread->has_breakpoint);
}

int thread_open(pid_t id, const char *name, int flags)
{
    char path[64];

    snprintf(path, sizeof path, "/proc/%d/task/%d/%s", id, id, name);
    return open(path, flags | O_CLOEXEC);
}

bool thread_read(pid_t id, const char *name, char *text, size_t size)
{
    const int fd = thread_open(id, name, O_RDONLY);
    const ssize_t length = fd >= 0 ? read(fd, text, size - 1) : 0;

    text[length > 0 ? length : 0] = '\0';
    if (fd >= 0)
        close(fd);
    return length > 0;
}

char thread_state(const Thread *thread)
{
    char text[128];

    thread_read(thread->id, "stat", text, sizeof text);

    const char *at = strrchr(text, ')'); /* the name before it may hold anything */

    return (char)(at && at[1] ? at[2] : '\0');
}

static uint64_t signals_after(const char *status, const char *label)
{
    const char *at = strstr(status, label);

    return at ? strtoull(at + strlen(label), NULL, 16) : 0;
}

/* The file `stat` would be quicker, but it lacks the real-time signals. */
ThreadSignals thread_signals(const Thread *thread)
{
    char text[1 << 14];

    thread_read(thread->id, "status", text, sizeof text);
    return (ThreadSignals){signals_after(text, "\nSigPnd:"), signals_after(text, "\nShdPnd:"),
                           signals_after(text, "\nSigBlk:"), signals_after(text, "\nSigIgn:"),
                           signals_after(text, "\nSigCgt:")};
}

uint64_t signals_ignored(const ThreadSignals *signals)
{
    const uint64_t by_default =
        signal_bit(SIGCHLD) | signal_bit(SIGCONT) | signal_bit(SIGURG) | signal_bit(SIGWINCH);

    return signals->ignored | (by_default & ~signals->caught);
}

bool thread_times(const Thread *thread, ThreadTimes *times)
{
    char text[128], *rest;

    if (!thread_read(thread->id, "schedstat", text, sizeof text))
        return false;
    times->on_cpu = (double)strtoull(text, &rest, 10) / 1e9;
    times->waiting_for_cpu = (double)strtoull(rest, &rest, 10) / 1e9;
    times->turns = strtoull(rest, NULL, 10);
    return true;
}
