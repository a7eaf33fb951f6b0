/* Memory dependencies by address. The region runs on symbols until each address moves as it did in
 * the iteration before, which takes three, and one more for each copy that a pointer passes through
 * on its way round. A load depends on the last store that provably wrote one of its bytes; all
 * other stores are taken to be elsewhere. */
#include "passes.h"
#include "values.h"

#include <stdlib.h>

enum { KEPT = 3, LAST = KEPT - 1 }; /* the passes that an access remembers */
enum {
    REACH = 32, /* iterations over which a moving load is followed */
    PASS_LIMIT = 16,
    SHORT = 256,     /* instructions; a longer region gets KEPT passes */
    GRANULE = 16,    /* bytes */
    WALK_LIMIT = 64, /* newer stores to a granule that may hide the one that is sought */
};
#define NO_STORE UINT32_MAX

static const Value NO_DATA[FORMULA_LIMIT];

/* The access that wrote what a load reads. */
typedef struct {
    uint32_t access;
    bool same_base;  /* it made its address of the same values */
    Forward forward; /* but for `exact` */
} Writer;

/* One address of a load or a store. */
typedef struct {
    const Formula *formula;
    Formula address; /* that, evaluated */
    uint32_t instruction;
    bool loads, stores;
    int width; /* 0: unknown */
    Value addresses[KEPT];
    Value base; /* the registers that the last address was made of */
    Writer writers[KEPT];
} Access;

/* What a pass has stored. There is one for each granule of memory that it touches. */
typedef struct {
    Value address, base, data;
    int width; /* in bytes, at least 1 */
    uint32_t access, pass;
    uint32_t older; /* 1 + the next of its bucket */
} Stored;

typedef struct Tracer {
    Values values;
    Access *accesses; /* in the order of their instructions */
    size_t naccesses, accesses_capacity;
    Stored *stored;
    uint32_t *buckets; /* 1 + the newest Stored of each */
    size_t nstored, stored_capacity, nbuckets, buckets_capacity;
    Formulas *computed; /* evaluated, for each of SHORT instructions; a longer region reuses them */
    size_t computed_capacity;
    uint32_t pass; /* the present one, and in the end the last */
} Tracer;

void tracer_free(Tracer *tracer)
{
    if (tracer) {
        free(tracer->values.cells);
        free(tracer->accesses);
        free(tracer->stored);
        free(tracer->buckets);
        free(tracer->computed);
    }
    free(tracer);
}

static uint64_t count_granules(Value address, int width)
{
    return (address.constant % GRANULE + (uint64_t)width + GRANULE - 1) / GRANULE;
}

static uint32_t *bucket_of(const Tracer *tracer, Value address, uint64_t granule)
{
    address.unknown -= address.small;
    address.constant = (address.constant + granule * GRANULE) / GRANULE;
    return &tracer->buckets[value_mix(address, value_number(0)).unknown & (tracer->nbuckets - 1)];
}

static void add_stored(Tracer *tracer, Stored *stored)
{
    const uint64_t granules = count_granules(stored->address, stored->width);

    RESERVE(tracer->stored, tracer->stored_capacity, tracer->nstored + granules);
    for (uint64_t i = 0; i < granules; i++) {
        uint32_t *bucket = bucket_of(tracer, stored->address, i);

        stored->older = *bucket;
        tracer->stored[tracer->nstored++] = *stored;
        *bucket = (uint32_t)tracer->nstored;
    }
}

/* Whether they do, whatever the small unknowns in their addresses are. */
static bool overlaps(const Stored *stored, Value address, int width)
{
    const Value *other = &stored->address;
    const int64_t offset = (int64_t)(address.constant - other->constant);

    if (address.unknown == other->unknown)
        return offset < stored->width && offset > -width;
    return address.unknown - address.small == other->unknown - other->small &&
           offset < stored->width - (int64_t)address.most && offset > (int64_t)other->most - width;
}

/* The newest store to any of these bytes, or NULL. It is valid until the next is added. */
static const Stored *find_stored(const Tracer *tracer, Value address, int width)
{
    uint32_t newest = 0;

    for (uint64_t i = 0; i < count_granules(address, width); i++) {
        uint32_t at = *bucket_of(tracer, address, i);
        for (int steps = 0; at > newest && steps < WALK_LIMIT; steps++) {
            if (overlaps(&tracer->stored[at - 1], address, width))
                newest = at;
            at = tracer->stored[at - 1].older;
        }
    }
    return newest ? &tracer->stored[newest - 1] : NULL;
}

/* Returns whether there is anything to find out. */
static bool list_accesses(Tracer *tracer, const Plan *plan, bool loop)
{
    size_t nloads = 0, nstores = 0;

    tracer->naccesses = 0;
    for (uint32_t i = 0; i < plan->nops; i++) {
        const bool loads = plan->ops[i].flags & OP_LOAD, stores = plan->ops[i].flags & OP_STORE;
        const Formulas *formulas = formulas_of(plan, i, TRAIT_ADDRESS);

        for (size_t j = 0; (loads || stores) && j < formulas->count; j++) {
            RESERVE(tracer->accesses, tracer->accesses_capacity, tracer->naccesses + 1);
            Access *access = &tracer->accesses[tracer->naccesses++];
            *access = (Access){.formula = &formulas->items[j],
                               .instruction = i,
                               .loads = loads,
                               .stores = stores,
                               .width = trait_of(plan, i, TRAIT_WIDTH)};
            if (!values_evaluate(&tracer->values, &plan->instructions[i], access->formula,
                                 &access->address))
                access->loads = access->stores = false;
            nloads += loads;
            nstores += stores;
        }
    }
    tracer->nstored = 0;
    tracer->nbuckets = power_of_two(2 * nstores * KEPT + 2);
    RESERVE(tracer->buckets, tracer->buckets_capacity, tracer->nbuckets);
    memset(tracer->buckets, 0, tracer->nbuckets * sizeof *tracer->buckets);
    return loop ? tracer->naccesses > 0
                : nstores && (nloads || plan->machine->params[PARAM_STORE_LINE]);
}

static Writer writer_of(const Tracer *tracer, const Stored *stored, const Access *load,
                        Value address, uint32_t pass)
{
    const int64_t offset = (int64_t)(address.constant - stored->address.constant);
    const bool sized = load->width && tracer->accesses[stored->access].width;
    const bool fixed = address.unknown == stored->address.unknown; /* the offset is */
    const int64_t least = offset - (fixed ? 0 : (int64_t)stored->address.most);
    const int64_t most = offset + (fixed ? 0 : (int64_t)address.most);

    const Forward forward = {tracer->accesses[stored->access].instruction,
                             load->instruction,
                             pass - stored->pass,
                             .partial = sized && (least < 0 || most + load->width > stored->width),
                             .aligned = fixed && offset == 0,
                             .indexed = !fixed && stored->address.most};

    return (Writer){stored->access, values_equal(stored->base, load->base), forward};
}

/* Works out an access's address in this pass, and returns what is there. */
static Value visit(const Tracer *tracer, Access *access, uint32_t pass)
{
    const Instruction *instruction = &tracer->values.plan->instructions[access->instruction];
    Value *address = &access->addresses[LAST];

    memmove(access->addresses, access->addresses + 1, LAST * sizeof(Value));
    memmove(access->writers, access->writers + 1, LAST * sizeof(Writer));
    access->writers[LAST] = (Writer){.access = NO_STORE};
    if (access->loads || access->stores)
        *address = value_of_formula(&tracer->values, &access->address, NO_DATA);
    access->base = value_of_base(&tracer->values, &instruction->insn, access->formula);
    if (!access->loads)
        return value_number(0);
    const Stored *stored = find_stored(tracer, *address, MAX(1, access->width));
    if (!stored)
        return value_mix(*address, value_number((uint64_t)access->width));
    access->writers[LAST] = writer_of(tracer, stored, access, *address, pass);
    if (values_equal(stored->address, *address) && access->width <= stored->width)
        return stored->data;
    return value_mix(value_mix(*address, stored->data), value_number((uint64_t)access->width));
}

/* The result of an instruction that keeps only the bits of its last operand is no more than that.
 * Returns it if it is small, or else -1. */
static int64_t small_mask(const Instruction *instruction)
{
    if (!instruction->resolved.traits[TRAIT_MASKS] || !instruction->insn.noperands)
        return -1;
    const Operand *mask = &instruction->insn.operands[instruction->insn.noperands - 1];
    return mask->kind == OPERAND_IMM && mask->value >= 0 && mask->value < SMALL_LIMIT ? mask->value
                                                                                      : -1;
}

/* The formulas of what an instruction computes, evaluated. They are the same in every pass. */
static const Formulas *computed_by(Tracer *tracer, uint32_t instruction)
{
    const Plan *plan = tracer->values.plan;
    Formulas *computed = &tracer->computed[instruction % SHORT];

    if (tracer->pass > 0 && plan->ninstructions <= SHORT)
        return computed;
    const Formulas *computes = formulas_of(plan, instruction, TRAIT_COMPUTES);
    computed->count = 0;
    for (size_t i = 0; i < computes->count; i++)
        computed->count += values_evaluate(&tracer->values, &plan->instructions[instruction],
                                           &computes->items[i], &computed->items[computed->count]);
    return computed;
}

/* Sets an op's results. `data` comes as what it loads at each of its addresses, and goes as what it
 * stores there. */
static void execute(Tracer *tracer, const Op *op, Value data[FORMULA_LIMIT], uint32_t naddresses,
                    uint32_t pass)
{
    Values *values = &tracer->values;
    const Plan *plan = values->plan;
    const Instruction *instruction = &plan->instructions[op->instruction];
    const Formulas *computes = computed_by(tracer, op->instruction);
    Value result = {.unknown = value_of_op(
                        values, op, value_mix(value_mix(data[0], data[1]), data[2]).unknown)};
    Value results[FORMULA_LIMIT];

    if (instruction->insn.opcode->flags & OPCODE_SIDE_EFFECTS)
        result = value_mix(result, (Value){.unknown = op->instruction, pass});
    for (size_t i = 0; i < computes->count; i++)
        results[i] = value_of_formula(values, &computes->items[i], data);
    for (uint32_t i = 0; i < op->nwrites; i++) {
        const uint64_t unknown = value_mix(result, value_number(i)).unknown;
        const int64_t mask = small_mask(instruction);

        value_assign(values, plan->writes[op->first_write + i].reg,
                     (Value){unknown, 0, mask < 0 ? 0 : unknown, mask < 0 ? 0 : (uint64_t)mask});
    }
    for (uint32_t i = 0; i < naddresses; i++)
        data[i] = value_mix(value_number(i), result);
    for (size_t i = 0; i < computes->count; i++) {
        const Atom target = computes->items[i].target;

        if (target.kind == ATOM_DATA)
            data[target.value] = results[i];
        else if (target.kind == ATOM_REGISTER)
            value_assign(values, (RegId)target.value, results[i]);
    }
}

static void run_pass(Tracer *tracer, const Plan *plan, uint32_t pass)
{
    uint32_t end = 0;

    for (uint32_t i = 0; i < plan->nops; i++) {
        const uint32_t first = end;
        Value data[FORMULA_LIMIT] = {0};

        for (; end < tracer->naccesses && tracer->accesses[end].instruction == i; end++)
            data[end - first] = visit(tracer, &tracer->accesses[end], pass);
        if (is_opaque_call(&plan->instructions[i])) {
            for (uint32_t w = 0; w < plan->ops[i].nwrites; w++)
                value_assign(&tracer->values, plan->writes[plan->ops[i].first_write + w].reg,
                             value_mix((Value){.unknown = i, w}, value_number(pass)));
            continue;
        }
        if (first == end && plan->ops[i].nwrites == 0 &&
            formulas_of(plan, i, TRAIT_COMPUTES)->count == 0)
            continue;
        if (first == end && plan->ops[i].flags & OP_LOAD)
            data[0] = value_mix(value_number(i), value_number(pass));
        execute(tracer, &plan->ops[i], data, end - first, pass);
        for (uint32_t a = first; a < end; a++) {
            const Access *access = &tracer->accesses[a];

            if (access->stores)
                add_stored(tracer, &(Stored){access->addresses[LAST], access->base, data[a - first],
                                             MAX(1, access->width), .access = a, .pass = pass});
        }
    }
}

static Value stride_of(const Access *access)
{
    return value_add(access->addresses[LAST], access->addresses[LAST - 1], UINT64_MAX);
}

static bool moves_evenly(const Access *access)
{
    return values_equal(value_add(access->addresses[0], stride_of(access), 1),
                        access->addresses[1]);
}

static bool moves_with(const Access *load, const Access *store)
{
    return moves_evenly(load) && moves_evenly(store) &&
           values_equal(stride_of(load), stride_of(store));
}

/* The store that a load reads from in every iteration; one that it merely crosses is not that. */
static Writer steady_writer(const Tracer *tracer, const Access *load, bool stores_move)
{
    const Writer last = load->writers[LAST];
    const Value stride = stride_of(load);
    bool recurs = true;

    /* The first pass has no earlier one to read from. */
    for (int pass = tracer->pass > LAST ? 0 : 1; pass < LAST; pass++)
        recurs &= load->writers[pass].access == last.access &&
                  load->writers[pass].forward.distance == last.forward.distance;
    if (last.access != NO_STORE && (recurs || moves_with(load, &tracer->accesses[last.access])))
        return last;
    if (!stores_move || values_equal(stride, value_number(0)))
        return (Writer){.access = NO_STORE};
    for (uint32_t ahead = 1; ahead + tracer->pass <= REACH; ahead++) {
        const Value address = value_add(load->addresses[LAST], stride, ahead);
        const Stored *stored = find_stored(tracer, address, MAX(1, load->width));
        if (stored && moves_with(load, &tracer->accesses[stored->access]))
            return writer_of(tracer, stored, load, address, tracer->pass + ahead);
    }
    return (Writer){.access = NO_STORE};
}

static void list_forwards(Effects *effects, const Tracer *tracer)
{
    bool stores_move = false;

    for (size_t i = 0; i < tracer->naccesses; i++)
        stores_move |= tracer->accesses[i].stores &&
                       !values_equal(stride_of(&tracer->accesses[i]), value_number(0));
    for (size_t i = 0; i < tracer->naccesses; i++) {
        const Access *load = &tracer->accesses[i];
        if (!load->loads)
            continue;
        Writer writer = steady_writer(tracer, load, stores_move);
        if (writer.access == NO_STORE)
            continue;
        writer.forward.exact = writer.forward.aligned &&
                               load->width == tracer->accesses[writer.access].width &&
                               (writer.same_base || values_equal(stride_of(load), value_number(0)));
        RESERVE(effects->forwards, effects->forwards_capacity, effects->nforwards + 1);
        effects->forwards[effects->nforwards++] = writer.forward;
    }
}

static void note_near_stores(Effects *effects, const Tracer *tracer)
{
    const uint64_t line = (uint64_t)effects->params[PARAM_STORE_LINE];
    Value last = {0};

    for (int pass = LAST - 1; pass <= LAST; pass++) {
        for (size_t i = 0; i < tracer->naccesses; i++) {
            const Access *access = &tracer->accesses[i];
            if (!access->stores)
                continue;
            const Value step = value_add(access->addresses[pass], last, UINT64_MAX);
            effects->notes[access->instruction].near_last_store =
                !step.unknown && (step.constant < line || -step.constant < line);
            last = access->addresses[pass];
        }
    }
}

static void note_strides(Effects *effects, const Tracer *tracer)
{
    for (const Access *access = tracer->accesses + tracer->naccesses;
         access-- > tracer->accesses;) {
        Note *note = &effects->notes[access->instruction];

        note->strides =
            (access->loads || access->stores) && moves_evenly(access) && !stride_of(access).unknown;
        note->stride = (int64_t)stride_of(access).constant;
        note->stream = access->addresses[LAST].unknown;
        note->offset = access->addresses[LAST].constant;
    }
}

/* An address that has moved evenly, as a formula, does so for ever. One that never does, as in a
 * linked list, gets as many passes as any other could need. */
static bool needs_another_pass(const Tracer *tracer, const Plan *plan)
{
    if (tracer->pass < LAST)
        return true;
    if (tracer->pass >= PASS_LIMIT || tracer->pass > plan->ninstructions + 1 ||
        plan->ninstructions > SHORT)
        return false;
    for (size_t i = 0; i < tracer->naccesses; i++)
        if (!moves_evenly(&tracer->accesses[i]))
            return true;
    return false;
}

void trace_addresses(Effects *effects, const Plan *plan)
{
    if (!effects->params[PARAM_MEMORY_DEPENDENCIES])
        return;
    if (!effects->tracer)
        effects->tracer = xcalloc(1, sizeof(Tracer));
    Tracer *tracer = effects->tracer;
    tracer->values.plan = plan;
    if (!list_accesses(tracer, plan, effects->run_as == RUN_LOOP))
        return;
    const Instruction *first = plan->instructions, *last = first + plan->ninstructions - 1;
    const uint64_t bytes = last->address + (uint64_t)last->size - first->address;
    values_forget(&tracer->values);
    RESERVE(tracer->computed, tracer->computed_capacity, MIN(plan->ninstructions, SHORT));
    for (tracer->pass = 0;; tracer->pass++) {
        tracer->values.code_shift = effects->run_as == RUN_UNROLLED ? tracer->pass * bytes : 0;
        run_pass(tracer, plan, tracer->pass);
        if (!needs_another_pass(tracer, plan))
            break;
    }
    list_forwards(effects, tracer);
    if (effects->run_as == RUN_LOOP)
        note_strides(effects, tracer);
    if (effects->params[PARAM_STORE_LINE])
        note_near_stores(effects, tracer);
}
