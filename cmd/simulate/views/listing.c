/* The region's instructions beside their source, with what each costs. */
#include "views.h"

#include <math.h>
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

    tsv_put(out, port_labels(report->analyst, ops, op_is_eliminated(plan, ops) ? 0 : count));
    tsv_put(out, fusion_of(plan, ops, count));
    return count;
}

/* Whether some instructions set the pace, and not all alike, as with the width of dispatch. */
static bool singles_out(const Bounds *bounds)
{
    const Bound bound = bounds->binding.bound;

    return is_chain(bounds_slowest(bounds)) || bound == BOUND_PORT || bound == BOUND_CACHE_LOADS ||
           bound == BOUND_CACHE_STORES || bound == BOUND_CACHE_SETS;
}

static void write_row(const Report *report, size_t first, double blame, int64_t executions,
                      TsvOut *out)
{
    const Plan *plan = report->plan;
    const size_t i = plan->ops[first].instruction, count = ops_in_instruction(plan, first);
    const Annotation *annotation = report->plan->instructions[i].annotation;
    int uops = 0, latency = 0;

    for (const Op *op = &plan->ops[first]; op < &plan->ops[first + count]; op++) {
        uops += op->uops;
        latency = MAX(latency, op->latency);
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
    put_assumptions(out, "", instruction_assumes(plan, i));
    tsv_put(out, annotation->share);
    tsv_put(out, annotation->hazard);
    tsv_put(out, strcmp(annotation->function, region_field(report->input, COLUMN_FUNCTION)) != 0
                     ? annotation->function
                     : "");
    tsv_put_int(out, executions);
    tsv_put_int(out, blame > 0 && singles_out(report->bounds) && !has_hazard(report));
    tsv_put(out, annotation->file_address);
    tsv_end(out);
}

/* A whole call passes through its loops many times. Each instruction's first execution takes the
 * count and the blame of the later ones. Returns how many rows are left. */
static size_t fold(const Plan *plan, double *blame, int64_t *executions)
{
    SCOPED(map_free) Map firsts = {0};
    size_t rows = 0;

    for (size_t i = 0; i < plan->ninstructions; i++) {
        const Instruction *instruction = &plan->instructions[i];
        int64_t *first = &executions[i];

        if (plan->single_pass && instruction->size) {
            MapEntry *entry = map_add(&firsts, VALUE_KEY(instruction->address));
            first = entry->value = entry->value ? entry->value : first;
        }
        rows += !(*first)++;
        if (first != &executions[i])
            blame[first - executions] += blame[i];
    }
    return rows;
}

/* Why a row of a long listing is worth keeping, the weightiest reason first. */
typedef struct {
    size_t instruction;
    double reasons[3];
} Merit;

static int strongest_first(const void *left, const void *right)
{
    const Merit *a = left, *b = right;

    for (size_t i = 0; i < COUNT(a->reasons); i++)
        ORDER_BY(b->reasons[i], a->reasons[i]);
    return a->instruction < b->instruction ? -1 : 1;
}

/* Drops all rows but those with a hazard, then with the most samples, then with the most blame. */
static void keep_hot_rows(const Report *report, const double *blame, int64_t *executions)
{
    OWNED Merit *merits = xcalloc(report->plan->ninstructions, sizeof *merits);
    size_t count = 0;

    for (size_t i = 0; i < report->plan->ninstructions; i++) {
        const Annotation *annotation = report->plan->instructions[i].annotation;
        const double share = fmax(strtod(annotation->share, NULL), 0);

        if (executions[i] && (*annotation->hazard || share > 0 || blame[i] > 0))
            merits[count++] = (Merit){i, {*annotation->hazard != 0, share, blame[i]}};
        else
            executions[i] = 0;
    }
    qsort(merits, count, sizeof *merits, strongest_first);
    while (count > BRIEF_ROWS)
        executions[merits[--count].instruction] = 0;
}

static void write_listing(const Report *report, TsvOut *out)
{
    const Plan *plan = report->plan;
    OWNED double *blame = blame_for(plan, bounds_slowest(report->bounds));
    OWNED int64_t *executions = xcalloc(plan->ninstructions, sizeof *executions);

    if (fold(plan, blame, executions) > BRIEF_ROWS && report->embedded)
        keep_hot_rows(report, blame, executions);
    for (size_t op = 0; op < plan->nops; op += ops_in_instruction(plan, op)) {
        const size_t i = plan->ops[op].instruction;

        if (executions[i])
            write_row(report, op, blame[i], executions[i], out);
    }
}

const View listing_view = {
    "listing",
    "index text source callers address uops latency ports fusion blame chain assumes "
    "instruction_share hazard function executions sets_pace file_address",
    NEEDS_BOUNDS,
    write_listing,
};
