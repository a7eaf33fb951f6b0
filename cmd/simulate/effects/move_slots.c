/* The limits of move elimination, after Abel and Reineke (uiCA, ICS 2022). A physical register that
 * has several names takes one of a few slots, and a move that finds none runs on a port. The
 * renamer is played here for a few iterations, and each move gets the share of them in which it
 * failed as its latency. The cycles that a freed slot needs to come back are left out: they pass
 * unnoticed in the loops where a move's latency counts. */
#include "passes.h"

enum {
    SHORT = 128, /* instructions; a longer region keeps all its moves eliminated */
    WARM_UP = 4, /* iterations, before the TICKS that are counted */
    NAME_LIMIT = 64,
    SLOT_LIMIT = 16, /* the greatest move_slots */
};

/* The registers of one kind. Names are bits, given out as registers are met. */
typedef struct {
    RegId registers[NAME_LIMIT];
    uint64_t slots[SLOT_LIMIT]; /* the names of each shared physical register */
    int nnames, nslots;
    bool lingers; /* a slot is held until all its names are overwritten, not all but one */
} Pool;

typedef struct {
    uint64_t from, to; /* `from` only for a move that may be eliminated */
    int failures;
} Names;

static RegId widest(const Machine *machine, RegId reg)
{
    const RegList *supers = &machine->registers[reg].supers;

    for (size_t i = 0; i < supers->count; i++)
        if (!machine->registers[supers->ids[i]].supers.count)
            return supers->ids[i];
    return reg;
}

static uint64_t name_of(Pool *pool, RegId reg, bool add)
{
    for (int i = 0; i < pool->nnames; i++)
        if (pool->registers[i] == reg)
            return bit_at(i);
    if (!add || pool->nnames == NAME_LIMIT)
        return 0;
    pool->registers[pool->nnames] = reg;
    return bit_at(pool->nnames++);
}

static void overwrite(Pool *pool, uint64_t names)
{
    for (int i = 0; i < pool->nslots; i++) {
        const uint64_t left = pool->slots[i] &= ~names;
        if (!(pool->lingers ? left : left & (left - 1)))
            pool->slots[i--] = pool->slots[--pool->nslots];
    }
}

/* Returns whether the move is eliminated. */
static bool share(Pool *pool, const Names *move, int size)
{
    int slot = 0;

    if (pool->nslots == size)
        return false;
    while (slot < pool->nslots && !(pool->slots[slot] & move->from))
        slot++;
    if (slot == pool->nslots)
        pool->slots[pool->nslots++] = move->from;
    pool->slots[slot] |= move->to;
    return true;
}

static void play(Pool *pool, const Plan *plan, Names *names)
{
    for (int iteration = 0; iteration < WARM_UP + TICKS; iteration++) {
        for (size_t i = 0; i < plan->nops; i++) {
            overwrite(pool, names[i].to);
            if (names[i].from && !share(pool, &names[i], plan->machine->params[PARAM_MOVE_SLOTS]))
                names[i].failures += iteration >= WARM_UP;
        }
    }
}

/* Returns how many moves there are. */
static int find_names(Pool *pool, const Plan *plan, int kind, Names *names)
{
    int count = 0;

    for (size_t i = 0; i < plan->nops; i++) {
        const Op *op = &plan->ops[i];

        names[i] = (Names){0};
        if (trait_of(plan, i, TRAIT_MOVE_POOL) != kind || op->usage != plan->no_port ||
            op->nreads != 1 || op->nwrites != 1)
            continue;
        names[i].from = name_of(pool, widest(plan->machine, plan->reads[op->first_read].reg), true);
        name_of(pool, widest(plan->machine, plan->writes[op->first_write].reg), true);
        count++;
    }
    for (size_t i = 0; count > 1 && i < plan->nops; i++)
        for (uint32_t w = 0; w < plan->ops[i].nwrites; w++)
            names[i].to |= name_of(
                pool, widest(plan->machine, plan->writes[plan->ops[i].first_write + w].reg), false);
    return count;
}

void limit_move_elimination(Plan *plan)
{
    const int *params = plan->machine->params;
    Names names[SHORT];

    for (int kind = POOL_INTEGER;
         params[PARAM_MOVE_SLOTS] && plan->nops <= SHORT && kind <= POOL_VECTOR; kind++) {
        Pool pool = {.lingers = kind == POOL_INTEGER && params[PARAM_MOVE_SLOTS_LINGER]};

        if (find_names(&pool, plan, kind, names) < 2)
            continue;
        play(&pool, plan, names);
        for (size_t i = 0; i < plan->nops; i++) {
            Op *op = &plan->ops[i];

            if (!names[i].failures)
                continue;
            plan->writes[op->first_write].ticks = (int8_t)names[i].failures;
            if (2 * names[i].failures > TICKS)
                op->usage = usage_of_class(plan->machine, plan->instructions[i].resolved.class);
        }
    }
}
