/* The opcodes of a CPU, each with what the model says of it, what the timings say, and the result.
 */
#ifndef FITMODEL_FORMS_H
#define FITMODEL_FORMS_H

#include "lib/fit/model/cost.h"
#include "lib/fit/model/name.h"

enum { PLACEHOLDER_LATENCY = 100 }; /* what LLVM gives an instruction that it knows nothing of */

/* Two figures within this ratio are taken for the same. */
#define TOLERANCE 1.06

typedef struct Form {
    const Opcode *opcode;
    const SchedClass *class; /* for distinct registers, before the fit */
    Name name;
    struct Form *plain; /* the same without its mask, or else its memory operand; or NULL */
    const struct Form *plainest; /* the last of those, or itself */
    bool fixed;  /* by the core, or by its rows for some operands, which one on all would undo */
    int freedom; /* FIT_*: what the core leaves to its timings */
    Cost prior, fitted;
    double modelled[QUANTITIES]; /* the latency and inverse throughput that `prior` gives */
    double timed[QUANTITIES];    /* NaN where nothing tells */
    double at_most[QUANTITIES];  /* from blocks that something else holds back */
    Advances timed_advances;
    Latencies timed_results;
    Ports counted; /* from uops points; without any it has no micro-ops */
    bool voted;    /* timed kin have settled its throughput */
    bool unheeded; /* the core or the vote has kept a timing of it from counting */
    bool helps;    /* in a block that times another form */
    size_t nblocks;
    bool settled; /* `fitted` is final */
} Form;

/* It borrows the model. Whoever opens it frees the items. */
typedef struct {
    Model *model;
    PortMap ports;
    Form *items; /* by name */
    size_t count;
} Forms;

void forms_open(Forms *forms, Model *model);
/* NULL for a pseudo-instruction, or one that the CPU lacks. */
Form *forms_find(const Forms *forms, const char *opcode);

static inline bool agree(double a, double b)
{
    return a <= b * TOLERANCE && b <= a * TOLERANCE;
}

/* Whether the model knows anything of it. */
static inline bool is_informed(const Form *form)
{
    return form->class->valid && form->prior.latency < PLACEHOLDER_LATENCY;
}

static inline bool same_access(const Form *a, const Form *b)
{
    return opcode_access(a->opcode) == opcode_access(b->opcode);
}

/* Whether the fit has changed its latency, or its ports. */
static inline bool has_moved(const Form *form, Quantity quantity)
{
    return !field_equal(quantity == LATENCY ? FIELD_LATENCY : FIELD_RESOURCES, &form->fitted,
                        &form->prior);
}

/* Whether the core lets the fit give the form this figure. */
bool form_allows(const Form *form, Quantity quantity, double cycles);
/* Each changes `fitted` to have this figure, unless the model's agrees with it. */
void form_set_latency(Form *form, double cycles);
void form_set_throughput(const Forms *forms, Form *form, double cycles);
/* The same from what was timed, if anything; the advances go with the latency. */
void form_adopt_timing(const Forms *forms, Form *form, Quantity quantity);

#endif
