/*
 * The length of the run is not known in advance, so both costs are spread over its logarithm: the
 * interval between samples grows with the time so far, and each tenfold of it unlocks a smaller
 * part of the budget for steps. Samples therefore go on to the end of any run.
 *
 * A sample weighs the CPU time that its thread used since the last. What threads use after their
 * last tick, and all the time of those that no tick sees, is known only as a sum. The threads that
 * were missed are most like those that few ticks saw, so the last samples of those get most of it.
 */
#include "burst.h"
#include "cmd/trace/options.h"
#include "cmd/trace/output.h"
#include "cmd/trace/table.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

/* Places that are no instruction. */
#define IN_KERNEL UINT32_MAX
#define UNSEEN (UINT32_MAX - 1)

enum { DEFAULT_BUDGET = 10 /* seconds */, CATCH_UP_SAMPLES = 4 };
enum { HOT_SAMPLES = 200 }; /* with fewer in all, a few samples on one spot may be chance */

static const double least_interval = 250e-6;
/* While the run grows e-fold, there are so many samples, or as many as this part of the budget
 * buys.
 */
static const double most_samples = 2000, sampling_part = 0.02;
static const double stop_seconds = 30e-6;   /* what a stop costs beyond our own work on it */
static const double least_progress = 40e-6; /* CPU time by which a thread has left a stop behind */
static const double long_turn = 500e-6;
static const double longest_wait = 0.1; /* for a step; a longer one is a stop or a long REP */
static const double start_up = 3e-3;    /* CPU seconds without a burst, so that it starts on time */
static const double hot_part = 0.02;    /* of the CPU time, in one spot */

typedef struct {
    Holder holder;
    Recording recording;
    CodeReader code;
    Stepping burst;
    Map unstepped; /* by spot: the seconds on code that no burst has seen, since the last one */
    double budget, start;
    double stepping, stopping, stops; /* the delay so far, and the number of those stops */
    double before_burst;              /* what `stepping` was then */
    double sampled;                   /* CPU seconds */
    double gap, last_tick, next_tick;
    double preempted_at; /* the last tick that is taken to have pushed a thread off its CPU */
    unsigned short random[3];
    const char *why_unseen;
} Profiler;

static double run_seconds(const Profiler *profiler)
{
    return fmax(seconds_now() - profiler->start - profiler->stepping, 0);
}

static void add_seconds(Recording *recording, uint32_t place, double seconds)
{
    if (place == IN_KERNEL)
        recording->kernel += seconds;
    else if (place == UNSEEN)
        recording->unseen += seconds;
    else
        recording->instructions[place].seconds += seconds;
}

/* Gives the place a part of the thread's CPU time that none has yet, and returns that. After a gap
 * between samples, which a busy machine causes, several of them share it. */
static double add_sample(Profiler *profiler, Thread *thread, uint32_t place, double on_cpu)
{
    const double owed = fmax(on_cpu - thread->accounted, 0);
    const double taken = fmin(owed, fmax(2 * profiler->gap, owed / CATCH_UP_SAMPLES));

    add_seconds(&profiler->recording, place, taken);
    thread->accounted += taken;
    thread->last_place = place;
    thread->last_gap = profiler->gap;
    profiler->sampled += taken;
    return taken;
}

/* Notes the thread's program, and returns 0 if it can be looked at, or else the place of its time.
 */
static uint32_t check_program(Profiler *profiler, Thread *thread)
{
    const int program = thread_open(thread->id, "exe", O_RDONLY);
    unsigned char start[EI_NIDENT] = {0};
    struct stat file = {0};

    if (program < 0 && errno != EACCES)
        return IN_KERNEL; /* it is exiting */
    if (program < 0) {
        profiler->why_unseen = "is set-user-ID or has turned off core dumps, which forbids ptrace";
        return UNSEEN;
    }
    const bool is_64 = read(program, start, sizeof start) == sizeof start &&
                       start[EI_CLASS] == ELFCLASS64 && fstat(program, &file) == 0;

    close(program);
    thread->program = (unsigned long)file.st_ino << 22 | (unsigned long)thread->process;
    if (!is_64)
        profiler->why_unseen = "is a 32-bit one";
    return is_64 ? 0 : UNSEEN;
}

/* Returns whether it is now on its way to a stop. */
static bool ask(Profiler *profiler, Thread *thread)
{
    if (!thread->is_running || thread->is_interrupted || thread->is_stepped ||
        thread->rest.stage != REST_NONE || thread->times.turns == thread->at_stop.turns)
        return false;

    uint32_t place = check_program(profiler, thread);

    thread->asked_at = profiler->last_tick;
    thread->when_asked = thread->times;
    if (place == 0 && holder_ask(&profiler->holder, thread))
        return true;
    if (place == 0 && (place = check_program(profiler, thread)) == 0) {
        profiler->why_unseen = "is under a debugger or another tracer";
        place = UNSEEN;
    }
    /* Only the last thread to exit has much to do, and the others are mostly seen waiting. */
    if (place == UNSEEN || thread->id == thread->process)
        add_sample(profiler, thread, place, thread->times.on_cpu);
    return false;
}

/* A young thread may be gone before the census is over. */
static void ask_if_young(void *profiler, Thread *thread)
{
    if (thread->at_stop.turns == 0 && thread->id != thread->process && !thread->has_children)
        ask(profiler, thread);
}

/* Only running threads are stopped, which keeps us out of most system calls. */
static void tick(Profiler *profiler)
{
    Census *census = &profiler->holder.census;
    const double before = seconds_now();
    double asked = 0;
    bool is_awake = false;

    profiler->gap = before - profiler->last_tick;
    profiler->last_tick = before;
    census_update(census, ask_if_young, profiler);
    holder_shield(&profiler->holder, profiler->burst.thread);

    const double census_seconds = fmin(seconds_now() - before, 20e-6 * (double)census->live.count);

    for (size_t i = 0; i < census->live.count; i++) {
        is_awake |= census->live.items[i]->is_running;
        asked += ask(profiler, census->live.items[i]);
    }
    for (size_t i = 0; i < census->live.count && !is_awake; i++)
        is_awake = thread_state(census->live.items[i]) == 'R'; /* woken, but yet to run */
    if (!is_awake)
        profiler->recording.asleep += profiler->gap;

    const double stop_cost = (profiler->stopping + stop_seconds) / (profiler->stops + 1);
    const double samples = fmin(most_samples, sampling_part * profiler->budget / stop_cost);
    const double interval = fmax(fmax(least_interval, 4 * census_seconds),
                                 run_seconds(profiler) * fmin(fmax(asked, 1) / samples, 0.02));

    /* It varies, so that it cannot keep time with the program. */
    profiler->next_tick = seconds_now() + interval * (0.5 + erand48(profiler->random));
}

/* The less `patience`, the sooner most of the budget is unlocked. */
static bool can_afford(const Profiler *profiler, double part, double patience)
{
    const double age = log1p(run_seconds(profiler) / 0.01);

    return profiler->stepping + profiler->stopping <
           part * profiler->budget * age / (age + patience);
}

/* Part of the budget is kept for code that no burst has seen, and more for a spot that has become
 * hot without one, as in a late phase of the program. */
static bool wants_burst(Profiler *profiler, const Instruction *at, double seconds)
{
    double *unstepped = spot_seconds(&profiler->unstepped, at);

    *unstepped += at->bursts == 0 ? seconds : 0;
    if (profiler->burst.thread || at->is_system_call || profiler->sampled < start_up)
        return false;
    if (at->bursts >= 2)
        return can_afford(profiler, 0.63, 2.5) && at->bursts < 4 + 2 * sqrt(at->samples);

    const double heat = *unstepped / (profiler->sampled + HOT_SAMPLES * profiler->gap);

    if (!can_afford(profiler, 0.9, heat < hot_part ? 2.5 : 2.5 * hot_part / heat))
        return false;
    *unstepped = 0;
    return true;
}

/* A thread that had to wait for a CPU is where it last stopped, slept or woke another, which says
 * nothing of where its time goes. But each tick may take the CPU from one, and long turns are ended
 * by the clock. */
static bool is_fair(Profiler *profiler, const Thread *thread, const ThreadTimes *times)
{
    const double ran = times->on_cpu - thread->at_stop.on_cpu;
    const double waited = times->waiting_for_cpu - thread->when_asked.waiting_for_cpu;
    const uint64_t turns = thread->when_asked.turns - thread->at_stop.turns;

    if (ran < least_progress)
        return false;
    if (waited == 0 || ran > long_turn * (double)turns)
        return true;
    if (thread->asked_at <= profiler->preempted_at ||
        waited > seconds_now() - thread->asked_at + stop_seconds)
        return false;
    profiler->preempted_at = thread->asked_at;
    return true;
}

static void take_sample(Profiler *profiler, Thread *thread, const ThreadTimes *times)
{
    enum { RESUME_FLAG = 1 << 16 }; /* a fault sets it, and so does an interrupted REP */
    Registers registers;

    if (!thread_get_registers(thread, &registers) || !is_fair(profiler, thread, times))
        return;
    if (registers.system_call >= 0) {
        add_sample(profiler, thread, IN_KERNEL, times->on_cpu);
        return;
    }
    profiler->code.mapped_program = 0;

    const Executed next = code_reader_next(&profiler->code, thread, &registers);
    Instruction *at = &profiler->recording.instructions[next.instruction];

    if (registers.flags & RESUME_FLAG && !at->runs_whole) {
        add_sample(profiler, thread, IN_KERNEL, times->on_cpu);
        return;
    }
    at->samples++;
    if (wants_burst(profiler, at, add_sample(profiler, thread, next.instruction, times->on_cpu)))
        burst_start(&profiler->burst, thread, &registers, next);
}

static void handle(Profiler *profiler, const Stop *stop)
{
    Thread *thread = stop->thread;
    const bool was_stepped = thread == profiler->burst.thread;
    ThreadTimes times = thread->times;

    if (was_stepped)
        burst_go_on(&profiler->burst, stop);
    if (thread->is_stepped)
        return;
    thread_times(thread, &times);
    if (was_stepped) {
        thread->accounted += fmax(times.on_cpu - thread->at_stop.on_cpu, 0);
    } else if (stop->kind == STOP_ASKED) {
        take_sample(profiler, thread, &times);
    } else if (stop->kind == STOP_CALL) {
        add_sample(profiler, thread, IN_KERNEL, times.on_cpu);
    }
    thread->at_stop = times;
}

static void follow_one_stop(Profiler *profiler, double seconds)
{
    const bool was_stepping = profiler->burst.thread != NULL;
    const double before = seconds_now();
    const Stop stop = holder_wait(&profiler->holder, seconds);
    const double stopped = seconds_now();

    if (stop.thread)
        handle(profiler, &stop);
    holder_resume(&profiler->holder, &stop);
    if (profiler->burst.thread && !profiler->burst.thread->is_stepped)
        profiler->burst.thread = NULL; /* the census has found it gone */
    if (!was_stepping)
        profiler->before_burst = profiler->stepping;
    if (was_stepping) {
        profiler->stepping += fmin(seconds_now() - before, longest_wait);
    } else if (stop.kind == STOP_ASKED) {
        profiler->stopping += fmin(seconds_now() - stopped, 10 * stop_seconds) + stop_seconds;
        profiler->stops++;
    }
}

/* On a busy machine one burst could take all the time. */
static bool is_too_dear(const Profiler *profiler)
{
    return profiler->stepping + profiler->stopping > 0.9 * profiler->budget ||
           profiler->stepping - profiler->before_burst > 0.25 * profiler->budget;
}

static void follow(Profiler *profiler)
{
    const Command *command = &profiler->holder.command;

    prctl(PR_SET_TIMERSLACK, 1); /* or the kernel would wake us with the program's own timers */
    setpriority(PRIO_PROCESS, 0, -20); /* if we may: many threads would leave us few ticks */
    profiler->start = profiler->last_tick = seconds_now();
    profiler->next_tick = profiler->start + least_interval;
    while (!command->has_ended && !command->is_abandoned) {
        if (seconds_now() >= profiler->next_tick)
            tick(profiler);
        follow_one_stop(profiler, profiler->next_tick - seconds_now());
        profiler->burst.must_end |= is_too_dear(profiler);
    }
    while (holder_is_busy(&profiler->holder)) {
        profiler->burst.must_end = true;
        follow_one_stop(profiler, 0.01);
    }
    census_update(&profiler->holder.census, NULL, NULL);
}

static double seconds_of(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

static void settle(Recording *recording, const Threads *threads)
{
    for (size_t i = 0; i < threads->count; i++) {
        Thread *thread = threads->items[i];

        if (thread->last_gap > 0 && thread->times.on_cpu > thread->accounted) {
            add_seconds(recording, thread->last_place, thread->times.on_cpu - thread->accounted);
            thread->accounted = thread->times.on_cpu;
        }
    }
}

static double claim_of(const Thread *thread)
{
    return thread->last_gap / (double)thread->sightings;
}

/* The kernel's sum is of the processes that have ended, if their parents waited for them. */
static void share_what_is_left(Recording *recording, const Census *census)
{
    Thread *const *ended = census->ended.items;
    struct rusage usage;
    double claims[2] = {0}; /* of those last seen in their own code, and in the kernel */

    settle(recording, &census->live);
    settle(recording, &census->ended);
    getrusage(RUSAGE_CHILDREN, &usage);

    double left = seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime);

    for (size_t i = 0; i < census->ended.count; i++) {
        left -= ended[i]->accounted;
        claims[ended[i]->last_place == IN_KERNEL] += claim_of(ended[i]);
    }
    if (left <= 0)
        return;

    /* On a busy machine, one sample after a long gap could claim it all for the kernel. */
    const double in_kernel = claims[0] == 0
                                 ? left /* it did little but start and exit */
                                 : fmin(left * claims[1] / (claims[0] + claims[1]),
                                        fmax(seconds_of(usage.ru_stime) - recording->kernel, 0));

    recording->kernel += in_kernel;
    for (size_t i = 0; i < census->ended.count; i++)
        if (ended[i]->last_gap > 0 && ended[i]->last_place != IN_KERNEL)
            add_seconds(recording, ended[i]->last_place,
                        (left - in_kernel) * claim_of(ended[i]) / claims[0]);
}

static void report_unseen(const Profiler *profiler)
{
    const double part = profiler->recording.unseen / profiler->sampled;

    if (profiler->recording.unseen > 0.01 && part > 0.01)
        (part > 0.9 ? fail_at : warn_at)(
            NOWHERE, "%.0f%% of the CPU time could not be seen: a program that ran %s",
            100 * fmin(part, 1), profiler->why_unseen);
}

int profile_command(const Options *options)
{
    Profiler profiler = {.code.recording = &profiler.recording,
                         .burst.code = &profiler.code,
                         .budget = options->seconds > 0 ? options->seconds : DEFAULT_BUDGET};

    insn_reader_open(&profiler.code.reader, "x86_64");
    profiler.holder = holder_start(options->command, options->output);
    follow(&profiler);
    share_what_is_left(&profiler.recording, &profiler.holder.census);
    report_unseen(&profiler);
    table_write_profile(&profiler.recording, command_describe_ending(&profiler.holder.command));
    map_free(&profiler.unstepped);
    code_reader_close(&profiler.code);
    recording_free(&profiler.recording);

    const int status = output_close();

    holder_close(&profiler.holder, status);
    return status;
}
