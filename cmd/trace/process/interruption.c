#include "interruption.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

/* x86-64's numbers. */
enum { READ = 0, WRITE = 1, CLOSE = 3, SENDTO = 44, RECVFROM = 45, GETRANDOM = 318 };
enum { WAIT_FOR_ALL = 0x100, PEEK = 2, SYSCALL_SIZE = 2, MEMORY_DEVICES = 1 };

/* The kernel's own code for: restart the call unless a signal handler runs, and else give EINTR. */
enum { ERESTARTNOHAND = 514 };

/* Whether the call gives less than was asked for only because of a signal or an error. */
static bool transfers_all(const Thread *thread, const Registers *registers)
{
    char path[64];
    struct stat file;

    if (registers->system_call == RECVFROM)
        return (registers->r10 & (WAIT_FOR_ALL | PEEK)) == WAIT_FOR_ALL;
    if (registers->system_call != READ && registers->system_call != WRITE)
        return registers->system_call == SENDTO || registers->system_call == GETRANDOM;
    snprintf(path, sizeof path, "/proc/%d/fd/%d", thread->id, (int)registers->rdi);
    if (stat(path, &file) != 0)
        return false;
    if (registers->system_call == WRITE)
        return !S_ISREG(file.st_mode); /* no signal cuts those short */
    return S_ISCHR(file.st_mode) && major(file.st_rdev) == MEMORY_DEVICES; /* zero, urandom */
}

void interruption_hide(Thread *thread)
{
    Registers registers;

    if (!thread_get_registers(thread, &registers) || registers.system_call < 0)
        return;

    const int64_t result = (int64_t)registers.rax;
    uint64_t *buffer = registers.system_call == GETRANDOM ? &registers.rdi : &registers.rsi;
    uint64_t *size = registers.system_call == GETRANDOM ? &registers.rsi : &registers.rdx;

    if (result == -EINTR && registers.system_call != CLOSE) {
        registers.rax = (uint64_t)-ERESTARTNOHAND;
        thread_set_registers(thread, &registers);
    } else if (result > 0 && registers.rax < *size && transfers_all(thread, &registers)) {
        thread->cut_short = registers;
        *buffer += registers.rax;
        *size -= registers.rax;
        registers.rax = (uint64_t)registers.system_call;
        registers.system_call = -1;
        registers.rip -= SYSCALL_SIZE;
        if (thread_set_registers(thread, &registers))
            thread->finishing = BEFORE_FINISHING;
    }
}

/* If a signal comes before the call, the short count stands, as it would have without us. */
void interruption_go_on(Thread *thread, bool at_system_call)
{
    Registers registers;

    if (at_system_call && thread->finishing == BEFORE_FINISHING) {
        thread->finishing = FINISHING;
        return;
    }
    if (at_system_call && thread_get_registers(thread, &registers) && (int64_t)registers.rax > 0)
        thread->cut_short.rax += registers.rax;
    thread_set_registers(thread, &thread->cut_short);
    thread->finishing = NOT_FINISHING;
}
