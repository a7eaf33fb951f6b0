/* One traced thread of an x86-64 process: its registers, and what /proc says of it. */
#ifndef TRACE_THREAD_H
#define TRACE_THREAD_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* The kernel's user_regs_struct, spelt out so that trace builds on any host. */
typedef struct {
    uint64_t r15, r14, r13, r12, rbp, rbx, r11, r10, r9, r8, rax, rcx, rdx, rsi, rdi;
    int64_t system_call; /* its number, if the thread stopped on its way out of one; else -1 */
    uint64_t rip, cs, flags, rsp, ss, fs_base, gs_base, ds, es, fs, gs;
} Registers;

/* How a stopped thread is to go on. */
typedef enum { RUN, RUN_ONE_STEP, RUN_TO_SYSTEM_CALL } Pace;

/* What each debug register is for. */
typedef enum { BREAK_FUNCTION, BREAK_LOADER, BREAK_NEXT } Breakpoint;

typedef struct {
    pid_t id;
    unsigned long program; /* changes at each exec, and no two threads have the same */
    Pace pace;
    bool is_interrupted; /* it has been asked to stop, and has not yet */
    bool is_group_stopped;
    bool is_stepped;         /* a burst or a call is being recorded from it */
    unsigned breakpoints;    /* a bit for each that is set */
    double accounted;        /* the CPU seconds that have been given to some place */
    double cpu_at_stop;      /* the last one */
    double asked_at, waited; /* at the last request for a sample: the time, and its wait so far */
    /* While the rest of a system call runs that we cut short: see interruption.h. */
    enum { NOT_FINISHING, BEFORE_FINISHING, FINISHING } finishing;
    Registers cut_short;
} Thread;

typedef struct {
    char state;                               /* R if it runs or waits for a CPU; 0 if it is gone */
    uint64_t ignored_signals, caught_signals; /* bit 0 is signal 1 */
} ThreadStatus;

/* Seconds so far. A wait counts once it is over. */
typedef struct {
    double on_cpu, waiting_for_cpu;
} ThreadTimes;

/* ptrace(2) with numbers for arguments. */
long thread_request(const Thread *thread, unsigned request, uintptr_t address, uintptr_t data);

/* These need the thread to be stopped. They fail if it has been killed, or runs 32-bit code. */
bool thread_get_registers(const Thread *thread, Registers *registers);
bool thread_set_registers(const Thread *thread, const Registers *registers);
/* Address 0 clears it. A debug register changes no code, and no other thread sees it. */
bool thread_set_breakpoint(Thread *thread, Breakpoint which, uint64_t address);

ThreadStatus thread_status(const Thread *thread);
/* They are exact while it is stopped, and 0 if it is gone. */
ThreadTimes thread_times(const Thread *thread);

#endif
