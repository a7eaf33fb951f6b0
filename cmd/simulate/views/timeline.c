/* The first iterations, instruction by instruction: when each passed a stage, and how long it
 * waited on average. */
#include "views.h"

static bool is_shown(const Observer *observer, Cycle cycle)
{
    return !observer->timeline_cycles || cycle < observer->timeline_cycles;
}

/* For each row of the timeline, the row whose result it waited for longest; else the row itself. */
static size_t *find_producers(const Report *report)
{
    const Plan *plan = report->plan;
    const Stamps *stamps = report->observer->stamps;
    const size_t count = plan->ninstructions, iterations = (size_t)report->observer->stamped;
    size_t *producers = xcalloc(iterations * count, sizeof *producers);

    for (size_t row = 0; row < iterations * count; row++)
        producers[row] = row;
    for (const Edge *edge = plan->edges; edge < plan->edges + plan->nedges; edge++) {
        for (size_t i = edge->distance; i < iterations; i++) {
            const size_t to = i * count + plan->ops[edge->to].instruction;
            const size_t from = (i - edge->distance) * count + plan->ops[edge->from].instruction;
            const Cycle latest =
                producers[to] == to ? stamps[to].dispatched + 1 : stamps[producers[to]].executed;

            if (from != to && edge_holds(edge, i < plan->passes ? (uint32_t)i : plan->passes - 1) &&
                stamps[from].executed > latest)
                producers[to] = from;
        }
    }
    return producers;
}

/* Adds the fields producer, producer_iteration and port. */
static void put_waits(const Report *report, size_t row, size_t producer, size_t op, TsvOut *out)
{
    const Plan *plan = report->plan;
    const Stamps *stamps = &report->observer->stamps[row];
    const bool waited = stamps->issued > later(stamps->ready, stamps->dispatched + 1);

    put_count(out, producer == row ? -1 : plan->instructions[producer % plan->ninstructions].index);
    put_count(out, producer == row ? -1 : (int64_t)(producer / plan->ninstructions));
    tsv_put(out, waited ? port_labels(report->analyst, &plan->ops[op], ops_in_instruction(plan, op))
                        : "");
}

static void write_timeline(const Report *report, TsvOut *out)
{
    const Observer *observer = report->observer;
    const size_t count = report->plan->ninstructions;
    const size_t rows = (size_t)observer->stamped * count;
    OWNED size_t *producers = find_producers(report);
    bool cut = false;

    for (size_t row = 0; row < rows; row++)
        cut |= !is_shown(observer, observer->stamps[row].retired);
    for (size_t row = 0, op = 0; row < rows; row++) {
        const Stamps *stamps = &observer->stamps[row];
        const Cycle stages[] = {stamps->dispatched, stamps->ready, stamps->issued, stamps->executed,
                                stamps->retired};

        if (!is_shown(observer, stamps->dispatched))
            break;
        report_row(report, out);
        tsv_put_int(out, (int64_t)(row / count));
        report_instruction(report, row % count, out);
        for (size_t i = 0; i < COUNT(stages); i++)
            put_count(out, is_shown(observer, stages[i]) ? stages[i] : -1);
        put_waits(report, row, producers[row], op, out);
        tsv_put_int(out, cut);
        tsv_end(out);
        op = (op + ops_in_instruction(report->plan, op)) % report->plan->nops;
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
    "iteration index text dispatched ready issued executed retired producer producer_iteration "
    "port cut",
    OBSERVE_STAMPS,
    write_timeline,
};

const View waits_view = {
    "waits",
    "index text executions queue_wait ready_wait retire_wait buffer_size rob_size",
    OBSERVE_STAMPS,
    write_waits,
};
