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

long thread_request(const Thread *thread, unsigned request, uintptr_t address, uintptr_t data)
{
    return ptrace(request, thread->id, address, data);
}

bool thread_get_registers(const Thread *thread, Registers *registers)
{
    struct iovec buffer = {registers, sizeof *registers};

    return thread_request(thread, PTRACE_GETREGSET, NT_PRSTATUS, (uintptr_t)&buffer) == 0 &&
           buffer.iov_len == sizeof *registers;
}

bool thread_set_registers(const Thread *thread, const Registers *registers)
{
    struct iovec buffer = {(void *)registers, sizeof *registers};

    return thread_request(thread, PTRACE_SETREGSET, NT_PRSTATUS, (uintptr_t)&buffer) == 0;
}

static bool set_debug_register(const Thread *thread, unsigned number, uint64_t value)
{
    return thread_request(thread, PTRACE_POKEUSER, DEBUG_REGISTERS + number * sizeof value,
                          value) == 0;
}

bool thread_set_breakpoint(Thread *thread, Breakpoint which, uint64_t address)
{
    const unsigned enable = 1U << 2 * which;

    if (address != 0 && !set_debug_register(thread, which, address))
        return false;
    thread->breakpoints =
        address != 0 ? thread->breakpoints | enable : thread->breakpoints & ~enable;
    return set_debug_register(thread, DEBUG_CONTROL, thread->breakpoints);
}

/* Leaves the text empty if the thread is gone. */
static void read_proc(const Thread *thread, const char *name, char *text, size_t size)
{
    snprintf(text, size, "/proc/%d/task/%d/%s", thread->id, thread->id, name);

    const int fd = open(text, O_RDONLY);
    const ssize_t length = fd < 0 ? 0 : read(fd, text, size - 1);

    text[length > 0 ? length : 0] = '\0';
    if (fd >= 0)
        close(fd);
}

ThreadStatus thread_status(const Thread *thread)
{
    enum { STATE_FIELD = 3, IGNORED_FIELD = 33 }; /* proc(5) numbers them */
    char text[1024];
    ThreadStatus status = {0};

    read_proc(thread, "stat", text, sizeof text);

    char *at = strrchr(text, ')'); /* the name before it may hold anything */

    if (at && at[1])
        status.state = at[2];
    for (int field = STATE_FIELD; at && field <= IGNORED_FIELD; field++)
        at = strchr(at + 1, ' ');
    if (at) {
        status.ignored_signals = strtoull(at, &at, 10);
        status.caught_signals = strtoull(at, NULL, 10);
    }
    return status;
}

ThreadTimes thread_times(const Thread *thread)
{
    char text[128], *rest;

    read_proc(thread, "schedstat", text, sizeof text);

    const double on_cpu = strtod(text, &rest);

    return (ThreadTimes){on_cpu / 1e9, strtod(rest, NULL) / 1e9};
}
