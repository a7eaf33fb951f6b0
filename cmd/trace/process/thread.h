/* One thread of an x86-64 process: what ptrace(2) does to it, and what /proc says of it. */
#ifndef TRACE_THREAD_H
#define TRACE_THREAD_H

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

enum { SYSTEM_CALL_STOP = SIGTRAP | 0x80, SYSCALL_SIZE = 2, TRAP_FLAG = 1 << 8, PAGE = 4096 };
enum { SUBNORMAL_FLAG = 1 << 1 }; /* of MXCSR: an operand has been subnormal */

/* The kernel's user_regs_struct, spelt out so that trace builds on any host. */
typedef struct {
    uint64_t r15, r14, r13, r12, rbp, rbx, r11, r10, r9, r8, rax, rcx, rdx, rsi, rdi;
    int64_t system_call; /* its number, if the thread stopped on its way out of one; else -1 */
    uint64_t rip, cs, flags, rsp, ss, fs_base, gs_base, ds, es, fs, gs;
} Registers;

/* So far. A wait counts once it is over, and the time on a CPU lags by a tick while it runs. */
typedef struct {
    double on_cpu, waiting_for_cpu; /* seconds */
    uint64_t turns;                 /* how often it has been given a CPU */
} ThreadTimes;

/* The rest of a system call that we cut short: see interruption.h. */
typedef struct {
    enum { REST_NONE, REST_AHEAD, REST_RUNNING } stage;
    Registers result; /* as the program will get them if no more comes of it */
    double deadline;  /* when its timeout ends, or 0 */
} Rest;

typedef struct {
    pid_t id, process;
    unsigned long program; /* changes at each exec, and no two processes have the same */
    bool is_attached;
    bool is_interrupted; /* it has been asked to stop, and has not yet */
    bool is_stepped;
    bool shares_signals; /* it has been attached together with another of its process */
    bool has_breakpoint; /* then it runs to that, and takes no single step */
    Rest rest;

    /* As the census last saw it. */
    ThreadTimes times;
    unsigned long sightings;
    bool is_running, has_children;
    double asleep_since;
    uint64_t turns_asleep; /* of that sleep */

    /* For its samples. */
    double accounted; /* the CPU seconds that have been given to some place */
    ThreadTimes at_stop, when_asked;
    double asked_at;
    double last_gap; /* between the ticks before its last sample; 0 if it has none */
    uint32_t last_place;
} Thread;

/* Bit 0 is signal 1. */
typedef struct {
    uint64_t pending, pending_for_all, blocked, ignored, caught;
} ThreadSignals;

static inline uint64_t signal_bit(int signal)
{
    return UINT64_C(1) << (signal - 1);
}

/* ptrace(2) with numbers for arguments. False with errno. */
bool thread_request(pid_t id, unsigned request, uintptr_t address, uintptr_t data);
void thread_set_blocked(pid_t id, uint64_t signals);

/* These need the thread to be stopped. They fail if it has been killed, or runs 32-bit code. */
bool thread_get_registers(const Thread *thread, Registers *registers);
bool thread_set_registers(const Thread *thread, const Registers *registers);
uint64_t thread_peek(const Thread *thread, uint64_t address);
/* Address 0 clears it. A debug register changes no code, and no other thread sees it. */
bool thread_set_breakpoint(Thread *thread, uint64_t address);

/* A file of its folder in /proc, or -1 with errno. */
int thread_open(pid_t id, const char *name, int flags);
/* The start of such a file. False, with an empty text, if the thread is gone. */
bool thread_read(pid_t id, const char *name, char *text, size_t size);
/* R if it runs or waits for a CPU; 0 if it is gone. */
char thread_state(const Thread *thread);
ThreadSignals thread_signals(const Thread *thread);
/* Those that would be dropped if it were not traced. */
uint64_t signals_ignored(const ThreadSignals *signals);
/* False if it is gone. */
bool thread_times(const Thread *thread, ThreadTimes *times);

#endif
