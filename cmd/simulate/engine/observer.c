#include "observer.h"

#include <stdlib.h>
#include <string.h>

static void add_count(Observer *observer, CounterKind kind, int64_t index, int64_t amount)
{
    Counter *row = &observer->counters[kind];
    const size_t at = (size_t)index;

    if (at >= row->size) {
        RESERVE(row->counts, row->counts_room, at + 1);
        RESERVE(row->marked, row->marked_room, at + 1);
        for (; row->size <= at; row->size++)
            row->counts[row->size] = row->marked[row->size] = 0;
    }
    row->counts[at] += amount;
}

static void note_peak(Occupancy *occupancy)
{
    occupancy->peak = later(occupancy->peak, occupancy->now);
}

void observer_begin(const Core *core, int64_t iterations)
{
    Observer *observer = core->observer;

    for (int kind = 0; kind < COUNTER_COUNT; kind++)
        observer->counters[kind].size = 0;
    memset(observer->queues, 0, sizeof observer->queues);
    memset(observer->mappings, 0, sizeof observer->mappings);
    memset(observer->eliminated, 0, sizeof observer->eliminated);
    observer->rob = (Occupancy){0};
    observer->dispatched = observer->issued = observer->retired = observer->stalls = 0;
    observer->loads.count = observer->stores.count = 0;

    observer->stamped =
        observer->wants & OBSERVE_STAMPS ? observer_stamped(observer, iterations) : 0;
    const size_t count = (size_t)observer->stamped * core->plan->ninstructions;
    RESERVE(observer->stamps, observer->stamps_room, count + 1);
    for (size_t i = 0; i < count; i++)
        observer->stamps[i] = (Stamps){NEVER, NEVER, NEVER, 0, 0};

    if (observer->wants & OBSERVE_BOTTLENECK) {
        bottleneck_free(observer->bottleneck);
        observer->bottleneck = bottleneck_new(core, iterations);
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
    const Observer *observer = core->observer;

    if (number >= observer->stamped * (int64_t)plan->nops)
        return NULL;
    return &observer->stamps[(size_t)number / plan->nops * plan->ninstructions +
                             op_of(core, slot_at(core, number))->instruction];
}

static void count_mappings(const Core *core, const Slot *slot, int sign)
{
    Observer *observer = core->observer;
    const RegisterDemand demand =
        register_demand(core->plan, op_of(core, slot), slot->step->flags & STEP_ELIMINATED);

    for (int file = 0; file < core->plan->machine->nfiles; file++) {
        observer->mappings[file].now += (int64_t)sign * demand.takes[file];
        note_peak(&observer->mappings[file]);
        if (sign > 0)
            add_count(observer, COUNTER_MAPPINGS, file, demand.takes[file]);
    }
}

static void count_move(const Core *core, const Slot *slot)
{
    const Plan *plan = core->plan;
    const Op *op = op_of(core, slot);
    Observer *observer = core->observer;

    if (!(op->flags & OP_MOVE) || op->nreads != op->nwrites || !op->nwrites)
        return;
    const RegWrite *writes = &plan->writes[op->first_write];
    const int file = plan->machine->registers[writes->reg].file;

    add_count(observer, COUNTER_MOVES, file, op->nwrites);
    if (!(slot->step->flags & STEP_ELIMINATED))
        return;
    add_count(observer, COUNTER_ELIMINATED, file, op->nwrites);
    observer->eliminated[file].now += op->nwrites;
    note_peak(&observer->eliminated[file]);
    for (size_t i = 0; i < op->nwrites; i++)
        add_count(observer, COUNTER_ZERO_MOVES, file, writes[i].zeroed >> slot->step->pass & 1);
}

void observer_spill(const Core *core, int slots)
{
    core->observer->dispatched += slots;
    core->observer->rob.now += slots;
}

void observer_dispatch(const Core *core, const Slot *slot)
{
    const Machine *machine = core->plan->machine;
    const Step *step = slot->step;
    Observer *observer = core->observer;
    Stamps *stamps = stamps_of(core, core->rob.tail - 1);

    observer_spill(core, machine->in_order ? step->slots
                                           : (int)earlier(step->slots, machine->dispatch_width));
    if (step->flags & OP_LOAD && machine->model->load_queue >= 0)
        observer->queues[machine->model->load_queue].now++;
    if (step->flags & OP_STORE && machine->model->store_queue >= 0)
        observer->queues[machine->model->store_queue].now++;
    if (stamps)
        stamps->dispatched = earlier(stamps->dispatched, core->now);
    if (observer->wants & OBSERVE_REGISTERS) {
        count_mappings(core, slot, 1);
        count_move(core, slot);
    }
    if (observer->bottleneck)
        bottleneck_dispatch(observer->bottleneck, core, slot);
}

static void add_departure(Departures *departures, int resource, bool leaves, Cycle end)
{
    if (resource < 0 || !leaves)
        return;
    RESERVE(departures->ends, departures->room, departures->count + 1);
    departures->ends[departures->count++] = end;
}

void observer_issue(const Core *core, const Slot *slot)
{
    const Machine *machine = core->plan->machine;
    const Op *op = op_of(core, slot);
    Observer *observer = core->observer;
    Stamps *stamps = stamps_of(core, slot_number(core, slot));

    observer->issued += op->uops;
    if (observer->wants & OBSERVE_COUNTS) {
        add_departure(&observer->loads, machine->model->load_queue, op->flags & OP_LOAD,
                      slot->done);
        add_departure(&observer->stores, machine->model->store_queue, op->flags & OP_STORE,
                      slot->done);
    }
    for (size_t i = 0; observer->wants & OBSERVE_PRESSURE && i < core->ports.ngrants; i++)
        add_count(observer, COUNTER_PRESSURE,
                  (int64_t)op->instruction * machine->npipes + core->ports.grants[i].pipe,
                  core->ports.grants[i].cycles);
    if (stamps) {
        stamps->ready = earlier(stamps->ready, slot->ready);
        stamps->issued = earlier(stamps->issued, core->now);
        stamps->executed = later(stamps->executed, slot->done);
    }
    if (observer->bottleneck)
        bottleneck_issue(observer->bottleneck, core, slot);
}

void observer_retire(const Core *core, int64_t number)
{
    const Slot *slot = slot_at(core, number);
    Observer *observer = core->observer;
    Stamps *stamps = stamps_of(core, number);

    observer->retired += !(slot->step->flags & OP_FUSED);
    observer->rob.now -= slot->step->slots;
    if (stamps)
        stamps->retired = core->now;
    if (observer->wants & OBSERVE_REGISTERS)
        count_mappings(core, slot, -1);
}

static bool lacks(const Core *core, int lane)
{
    return entries_lane(core->dispatch.room, lane) < entries_lane(core->dispatch.step->needs, lane);
}

void observer_stall(const Core *core)
{
    const Machine *machine = core->plan->machine;
    const uint64_t full = core->dispatch.step->gate & core->ports.full;
    unsigned *stalls = &core->observer->stalls;

    *stalls |= (unsigned)lacks(core, ENTRY_ROB) << STALL_ROB;
    for (int file = 0; file < machine->nfiles; file++)
        *stalls |= (unsigned)lacks(core, ENTRY_FILE + file) << STALL_REGISTERS;
    if (full)
        *stalls |= 1U << (full & machine->hazards ? STALL_GROUP : STALL_SCHEDULER);
    else if (lacks(core, ENTRY_LOAD) || lacks(core, ENTRY_STORE))
        *stalls |= 1U << (lacks(core, ENTRY_LOAD) ? STALL_LOAD_QUEUE : STALL_STORE_QUEUE);
}

/* Counts a load or store queue over the cycles from now up to `end`, during which ops may leave. */
static void count_memory_queue(const Core *core, int resource, Departures *departures, Cycle end)
{
    Occupancy *occupancy = &core->observer->queues[resource];
    int64_t entries = occupancy->now, sum = occupancy->now * (end - core->now);
    size_t kept = 0;

    for (size_t i = 0; i < departures->count; i++) {
        if (departures->ends[i] >= end) {
            departures->ends[kept++] = departures->ends[i];
            continue;
        }
        entries -= departures->ends[i] <= core->now;
        sum -= end - departures->ends[i];
        occupancy->now--;
    }
    departures->count = kept;
    occupancy->peak = later(occupancy->peak, entries);
    add_count(core->observer, COUNTER_QUEUED, resource, sum);
}

static void count_queues(const Core *core, Cycle count)
{
    const Machine *machine = core->plan->machine;
    Observer *observer = core->observer;

    for (int r = 0; r < machine->nports; r++) {
        if (r == machine->model->load_queue) {
            count_memory_queue(core, r, &observer->loads, core->now + count);
        } else if (r == machine->model->store_queue) {
            count_memory_queue(core, r, &observer->stores, core->now + count);
        } else if (machine->ports[r].buffer > 0) {
            observer->queues[r].now = machine->ports[r].buffer - core->ports.room[r];
            note_peak(&observer->queues[r]);
            add_count(observer, COUNTER_QUEUED, r, observer->queues[r].now * count);
        }
    }
}

static void count_in_histogram(Observer *observer, CounterKind kind, int64_t amount, Cycle count)
{
    add_count(observer, kind, amount, 1);
    add_count(observer, kind, 0, count - 1);
}

void observer_cycles(const Core *core, Cycle count)
{
    Observer *observer = core->observer;

    if (observer->wants & OBSERVE_COUNTS) {
        for (unsigned rest = observer->stalls; rest; rest &= rest - 1)
            add_count(observer, COUNTER_STALLS, lowest_bit(rest), count);
        count_in_histogram(observer, COUNTER_DISPATCHED, observer->dispatched, count);
        count_in_histogram(observer, COUNTER_ISSUED, observer->issued, count);
        count_in_histogram(observer, COUNTER_RETIRED, observer->retired, count);
        count_queues(core, count);
        note_peak(&observer->rob);
        /* A wide op can retire before the last of its slots are dispatched. */
        add_count(observer, COUNTER_ROB, 0, later(observer->rob.now, 0) * count);
    }
    if (observer->bottleneck)
        bottleneck_cycle(observer->bottleneck, core, observer->stalls);
    observer->dispatched = observer->issued = observer->retired = observer->stalls = 0;
    for (int file = 0; file < FILE_LIMIT; file++)
        observer->eliminated[file].now = 0;
}

bool observer_begin_period(const Core *core)
{
    Observer *observer = core->observer;

    if (core->rob.head < observer->stamped * (int64_t)core->plan->nops)
        return false;
    for (Counter *row = observer->counters; row < observer->counters + COUNTER_COUNT; row++)
        for (size_t i = 0; i < row->size; i++)
            row->marked[i] = row->counts[i];
    return true;
}

void observer_repeat_period(Observer *observer, int64_t times)
{
    for (Counter *row = observer->counters; row < observer->counters + COUNTER_COUNT; row++)
        for (size_t i = 0; i < row->size; i++)
            row->counts[i] += (row->counts[i] - row->marked[i]) * times;
}

void observer_free(Observer *observer)
{
    for (int kind = 0; kind < COUNTER_COUNT; kind++) {
        free(observer->counters[kind].counts);
        free(observer->counters[kind].marked);
    }
    free(observer->stamps);
    free(observer->loads.ends);
    free(observer->stores.ends);
    bottleneck_free(observer->bottleneck);
}
