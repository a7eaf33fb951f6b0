/* One trip of a path, in symbols: each address and each comparison as a linear form over what the
 * registers and memory held when the trip began.
 *
 * For `mov (%rdi,%rax,8), %rdx; inc %rax; cmp %rax, %rsi; jne top`, the variables are rdi, rax, rsi
 * and the loaded cell. rdi and rsi are fixed, rax steps by 1, the address is rdi + 8 rax, and the
 * branch compares rsi with rax + 1. */
#include "plan.h"

/* The state in the middle of the trip. */
typedef struct {
    Plan *plan;
    Form registers[REGISTER_COUNT];
    Map memory;         /* an address's Form -> the Form of its contents */
    Test last_compared; /* valid while `bits` is set */
} Trip;

Form form_of_variable(VariableId variable)
{
    return (Form){.nterms = 1, .variables = {variable}, .factors = {1}};
}

uint64_t form_factor(const Form *form, VariableId variable)
{
    for (size_t i = 0; i < form->nterms; i++)
        if (form->variables[i] == variable)
            return form->factors[i];
    return 0;
}

bool form_add(Form *a, const Form *b, uint64_t factor)
{
    Form sum = {.constant = a->constant + factor * b->constant};

    for (size_t i = 0, k = 0; i < a->nterms || k < b->nterms;) {
        const VariableId in_a = i < a->nterms ? a->variables[i] : UINT32_MAX;
        const VariableId in_b = k < b->nterms ? b->variables[k] : UINT32_MAX;
        const uint64_t total =
            (in_a <= in_b ? a->factors[i++] : 0) + (in_b <= in_a ? factor * b->factors[k++] : 0);

        if (total == 0)
            continue;
        if (sum.nterms == FORM_TERMS)
            return false;
        sum.variables[sum.nterms] = in_a < in_b ? in_a : in_b;
        sum.factors[sum.nterms++] = total;
    }
    *a = sum;
    return true;
}

static bool moves_at_most(const Plan *plan, const Form *form, Motion most)
{
    for (size_t i = 0; i < form->nterms; i++)
        if (plan->variables[form->variables[i]].motion > most)
            return false;
    return true;
}

bool form_is_steady(const Plan *plan, const Form *form)
{
    return moves_at_most(plan, form, STEPPING);
}

Form values_step(const Plan *plan, VariableId variable)
{
    const Form self = form_of_variable(variable);
    Form step = plan->variables[variable].next;

    form_add(&step, &self, UINT64_MAX);
    return step;
}

static Form add_variable(Plan *plan, Variable variable)
{
    variable.motion = VARYING;
    PUSH(plan->variables, plan->nvariables, variable);
    return form_of_variable((VariableId)plan->nvariables - 1);
}

static Form add_operation(Plan *plan, const Step *step, const Form *inputs, size_t count)
{
    return add_variable(
        plan, (Variable){.origin = FROM_OPERATION,
                         .step = step,
                         .ninputs = count,
                         .inputs = arena_copy(&plan->arena, inputs, count * sizeof *inputs)});
}

static Form evaluate(Trip *trip, const Step *step, const Sum *sum, const Form loaded[])
{
    Form form = {.constant = (uint64_t)sum->constant}, inputs[TERM_LIMIT];
    bool fits = true;

    for (size_t i = 0; i < sum->nterms; i++) {
        const uint8_t reg = sum->terms[i].reg;

        inputs[i] = reg >= LOADED ? loaded[reg - LOADED] : trip->registers[reg];
        fits &= form_add(&form, &inputs[i], (uint64_t)sum->terms[i].factor);
    }
    return fits ? form : add_operation(trip->plan, step, inputs, sum->nterms);
}

static void store(Trip *trip, const Form *address, const Form *contents)
{
    *(Form *)map_object(&trip->memory, VALUE_KEY(*address), sizeof *contents) = *contents;
}

static Form load(Trip *trip, const Step *step, const Form *address, VariableId *cell)
{
    const Form *known = map_get(&trip->memory, VALUE_KEY(*address));

    if (known)
        return *known;
    const Form contents = add_variable(
        trip->plan, (Variable){.origin = FROM_MEMORY, .address = *address, .step = step});
    *cell = contents.variables[0];
    store(trip, address, &contents);
    return contents;
}

static Test test_of_branch(const Trip *trip, const Step *step)
{
    if (step->tested != NO_REGISTER)
        return (Test){.left = trip->registers[step->tested],
                      .bits = step->tested_bits == UINT64_MAX   ? 64
                              : step->tested_bits == UINT32_MAX ? 32
                                                                : 0};
    return trip->last_compared.bits ? trip->last_compared
                                    : (Test){.left = trip->registers[FLAGS_REGISTER]};
}

static Test compare(Trip *trip, const Step *step, const Form loaded[])
{
    const Comparison *comparison = &step->does.comparison;

    if (!comparison->bits)
        return (Test){0};
    return (Test){.bits = comparison->bits,
                  .adds = comparison->adds,
                  .left = evaluate(trip, step, &comparison->left, loaded),
                  .right = evaluate(trip, step, &comparison->right, loaded)};
}

static void run_step(Trip *trip, const Step *step, StepValues *found)
{
    Form inputs[LISTED_REGISTERS + ACCESS_LIMIT], loaded[ACCESS_LIMIT] = {0};
    Form assigned[COUNT(step->does.assignments)];
    size_t ninputs = 0;

    for (size_t i = 0; i < step->does.nreads; i++)
        inputs[ninputs++] = trip->registers[step->does.reads[i]];
    for (size_t i = 0; i < step->does.naccesses; i++) {
        const Access *access = &step->does.accesses[i];

        found->addresses[i] = evaluate(trip, step, &access->address, loaded);
        if (access->vector_index != NO_REGISTER)
            found->indices[i] = trip->registers[access->vector_index];
        if (access->loads)
            inputs[ninputs++] = loaded[i] =
                load(trip, step, &found->addresses[i], &found->cells[i]);
    }
    if (step->flow == FLOW_BRANCH)
        found->test = test_of_branch(trip, step);

    const Form result = add_operation(trip->plan, step, inputs, ninputs);
    for (size_t i = 0; i < step->does.naccesses; i++) {
        const Access *access = &step->does.accesses[i];
        const Form stored =
            access->stores_a_sum ? evaluate(trip, step, &access->stored, loaded) : result;

        if (access->stores)
            store(trip, &found->addresses[i], &stored);
    }
    if (memchr(step->does.writes, FLAGS_REGISTER, step->does.nwrites))
        trip->last_compared = compare(trip, step, loaded);
    for (size_t i = 0; i < step->does.nassignments; i++)
        assigned[i] = evaluate(trip, step, &step->does.assignments[i].value, loaded);
    for (size_t i = 0; i < step->does.nwrites; i++)
        trip->registers[step->does.writes[i]] = result;
    for (size_t i = 0; i < step->does.nassignments; i++)
        trip->registers[step->does.assignments[i].reg] = assigned[i];
}

/* A cell is carried from trip to trip as a register is if its address is fixed. That can depend
 * only on earlier variables. */
static void find_fixed(Trip *trip)
{
    Plan *plan = trip->plan;

    for (VariableId id = 0; id < plan->nvariables; id++) {
        Variable *variable = &plan->variables[id];
        const Form self = form_of_variable(id);

        if (variable->origin == FROM_REGISTER)
            variable->next = trip->registers[id];
        else if (variable->origin == FROM_MEMORY && moves_at_most(plan, &variable->address, FIXED))
            variable->next = *(const Form *)map_get(&trip->memory, VALUE_KEY(variable->address));
        else
            continue;
        variable->carried = true;
        if (memcmp(&variable->next, &self, sizeof self) == 0)
            variable->motion = FIXED;
    }
}

static void find_moving(Plan *plan, Motion motion)
{
    for (VariableId id = 0; id < plan->nvariables; id++) {
        Variable *variable = &plan->variables[id];

        if (!variable->carried || variable->motion != VARYING)
            continue;
        const Form step = values_step(plan, id);
        if (motion == STEPPING
                ? form_factor(&variable->next, id) == 1 && moves_at_most(plan, &step, FIXED)
                : form_is_steady(plan, &variable->next))
            variable->motion = motion;
    }
}

/* A follower is what it will be next, less the step of that. */
static void replace_followers(const Plan *plan, Form *form)
{
    const Form before = *form;
    Form after = before;
    bool fits = true;

    for (size_t i = 0; i < before.nterms; i++) {
        const Variable *follower = &plan->variables[before.variables[i]];

        if (follower->motion != FOLLOWING)
            continue;
        const Form change = values_step(plan, before.variables[i]);
        fits &= form_add(&after, &change, before.factors[i]);
        for (size_t k = 0; k < follower->next.nterms; k++) {
            const Form step = values_step(plan, follower->next.variables[k]);
            fits &= form_add(&after, &step, -before.factors[i] * follower->next.factors[k]);
        }
    }
    if (fits)
        *form = after;
}

void values_find(Plan *plan)
{
    const Path *path = plan->path;
    Trip trip = {.plan = plan};

    plan->steps = arena_alloc(&plan->arena, path->count, sizeof *plan->steps);
    for (size_t i = 0; i < REGISTER_COUNT; i++)
        trip.registers[i] = add_variable(plan, (Variable){.origin = FROM_REGISTER});
    for (size_t i = 0; i < path->count; i++)
        run_step(&trip, &path->steps[i], &plan->steps[i]);
    find_fixed(&trip);
    find_moving(plan, STEPPING);
    find_moving(plan, FOLLOWING);
    for (StepValues *step = plan->steps; step < plan->steps + path->count; step++) {
        for (size_t i = 0; i < ACCESS_LIMIT; i++)
            replace_followers(plan, &step->addresses[i]);
        replace_followers(plan, &step->test.left);
        replace_followers(plan, &step->test.right);
    }
    map_free(&trip.memory);
}
