#include "burst.h"

#include <elf.h>
#include <sys/ptrace.h>
#include <sys/uio.h>

enum { BURST_LEAST = 600, BURST_USUAL = 1500, BURST_MOST = 8000, STEPS_PER_BRANCH = 24 };
enum { TELLING_STEPS = 16, LEAST_TRIPS = 3, PATTERN_TRIPS = 32 };
enum { FXSAVE_WORDS = 128, MXCSR = 6 }; /* in the words that FXSAVE writes */

/* CPU seconds that are more than a step costs. */
static const double long_step = 200e-6;

static Instruction *next_of(const Stepping *burst)
{
    return &burst->code->recording->instructions[burst->next.instruction];
}

/* Returns what it was. */
static bool set_subnormal_flag(const Thread *thread, bool value)
{
    uint32_t words[FXSAVE_WORDS] = {0};
    struct iovec buffer = {words, sizeof words};

    if (!thread_request(thread->id, PTRACE_GETREGSET, NT_PRFPREG, (uintptr_t)&buffer) ||
        !(words[MXCSR] & SUBNORMAL_FLAG) == !value)
        return value;
    words[MXCSR] ^= SUBNORMAL_FLAG;
    thread_request(thread->id, PTRACE_SETREGSET, NT_PRFPREG, (uintptr_t)&buffer);
    return !value;
}

static double on_cpu(const Thread *thread)
{
    ThreadTimes times = {0};

    thread_times(thread, &times);
    return times.on_cpu;
}

/* A burst is long enough once it has repeated itself often enough to show the patterns of its
 * branches. One with few branches may pass the usual length to repeat itself at all, since a loop
 * of unrolled code can have thousands of instructions. */
static bool is_long_enough(const Stepping *burst)
{
    const Recording *recording = burst->code->recording;
    const size_t length = recording->nexecuted - recording->bursts[recording->nbursts - 1].first;
    const bool may_be_long =
        burst->branches * STEPS_PER_BRANCH < length || recording->nbursts % 8 == 0;

    if (length >= BURST_MOST)
        return true;
    if (length < BURST_USUAL || burst->seeks_pattern)
        return length >= BURST_LEAST && length >= PATTERN_TRIPS * burst->distinct;
    return !may_be_long || length >= LEAST_TRIPS * burst->distinct;
}

static bool prepare_step(Stepping *burst)
{
    const Instruction *next = next_of(burst);

    if (burst->must_end || next->is_system_call || next->flow == FLOW_TRAP ||
        (next->sees_mxcsr && burst->had_subnormal) || is_long_enough(burst))
        return false;
    if (!next->runs_whole)
        return true;
    burst->on_cpu = on_cpu(burst->thread);
    return thread_set_breakpoint(burst->thread, burst->address + next->size);
}

static void clear_breakpoint(Thread *thread)
{
    if (thread->has_breakpoint)
        thread_set_breakpoint(thread, 0);
}

static void end(Stepping *burst)
{
    Thread *thread = burst->thread;
    Recording *recording = burst->code->recording;
    Burst *steps = &recording->bursts[recording->nbursts - 1];

    /* A few steps for which the time ran out would pass for a whole stretch of code. */
    if (burst->must_end && steps->end - steps->first < TELLING_STEPS)
        steps->end = recording->nexecuted = steps->first;
    clear_breakpoint(thread);
    thread_set_blocked(thread->id, burst->blocked);
    if (burst->had_subnormal)
        set_subnormal_flag(thread, true);
    thread->is_stepped = false;
    burst->thread = NULL;
}

/* The kernel answers a trap that is blocked or ignored by taking the signal back to its default.
 * Signals that the program ignores wait, and so does the one with which Go preempts every 10 ms. */
void burst_start(Stepping *burst, Thread *thread, const Registers *registers, Executed next)
{
    const ThreadSignals signals = thread_signals(thread);
    const uint64_t trap = signal_bit(SIGTRAP);

    if ((signals.ignored | signals.pending | signals.pending_for_all) & trap ||
        registers->flags & TRAP_FLAG)
        return;
    *burst = (Stepping){burst->code, thread, .address = registers->rip, .next = next};
    burst->seeks_pattern = next_of(burst)->bursts % 8 == 2; /* new code gets its paths first */
    burst->blocked = signals.blocked;
    burst->had_subnormal = set_subnormal_flag(thread, false);
    thread_set_blocked(thread->id,
                       (signals.blocked | signals_ignored(&signals) | signal_bit(SIGURG)) & ~trap);
    thread->is_stepped = true;
    recording_start_burst(burst->code->recording, thread->id);
    if (!prepare_step(burst))
        end(burst);
}

/* Returns whether the thread went on to where the instruction leads. The kernel moves one that is
 * stopped in a restartable sequence or a transaction. */
static bool record_step(Stepping *burst)
{
    Instruction *done = next_of(burst);
    const bool jumps = done->flow != FLOW_NEXT && done->flow != FLOW_NOP;
    const uint64_t after = burst->address + done->size;
    const double seconds = done->runs_whole ? on_cpu(burst->thread) - burst->on_cpu : 0;
    Registers registers;

    clear_breakpoint(burst->thread);
    done->seconds += seconds > long_step ? seconds : 0;
    done->subnormals += burst->had_subnormal && set_subnormal_flag(burst->thread, false);
    burst->branches += jumps;
    burst->distinct += recording_add_step(burst->code->recording, burst->next);
    if (!thread_get_registers(burst->thread, &registers) || (!jumps && registers.rip != after))
        return false;
    burst->address = registers.rip;
    burst->next = code_reader_next(burst->code, burst->thread, &registers);
    return true;
}

void burst_go_on(Stepping *burst, const Stop *stop)
{
    if (stop->kind == STOP_TRAP && record_step(burst) && prepare_step(burst))
        return;
    /* Such a stop can come between a step and its trap, which must not be left to the program. */
    if ((stop->kind == STOP_GROUP || stop->kind == STOP_OTHER) &&
        thread_signals(burst->thread).pending & signal_bit(SIGTRAP))
        burst->must_end = true;
    else
        end(burst);
}
