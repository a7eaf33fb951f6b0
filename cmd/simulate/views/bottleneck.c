/* llvm-mca's bottleneck analysis and its critical sequence. */
#include "views.h"

#include <math.h>
#include <stdlib.h>

/* A scheduler that fills up is no bottleneck unless it stopped dispatch at some time. */
static bool has_bottleneck(const Bottleneck *bottleneck)
{
    return bottleneck->stalled && bottleneck->pressure;
}

static void write_cause(const Report *report, const char *cause, const char *resource,
                        int64_t cycles, TsvOut *out)
{
    report_row(report, out);
    tsv_put(out, cause);
    tsv_put(out, resource);
    report_share(report, has_bottleneck(report->observer->bottleneck) ? cycles : 0, out);
}

static void write_bottleneck(const Report *report, TsvOut *out)
{
    const Bottleneck *bottleneck = report->observer->bottleneck;
    const Machine *machine = report->plan->machine;

    write_cause(report, "pressure", "", bottleneck->pressure, out);
    write_cause(report, "resources", "", bottleneck->waits[WAIT_RESOURCE], out);
    for (int r = 0; has_bottleneck(bottleneck) && r < machine->nports; r++)
        if (bottleneck->resources[r])
            write_cause(report, "resource", machine->ports[r].name, bottleneck->resources[r], out);
    write_cause(report, "data", "", bottleneck->data, out);
    write_cause(report, "register", "", bottleneck->waits[WAIT_REGISTER], out);
    write_cause(report, "memory", "", bottleneck->waits[WAIT_MEMORY], out);
}

static const char *subject_of(const Machine *machine, const Delay *delay)
{
    if (delay->wait == WAIT_RESOURCE)
        return machine->ports[delay->on].name;
    return delay->wait == WAIT_MEMORY ? "" : effects_register_name(machine, (RegId)delay->on);
}

static void begin_step(const Report *report, int64_t step, int64_t iteration, size_t instruction,
                       TsvOut *out)
{
    report_row(report, out);
    tsv_put_int(out, step);
    tsv_put_int(out, iteration);
    report_instruction(report, instruction, out);
}

static void write_chain(const Report *report, const Chain *chain, TsvOut *out)
{
    static const char *const names[WAIT_COUNT] = {"resource", "register", "memory"};
    int64_t iteration = chain->iteration;

    begin_step(report, 0, iteration, chain->links->delay.from, out);
    put_empty(out, 4);
    tsv_end(out);
    for (const DelayTotal *link = chain->links; link < chain->links + chain->length; link++) {
        const Delay *delay = &link->delay;
        const double percent = (double)link->times * 100 / (double)report->iterations;

        iteration += delay->from >= delay->to;
        begin_step(report, link - chain->links + 1, iteration, delay->to, out);
        tsv_put(out, names[delay->wait]);
        tsv_put(out, subject_of(report->plan->machine, delay));
        tsv_put_real(out, delay->wait == WAIT_RESOURCE ? percent : NAN, VIEW_DECIMALS);
        put_count(out, delay->wait == WAIT_REGISTER ? (int64_t)delay->on : -1);
        tsv_end(out);
    }
}

static void write_sequence(const Report *report, TsvOut *out)
{
    const Bottleneck *bottleneck = report->observer->bottleneck;

    if (!has_bottleneck(bottleneck))
        return;
    const Chain chain =
        delays_chain(&bottleneck->delays, report->plan->ninstructions, report->iterations);
    if (chain.length)
        write_chain(report, &chain, out);
    free(chain.links);
}

const View bottleneck_view = {
    "bottleneck",
    "cause resource cycles percent",
    OBSERVE_BOTTLENECK,
    write_bottleneck,
};

const View sequence_view = {
    "sequence",
    "step iteration index text dependency on probability on_id",
    OBSERVE_BOTTLENECK,
    write_sequence,
};
