/* The views that say why: every limit, and the chain of dependencies from iteration to iteration.
 */
#include "views.h"

#include <math.h>

enum { CUT_LIMIT = 8 }; /* recurrences that are passed over in search of one of the other kind */

/* The slowest recurrence may hide one of the other kind, through memory or through registers. */
static void add_other_recurrence(Bounds *bounds, const Plan *plan)
{
    const Limit first = find_recurrence(&bounds->graph, plan, false);

    for (int cuts = 0; cuts < CUT_LIMIT && bounds->graph.length; cuts++) {
        const Limit next = next_recurrence(&bounds->graph, plan);
        if (next.cycles > 0 && next.bound != first.bound) {
            bounds->limits[bounds->nlimits++] = next;
            return;
        }
    }
}

/* The cycles per iteration of the limit's busiest unit in the run. */
static double busiest_unit(const Report *report, uint64_t members)
{
    const Machine *machine = report->plan->machine;
    int64_t most = 0;

    for (; members; members &= members - 1) {
        const Port *port = &machine->ports[lowest_bit(members)];

        for (int pipe = port->first_pipe; pipe < port->first_pipe + port->units; pipe++) {
            int64_t cycles = 0;
            for (size_t i = 0; i < report->plan->ninstructions; i++)
                cycles += observer_count(report->observer, COUNTER_PRESSURE,
                                         i * (size_t)machine->npipes + (size_t)pipe);
            most = later(most, cycles);
        }
    }
    return (double)most / (double)report->iterations;
}

static void put_ports(const Report *report, Limit limit, TsvOut *out)
{
    const Machine *machine = report->plan->machine;
    const uint64_t members = limit.bound == BOUND_PORT ? machine->ports[limit.resource].members : 0;
    SCOPED(buf_free) Buf units = {0};

    for (uint64_t rest = members; rest; rest &= rest - 1)
        buf_printf(&units, "%s%s", units.length ? " " : "", machine->ports[lowest_bit(rest)].name);
    tsv_put(out, members ? port_label(report->analyst, limit.resource) : "");
    tsv_put(out, buf_text(&units));
    tsv_put_real(out, members ? busiest_unit(report, members) : NAN, VIEW_DECIMALS);
}

static void write_bounds(const Report *report, TsvOut *out)
{
    Bounds bounds = *report->bounds;
    size_t order[LIMIT_LIMIT] = {0};

    bounds.graph = (DependencyGraph){0};
    add_other_recurrence(&bounds, report->plan);
    bounds_sort(&bounds, order);
    for (size_t i = 0; i < bounds.nlimits; i++) {
        const Limit *limit = &bounds.limits[order[i]];
        const bool binding = limit->cycles >= bounds.binding.cycles;

        report_row(report, out);
        tsv_put(out, limit->name);
        tsv_put(out, bound_words[limit->bound].kind);
        tsv_put_real(out, limit->cycles, VIEW_DECIMALS);
        put_count(out, has_hazard(report) ? -1 : binding);
        tsv_put_real(out,
                     binding ? bounds_lift(&bounds, report->plan, order[i]).cycles : bounds.steady,
                     VIEW_DECIMALS);
        tsv_put(out, limit_description(report->analyst, *limit));
        put_ports(report, *limit, out);
        tsv_end(out);
    }
    graph_free(&bounds.graph);
}

/* A register of status is never an operand, and overlaps no other. */
static bool through_flags(const Plan *plan, const Edge *edge)
{
    const Renaming *reg = &plan->machine->registers[edge->reg];
    return plan->writes[edge->write].operand < 0 && !reg->subs.count && !reg->supers.count;
}

static void put_dependency(const Plan *plan, const Arc *arc, TsvOut *out)
{
    const Edge *edge = arc->label == ARC_OF_ORDER ? NULL : &plan->edges[arc->label];

    if (!edge || edge->kind == EDGE_MEMORY) {
        tsv_put(out, edge ? "memory" : "order");
        tsv_put(out, "");
        return;
    }
    tsv_put(out, through_flags(plan, edge) ? "flags" : "register");
    tsv_put(out, effects_register_name(plan->machine, edge->reg));
}

/* Whether the arc joins two micro-ops of one instruction, which share a row. */
static bool is_inner(const Plan *plan, const Arc *arc)
{
    return !arc->distance && plan->ops[arc->from].instruction == plan->ops[arc->to].instruction;
}

static void write_critical(const Report *report, TsvOut *out)
{
    const Plan *plan = report->plan;
    SCOPED(graph_free) DependencyGraph graph = {0};
    int64_t step = 0, latency = 0;

    const Limit slowest = bounds_slowest(report->bounds);
    const Limit chain = find_recurrence(&graph, plan, slowest.bound == BOUND_IN_ORDER);
    for (size_t i = 0; i < graph.length; i++) {
        const Arc *arc = &graph.arcs[graph.cycle[i]];

        latency += arc->delay;
        if (is_inner(plan, arc))
            continue;
        report_row(report, out);
        tsv_put_int(out, step++);
        report_instruction(report, plan->ops[arc->from].instruction, out);
        tsv_put_real(out, (double)latency / TICKS, VIEW_DECIMALS);
        put_dependency(plan, arc, out);
        tsv_put_int(out, arc->distance);
        put_count(out, has_hazard(report) ? -1 : is_chain(slowest));
        tsv_put_real(out, chain.cycles, VIEW_DECIMALS);
        tsv_put(out, plan->instructions[plan->ops[arc->from].instruction].annotation->source);
        tsv_end(out);
        latency = 0;
    }
}

const View bounds_view = {"bounds",
                          "limit kind cycles binding lifted_cycles description ports units busy",
                          NEEDS_BOUNDS | OBSERVE_PRESSURE, write_bounds};
const View critical_view = {
    "critical", "step index text latency through on distance binding chain_cycles source",
    NEEDS_BOUNDS, write_critical};
