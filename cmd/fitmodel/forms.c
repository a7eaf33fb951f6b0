#include "forms.h"

#include "lib/isa/extensions.h"

#include <math.h>
#include <stdlib.h>

#define SLOW_STORE 2.5 /* cycles */

/* Operands that set off no idiom: registers that all differ, and an address without an index. */
static Insn usual_instruction(const Opcode *opcode)
{
    Insn insn = {.opcode = opcode, .noperands = opcode->noperands};

    for (int i = 0; i < opcode->noperands; i++) {
        const OperandInfo *info = &opcode->operands[i];
        const int reg = info->is_memory && i != opcode->first_memory ? 0
                        : info->tied_to >= 0                         ? info->tied_to + 1
                                                                     : i + 1;
        insn.operands[i] = info->is_register ? (Operand){OPERAND_REG, (RegId)reg, 0}
                                             : (Operand){OPERAND_IMM, 0, 1};
    }
    return insn;
}

static Form describe(Model *model, const Opcode *opcode)
{
    const Insn insn = usual_instruction(opcode);
    const Resolved resolved = model_resolve(model, &insn, "");
    const SchedClass *class = resolved.class;
    Cost prior = cost_of_class(model, class);

    prior.ports.fused = opcode->first_memory < OPERAND_LIMIT;
    return (Form){
        .opcode = opcode,
        .class = class,
        .name = name_parse(opcode->name),
        .fixed = model_has_cases(model, opcode) || resolved.traits[TRAIT_FIT] == FIT_NOTHING,
        .freedom = resolved.traits[TRAIT_FIT],
        .prior = prior,
        .fitted = prior,
        .modelled[LATENCY] = prior.latency,
        .timed = {NAN, NAN},
        .at_most = {INFINITY, INFINITY},
    };
}

static Form *plain_form(const Forms *forms, const Form *form)
{
    const Opcode *plainer = plainer_opcode(forms->model->isa, form->opcode);
    Form *plain = plainer ? forms_find(forms, plainer->name) : NULL;
    /* Other architectures have those letters too, for other things. */
    const bool is_x86_form =
        plain && (form->opcode->first_memory < OPERAND_LIMIT || form->name.prefixed);
    return is_x86_form && plain->class->valid && form->class->valid ? plain : NULL;
}

void forms_open(Forms *forms, Model *model)
{
    Extensions *extensions = extensions_open(model->isa, model->core);
    Cursor rows = table_scan(isa_opcode_table(model->isa), "");
    uint64_t used = 0;

    *forms = (Forms){.model = model};
    for (const Opcode *opcode; (opcode = next_real_opcode(model->isa, &rows));) {
        if (extensions_missing(extensions, opcode))
            continue;
        PUSH(forms->items, forms->count, describe(model, opcode));
        used |= ports_used(&forms->items[forms->count - 1].prior.ports);
    }
    extensions_close(extensions);
    port_map_open(&forms->ports, model, used, false);
    for (Form *form = forms->items; form < forms->items + forms->count; form++) {
        form->modelled[THROUGHPUT] = ports_throughput(&forms->ports, &form->prior.ports);
        form->plain = plain_form(forms, form);
    }
    for (Form *form = forms->items; form < forms->items + forms->count; form++)
        for (const Form *plain = form; plain; plain = plain->plain)
            form->plainest = plain;
}

static int by_name(const void *name, const void *form)
{
    return strcmp(name, ((const Form *)form)->opcode->name);
}

Form *forms_find(const Forms *forms, const char *opcode)
{
    return forms->count ? bsearch(opcode, forms->items, forms->count, sizeof *forms->items, by_name)
                        : NULL;
}

void form_set_latency(Form *form, double cycles)
{
    const double prior = form->prior.latency;
    const double rounded =
        agree(cycles, round(cycles)) ? round(cycles) : fmax(1, round(cycles * 10) / 10);
    const bool kept =
        form->class->valid && agree(cycles, prior) && fabs(cycles - prior) < 0.75 + prior / 40;

    form->fitted.latency =
        kept || !form_allows(form, LATENCY, cycles) ? prior : fmin(rounded, CYCLE_LIMIT);
}

/* For a form whose class uses no port: one of those of the most similar form that does. */
static Ports borrowed_ports(const Forms *forms, const Form *form)
{
    Ports ports = form->prior.ports;
    const Use *best = NULL;
    double most = 0;

    for (const Form *other = forms->items; other < forms->items + forms->count; other++) {
        const double likeness =
            stem_likeness(&form->name, &other->name) + (form->name.bits == other->name.bits) / 8.0;
        if (other->prior.ports.count == 1 && same_access(other, form) && likeness > most) {
            best = other->prior.ports.uses;
            most = likeness;
        }
    }
    if (best)
        ports_add(&ports, best->resource, 1);
    return ports;
}

bool form_allows(const Form *form, Quantity quantity, double cycles)
{
    if (form->freedom == FIT_FASTER)
        return cycles <= form->modelled[quantity] * TOLERANCE;
    return form->freedom == FIT_ALL ||
           form->freedom == (quantity == LATENCY ? FIT_LATENCY : FIT_PORTS);
}

/* The resources that do not only store, or none if the ports have no other. */
static uint64_t all_but_stores(const Model *model, const Ports *ports)
{
    uint64_t stores = 0;

    for (const Use *use = ports->uses; use < ports->uses + ports->count; use++)
        if ((model->resources[use->resource].roles & (ROLE_LOAD | ROLE_STORE)) == ROLE_STORE)
            stores |= UINT64_C(1) << use->resource;
    return stores ? ~stores : 0;
}

void form_set_throughput(const Forms *forms, Form *form, double cycles)
{
    const double prior = form->modelled[THROUGHPUT];
    /* What slows a store a little is the way to the cache. */
    const bool by_store =
        form->opcode->flags & OPCODE_STORE && cycles > prior && cycles < SLOW_STORE;

    form->fitted.ports = form->prior.ports;
    if (form_allows(form, THROUGHPUT, cycles) && form->counted.uops &&
        agree(cycles, ports_throughput(&forms->ports, &form->counted))) {
        form->fitted.ports = form->counted;
    } else if (form_allows(form, THROUGHPUT, cycles) && !agree(cycles, prior)) {
        const Ports start = form->prior.ports.count || cycles < prior ? form->prior.ports
                                                                      : borrowed_ports(forms, form);
        form->fitted.ports =
            ports_for_throughput(&forms->ports, &start, cycles,
                                 by_store ? all_but_stores(forms->model, &start) : 0, NULL);
    }
}

void form_adopt_timing(const Forms *forms, Form *form, Quantity quantity)
{
    if (isnan(form->timed[quantity]))
        return;
    form->unheeded |= !form_allows(form, quantity, form->timed[quantity]) &&
                      !agree(form->timed[quantity], form->modelled[quantity]);
    if (quantity == THROUGHPUT) {
        form_set_throughput(forms, form, form->timed[THROUGHPUT]);
        return;
    }
    form_set_latency(form, form->timed[LATENCY]);
    if (form_allows(form, LATENCY, form->timed[LATENCY])) {
        form->fitted.advances = form->timed_advances;
        form->fitted.results = form->timed_results;
    }
}
