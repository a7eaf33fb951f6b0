/* The summary: a row for each region and CPU. */
#include "views.h"

#include <math.h>
#include <string.h>

static void write_figures(const Report *report, const Totals *totals, TsvOut *out)
{
    const Plan *plan = report->plan;
    const int64_t instructions = report->iterations * (int64_t)plan->ninstructions;
    const double cycles = (double)report->outcome.cycles;
    const int64_t uops = report->iterations * totals->uops;

    tsv_put_int(out, report->iterations);
    tsv_put_int(out, instructions);
    tsv_put_int(out, report->outcome.cycles);
    tsv_put_int(out, uops);
    tsv_put_int(out, plan->machine->dispatch_width);
    tsv_put_real(out, (double)uops / cycles, VIEW_DECIMALS);
    tsv_put_real(out, (double)instructions / cycles, VIEW_DECIMALS);
    tsv_put_real(out, block_rthroughput(totals, plan->machine), VIEW_DECIMALS);
    tsv_put_real(out, report->outcome.steady, VIEW_DECIMALS);
    tsv_put(out, report->bounds->binding.name);
}

static unsigned assumptions(const Report *report)
{
    const Effects *effects = report->analyst->effects;

    return plan_assumes(report->plan) | (report->input->partial ? ASSUMES_PARTIAL : 0) |
           (effects && effects->run_as == RUN_UNROLLED ? ASSUMES_UNROLLED : 0) |
           (report->skipped ? ASSUMES_SKIPPED : 0) | (report->bounds->fitted ? ASSUMES_FITTED : 0);
}

/* A timing belongs to the CPU that it was made on, if the stream names that. */
static const char *timing_field(const Report *report, Column column)
{
    const char *timed = region_field(report->input, COLUMN_MEASURED_CPU);

    return !*timed || !strcmp(timed, report->hardware) ? region_field(report->input, column) : "";
}

/* What the region is and does, which earlier tools know too. */
static void write_context(const Report *report, const Totals *totals, unsigned assumes, TsvOut *out)
{
    const Region *region = report->input;
    const Annotation *annotation = region_annotation(region);
    const Work work = *report->error ? (Work){NAN, NAN} : work_of(report->analyst);

    tsv_put(out, region_field(region, COLUMN_FUNCTION));
    tsv_put(out, annotation->source);
    tsv_put(out, region_field(region, COLUMN_SHARE));
    tsv_put(out, timing_field(report, COLUMN_MEASURED));
    put_assumptions(out, region_field(region, COLUMN_ASSUMES), assumes);
    tsv_put_real(out, work.bytes, VIEW_DECIMALS);
    tsv_put_real(out, totals->flops > 0 ? totals->flops : NAN, VIEW_DECIMALS);
    tsv_put(out, region_field(region, COLUMN_LOOP));
    tsv_put(out, region_field(region, COLUMN_PATHS));
    tsv_put(out, region_field(region, COLUMN_WEIGHT));
    tsv_put(out, annotation->callers);
    tsv_put(out, timing_field(report, COLUMN_SPREAD));
    tsv_put(out, timing_field(report, COLUMN_MEASURE_ERROR));
    tsv_put(out, region_field(region, COLUMN_RUN));
    tsv_put(out, region_field(region, COLUMN_REPEAT));
    tsv_put_real(out, work.accessed, VIEW_DECIMALS);
    tsv_put_real(out, *report->error ? NAN : totals->lanes, VIEW_DECIMALS);
}

static void write_explanation(const Report *report, TsvOut *out)
{
    Analyst *analyst = report->analyst;
    double best = NAN, worst = NAN;

    if (strcmp(region_field(report->input, COLUMN_REPEAT), "unrolled") != 0)
        find_alignment_range(analyst, &best, &worst);
    tsv_put(out, limit_description(analyst, report->bounds->binding));
    tsv_put(out, limit_description(analyst, report->bounds->lifted));
    tsv_put_real(out, bounds_slowest(report->bounds).cycles, VIEW_DECIMALS);
    tsv_put(out, report->detailed ? explain_excess(analyst) : "");
    tsv_put_real(out, best, VIEW_DECIMALS);
    tsv_put_real(out, worst, VIEW_DECIMALS);
    if (report->detailed) {
        report_embed(report, &listing_view, out);
        report_embed(report, &advice_view, out);
    } else {
        put_empty(out, 2);
    }
}

/* As for a loop of one path; write_with_means() adds up the others. */
static void write_loop(const Report *report, TsvOut *out)
{
    const char *weight = region_field(report->input, COLUMN_WEIGHT);
    const bool weighed = *weight && !*report->error;

    tsv_put_real(out, weighed ? report->outcome.steady : NAN, VIEW_DECIMALS);
    tsv_put(out, weighed ? weight : "");
    tsv_put(out, region_field(report->input, COLUMN_SHARE));
}

static void write_summary(const Report *report, TsvOut *out)
{
    enum { FIGURES = 10, EXPLANATIONS = 8, OF_PROFILES = 4 }; /* columns */
    const bool failed = !report->plan || *report->error;
    const unsigned assumes = failed ? 0 : assumptions(report);
    const bool untimed_call = (assumes & (ASSUMES_CALL | ASSUMES_CALL_LATENCY)) == ASSUMES_CALL;
    Totals totals = {0};

    if (report->plan)
        totals_add(&totals, report->plan);
    report_row(report, out);
    if (failed)
        put_empty(out, FIGURES);
    else
        write_figures(report, &totals, out);
    tsv_put(out, report->error);
    tsv_put_real(out, failed ? NAN : report->bounds->lifted.cycles, VIEW_DECIMALS);
    tsv_put(out, failed ? "" : report->bounds->lifted.name);
    tsv_put_int(out, (int64_t)report->skipped);
    write_context(report, &totals, assumes, out);
    if (failed)
        put_empty(out, EXPLANATIONS);
    else
        write_explanation(report, out);
    write_loop(report, out);
    put_count(out, failed ? -1 : has_hazard(report) || untimed_call);
    tsv_put(out, region_field(report->input, COLUMN_TRIPS));
    put_empty(out, OF_PROFILES);
    tsv_end(out);
}

const View summary_view = {
    "summary",
    "iterations instructions total_cycles total_uops dispatch_width uops_per_cycle ipc "
    "block_rthroughput cycles_per_iteration bound error lifted_cycles lifted_bound skipped "
    "function source share measured assumes bytes_per_iteration flops_per_iteration "
    "loop paths weight callers spread measure_error run repeat bytes_accessed lanes "
    "bound_text lifted_text bound_cycles excess best_aligned worst_aligned listing advice "
    "loop_cycles loop_weight loop_share at_least "
    "trips loop_cycles_low loop_cycles_high functions lines",
    NEEDS_RUN | NEEDS_BOUNDS | SHOWS_ERRORS,
    write_summary,
};
