/* The cycles for which each unit is busy: as simulated, or spread evenly without a run. */
#include "views.h"

#include <string.h>

static void spread_claim(const Machine *machine, const Claim *claim, double *cycles)
{
    for (uint64_t rest = claim->members; rest; rest &= rest - 1) {
        const Port *member = &machine->ports[lowest_bit(rest)];
        for (int unit = 0; unit < member->units; unit++)
            cycles[member->first_pipe + unit] +=
                (double)claim->cycles / machine->ports[claim->resource].units;
    }
}

/* Adds the cycles per iteration, by pipe, of the instruction with that first op. */
static void add_pressure(const Report *report, size_t op, bool even, double *cycles)
{
    const Plan *plan = report->plan;
    const size_t npipes = (size_t)plan->machine->npipes, first = plan->ops[op].instruction * npipes;

    if (even) {
        for (size_t i = op; i < op + ops_in_instruction(plan, op); i++)
            for (size_t j = 0; j < plan->ops[i].usage->nclaims; j++)
                spread_claim(plan->machine, &plan->ops[i].usage->claims[j], cycles);
        return;
    }
    for (size_t pipe = 0; pipe < npipes; pipe++)
        cycles[pipe] += (double)observer_count(report->observer, COUNTER_PRESSURE, first + pipe) /
                        (double)report->iterations;
}

/* The static table has one more column, so that readers tell the two apart. */
static void end_row(bool even, const char *description, TsvOut *out)
{
    if (even)
        tsv_put(out, "even");
    tsv_put_row(out, &description, 1);
}

/* The rows of an instruction's busy units, or for NO_INSTRUCTION of every unit. Returns how many.
 */
static int write_units(const Report *report, size_t instruction, const double *cycles, bool even,
                       TsvOut *out)
{
    const Machine *machine = report->plan->machine;
    int rows = 0;

    for (uint64_t rest = machine->kinds; rest; rest &= rest - 1) {
        const Port *port = &machine->ports[lowest_bit(rest)];

        for (int unit = 0; unit < port->units; unit++) {
            if (instruction != NO_INSTRUCTION && cycles[port->first_pipe + unit] == 0)
                continue;
            report_row(report, out);
            report_instruction(report, instruction, out);
            tsv_put(out, port->name);
            tsv_put_int(out, unit);
            tsv_put_int(out, port->units);
            tsv_put_real(out, cycles[port->first_pipe + unit], VIEW_DECIMALS);
            end_row(even,
                    instruction == NO_INSTRUCTION
                        ? port_description(report->analyst, lowest_bit(rest))
                        : "",
                    out);
            rows++;
        }
    }
    return rows;
}

static void write_table(const Report *report, bool even, TsvOut *out)
{
    const Plan *plan = report->plan;
    const size_t npipes = (size_t)plan->machine->npipes;
    OWNED double *cycles = xcalloc(npipes + 1, sizeof *cycles);

    for (size_t op = 0; op < plan->nops; op += ops_in_instruction(plan, op))
        add_pressure(report, op, even, cycles);
    write_units(report, NO_INSTRUCTION, cycles, even, out);
    for (size_t op = 0; op < plan->nops; op += ops_in_instruction(plan, op)) {
        memset(cycles, 0, npipes * sizeof *cycles);
        add_pressure(report, op, even, cycles);
        if (write_units(report, plan->ops[op].instruction, cycles, even, out))
            continue;
        report_row(report, out);
        report_instruction(report, plan->ops[op].instruction, out);
        put_empty(out, 3);
        tsv_put(out, "0");
        end_row(even, "", out);
    }
}

static void write_simulated(const Report *report, TsvOut *out)
{
    write_table(report, false, out);
}

static void write_spread(const Report *report, TsvOut *out)
{
    write_table(report, true, out);
}

#define COLUMNS "index text resource unit units cycles"
const View pressure_view = {"pressure", COLUMNS " description", OBSERVE_PRESSURE, write_simulated};
const View static_pressure_view = {"static-pressure", COLUMNS " spread description", 0,
                                   write_spread};
