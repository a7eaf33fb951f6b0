/* What each variable of a path is for: which are pointers and which are indices, and which branch
 * ends the loop by what means. */
#include "plan.h"

#include "lib/order.h"

static Variable *variable_at(const Plan *plan, const Form *form, size_t term)
{
    return &plan->variables[form->variables[term]];
}

static bool is_steady(const Variable *variable)
{
    return variable->motion <= STEPPING;
}

static bool is_unit(uint64_t factor)
{
    return factor == 1 || factor == UINT64_MAX;
}

static uint64_t magnitude(uint64_t number)
{
    return (int64_t)number < 0 ? -number : number;
}

Form compared_form(const Test *test)
{
    Form form = test->left;

    return form_add(&form, &test->right, test->adds ? 1 : UINT64_MAX) ? form : (Form){0};
}

bool branch_counts(const Plan *plan, const Test *test)
{
    const Form form = compared_form(test);
    Form change = {0};

    if (!test->bits || !form_is_steady(plan, &form))
        return false;
    for (size_t i = 0; i < form.nterms; i++) {
        const Form step = values_step(plan, form.variables[i]);
        form_add(&change, &step, form.factors[i]);
    }
    return change.constant != 0 || change.nterms > 0;
}

/* Marks the form's variables and all that the varying ones are made from. */
static void mark_sources(const Plan *plan, const Form *form, bool marks[])
{
    for (size_t i = 0; i < form->nterms; i++) {
        const Variable *variable = &plan->variables[form->variables[i]];

        if (marks[form->variables[i]])
            continue;
        marks[form->variables[i]] = true;
        for (size_t k = 0; k < variable->ninputs; k++)
            mark_sources(plan, &variable->inputs[k], marks);
        if (variable->carried)
            mark_sources(plan, &variable->next, marks);
    }
}

/* ---- Pointers ---- */

static bool has_symbol(const Form *address)
{
    return address->constant >= DATA_START && address->constant < DATA_END;
}

static bool has_steady_base(const Plan *plan, const Form *address)
{
    for (size_t i = 0; i < address->nterms; i++)
        if (is_steady(variable_at(plan, address, i)) && address->factors[i] == 1)
            return true;
    return false;
}

static bool has_varying_pointer(const Plan *plan, const Form *address)
{
    for (size_t i = 0; i < address->nterms; i++)
        if (!is_steady(variable_at(plan, address, i)) && address->factors[i] == 1 &&
            variable_at(plan, address, i)->role == ROLE_POINTER)
            return true;
    return false;
}

static void add_stream(Plan *plan, const Form *address, int rank, bool stores)
{
    Form steady = {.constant = address->constant};
    size_t at = 0;

    for (size_t i = 0; i < address->nterms; i++) {
        const Form term = form_of_variable(address->variables[i]);

        if (is_steady(variable_at(plan, address, i)))
            form_add(&steady, &term, address->factors[i]);
    }
    for (; at < plan->nstreams; at++) {
        Form difference = steady;

        if (form_add(&difference, &plan->streams[at].address, UINT64_MAX) && difference.nterms == 0)
            break;
    }
    if (at == plan->nstreams)
        PUSH(plan->streams, plan->nstreams, (Stream){.address = steady, .rank = rank});
    Stream *stream = &plan->streams[at];

    if (rank > stream->rank ||
        (rank == stream->rank && (int64_t)steady.constant < (int64_t)stream->address.constant)) {
        stream->address = steady;
        stream->rank = rank;
    }
    stream->stores |= stores;
}

/* The form must be an address: follows it back to where it comes from. */
static void need_pointer(Plan *plan, const Form *address, int rank, bool stores)
{
    if (has_symbol(address) || has_varying_pointer(plan, address))
        return;
    if (has_steady_base(plan, address) || form_is_steady(plan, address)) {
        if (address->nterms > 0)
            add_stream(plan, address, rank, stores);
        return;
    }
    for (size_t i = 0; i < address->nterms; i++) {
        Variable *variable = variable_at(plan, address, i);

        if (address->factors[i] != 1)
            continue;
        variable->role = ROLE_POINTER;
        if (variable->carried)
            need_pointer(plan, &variable->next, 0, false);
        for (size_t k = 0; k < variable->ninputs && k <= variable->step->selects; k++)
            need_pointer(plan, &variable->inputs[k], 0, false);
        return;
    }
}

/* An address that has no other choice comes first, and settles what is a pointer. */
static void find_streams(Plan *plan)
{
    const Path *path = plan->path;

    for (int second = 0; second <= 1; second++) {
        for (size_t i = 0; i < path->count; i++) {
            for (size_t k = 0; k < path->steps[i].does.naccesses; k++) {
                const Access *access = &path->steps[i].does.accesses[k];
                const Form *address = &plan->steps[i].addresses[k];
                const uint64_t reach = magnitude(address->constant) + access->width;
                const int rank =
                    access->width + 64 * access->stores + 256 * path->steps[i].must_align;

                if (has_steady_base(plan, address) == second)
                    need_pointer(plan, address, rank, access->stores);
                if (has_varying_pointer(plan, address) && reach > plan->node_size && reach < PAGE)
                    plan->node_size = reach;
            }
        }
    }
    /* An odd number of lines, so that nodes spread over the cache's sets. */
    plan->node_size = ((plan->node_size + LINE - 1) / LINE | 1) * LINE;
}

/* Lower is better: a variable that few streams share, and that the exit does not compare. */
static size_t unfitness(const Plan *plan, const Form *address, size_t term)
{
    const VariableId id = address->variables[term];
    size_t sharers = 0;

    for (size_t i = 0; i < plan->nstreams; i++)
        sharers += form_factor(&plan->streams[i].address, id) != 0;
    return (is_unit(address->factors[term]) ? 0 : 1U << 20) + 4 * sharers +
           (plan->decides[id] ? 2 : 0) + (variable_at(plan, address, term)->motion == STEPPING);
}

/* Streams are put in an order in which each has a variable that no earlier one has. */
static void choose_pointers(Plan *plan)
{
    for (size_t i = 1; i < plan->nstreams; i++) {
        const Stream stream = plan->streams[i];
        size_t at = i;

        for (; at > 0 && plan->streams[at - 1].address.nterms > stream.address.nterms; at--)
            plan->streams[at] = plan->streams[at - 1];
        plan->streams[at] = stream;
    }
    for (size_t k = 0; k < plan->nstreams; k++) {
        Stream *stream = &plan->streams[k];
        const Form *address = &stream->address;
        size_t best = SIZE_MAX;

        stream->pointer = NO_POINTER;
        for (size_t i = 0; i < address->nterms; i++) {
            if (variable_at(plan, address, i)->role >= ROLE_OFFSET)
                continue;
            variable_at(plan, address, i)->role = ROLE_OFFSET;
            if (unfitness(plan, address, i) < best) {
                best = unfitness(plan, address, i);
                stream->pointer = address->variables[i];
            }
        }
        if (stream->pointer != NO_POINTER)
            plan->variables[stream->pointer].role = ROLE_POINTER;
    }
}

/* ---- The other parts of addresses ---- */

static void raise_role(Plan *plan, VariableId id, Role role)
{
    plan->variables[id].role = MAX(plan->variables[id].role, role);
}

static void note_address(Plan *plan, const Form *address, bool indices[])
{
    for (size_t i = 0; i < address->nterms; i++) {
        const VariableId id = address->variables[i];
        const Form term = form_of_variable(id);

        if (!is_steady(variable_at(plan, address, i))) {
            mark_sources(plan, &term, indices);
            continue;
        }
        const Form step = values_step(plan, id);
        raise_role(plan, id, ROLE_OFFSET);
        for (size_t k = 0; k < step.nterms; k++) {
            raise_role(plan, step.variables[k], ROLE_STRIDE);
            variable_at(plan, &step, k)->stride = magnitude(address->factors[i] * step.factors[k]);
        }
    }
}

static void find_indices_and_tests(Plan *plan)
{
    OWNED bool *indices = xcalloc(plan->nvariables, sizeof *indices);
    OWNED bool *tested = xcalloc(plan->nvariables, sizeof *tested);

    for (size_t i = 0; i < plan->path->count; i++) {
        const StepValues *step = &plan->steps[i];

        for (size_t k = 0; k < plan->path->steps[i].does.naccesses; k++) {
            note_address(plan, &step->addresses[k], indices);
            mark_sources(plan, &step->indices[k], indices);
        }
        mark_sources(plan, &step->test.left, tested);
        mark_sources(plan, &step->test.right, tested);
    }
    for (VariableId id = 0; id < plan->nvariables; id++)
        raise_role(plan, id, indices[id] ? ROLE_INDEX : tested[id] ? ROLE_TESTED : ROLE_DATA);
}

/* ---- The exit ---- */

/* It also sets `decides`. */
static ExitKind exit_kind(Plan *plan, const Test *test)
{
    const Form compared = compared_form(test);
    bool loads = false, varies = false;

    memset(plan->decides, 0, plan->nvariables * sizeof *plan->decides);
    mark_sources(plan, &test->left, plan->decides);
    mark_sources(plan, &test->right, plan->decides);
    if (branch_counts(plan, test))
        return EXIT_COUNT;
    for (size_t i = 0; i < compared.nterms && test->bits; i++)
        if (variable_at(plan, &compared, i)->origin == FROM_MEMORY &&
            !variable_at(plan, &compared, i)->carried && is_unit(compared.factors[i]))
            return EXIT_VALUE;
    for (VariableId id = 0; id < plan->nvariables; id++) {
        const Variable *variable = &plan->variables[id];

        loads |= plan->decides[id] && variable->origin == FROM_MEMORY && !variable->carried;
        varies |= plan->decides[id] && variable->carried && variable->motion != FIXED;
    }
    return loads ? EXIT_ZERO : varies ? EXIT_SHRINK : EXIT_NONE;
}

/* Whether the way that the path does not go leads out of it. */
static bool can_leave(const Path *path, const Step *branch)
{
    const uint64_t other = branch->taken ? branch->address + branch->size : branch->target;

    for (size_t i = 0; i < path->count; i++)
        if (path->steps[i].address == other)
            return false;
    return true;
}

/* The surer kinds come first, and within a kind the later branch. */
static void choose_exit(Plan *plan, size_t rank)
{
    const Path *path = plan->path;

    for (ExitKind kind = EXIT_COUNT; kind <= EXIT_SHRINK; kind++) {
        for (size_t i = path->count; i-- > 0;) {
            if (path->steps[i].flow == FLOW_BRANCH && can_leave(path, &path->steps[i]) &&
                exit_kind(plan, &plan->steps[i].test) == kind && rank-- == 0) {
                plan->exit_kind = kind;
                plan->exit = i;
                return;
            }
        }
    }
}

bool roles_find(Plan *plan, size_t rank)
{
    const Path *path = plan->path;

    /* What was found for another exit goes. */
    for (VariableId id = 0; id < plan->nvariables; id++)
        plan->variables[id].role = ROLE_DATA;
    plan->decides = arena_alloc(&plan->arena, plan->nvariables, sizeof *plan->decides);
    plan->nstreams = 0;
    plan->node_size = 0;
    plan->exit_kind = EXIT_NONE;
    if (path->is_loop)
        choose_exit(plan, rank);
    if (path->is_loop ? plan->exit_kind == EXIT_NONE : rank > 0)
        return false;
    find_streams(plan);
    choose_pointers(plan);
    find_indices_and_tests(plan);
    for (size_t i = 0; i < path->count; i++)
        if (plan->reals == REALS_NONE)
            plan->reals = path->steps[i].reals;
    return true;
}
