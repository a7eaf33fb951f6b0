/*
 * The length of the run is not known in advance, so both costs are spread over its logarithm: the
 * interval between samples grows with the time so far, and each tenfold of it unlocks a smaller
 * part of the budget for steps. A sample weighs the CPU time that its thread used since the last.
 */
#include "profile.h"

#include "cmd/trace/process/stepper.h"

#include <math.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

enum { CATCH_UP_SAMPLES = 4 };
enum { BURST_LEAST = 600, BURST_USUAL = 1500, BURST_MOST = 8000, STEPS_PER_BRANCH = 24 };
enum { LEAST_TRIPS = 3, PATTERN_TRIPS = 32 };

static const double least_interval = 250e-6, interval_per_second = 1 / 2000.0;
static const double stop_seconds = 30e-6; /* what a stop costs beyond our own work on it */
static const double least_progress =
    40e-6;                              /* of CPU time, by which a thread has left a stop behind */
static const double longest_wait = 0.1; /* for a step; a longer one is a stop or a long REP */

typedef struct {
    Tracer *tracer;
    Recording *recording;
    Stepper stepper;
    size_t branches;    /* in this burst */
    bool seeks_pattern; /* it may pass the usual length to show patterns */
    double budget, start;
    double stepping, stopping; /* the delay so far */
    double interval, last_tick, next_tick;
    double burst_start; /* on the CPU clock of its thread */
    unsigned short random[3];
} Profiler;

static double run_seconds(const Profiler *profiler)
{
    return fmax(seconds_now() - profiler->start - profiler->stepping, 0);
}

/* Only running threads are stopped, which keeps us out of most system calls. */
static void tick(Profiler *profiler)
{
    const Tracer *tracer = profiler->tracer;
    const double before = seconds_now();
    double running = 0;
    bool is_awake = profiler->stepper.thread != NULL;

    for (size_t i = 0; i < tracer->nthreads; i++) {
        Thread *thread = tracer->threads[i];
        const int state = thread->is_stepped ? 't' : thread_status(thread).state;

        if (state == 'R' && !thread->is_interrupted) {
            thread->asked_at = before;
            thread->waited = thread_times(thread).waiting_for_cpu;
            tracer_interrupt(thread);
            running++;
        }
        is_awake |= state == 'R' || (state == 't' && !thread->is_group_stopped);
    }
    if (!is_awake)
        profiler->recording->asleep += before - profiler->last_tick;

    /* It varies, so that it cannot keep time with the program. */
    const double now = seconds_now();
    const double interval = fmax(fmax(least_interval, 10 * (now - before)),
                                 run_seconds(profiler) * interval_per_second * fmax(running, 1));

    profiler->interval = interval;
    profiler->last_tick = before;
    profiler->next_tick = now + interval * (0.5 + erand48(profiler->random));
}

/* Part of what is unlocked is kept for code that no burst has seen. */
static bool wants_burst(const Profiler *profiler, const Instruction *at)
{
    const double age = log1p(run_seconds(profiler) / 0.01);
    const double unlocked = 0.9 * profiler->budget * age / (age + 2.5);
    const double spent = profiler->stepping + profiler->stopping;

    if (at->bursts < 2)
        return spent < unlocked;
    return spent < unlocked * 0.7 && at->bursts < 4 + 2 * sqrt(at->samples);
}

/* A burst is long enough once it has repeated itself often enough to show the patterns of its
 * branches. One with few branches may pass the usual length to repeat itself at all, since a loop
 * of unrolled code can have thousands of instructions. */
static bool burst_goes_on(const Profiler *profiler)
{
    const Recording *recording = profiler->recording;
    const Burst *burst = &recording->bursts[recording->nbursts - 1];
    const size_t length = burst->end - burst->first, distinct = profiler->stepper.distinct;
    const bool is_long =
        profiler->branches * STEPS_PER_BRANCH < length || recording->nbursts % 8 == 0;

    if (stepper_next(&profiler->stepper)->is_system_call || profiler->tracer->is_releasing ||
        length >= BURST_MOST)
        return false;
    if (length < BURST_USUAL || profiler->seeks_pattern)
        return length < BURST_LEAST || length < PATTERN_TRIPS * distinct;
    return is_long && length < LEAST_TRIPS * distinct;
}

static void end_burst(Profiler *profiler)
{
    Thread *thread = profiler->stepper.thread;

    thread->accounted += fmax(thread_times(thread).on_cpu - profiler->burst_start, 0);
    stepper_stop(&profiler->stepper);
    profiler->last_tick = seconds_now();
}

static void step_or_end(Profiler *profiler)
{
    if (!burst_goes_on(profiler) || !stepper_prepare(&profiler->stepper))
        end_burst(profiler);
}

static void go_on_with_burst(Profiler *profiler, const Event *event)
{
    Stepper *stepper = &profiler->stepper;
    const Instruction last = *stepper_next(stepper);
    const uint64_t after = stepper->registers.rip + last.size;

    if (event->kind == EVENT_TRAP && stepper_advance(stepper, event)) {
        const bool jumps = last.flow != FLOW_NEXT && last.flow != FLOW_NOP;

        profiler->branches += jumps;
        /* The kernel moves a thread that is stopped in a restartable sequence or a transaction. */
        if (jumps || stepper->registers.rip == after)
            step_or_end(profiler);
        else
            end_burst(profiler);
    } else if (event->kind != EVENT_INTERRUPT && !event->is_group_stop) {
        end_burst(profiler);
    }
}

/* Takes a part of the thread's CPU time that no place has yet. After a gap between samples, which
 * a busy machine causes, several of them share it. */
static double take_seconds(Thread *thread, double on_cpu, double usual)
{
    const double owed = fmax(on_cpu - thread->accounted, 0);
    const double taken = fmin(owed, fmax(usual, owed / CATCH_UP_SAMPLES));

    thread->accounted += taken;
    return taken;
}

/* A thread that was waiting for a CPU before we looked is likely to be where it last slept, stopped
 * or woke another, which says nothing of where its time goes. */
static bool was_running(const Thread *thread, ThreadTimes times)
{
    return times.on_cpu - thread->cpu_at_stop > least_progress &&
           times.waiting_for_cpu - thread->waited <= seconds_now() - thread->asked_at;
}

static void take_sample(Profiler *profiler, Thread *thread)
{
    enum { RESUME_FLAG = 1 << 16 }; /* a fault sets it, and so does an interrupted REP */
    Recording *recording = profiler->recording;
    CodeReader *code = profiler->stepper.code;
    const ThreadTimes times = thread_times(thread);
    Registers registers;

    if (!was_running(thread, times))
        return;

    const double seconds = take_seconds(thread, times.on_cpu, 2 * profiler->interval);

    if (!thread_get_registers(thread, &registers)) {
        recording->unsampled += seconds;
        return;
    }
    if (registers.system_call >= 0) {
        recording->kernel += seconds;
        return;
    }
    code->mapped_program = 0;

    const uint32_t number = code_reader_next(code, thread, &registers).instruction;
    Instruction *at = &recording->instructions[number];

    if (registers.flags & RESUME_FLAG && !at->runs_whole) {
        recording->kernel += seconds;
        return;
    }
    at->seconds += seconds;
    at->samples++;
    /* A trap would take an ignored SIGTRAP back to its default. */
    if (profiler->stepper.thread || profiler->tracer->is_releasing || at->is_system_call ||
        !wants_burst(profiler, at) || thread_status(thread).ignored_signals >> (SIGTRAP - 1) & 1)
        return;
    profiler->branches = 0;
    profiler->seeks_pattern = at->bursts % 8 == 2; /* new code gets its paths first */
    profiler->burst_start = times.on_cpu;
    stepper_start(&profiler->stepper, thread, &registers);
    step_or_end(profiler);
}

static void handle(Profiler *profiler, const Event *event)
{
    Thread *thread = event->thread;

    if (thread == profiler->stepper.thread)
        go_on_with_burst(profiler, event);
    else if (event->kind == EVENT_INTERRUPT && !profiler->tracer->is_releasing)
        take_sample(profiler, thread);
    else if (event->kind == EVENT_STARTED || event->kind == EVENT_FINISHED)
        profiler->recording->kernel += take_seconds(thread, thread_times(thread).on_cpu, INFINITY);
    else if (event->kind == EVENT_ENDING)
        profiler->recording->unsampled +=
            take_seconds(thread, thread_times(thread).on_cpu, INFINITY);
    if (!thread->is_stepped)
        thread->cpu_at_stop = thread_times(thread).on_cpu;
}

void profile_run(Tracer *tracer, CodeReader *code, double budget)
{
    const double start = seconds_now();
    Profiler profiler = {tracer,
                         code->recording,
                         {.code = code},
                         .budget = budget,
                         .start = start,
                         .last_tick = start,
                         .next_tick = start + least_interval};

    if (access("/proc/self/schedstat", R_OK) != 0)
        fail_at(NOWHERE, "samples need /proc/PID/schedstat, which this kernel lacks");
    prctl(PR_SET_TIMERSLACK, 1); /* or the kernel would wake us with the program's own timers */
    for (double now = start; !tracer_is_done(tracer);) {
        const bool was_stepping = profiler.stepper.thread != NULL;
        const double before = now;
        const Event event =
            tracer_wait(tracer, tracer->is_releasing ? 1 : profiler.next_tick - now);
        const double stopped = seconds_now();

        if (event.thread)
            handle(&profiler, &event);
        tracer_resume(tracer, &event);
        now = seconds_now();
        if (was_stepping)
            profiler.stepping += fmin(now - before, longest_wait);
        else if (event.thread)
            profiler.stopping += fmin(now - stopped, longest_wait) + stop_seconds;
        if (!tracer->is_releasing && profiler.stepping + profiler.stopping > 0.9 * budget) {
            warn_at(NOWHERE,
                    "tracing has cost %.1f s, so the run is not seen after its first %.1f s",
                    profiler.stepping + profiler.stopping, now - start);
            code->recording->is_partial = true;
            tracer_release(tracer);
        }
        if (!tracer->is_releasing && now >= profiler.next_tick)
            tick(&profiler);
    }
}
