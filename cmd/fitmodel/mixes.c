/* Blocks of several independent instructions show which ports those share. One change at a time is
 * tried, on all opcodes of a class and then on those of one mnemonic, and kept if the blocks that
 * hold them are explained clearly better. Register and memory forms change together. */
#include "fit.h"

#include "lib/model/resource.h"

#include <stdlib.h>

enum { ROUNDS = 3, CHANGE_LIMIT = 12, LEAST_MIXES = 3 };
#define NOISE 0.06     /* errors far beyond this, in logarithms, count for ever less */
#define LEAST_GAIN 6.0 /* about what two blocks add when they are wrong by a quarter */

/* The copies of one form in a block. */
typedef struct {
    const Form *form;
    double copies;
} Kind;

typedef struct {
    const Block *block;
    Kind *kinds;
    size_t nkinds;
    double floor; /* its chains and the front end */
    double scale; /* what the simulator takes over the ideal use of the ports */
} Mix;

/* Forms that change together, and the mixes that hold any of them. */
typedef struct {
    const Forms *forms;
    Form **members;
    const Mix **mixes;
    Ports *before; /* each member's, while a change is tried */
    size_t nmembers, nmixes;
} Group;

/* Cycles go from one resource to another, and micro-ops are added. Each part may be 0. */
typedef struct {
    Use taken, given;
    int uops;
} Change;

static double ideal_cycles(const Forms *forms, const Mix *mix)
{
    Demand demand = {0};

    for (size_t i = 0; i < mix->nkinds; i++)
        demand_add(&demand, &mix->kinds[i].form->fitted.ports, mix->kinds[i].copies);
    return fmax(mix->floor, demand_cycles(&forms->ports, &demand));
}

/* The leader is the first member. Another is left as it is if it lacks the use that is taken. */
static void apply(const Group *group, const Change *change)
{
    for (size_t i = 0; i < group->nmembers; i++) {
        const Ports *before = &group->before[i];
        Ports ports = {(int)fmax(1, before->uops + change->uops), before->fused, 0, {{0}}};
        bool has_it = change->taken.cycles == 0;

        for (const Use *use = before->uses; use < before->uses + before->count; use++) {
            const bool taken =
                use->resource == change->taken.resource && use->cycles == change->taken.cycles;
            ports_add(&ports, use->resource, taken ? 0 : use->cycles);
            has_it |= taken;
        }
        ports_add(&ports, change->given.resource, change->given.cycles);
        group->members[i]->fitted.ports = has_it && ports.count ? ports : *before;
    }
}

static double loss_after(const Group *group, const Change *change)
{
    double loss = 0;

    apply(group, change);
    for (size_t i = 0; i < group->nmixes; i++) {
        const Mix *mix = group->mixes[i];
        const double error =
            log(ideal_cycles(group->forms, mix) * mix->scale / mix->block->measured) / NOISE;
        loss += log1p(error * error);
    }
    return loss;
}

typedef struct {
    Change change;
    double loss;
} Best;

static void offer(const Group *group, Change change, Best *best)
{
    const double loss = loss_after(group, &change);

    if (loss < best->loss)
        *best = (Best){change, loss};
}

/* The use moves to a relative, or gains or loses cycles, and perhaps micro-ops with them. */
static void offer_moves(const Group *group, Use use, Best *best)
{
    const PortMap *map = &group->forms->ports;
    const double whole = floor(use.cycles);
    const double lengths[] = {whole,     whole - 1, whole + 1,        whole * 2,
                              whole * 3, whole * 5, floor(whole / 2), 1};

    for (uint64_t choices = map->relatives[use.resource]; choices;) {
        const uint8_t resource = (uint8_t)take_resource(&choices);
        for (size_t i = 0; i < COUNT(lengths); i++) {
            const int more = (int)(lengths[i] - whole);
            if ((lengths[i] < 1 && map->memory >> resource & 1) || (i > 2 && abs(more) < 2))
                continue;
            offer(group, (Change){use, {resource, lengths[i]}, 0}, best);
            for (int quarters = 1;
                 quarters < 3 && lengths[i] >= 1 && i < 2 && resource == use.resource; quarters++)
                offer(group, (Change){use, {resource, lengths[i] + quarters / 4.0}, 0}, best);
            if (abs(more) == 1)
                offer(group, (Change){use, {resource, lengths[i]}, more}, best);
        }
    }
}

static bool improve(const Group *group)
{
    for (size_t i = 0; i < group->nmembers; i++)
        group->before[i] = group->members[i]->fitted.ports;
    const double enough = loss_after(group, &(Change){0}) - LEAST_GAIN;
    Best best = {.loss = enough};

    for (size_t i = 0; i < group->before->count; i++)
        offer_moves(group, group->before->uses[i], &best);
    for (int more = 1; more <= 32; more += (more + 1) / 2) {
        offer(group, (Change){.uops = more}, &best);
        offer(group, (Change){.uops = -more}, &best);
    }
    apply(group, &best.change);
    return best.loss < enough;
}

static bool is_free(const Form *form)
{
    return !form->fixed && form->freedom == FIT_ALL && form->class->valid &&
           isnan(form->timed[THROUGHPUT]) && !form->voted;
}

typedef enum { BY_PORTS, BY_CLASS, BY_MNEMONIC, BY_ACCESS, GROUPINGS } Grouping;

static bool is_member(const Form *form, const Form *leader, Grouping grouping)
{
    if (grouping == BY_PORTS)
        return is_free(form) && form->name.bits / 128 == leader->name.bits / 128 &&
               form->prior.ports.uops == leader->prior.ports.uops &&
               ports_equal(&form->prior.ports, &leader->prior.ports);
    const bool same_class = form->plainest->class->id == leader->plainest->class->id &&
                            form->name.bits / 128 == leader->name.bits / 128;

    return is_free(form) && same_class &&
           (grouping == BY_CLASS || !strcmp(form->name.stem, leader->name.stem)) &&
           (grouping != BY_ACCESS || same_access(form, leader));
}

static void gather(Group *group, Form *leader, Grouping grouping, const Mix *mixes, size_t count,
                   bool done[])
{
    const Forms *forms = group->forms;

    group->members[0] = leader;
    group->nmembers = 1;
    group->nmixes = 0;
    for (Form *form = forms->items; form < forms->items + forms->count; form++) {
        if (form != leader && is_member(form, leader, grouping)) {
            group->members[group->nmembers++] = form;
            done[form - forms->items] = true;
        }
    }
    for (const Mix *mix = mixes; mix < mixes + count; mix++) {
        size_t i = 0;
        while (i < mix->nkinds && !is_member(mix->kinds[i].form, leader, grouping))
            i++;
        if (i < mix->nkinds)
            group->mixes[group->nmixes++] = mix;
    }
}

static void sweep(Forms *forms, const Mix *mixes, size_t count, Grouping grouping)
{
    OWNED Form **members = xcalloc(forms->count, sizeof *members);
    OWNED const Mix **holders = xcalloc(count, sizeof *holders);
    OWNED Ports *before = xcalloc(forms->count, sizeof *before);
    OWNED bool *done = xcalloc(forms->count, sizeof *done);
    Group group = {forms, members, holders, before, 0, 0};

    for (Form *form = forms->items; form < forms->items + forms->count; form++) {
        if (!form->nblocks || !is_free(form) || done[form - forms->items])
            continue;
        gather(&group, form, grouping, mixes, count, done);
        for (int changes = 0;
             changes < CHANGE_LIMIT && group.nmixes >= LEAST_MIXES && improve(&group);)
            changes++;
    }
}

/* One scale for all: the mean over the mixes, since that of one changes with its ports. */
static void calibrate(Parent parent, const Forms *forms, Block *const blocks[], Mix *mixes,
                      size_t count)
{
    SCOPED(trial_close) Trial trial = trial_open(blocks, count);
    SCOPED(buf_free) Buf rows = {0};
    double sum = 0, known = 0;

    write_rows(forms, &rows);
    OWNED double *simulated = trial_predict(&trial, parent, buf_text(&rows));
    buf_puts(&rows, "opcode\t*\tresources\tnone\nopcode\t*\tuops\t1\n");
    OWNED double *floors = trial_predict(&trial, parent, rows.data);
    for (size_t i = 0; i < count; i++) {
        mixes[i].floor = floors[i];
        const double ratio = log(simulated[i] / ideal_cycles(forms, &mixes[i]));
        sum += isfinite(ratio) ? fmin(fmax(ratio, -4 * NOISE), 4 * NOISE) : 0;
        known += isfinite(ratio);
    }
    for (size_t i = 0; i < count; i++)
        mixes[i].scale = exp(sum / fmax(1, known));
}

static Mix mix_of(const Block *block, Arena *arena)
{
    Mix mix = {.block = block, .kinds = arena_alloc(arena, block->count, sizeof(Kind))};

    for (const Instruction *next = block->instructions; next < block->instructions + block->count;
         next++) {
        size_t at = 0;
        while (at < mix.nkinds && mix.kinds[at].form != next->form)
            at++;
        mix.kinds[at] = (Kind){next->form, mix.kinds[at].copies + 1};
        mix.nkinds += at == mix.nkinds;
    }
    return mix;
}

void fit_mixes(Parent parent, Forms *forms, Blocks *blocks)
{
    OWNED Block **chosen = xcalloc(blocks->count, sizeof *chosen);
    OWNED Mix *mixes = xcalloc(blocks->count, sizeof *mixes);
    size_t count = 0;

    for (size_t i = 0; i < blocks->count; i++) {
        Block *block = &blocks->items[i];
        if (block->spent)
            continue;
        chosen[count] = block;
        mixes[count++] = mix_of(block, &blocks->arena);
    }
    if (!count)
        return;
    calibrate(parent, forms, chosen, mixes, count);
    for (int round = 0; round < ROUNDS; round++)
        for (Grouping grouping = 0; grouping < (round ? GROUPINGS : BY_MNEMONIC); grouping++)
            sweep(forms, mixes, count, grouping);
}
