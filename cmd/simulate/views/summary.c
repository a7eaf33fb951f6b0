/* The summary: a row for each region and CPU. */
#include "views.h"

#include <math.h>

enum { FIGURES = 10 }; /* the columns from iterations to bound */

/* The cycles per iteration that dispatch and the busiest resource allow, as llvm-mca has it:
 * a group is charged only with its own cycles, not with those of its members. */
static double block_rthroughput(const Plan *plan)
{
    const Machine *machine = plan->machine;
    int64_t slots = 0, cycles[RESOURCE_LIMIT] = {0};
    uint64_t used = 0;

    for (const Op *op = plan->ops; op < plan->ops + plan->nops; op++) {
        slots += op->flags & OP_FUSED ? 0 : op->slots;
        for (size_t i = 0; i < op->usage->nclaims; i++) {
            cycles[op->usage->claims[i].resource] += op->usage->claims[i].cycles;
            used |= bit_at(op->usage->claims[i].resource);
        }
    }

    double most = (double)slots / machine->dispatch_width;
    for (; used; used &= used - 1) {
        const double load =
            (double)cycles[lowest_bit(used)] / machine->ports[lowest_bit(used)].units;
        most = load > most ? load : most;
    }
    return most;
}

static void write_figures(const Report *report, TsvOut *out)
{
    const Plan *plan = report->plan;
    const int64_t instructions = report->iterations * (int64_t)plan->ninstructions;
    const double cycles = (double)report->outcome.cycles;
    int64_t uops = 0;

    for (size_t i = 0; i < plan->nops; i++)
        uops += report->iterations * plan->ops[i].uops;
    tsv_put_int(out, report->iterations);
    tsv_put_int(out, instructions);
    tsv_put_int(out, report->outcome.cycles);
    tsv_put_int(out, uops);
    tsv_put_int(out, plan->machine->dispatch_width);
    tsv_put_real(out, (double)uops / cycles, VIEW_DECIMALS);
    tsv_put_real(out, (double)instructions / cycles, VIEW_DECIMALS);
    tsv_put_real(out, block_rthroughput(plan), VIEW_DECIMALS);
    tsv_put_real(out, report->outcome.steady, VIEW_DECIMALS);
    tsv_put(out, report->bounds->binding.name);
}

static void write_summary(const Report *report, TsvOut *out)
{
    const Limit lifted =
        *report->error ? (Limit){.name = "", .cycles = NAN} : report->bounds->lifted;

    report_row(report, out);
    for (int i = 0; *report->error && i < FIGURES; i++)
        tsv_put(out, "");
    if (!*report->error)
        write_figures(report, out);
    tsv_put(out, report->error);
    tsv_put_real(out, lifted.cycles, VIEW_DECIMALS);
    tsv_put(out, lifted.name);
    tsv_put_int(out, (int64_t)report->skipped);
    tsv_end(out);
}

const View summary_view = {
    "summary",
    "iterations instructions total_cycles total_uops dispatch_width uops_per_cycle ipc "
    "block_rthroughput cycles_per_iteration bound error lifted_cycles lifted_bound skipped",
    NEEDS_RUN | NEEDS_BOUNDS | SHOWS_ERRORS,
    write_summary,
};
