#include "benchmarks.h"

#include "lib/fit/model/name.h"
#include "lib/fit/model/ports.h"
#include "lib/fit/points/blocked.h"
#include "lib/isa/patterns.h"
#include "lib/model/resource.h"

#include <math.h>
#include <stdlib.h>

/* The cycles for which blockers follow each copy of an opcode. They must outlast it well, but its
 * share of their time must stay above the noise, so a set of many ports gets a cycle less. */
enum { LEAST_CYCLES = 3, MOST_CYCLES = 15, MANY_PORTS = 4 };
/* Below this, a port is held for one cycle, and the rest is lost in choosing it. */
static const double LOSSY_CYCLES = 1.18;

enum { BLOCKERS_A_SET = 3 };

/* A few for each set of ports that has any, in each dialect. */
struct Blockers {
    Model *core, *model; /* ours, and the one that names the sets: the same, or LLVM's */
    Blocker list[DIALECTS][RESOURCE_LIMIT * BLOCKERS_A_SET]; /* by resource; some have none */
    bool announced[DIALECTS];                                /* their own snippets are written */
};

/* The resource that copies of the opcode fill, or -1. It does nothing else but load or store, and
 * our own model of the CPU, which knows better than LLVM's, agrees on its speed. */
static int filled_resource(Model *model, Model *core, const Opcode *opcode)
{
    const Resolved resolved = resolve_opcode(model, opcode->name),
                   known = resolve_opcode(core, opcode->name);
    const Ports ports = ports_of_class(model, resolved.class);
    const uint32_t access = opcode->flags & (OPCODE_LOAD | OPCODE_STORE);
    const double pace = class_rthroughput(model, resolved.class);

    if (resolved.variant || known.traits[TRAIT_ELIMINATED] || known.traits[TRAIT_READS_RESULT] ||
        pace != class_rthroughput(core, known.class) ||
        pace * core->params[PARAM_DISPATCH_WIDTH] <= 1)
        return -1;
    if (access ? opcode->implicit_defs.count || access == (OPCODE_LOAD | OPCODE_STORE)
               : ports.count != 1 || ports.uops != 1)
        return -1;
    int found = -1;
    for (const Use *use = ports.uses; use < ports.uses + ports.count; use++) {
        const Resource *own = &model->resources[use->resource];
        if (use->cycles >= LOSSY_CYCLES || pace * own->units != 1)
            continue;
        /* Loads that fill all of a unit for loads and stores hold up both. */
        if (own->super >= 0 && model->resources[own->super].units == own->units)
            return own->super;
        for (found = 0; resource_span(model, (size_t)found) != resource_span(model, use->resource);)
            found++;
    }
    return found;
}

static bool reads_fixed_register(const Form *form)
{
    for (EACH_PORT(port, form))
        if (port->field == NO_FIELD && !port->is_result)
            return true;
    return false;
}

/* Plain arithmetic that real code uses often is the likeliest to be modelled well. What waits for
 * its last result needs many registers to keep the ports busy. */
static double merit(const Form *form, double usage)
{
    if (!form->nfields || reads_fixed_register(form) || form->depends_on_data ||
        (opcode_access(form->opcode) &&
         form->ports->fixed.file + form->ports[form->nports - 1].fixed.file != FILE_GENERAL) ||
        name_matches(form->opcode->name, "LEA* BT* *MXCSR *CVT* *RCP* *RSQRT*"))
        return 0;
    for (EACH_PORT(port, form)) {
        if (port->field == NO_FIELD ? port->fixed.file != FILE_FLAGS
                                    : port->fixed.file > FILE_VECTOR)
            return 0;
        if (port->field != NO_FIELD && port->fixed.file != form->ports->fixed.file)
            usage /= 1e4;
        if (!port->is_result && port->field != NO_FIELD && field_is_written(form, port->field))
            usage /= 10;
    }
    return usage;
}

/* Keeps the best few of a set, each of another kind. */
static void offer(Blocker set[BLOCKERS_A_SET], const Blocker *next)
{
    const Name name = name_parse(next->form.opcode->name);
    Blocker *worst = set;

    for (Blocker *other = set; other < set + BLOCKERS_A_SET; other++) {
        if (other->resource && !strncmp(name_parse(other->form.opcode->name).stem, name.stem, 4)) {
            worst = other;
            break;
        }
        worst = other->merit < worst->merit ? other : worst;
    }
    if (next->merit > worst->merit)
        *worst = *next;
}

Blockers *blockers_find(Machine *machine)
{
    Blockers *blockers = xcalloc(1, sizeof *blockers);
    Model *llvm = machine->model;
    SCOPED(arena_free) Arena arena = {0};
    Buf why = {0};
    Model *core = blockers->core = model_open_core(llvm->core, isa_name(llvm->isa), true, &why);
    char *fields[2];
    SCOPED(table_close) Table usage = {0};

    if (!core)
        die("%s", buf_text(&why));
    Model *model = blockers->model = model_has_own_ports(core) ? core : llvm;
    table_open(&usage, isa_name(llvm->isa), "usage", "opcode\tper_million");
    for (Cursor rows = table_scan(&usage, ""); cursor_next(&rows, &arena, fields, COUNT(fields));) {
        const Opcode *opcode = isa_find_opcode(llvm->isa, fields[0]);
        Blocker next;
        if (!opcode || extensions_missing(machine->extensions, opcode) ||
            !form_find(machine, opcode, &next.form))
            continue;
        const int resource = filled_resource(model, core, opcode);
        if (resource < 0)
            continue;
        next.number = (size_t)resource;
        next.resource = model->resources[resource].name;
        next.ports = model->resources[resource].units;
        next.merit = merit(&next.form, strtod(fields[1], NULL));
        for (Dialect dialect = DIALECT_SSE; dialect < DIALECTS; dialect++)
            if (!next.form.dialect || next.form.dialect == dialect)
                offer(&blockers->list[dialect][next.number * BLOCKERS_A_SET], &next);
    }
    return blockers;
}

void blockers_free(Blockers *blockers)
{
    if (blockers)
        model_close(blockers->core);
    free(blockers);
}

/* Whether a blocker of one set could in truth be on the ports of another, which has better ones. */
static bool is_rival(const Model *model, const Blocker *set, const Blocker list[], size_t own)
{
    double best[2] = {0};

    for (size_t i = 0; i < BLOCKERS_A_SET; i++) {
        best[0] = fmax(best[0], set[i].merit);
        best[1] = fmax(best[1], list[own * BLOCKERS_A_SET + i].merit);
    }
    return set->ports == model->resources[own].units && best[0] > best[1] &&
           !(resource_span(model, set->number) & resource_span(model, own));
}

/* Some cores move between register files through their load units. Anything else without an access
 * cannot need those, though it slows a run of loads a little by sharing their dispatch. */
static bool may_need_memory_ports(const Form *form)
{
    unsigned files = 0;

    for (EACH_PORT(port, form))
        files |= 1U << port->fixed.file;
    return opcode_access(form->opcode) || (files >> FILE_GENERAL & files >> FILE_VECTOR & 1);
}

/* A core schedules some mixes badly, so each set gets several: with other blockers, and in another
 * order. With `inner`, they check that blocker: among its set, those around that, and its rivals.
 */
static void write_mixes(const Model *model, const Blocker list[], const Form *form, double cycles,
                        const Blocker *inner, PointWriter *writer)
{
    for (size_t i = 0; i < BLOCKERS_A_SET; i++) {
        for (size_t r = 0; r < model->nresources; r++) {
            const Blocker *set = &list[r * BLOCKERS_A_SET];
            if (!set->resource || (inner && !resource_contains(model, r, inner->number) &&
                                   !is_rival(model, set, list, inner->number)))
                continue;
            if (opcode_access(set->form.opcode) && !may_need_memory_ports(form))
                continue;
            const double least = set->ports > MANY_PORTS ? LEAST_CYCLES - 1 : LEAST_CYCLES;
            const unsigned each = (unsigned)fmin(fmax(least, ceil(cycles)), MOST_CYCLES);
            if (set[i].resource || i == 1)
                write_among(form, set[i].resource ? &set[i] : set,
                            (Mixing){each, i == 1, inner ? CHECKS_BLOCKER : ""}, writer);
        }
    }
}

void write_ports(Blockers *blockers, const Form *form, PointWriter *writer)
{
    const Dialect dialect = form->dialect ? form->dialect : DIALECT_SSE;
    const Blocker *const list = blockers->list[dialect];
    Model *model = blockers->model;
    const SchedClass *class = resolve_opcode(model, form->opcode->name).class;
    const double chain = reads_fixed_register(form) ? class_latency(class) : 0;
    const double cycles = fmax(3 * class_rthroughput(model, class), 2 * chain);

    if (form->on_stack_top || form->stack_growth || form->clears_mask)
        return;
    for (const Blocker *blocker = list; blocker < list + COUNT(*blockers->list); blocker++) {
        if (blocker->resource && !blockers->announced[dialect]) {
            write_alone(&blocker->form, blocker->resource, writer);
            write_mixes(model, list, &blocker->form, 0, blocker, writer);
        }
    }
    blockers->announced[dialect] = true;
    write_alone(form, NULL, writer);
    write_mixes(model, list, form, cycles, NULL, writer);
}
