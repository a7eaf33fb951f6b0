/* The region's instructions beside their source, with what each costs. */
#include "views.h"

#include "cmd/simulate/analysis/assumes.h"
#include "cmd/simulate/analysis/blame.h"

#include <stdlib.h>
#include <string.h>

enum { BRIEF_ROWS = 200 };

static const char *fusion_of(const Plan *plan, const Op *ops, size_t count)
{
    bool shares_slot = false;

    if (count == 1 && ops->flags & OP_FUSED)
        return "macro";
    if (count == 1 && (op_is_eliminated(plan, ops) || (!ops->usage->nclaims && !ops->latency)))
        return "eliminated";
    for (size_t i = 1; i < count; i++)
        shares_slot |= (ops[i].flags & OP_FUSED) != 0;
    return shares_slot ? "micro" : "";
}

size_t put_ports_and_fusion(const Report *report, size_t first, TsvOut *out)
{
    const Plan *plan = report->plan;
    const Op *ops = &plan->ops[first];
    const size_t count = ops_in_instruction(plan, first);
    Buf labels = {0};

    add_port_labels(&labels, &report->analyst->ports, ops, op_is_eliminated(plan, ops) ? 0 : count);
    tsv_put(out, buf_text(&labels));
    tsv_put(out, fusion_of(plan, ops, count));
    buf_free(&labels);
    return count;
}

static void write_row(const Report *report, size_t first, double blame, TsvOut *out)
{
    const Plan *plan = report->plan;
    const size_t i = plan->ops[first].instruction, count = ops_in_instruction(plan, first);
    const Annotation *annotation = report->annotations[i];
    int uops = 0, latency = 0;
    Buf words = {0};

    for (const Op *op = &plan->ops[first]; op < &plan->ops[first + count]; op++) {
        uops += op->uops;
        latency = max_int(latency, op->latency);
    }
    report_row(report, out);
    report_instruction(report, i, out);
    tsv_put(out, annotation->source);
    tsv_put(out, annotation->callers);
    put_count(out, (int64_t)(plan->instructions[i].address & INT64_MAX));
    tsv_put_int(out, uops);
    tsv_put_int(out, count > 1 ? shown_latency(plan->machine, &plan->instructions[i]) : latency);
    put_ports_and_fusion(report, first, out);
    tsv_put_real(out, blame, VIEW_DECIMALS);
    tsv_put_int(out, blame > 0 && is_chain(bounds_slowest(report->bounds)));
    assumes_words(&words, "", instruction_assumes(plan, i));
    tsv_put(out, buf_text(&words));
    tsv_put(out, annotation->share);
    tsv_put(out, annotation->hazard);
    tsv_put(out, strcmp(annotation->function, region_field(report->input, COLUMN_FUNCTION)) != 0
                     ? annotation->function
                     : "");
    tsv_end(out);
    buf_free(&words);
}

static void write_listing(const Report *report, TsvOut *out)
{
    const Plan *plan = report->plan;
    const bool brief = report->embedded && plan->ninstructions > BRIEF_ROWS;
    double *blame = blame_for(plan, bounds_slowest(report->bounds));
    size_t rows = 0;

    for (size_t op = 0; op < plan->nops; op += ops_in_instruction(plan, op)) {
        const size_t i = plan->ops[op].instruction;
        if (!brief || ((blame[i] > 0 || *report->annotations[i]->hazard) && rows++ < BRIEF_ROWS))
            write_row(report, op, blame[i], out);
    }
    free(blame);
}

const View listing_view = {
    "listing",
    "index text source callers address uops latency ports fusion blame chain assumes "
    "instruction_share hazard function",
    NEEDS_BOUNDS,
    write_listing,
};
