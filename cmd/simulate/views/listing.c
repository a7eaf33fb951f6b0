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

static void write_row(const Report *report, size_t first, double blame, int64_t executions,
                      TsvOut *out)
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
    tsv_put_int(out, executions);
    tsv_end(out);
    buf_free(&words);
}

/* A whole call passes through its loops many times. Each instruction's first execution takes the
 * count and the blame of the later ones. Returns how many rows are left. */
static size_t fold(const Plan *plan, double *blame, int64_t *executions)
{
    Map firsts = {0};
    size_t rows = 0;

    for (size_t i = 0; i < plan->ninstructions; i++) {
        const Instruction *instruction = &plan->instructions[i];
        int64_t *first = &executions[i];

        if (plan->single_pass && instruction->size) {
            MapEntry *entry = map_add(&firsts, &instruction->address, sizeof instruction->address);
            first = entry->value = entry->value ? entry->value : first;
        }
        rows += !(*first)++;
        if (first != &executions[i])
            blame[first - executions] += blame[i];
    }
    map_free(&firsts);
    return rows;
}

static void write_listing(const Report *report, TsvOut *out)
{
    const Plan *plan = report->plan;
    double *blame = blame_for(plan, bounds_slowest(report->bounds));
    int64_t *executions = xcalloc(plan->ninstructions, sizeof *executions);
    const bool brief = fold(plan, blame, executions) > BRIEF_ROWS && report->embedded;
    size_t rows = 0;

    for (size_t op = 0; op < plan->nops; op += ops_in_instruction(plan, op)) {
        const size_t i = plan->ops[op].instruction;
        const bool notable = blame[i] > 0 || *report->annotations[i]->hazard;

        if (executions[i] && (!brief || (notable && rows++ < BRIEF_ROWS)))
            write_row(report, op, blame[i], executions[i], out);
    }
    free(blame);
    free(executions);
}

const View listing_view = {
    "listing",
    "index text source callers address uops latency ports fusion blame chain assumes "
    "instruction_share hazard function executions",
    NEEDS_BOUNDS,
    write_listing,
};
