/* x86's memory, broadcast and masked forms do the work of a plain form, and are seldom timed. */
#include "fit.h"

/* The most cycles by which a vector's load is slower than an integer's. */
enum { VECTOR_LOAD_EXTRA = 4 };

bool follows_plain_form(const Form *form, Quantity quantity)
{
    const Form *plain = form->plain;
    return plain && (same_access(plain, form) || quantity == LATENCY) &&
           isinf(form->at_most[quantity]);
}

/* What the form adds to its plain one's latency: a load, or the merging under a mask. */
static double extra_latency(const Model *model, const Form *form, const Form *plain)
{
    const double extra = form->prior.latency - plain->prior.latency;
    const double load = model->params[PARAM_LOAD_LATENCY];
    double advance = 0;

    if (same_access(form, plain))
        return fmax(0, extra);
    for (size_t i = 0; i < form->class->nadvances; i++)
        advance = fmax(advance, form->class->advances[i].cycles);
    return advance >= load ? advance : fmin(fmax(extra, load), load + VECTOR_LOAD_EXTRA);
}

/* Its own path to memory, if the plain form has none, and the plain form's ports. */
static Ports joined_ports(const Forms *forms, const Form *form, const Form *plain)
{
    const bool adds_access = !same_access(form, plain);
    const Ports *own = &form->fitted.ports, *theirs = &plain->fitted.ports;
    Ports ports = {
        (int)fmax(1, own->uops + theirs->uops - plain->prior.ports.uops), own->fused, 0, {{0}}};

    for (size_t i = 0; i < own->count && adds_access; i++)
        if (forms->ports.memory >> own->uses[i].resource & 1)
            ports_add(&ports, own->uses[i].resource, floor(own->uses[i].cycles));
    for (size_t i = 0; i < theirs->count; i++)
        if (!adds_access || !(forms->ports.memory >> theirs->uses[i].resource & 1))
            ports_add(&ports, theirs->uses[i].resource, theirs->uses[i].cycles);
    return ports;
}

/* Whether a timing has changed the figure or borne it out, here or in a plainer form. */
static bool is_known(const Form *form, Quantity quantity)
{
    return form && (!isnan(form->timed[quantity]) || is_known(form->plain, quantity) ||
                    has_moved(form, quantity));
}

/* The sources in registers are needed only when the load is done, which some classes do not say. */
static void follow_latency(const Model *model, Form *form, const Form *plain)
{
    const double extra = extra_latency(model, form, plain);
    const Opcode *opcode = form->opcode;

    form_set_latency(form, fmin(plain->fitted.latency + extra, form->at_most[LATENCY]));
    const double load = form->fitted.latency - form->plainest->fitted.latency;
    if (load < 1 || form->class->nadvances || same_access(form, form->plainest) ||
        !form_allows(form, LATENCY, form->fitted.latency))
        return;
    for (int i = opcode->ndefs; i < opcode->noperands && i - opcode->ndefs < READ_LIMIT; i++) {
        if (!opcode->operands[i].is_register || opcode->operands[i].is_memory)
            continue;
        form->fitted.advances.known = ALL_READS;
        form->fitted.advances.cycles[i - opcode->ndefs] = (int16_t)round(load);
    }
}

static void follow(Forms *forms, Form *form)
{
    Form *plain = form->fixed || form->settled ? NULL : form->plain;

    form->settled = true;
    if (!plain)
        return;
    follow(forms, plain);
    if (!same_access(form, plain) && !ports_compute(&forms->ports, &form->prior.ports))
        return;
    if (isnan(form->timed[LATENCY]) && !(form->opcode->flags & OPCODE_STORE) &&
        is_known(plain, LATENCY))
        follow_latency(forms->model, form, plain);
    if (!isnan(form->timed[THROUGHPUT]) || !is_known(plain, THROUGHPUT))
        return;
    const Ports ports = joined_ports(forms, form, plain);
    const double cycles = ports_throughput(&forms->ports, &ports);
    if (cycles <= form->at_most[THROUGHPUT] * TOLERANCE && form_allows(form, THROUGHPUT, cycles))
        form->fitted.ports = ports;
}

void follow_plain_forms(Forms *forms)
{
    for (Form *form = forms->items; form < forms->items + forms->count; form++)
        follow(forms, form);
}
