/* The first iterations, instruction by instruction: when each passed a stage, and how long it
 * waited on average. */
#include "views.h"

static bool is_shown(const Observer *observer, Cycle cycle)
{
    return !observer->timeline_cycles || cycle < observer->timeline_cycles;
}

static void write_timeline(const Report *report, TsvOut *out)
{
    const Observer *observer = report->observer;
    const size_t count = report->plan->ninstructions;

    for (size_t row = 0; row < (size_t)observer->stamped * count; row++) {
        const Stamps *stamps = &observer->stamps[row];
        const Cycle stages[] = {stamps->dispatched, stamps->ready, stamps->issued, stamps->executed,
                                stamps->retired};

        if (!is_shown(observer, stamps->dispatched))
            return;
        report_row(report, out);
        tsv_put_int(out, (int64_t)(row / count));
        report_instruction(report, row % count, out);
        for (size_t i = 0; i < COUNT(stages); i++)
            put_count(out, is_shown(observer, stages[i]) ? stages[i] : -1);
        tsv_end(out);
    }
}

typedef struct {
    int64_t queued, ready, retiring, count;
} Waits;

static void add_waits(Waits *waits, const Stamps *stamps)
{
    waits->queued += stamps->issued - stamps->dispatched;
    waits->ready += stamps->issued - stamps->ready;
    waits->retiring += later(stamps->retired - 1 - stamps->executed, 0);
    waits->count++;
}

/* A negative buffer is none. */
static void write_wait(const Report *report, size_t instruction, const Waits *waits, int buffer,
                       TsvOut *out)
{
    report_row(report, out);
    report_instruction(report, instruction, out);
    tsv_put_int(out, report->observer->stamped);
    tsv_put_real(out, (double)waits->queued / (double)waits->count, VIEW_DECIMALS);
    tsv_put_real(out, (double)waits->ready / (double)waits->count, VIEW_DECIMALS);
    tsv_put_real(out, (double)waits->retiring / (double)waits->count, VIEW_DECIMALS);
    put_count(out, buffer);
    tsv_put_int(out, report->plan->machine->rob_size);
    tsv_end(out);
}

static int smallest_buffer(const Machine *machine, uint64_t buffers)
{
    int smallest = -1;

    for (; buffers; buffers &= buffers - 1)
        if (smallest < 0 || machine->ports[lowest_bit(buffers)].buffer < smallest)
            smallest = machine->ports[lowest_bit(buffers)].buffer;
    return smallest;
}

static void write_waits(const Report *report, TsvOut *out)
{
    const Plan *plan = report->plan;
    const Observer *observer = report->observer;
    const Op *op = plan->ops;
    Waits total = {0};

    for (size_t i = 0; i < plan->ninstructions; i++) {
        Waits waits = {0};
        uint64_t buffers = 0;

        for (size_t iteration = 0; iteration < (size_t)observer->stamped; iteration++) {
            add_waits(&waits, &observer->stamps[iteration * plan->ninstructions + i]);
            add_waits(&total, &observer->stamps[iteration * plan->ninstructions + i]);
        }
        for (; op < plan->ops + plan->nops && op->instruction == i; op++)
            buffers |= op->usage->buffers;
        write_wait(report, i, &waits, smallest_buffer(plan->machine, buffers), out);
    }
    write_wait(report, NO_INSTRUCTION, &total, -1, out);
}

const View timeline_view = {
    "timeline",
    "iteration index text dispatched ready issued executed retired",
    OBSERVE_STAMPS,
    write_timeline,
};

const View waits_view = {
    "waits",
    "index text executions queue_wait ready_wait retire_wait buffer_size rob_size",
    OBSERVE_STAMPS,
    write_waits,
};
