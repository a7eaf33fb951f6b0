/* The statistics of a run: stalls, histograms, and how full the queues and register files were. */
#include "views.h"

static void write_stalls(const Report *report, TsvOut *out)
{
    static const char *const names[STALL_COUNT] = {"RAT", "RCU",   "SCHEDQ", "LQ",
                                                   "SQ",  "GROUP", "USH"};

    for (size_t stall = 0; stall < STALL_COUNT; stall++) {
        report_row(report, out);
        tsv_put(out, names[stall]);
        report_share(report, observer_count(report->observer, COUNTER_STALLS, stall), out);
    }
}

static void write_histogram(const Report *report, CounterKind kind, TsvOut *out)
{
    const Counter *counter = &report->observer->counters[kind];

    for (size_t amount = 0; amount < counter->size; amount++) {
        if (!counter->counts[amount])
            continue;
        report_row(report, out);
        tsv_put_int(out, (int64_t)amount);
        report_share(report, counter->counts[amount], out);
    }
}

static void write_dispatch(const Report *report, TsvOut *out)
{
    write_histogram(report, COUNTER_DISPATCHED, out);
}

static void write_scheduler(const Report *report, TsvOut *out)
{
    write_histogram(report, COUNTER_ISSUED, out);
}

static void write_retire(const Report *report, TsvOut *out)
{
    write_histogram(report, COUNTER_RETIRED, out);
}

static void put_average(const Report *report, CounterKind kind, size_t index, TsvOut *out)
{
    const double sum = (double)observer_count(report->observer, kind, index);
    tsv_put_real(out, sum / (double)report->outcome.cycles, VIEW_DECIMALS);
}

static void write_queues(const Report *report, TsvOut *out)
{
    const Machine *machine = report->plan->machine;

    for (int r = 0; r < machine->nports; r++) {
        if (machine->ports[r].buffer <= 0)
            continue;
        report_row(report, out);
        tsv_put(out, machine->ports[r].name);
        put_average(report, COUNTER_QUEUED, (size_t)r, out);
        tsv_put_int(out, report->observer->queues[r].peak);
        tsv_put_int(out, machine->ports[r].buffer);
        tsv_end(out);
    }
}

static void write_rob(const Report *report, TsvOut *out)
{
    report_row(report, out);
    tsv_put_int(out, report->plan->machine->rob_size);
    tsv_put_int(out, report->observer->rob.peak);
    put_average(report, COUNTER_ROB, 0, out);
    tsv_end(out);
}

static void write_registers(const Report *report, TsvOut *out)
{
    const Machine *machine = report->plan->machine;
    const Observer *observer = report->observer;

    for (size_t file = 0; file < (size_t)machine->nfiles; file++) {
        report_row(report, out);
        tsv_put(out, file ? machine->model->register_files[file - 1].name : "all");
        put_count(out, machine->file_sizes[file] ? machine->file_sizes[file] : -1);
        tsv_put_int(out, observer_count(observer, COUNTER_MAPPINGS, file));
        tsv_put_int(out, observer->mappings[file].peak);
        tsv_put_int(out, observer_count(observer, COUNTER_MOVES, file));
        tsv_put_int(out, observer_count(observer, COUNTER_ELIMINATED, file));
        tsv_put_int(out, observer_count(observer, COUNTER_ZERO_MOVES, file));
        tsv_put_int(out, observer->eliminated[file].peak);
        tsv_end(out);
    }
}

const View stalls_view = {"stalls", "stall cycles percent", OBSERVE_COUNTS, write_stalls};
const View dispatch_view = {"dispatch", "dispatched cycles percent", OBSERVE_COUNTS,
                            write_dispatch};
const View scheduler_view = {"scheduler", "issued cycles percent", OBSERVE_COUNTS, write_scheduler};
const View retire_view = {"retire", "retired cycles percent", OBSERVE_COUNTS, write_retire};
const View queues_view = {"queues", "queue average maximum size", OBSERVE_COUNTS, write_queues};
const View rob_view = {"rob", "rob_size rob_maximum rob_average", OBSERVE_COUNTS, write_rob};
const View registers_view = {
    "registers",
    "register_file size mappings max_mappings optimizable_moves eliminated_moves zero_moves "
    "max_per_cycle",
    OBSERVE_REGISTERS,
    write_registers,
};
