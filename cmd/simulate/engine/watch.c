#include "watch.h"

#include "bottleneck.h"

#include <stdlib.h>
#include <string.h>

static void tally(Watch *watch, TallyKind kind, int64_t index, int64_t amount)
{
    Tally *row = &watch->tallies[kind];
    const size_t at = (size_t)index;

    if (at >= row->size) {
        RESERVE(row->counts, row->counts_room, at + 1);
        RESERVE(row->marked, row->marked_room, at + 1);
        for (; row->size <= at; row->size++)
            row->counts[row->size] = row->marked[row->size] = 0;
    }
    row->counts[at] += amount;
}

static void note_peak(Gauge *gauge)
{
    gauge->peak = later(gauge->peak, gauge->now);
}

void watch_begin(const Core *core, int64_t iterations)
{
    Watch *watch = core->watch;

    for (int kind = 0; kind < TALLY_COUNT; kind++)
        watch->tallies[kind].size = 0;
    memset(watch->queues, 0, sizeof watch->queues);
    memset(watch->mappings, 0, sizeof watch->mappings);
    memset(watch->eliminated, 0, sizeof watch->eliminated);
    watch->rob = (Gauge){0};
    watch->dispatched = watch->issued = watch->retired = watch->stalls = 0;
    watch->loads.count = watch->stores.count = 0;

    watch->stamped = watch->wants & WATCH_STAMPS ? watch_stamped(watch, iterations) : 0;
    const size_t count = (size_t)watch->stamped * core->plan->ninstructions;
    RESERVE(watch->stamps, watch->stamps_room, count + 1);
    for (size_t i = 0; i < count; i++)
        watch->stamps[i] = (Stamps){NEVER, NEVER, NEVER, 0, 0};

    if (watch->wants & WATCH_BOTTLENECK) {
        bottleneck_free(watch->bottleneck);
        watch->bottleneck = bottleneck_new(core, iterations);
    }
}

static const Op *op_of(const Core *core, const Slot *slot)
{
    return &core->plan->ops[slot->step->op];
}

/* NULL past the iterations that get stamps. */
static Stamps *stamps_of(const Core *core, int64_t number)
{
    const Plan *plan = core->plan;
    const Watch *watch = core->watch;

    if (number >= watch->stamped * (int64_t)plan->nops)
        return NULL;
    return &watch->stamps[(size_t)number / plan->nops * plan->ninstructions +
                          op_of(core, slot_at(core, number))->instruction];
}

static void count_mappings(const Core *core, const Slot *slot, int sign)
{
    Watch *watch = core->watch;
    const RegisterDemand demand =
        register_demand(core->plan, op_of(core, slot), slot->step->flags & STEP_ELIMINATED);

    for (int file = 0; file < core->plan->machine->nfiles; file++) {
        watch->mappings[file].now += (int64_t)sign * demand.takes[file];
        note_peak(&watch->mappings[file]);
        if (sign > 0)
            tally(watch, TALLY_MAPPINGS, file, demand.takes[file]);
    }
}

static void count_move(const Core *core, const Slot *slot)
{
    const Plan *plan = core->plan;
    const Op *op = op_of(core, slot);
    Watch *watch = core->watch;

    if (!(op->flags & OP_MOVE) || op->nreads != op->nwrites || !op->nwrites)
        return;
    const RegWrite *writes = &plan->writes[op->first_write];
    const int file = plan->machine->registers[writes->reg].file;

    tally(watch, TALLY_MOVES, file, op->nwrites);
    if (!(slot->step->flags & STEP_ELIMINATED))
        return;
    tally(watch, TALLY_ELIMINATED, file, op->nwrites);
    watch->eliminated[file].now += op->nwrites;
    note_peak(&watch->eliminated[file]);
    for (size_t i = 0; i < op->nwrites; i++)
        tally(watch, TALLY_ZERO_MOVES, file, writes[i].zeroed >> slot->step->pass & 1);
}

void watch_spill(const Core *core, int slots)
{
    core->watch->dispatched += slots;
    core->watch->rob.now += slots;
}

static void enter_queue(Watch *watch, int resource, bool enters)
{
    if (resource >= 0 && enters)
        watch->queues[resource].now++;
}

void watch_dispatch(const Core *core, const Slot *slot)
{
    const Machine *machine = core->plan->machine;
    const Step *step = slot->step;
    Watch *watch = core->watch;
    Stamps *stamps = stamps_of(core, core->tail - 1);

    watch_spill(core, machine->in_order ? step->slots
                                        : (int)earlier(step->slots, machine->dispatch_width));
    enter_queue(watch, machine->model->load_queue, step->flags & OP_LOAD);
    enter_queue(watch, machine->model->store_queue, step->flags & OP_STORE);
    if (stamps)
        stamps->dispatched = earlier(stamps->dispatched, core->now);
    if (watch->wants & WATCH_REGISTERS) {
        count_mappings(core, slot, 1);
        count_move(core, slot);
    }
    if (watch->bottleneck)
        bottleneck_dispatch(watch->bottleneck, core, slot);
}

void watch_precedents(const Core *core, const Slot *slot, const Precedent *precedents, size_t count)
{
    if (core->watch->bottleneck)
        bottleneck_precedents(core->watch->bottleneck, core, slot, precedents, count);
}

static void add_leaver(Leavers *leavers, int resource, bool leaves, Cycle end)
{
    if (resource < 0 || !leaves)
        return;
    RESERVE(leavers->ends, leavers->room, leavers->count + 1);
    leavers->ends[leavers->count++] = end;
}

void watch_issue(const Core *core, const Slot *slot)
{
    const Machine *machine = core->plan->machine;
    const Op *op = op_of(core, slot);
    Watch *watch = core->watch;
    Stamps *stamps = stamps_of(core, slot_number(core, slot));

    watch->issued += op->uops;
    if (watch->wants & WATCH_COUNTS) {
        add_leaver(&watch->loads, machine->model->load_queue, op->flags & OP_LOAD, slot->done);
        add_leaver(&watch->stores, machine->model->store_queue, op->flags & OP_STORE, slot->done);
    }
    for (size_t i = 0; watch->wants & WATCH_PRESSURE && i < core->ports.ngrants; i++)
        tally(watch, TALLY_PRESSURE,
              (int64_t)op->instruction * machine->npipes + core->ports.grants[i].pipe,
              core->ports.grants[i].cycles);
    if (stamps) {
        stamps->ready = earlier(stamps->ready, slot->ready);
        stamps->issued = earlier(stamps->issued, core->now);
        stamps->executed = later(stamps->executed, slot->done);
    }
    if (watch->bottleneck)
        bottleneck_issue(watch->bottleneck, core, slot);
}

void watch_retire(const Core *core, int64_t number)
{
    const Slot *slot = slot_at(core, number);
    Watch *watch = core->watch;
    Stamps *stamps = stamps_of(core, number);

    watch->retired += !(slot->step->flags & OP_FUSED);
    watch->rob.now -= slot->step->slots;
    if (stamps)
        stamps->retired = core->now;
    if (watch->wants & WATCH_REGISTERS)
        count_mappings(core, slot, -1);
}

void watch_ready(const Core *core)
{
    if (core->watch->bottleneck)
        bottleneck_ready(core->watch->bottleneck, core);
}

void watch_hazard(const Core *core, Stall stall)
{
    core->watch->stalls |= 1U << stall;
}

static bool lacks(const Core *core, int lane)
{
    return tokens_lane(core->room, lane) < tokens_lane(core->step->needs, lane);
}

void watch_stall(const Core *core)
{
    const Machine *machine = core->plan->machine;
    const uint64_t full = core->step->gate & core->ports.full;

    if (lacks(core, TOKEN_ROB))
        watch_hazard(core, STALL_ROB);
    for (int file = 0; file < machine->nfiles; file++)
        if (lacks(core, TOKEN_FILE + file))
            watch_hazard(core, STALL_REGISTERS);
    if (full)
        watch_hazard(core, full & machine->hazards ? STALL_GROUP : STALL_SCHEDULER);
    else if (lacks(core, TOKEN_LOAD))
        watch_hazard(core, STALL_LOAD_QUEUE);
    else if (lacks(core, TOKEN_STORE))
        watch_hazard(core, STALL_STORE_QUEUE);
}

/* Counts a load or store queue over the cycles from now up to `end`, during which ops may leave. */
static void count_memory_queue(const Core *core, int resource, Leavers *leavers, Cycle end)
{
    Gauge *gauge = &core->watch->queues[resource];
    int64_t entries = gauge->now, sum = gauge->now * (end - core->now);
    size_t kept = 0;

    for (size_t i = 0; i < leavers->count; i++) {
        if (leavers->ends[i] >= end) {
            leavers->ends[kept++] = leavers->ends[i];
            continue;
        }
        entries -= leavers->ends[i] <= core->now;
        sum -= end - leavers->ends[i];
        gauge->now--;
    }
    leavers->count = kept;
    gauge->peak = later(gauge->peak, entries);
    tally(core->watch, TALLY_QUEUED, resource, sum);
}

static void count_queues(const Core *core, Cycle count)
{
    const Machine *machine = core->plan->machine;
    Watch *watch = core->watch;

    for (int r = 0; r < machine->nports; r++) {
        if (r == machine->model->load_queue) {
            count_memory_queue(core, r, &watch->loads, core->now + count);
        } else if (r == machine->model->store_queue) {
            count_memory_queue(core, r, &watch->stores, core->now + count);
        } else if (machine->ports[r].buffer > 0) {
            watch->queues[r].now = machine->ports[r].buffer - core->ports.room[r];
            note_peak(&watch->queues[r]);
            tally(watch, TALLY_QUEUED, r, watch->queues[r].now * count);
        }
    }
}

static void count_in_histogram(Watch *watch, TallyKind kind, int64_t amount, Cycle count)
{
    tally(watch, kind, amount, 1);
    tally(watch, kind, 0, count - 1);
}

void watch_cycles(const Core *core, Cycle count)
{
    Watch *watch = core->watch;

    if (watch->wants & WATCH_COUNTS) {
        for (unsigned rest = watch->stalls; rest; rest &= rest - 1)
            tally(watch, TALLY_STALLS, lowest_bit(rest), count);
        count_in_histogram(watch, TALLY_DISPATCHED, watch->dispatched, count);
        count_in_histogram(watch, TALLY_ISSUED, watch->issued, count);
        count_in_histogram(watch, TALLY_RETIRED, watch->retired, count);
        count_queues(core, count);
        note_peak(&watch->rob);
        /* A wide op can retire before the last of its slots are dispatched. */
        tally(watch, TALLY_ROB, 0, later(watch->rob.now, 0) * count);
    }
    if (watch->bottleneck)
        bottleneck_cycle(watch->bottleneck, core, watch->stalls);
    watch->dispatched = watch->issued = watch->retired = watch->stalls = 0;
    for (int file = 0; file < FILE_LIMIT; file++)
        watch->eliminated[file].now = 0;
}

bool watch_begin_period(const Core *core)
{
    Watch *watch = core->watch;

    if (core->head < watch->stamped * (int64_t)core->plan->nops)
        return false;
    for (Tally *row = watch->tallies; row < watch->tallies + TALLY_COUNT; row++)
        for (size_t i = 0; i < row->size; i++)
            row->marked[i] = row->counts[i];
    return true;
}

void watch_repeat_period(Watch *watch, int64_t times)
{
    for (Tally *row = watch->tallies; row < watch->tallies + TALLY_COUNT; row++)
        for (size_t i = 0; i < row->size; i++)
            row->counts[i] += (row->counts[i] - row->marked[i]) * times;
}

void watch_free(Watch *watch)
{
    for (int kind = 0; kind < TALLY_COUNT; kind++) {
        free(watch->tallies[kind].counts);
        free(watch->tallies[kind].marked);
    }
    free(watch->stamps);
    free(watch->loads.ends);
    free(watch->stores.ends);
    bottleneck_free(watch->bottleneck);
}
