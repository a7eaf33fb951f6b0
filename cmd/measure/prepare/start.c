/* The values that a path starts from: pointers to distinct memory, bounds that end a loop after a
 * chosen number of trips, and ordinary numbers for the rest. */
#include "plan.h"

#include "lib/order.h"

enum {
    STREAM_DISTANCE = 17 * PAGE, /* odd, so that streams spread over the sets of a TLB */
    STREAM_LIMIT = 512,
    TESTED_BYTE = 'a',
    EXTENDED_BYTES = 10, /* of x87's long double */
    /* As a mask it keeps seven bits, and as a shift count it is neither 0 nor the largest. */
    SMALL_NUMBER = 0xf7,
    ORDINARY_NUMBER = 1000003,
    ROUNDS = 3, /* pointers and bounds may depend on each other */
};

uint64_t scramble(uint64_t seed)
{
    return hash_bytes(VALUE_KEY(seed)) >> 8;
}

void ordinary_data(Role role, Reals reals, uint64_t seed, uint8_t *data, size_t width)
{
    for (size_t at = 0; at < width; at += sizeof(uint64_t)) {
        const uint64_t noise = role == ROLE_TESTED ? 0x123456789abcde : scramble(seed + at);
        uint64_t word;

        if (reals != REALS_NONE && width == EXTENDED_BYTES)
            word = at == 0 ? 0x8000000000000001 | (noise & 0x3ffffffffff) : 0x3fff;
        else if (reals == REALS_DOUBLE && width >= sizeof(double))
            word = 0x3ff0000000000001 | (noise & 0x3ffffffffff);
        else if (reals != REALS_NONE && width >= sizeof(float))
            word = 0x3f8000013f800001 | (noise & 0x1fff00001fff);
        else if (role == ROLE_INDEX)
            word = 1 + noise % (UINT8_MAX - 1);
        else if (role == ROLE_TESTED)
            word = TESTED_BYTE * 0x0101010101010101;
        else /* positive, and of 31 bits unless it is a vector; no byte of those is zero */
            word = width > sizeof word ? (noise * 251 & 0x3f7f7f7f3f7f7f7f) | 0x0101010101010101
                                       : (noise & 0x3fffffff) | 0x01010101;
        memcpy(data + at, &word, MIN(width - at, sizeof word));
    }
}

/* The form's value in a trip, counted from 0. What varies counts with its first value. */
static uint64_t value_in(const Plan *plan, const Form *form, uint64_t trip)
{
    uint64_t total = form->constant;

    for (size_t i = 0; i < form->nterms; i++) {
        const Variable *variable = &plan->variables[form->variables[i]];
        uint64_t value = variable->given.value;

        if (trip != 0 && variable->motion == STEPPING) {
            const Form step = values_step(plan, form->variables[i]);
            value += trip * value_in(plan, &step, 0);
        }
        total += form->factors[i] * value;
    }
    return total;
}

/* Changes the variable so that the form has the wanted value in that trip, as nearly as it can. */
static void solve(Plan *plan, const Form *form, uint64_t trip, VariableId id, uint64_t wanted)
{
    const int64_t factor = (int64_t)form_factor(form, id);
    const uint64_t missing = wanted - value_in(plan, form, trip);

    plan->variables[id].given.value +=
        factor == -1 ? -missing : (uint64_t)((int64_t)missing / factor);
}

static bool follows_path(const Plan *plan, size_t index, uint64_t trip)
{
    const Step *step = &plan->path->steps[index];
    const Test *test = &plan->steps[index].test;
    const unsigned unused = 64U - test->bits;
    const uint64_t left = value_in(plan, &test->left, trip) << unused;
    const uint64_t right = value_in(plan, &test->right, trip) << unused;
    const uint64_t result = test->adds ? left + right : left - right;
    const Flags flags = {
        .negative = result >> 63,
        .zero = result == 0,
        .carry = test->adds ? result < left : (left < right) == host.carry_is_borrow,
        .overflow = ((test->adds ? ~(left ^ right) : left ^ right) & (left ^ result)) >> 63,
    };

    return host_condition_holds(step->condition, flags) == step->taken;
}

/* Whether an annotation says what the register holds. */
static bool is_defined(const Plan *plan, VariableId id)
{
    return id < FIRST_MASK && plan->path->annotations.defines[id];
}

static void give_defaults(Plan *plan)
{
    for (VariableId id = 0; id < plan->nvariables; id++) {
        Variable *variable = &plan->variables[id];
        Given *given = &variable->given;

        *given = (Given){.exact = id < GENERAL_REGISTERS ||
                                  (variable->origin == FROM_MEMORY && variable->carried &&
                                   variable->role != ROLE_DATA && !variable->step->is_vector)};
        switch (variable->role) {
        case ROLE_DATA:
            /* The third register is the smallest: x86 divides rdx:rax, and rdx must be less. */
            given->value = ORDINARY_NUMBER + 2 * (id == 2 ? 0 : 1 + scramble(id) % 4096);
            break;
        case ROLE_TESTED:
            given->value = TESTED_BYTE;
            break;
        case ROLE_INDEX:
            given->value = variable->motion == STEPPING ? 1 : SMALL_NUMBER;
            break;
        case ROLE_OFFSET: /* one that counts down stays above 0, in case it is unsigned */
            if (variable->motion == STEPPING && (int64_t)variable->next.constant < 0)
                given->value = (plan->trips + 1) * -variable->next.constant;
            break;
        case ROLE_STRIDE:
            given->value = variable->stride - 1 < LINE ? LINE / variable->stride : 1;
            break;
        case ROLE_POINTER:
            given->value = NODES_START - (1 + id % STREAM_LIMIT) * plan->node_size;
            break;
        }
        if (id < GENERAL_REGISTERS && is_defined(plan, id))
            given->value = plan->path->annotations.registers.general[id];
    }
}

/* A load waits for an earlier store to the same place in another page. So streams start at
 * different places, with the stores behind the loads. */
static void place_streams(Plan *plan, VariableId except)
{
    for (size_t i = 0; i < plan->nstreams; i++) {
        const Stream *stream = &plan->streams[i];
        const uint64_t offset = (stream->stores ? 0 : PAGE / 4) + i * 3 * LINE % (PAGE / 4);

        if (stream->pointer != NO_POINTER && stream->pointer != except &&
            !is_defined(plan, stream->pointer))
            solve(plan, &stream->address, 0, stream->pointer,
                  STREAMS_START + STREAM_DISTANCE / 2 / PAGE * PAGE +
                      i % STREAM_LIMIT * STREAM_DISTANCE + offset);
    }
}

/* The term that is least else: a bound that is only that, then a counter, and last a pointer. */
static VariableId choose_bound(const Plan *plan, const Form *compared)
{
    VariableId best = NO_POINTER;
    unsigned least = UINT32_MAX;

    for (size_t i = 0; i < compared->nterms; i++) {
        const VariableId id = compared->variables[i];
        const Role role = plan->variables[id].role;
        const unsigned cost = (compared->factors[i] + 1 > 2 ? 16U : 0) +
                              (is_defined(plan, id) ? 12U : 0) +
                              (role == ROLE_STRIDE ? 32 : 2 * (unsigned)role) +
                              (plan->variables[id].motion == STEPPING);

        if (cost < least) {
            least = cost;
            best = id;
        }
    }
    return best;
}

static bool leaves_after(const Plan *plan, size_t branch, size_t trips)
{
    for (size_t trip = 0; trip < trips; trip++)
        if (follows_path(plan, branch, trip) != (trip + 1 < trips))
            return false;
    return true;
}

/* Makes the two sides meet in the last trip, or miss by as little as the condition needs. */
static bool solve_count(Plan *plan, size_t branch, size_t trips, bool moves_streams)
{
    const Form compared = compared_form(&plan->steps[branch].test);
    const VariableId bound = choose_bound(plan, &compared);
    const uint64_t before = plan->variables[bound].given.value;
    const uint64_t step = value_in(plan, &compared, 1) - value_in(plan, &compared, 0);
    const uint64_t misses[] = {0, step, 1, UINT64_MAX};

    if (!moves_streams && plan->variables[bound].role >= ROLE_OFFSET)
        return false;
    for (size_t i = 0; i < COUNT(misses); i++) {
        for (int round = 0; round < ROUNDS; round++) {
            if (moves_streams)
                place_streams(plan, bound);
            solve(plan, &compared, trips - 1, bound, misses[i]);
        }
        if (leaves_after(plan, branch, trips))
            return true;
    }
    plan->variables[bound].given.value = before;
    return false;
}

/* Finds one value for the loaded cell that keeps to the path, and another that leaves it. */
static bool solve_value(Plan *plan, size_t branch)
{
    static const int64_t distances[] = {0, 1, -1};
    const Form compared = compared_form(&plan->steps[branch].test);
    VariableId cell = 0;

    for (size_t i = 0; i < compared.nterms; i++) {
        Variable *variable = &plan->variables[compared.variables[i]];

        if (variable->origin != FROM_MEMORY || variable->carried)
            continue;
        variable->given.exact = variable->role != ROLE_POINTER;
        if (compared.factors[i] + 1 <= 2)
            cell = compared.variables[i];
    }
    Given *given = &plan->variables[cell].given;
    uint64_t staying = given->value;
    bool stays = follows_path(plan, branch, 0);
    const bool stays_as_it_is = stays;

    for (size_t i = 0; i < COUNT(distances); i++) {
        solve(plan, &compared, 0, cell, (uint64_t)distances[i]);
        if (!follows_path(plan, branch, 0) && !given->ends) {
            given->ends = true;
            given->last = given->value;
        } else if (follows_path(plan, branch, 0) && !stays) {
            stays = true;
            staying = given->value;
        }
    }
    given->value = staying;
    /* Ordinary data is never zero, so a string keeps its variety. */
    if (stays_as_it_is && given->last == 0 && compared.nterms == 1)
        given->exact = false;
    return stays && given->ends;
}

/* The least that such loops use up in a trip is a bit; the rehearsal counts the trips. */
static void give_deciders(Plan *plan)
{
    const size_t bits = MIN(plan->trips, 63);

    for (VariableId id = 0; id < plan->nvariables; id++) {
        Variable *variable = &plan->variables[id];
        Given *given = &variable->given;

        if (!plan->decides[id])
            continue;
        if (plan->exit_kind == EXIT_SHRINK && variable->carried && variable->motion != FIXED)
            given->value = (1ULL << bits) - 1;
        else if (plan->exit_kind == EXIT_ZERO && variable->origin == FROM_MEMORY)
            given->ends = !variable->carried;
        else if (plan->exit_kind == EXIT_ZERO && id >= FIRST_VECTOR && id < FIRST_MASK)
            *given = (Given){.exact = true}; /* what the data is compared with */
    }
}

bool start_solve(Plan *plan, size_t trips)
{
    bool solved = true;

    plan->trips = trips;
    give_defaults(plan);
    place_streams(plan, NO_POINTER);
    /* Other bounds lie beyond the end. Where that fails, the rehearsal steers the branch. */
    for (size_t i = 0; i < plan->path->count; i++)
        if (branch_counts(plan, &plan->steps[i].test) &&
            (plan->exit_kind != EXIT_COUNT || i != plan->exit))
            solve_count(plan, i, 2 * trips, false);
    if (plan->exit_kind == EXIT_COUNT)
        solved = solve_count(plan, plan->exit, trips, true);
    else if (plan->exit_kind == EXIT_VALUE)
        solved = solve_value(plan, plan->exit);
    else
        give_deciders(plan);
    for (VariableId id = 0; id < plan->nvariables; id++)
        if (plan->variables[id].motion == FOLLOWING)
            plan->variables[id].given.value = value_in(plan, &plan->variables[id].next, UINT64_MAX);
    return solved;
}

void start_registers(const Plan *plan, Registers *registers)
{
    const Path *path = plan->path;

    *registers = (Registers){.keeps_denormals = path->annotations.registers.keeps_denormals};
    for (size_t i = 0; i < GENERAL_REGISTERS; i++)
        registers->general[i] = plan->variables[i].given.value;
    for (size_t i = 0; i < VECTOR_REGISTERS; i++) {
        const Role role = plan->variables[FIRST_VECTOR + i].role;

        if (is_defined(plan, (VariableId)(FIRST_VECTOR + i)))
            memcpy(registers->vectors[i], path->annotations.registers.vectors[i], VALUE_BYTES);
        else if (!plan->variables[FIRST_VECTOR + i].given.exact)
            ordinary_data(role, role == ROLE_INDEX ? REALS_NONE : plan->reals, i * LINE,
                          (uint8_t *)registers->vectors[i], sizeof registers->vectors[i]);
    }
    for (const Step *step = path->steps; step < path->steps + path->count; step++) {
        registers->vector_level = MAX(registers->vector_level, step->vector_level);
        registers->x87_depth = MAX(registers->x87_depth, step->x87_depth);
    }
    registers->vector_level = MIN(registers->vector_level, host_vector_level());
}
