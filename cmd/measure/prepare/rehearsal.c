/* A slow run of a path, with a trap before each access and in place of each branch. It fills memory
 * as the path first touches it, and shows how many trips a loop makes, which way its branches would
 * go, and how much memory it uses. The traps keep it on the path whatever the branches say. */
#include "plan.h"

#include "lib/order.h"

#include <stdlib.h>

enum { TABLE_SIZE = 8192 /* a power of two */, SPARE_TRIPS = 2 };
/* What stays in a first-level cache of 32 KiB and a TLB of 64 entries, beside the harness. */
enum { LINE_BUDGET = 352, PAGE_BUDGET = 48 };

/* The bytes of one line that have been given a value; or, in the table of pages, just its use. */
typedef struct {
    uint64_t number; /* 0: the entry is free */
    uint64_t known;
    uint32_t run; /* the last that used it */
} Touched;

typedef struct {
    Touched entries[TABLE_SIZE];
    size_t count, in_this_run;
} TouchedTable;

/* What the child writes. */
typedef struct Record {
    TouchedTable lines, pages;
    uint64_t nodes;
    uint32_t run;
    size_t trips; /* finished */
    bool left, too_large, too_many_pokes;
    uint16_t conditions[STEP_LIMIT];
    Trial trial;
} Record;

/* NULL if the table is full. */
static Touched *touch(TouchedTable *table, uint64_t number, uint32_t run)
{
    size_t at = hash_bytes(VALUE_KEY(number)) % TABLE_SIZE;

    while (table->entries[at].number && table->entries[at].number != number)
        at = (at + 1) % TABLE_SIZE;
    Touched *entry = &table->entries[at];
    if (!entry->number && table->count++ > TABLE_SIZE / 2)
        return NULL;
    table->in_this_run += entry->run != run;
    entry->number = number;
    entry->run = run;
    return entry;
}

/* Writes those of the bytes that nothing has touched yet. */
static void fill(Record *record, uint64_t address, const uint8_t *data, size_t width)
{
    Touched *line = NULL;

    for (uint64_t at = address; at < address + width; at++) {
        if (!line || at % LINE == 0) {
            line = touch(&record->lines, at / LINE, record->run);
            if (!line || !touch(&record->pages, at / PAGE, record->run)) {
                record->too_large = true;
                return;
            }
        }
        if (!(line->known >> at % LINE & 1))
            *(uint8_t *)memory_at(at) = data[(at - address) % POKE_WIDTH];
        line->known |= 1ULL << at % LINE;
    }
    record->too_large |=
        record->lines.in_this_run > LINE_BUDGET || record->pages.in_this_run > PAGE_BUDGET;
}

static void poke(Record *record, uint64_t address, uint64_t value, size_t width)
{
    Trial *trial = &record->trial;

    if (trial->npokes >= POKE_LIMIT) {
        record->too_many_pokes = true;
        return;
    }
    Poke *added = &trial->pokes[trial->npokes++];
    *added = (Poke){.address = address, .width = width};
    memcpy(added->bytes, &value, sizeof value);
    memcpy(added->hidden, memory_at(address), width);
    memcpy(memory_at(address), added->bytes, width);
}

static void provide(Plan *plan, const Step *step, const Access *access, VariableId cell,
                    uint64_t address)
{
    const Variable *variable = &plan->variables[cell];
    const Given *given = &variable->given;
    const Role role = cell ? variable->role : ROLE_DATA;
    const size_t width = MIN(access->width, POKE_WIDTH);
    Record *record = plan->record;
    uint8_t data[POKE_WIDTH] = {0};

    if (address < DATA_START || address > (uint64_t)DATA_END - access->width)
        return; /* the instruction itself will fault */
    if (annotations_define(&plan->path->annotations, address))
        return;
    if (step->control_word) {
        memcpy(data, &step->control_word, sizeof step->control_word);
    } else if (cell && given->exact) {
        memcpy(data, &given->value, sizeof given->value);
    } else if (role == ROLE_POINTER) {
        const uint64_t node = NODES_START + record->nodes++ * plan->node_size;
        memcpy(data, &node, sizeof node);
    } else {
        ordinary_data(role, step->is_vector && role != ROLE_INDEX ? plan->reals : REALS_NONE,
                      address, data, width);
    }
    fill(record, address, data, access->width);
    if (!cell)
        return;
    if (given->ends && record->trips + 1 == plan->trips)
        poke(record, address, given->last, width);
    else if (given->exact && variable->carried && record->trips == 0)
        poke(record, address, given->value, width);
}

/* True if the loop ends here. */
static bool judge_branch(Plan *plan, size_t index, const Snapshot *snapshot)
{
    const Step *step = &plan->path->steps[index];
    Flags flags = snapshot->flags;
    unsigned keeping = 0;

    if (step->tested != NO_REGISTER)
        flags.zero = (snapshot->general[step->tested] & step->tested_bits) == 0;
    for (unsigned condition = 0; condition < 16; condition++)
        keeping |= (unsigned)(host_condition_holds(condition, flags) == step->taken) << condition;
    if (plan->exit_kind != EXIT_NONE && index == plan->exit)
        return !(keeping >> step->condition & 1);
    plan->record->conditions[index] &= (uint16_t)keeping;
    return false;
}

/* The step whose code holds the address; the number of steps or more if it is none. */
static size_t step_at(const Plan *plan, uint64_t pc)
{
    const uint64_t offset = pc - (uintptr_t)plan->code;
    size_t low = 0, high = plan->path->count + 2;

    if (offset < plan->offsets[0])
        return SIZE_MAX;
    while (high - low > 1) {
        const size_t middle = (low + high) / 2;
        *(offset < plan->offsets[middle] ? &high : &low) = middle;
    }
    return low;
}

static bool changes_flow(const Step *step)
{
    return step->flow != FLOW_NEXT && step->flow != FLOW_NOP;
}

bool has_trap(const Step *step)
{
    return step->does.naccesses > 0 || step->flow == FLOW_BRANCH;
}

/* True if the run ends here. */
static bool visit(Plan *plan, size_t index, Snapshot *snapshot)
{
    const Step *step = &plan->path->steps[index];
    Record *record = plan->record;

    for (size_t i = 0; i < step->does.naccesses; i++)
        provide(plan, step, &step->does.accesses[i], plan->steps[index].cells[i],
                sum_value(&step->does.accesses[i].address, snapshot->general));
    /* Calls and returns are not run, but may move the stack. */
    if (changes_flow(step) && step->does.nassignments > 0)
        snapshot->general[host.stack_pointer] += (uint64_t)step->does.assignments[0].value.constant;
    record->left = step->flow == FLOW_BRANCH && judge_branch(plan, index, snapshot);
    return record->left || record->too_large;
}

static bool on_trap(void *context, Snapshot *snapshot)
{
    Plan *plan = context;
    const size_t count = plan->path->count, index = step_at(plan, snapshot->pc);
    const uintptr_t code = (uintptr_t)plan->code;
    bool ends;

    if (index > count || snapshot->pc != code + plan->offsets[index] ||
        (index < count && !has_trap(&plan->path->steps[index])))
        return false;
    if (index < count) {
        ends = visit(plan, index, snapshot);
        snapshot->pc += host.trap.size;
    } else {
        ends = ++plan->record->trips >= plan->trips + (plan->path->is_loop ? SPARE_TRIPS : 0);
        snapshot->pc = code + plan->offsets[0];
    }
    if (ends)
        snapshot->pc = code + plan->offsets[count + 1];
    return true;
}

static void work(void *context)
{
    const Plan *plan = context;
    const Trial *trial = &plan->record->trial;

    host_run(&trial->registers, plan->code);
    trial_repeat(trial, 0); /* takes the pokes back */
}

static void write_code(Plan *plan)
{
    const Path *path = plan->path;
    const size_t size =
        host.entry.size + (path->count + 1) * (host.trap.size + STEP_BYTES) + EXIT_SIZE;
    uint8_t *const code = code_open(SLOT_REHEARSAL, size);
    size_t at = host.entry.size;

    for (size_t i = 0; i < path->count; i++) {
        const Step *step = &path->steps[i];

        plan->offsets[i] = at;
        at += has_trap(step) ? host.trap.size : 0;
        if (!changes_flow(step)) {
            step_write(step, code + at);
            at += step->size;
        }
    }
    plan->offsets[path->count] = at;
    plan->offsets[path->count + 1] = at + host.trap.size;
    code_exit(code + at + host.trap.size);
    code_seal(code, size);
    plan->code = code;
}

void rehearsal_open(Plan *plan)
{
    const Path *path = plan->path;

    rehearsal_close(plan);
    plan->offsets = xcalloc(path->count + 2, sizeof *plan->offsets);
    plan->record = shared_alloc(sizeof *plan->record);
    plan->fitted = SIZE_MAX;
    for (size_t i = 0; i < path->count; i++)
        plan->record->conditions[i] = path->steps[i].conditions;
    data_reset();
    annotations_write_memory(&path->annotations);
    write_code(plan);
}

void rehearsal_close(Plan *plan)
{
    if (plan->record)
        shared_free(plan->record, sizeof *plan->record);
    free(plan->offsets);
}

bool rehearse(Plan *plan, size_t trips, Trial *trial, Buf *why)
{
    static const char endless[] = "does not end the loop with any values that were tried";
    const Path *path = plan->path;
    Record *record = plan->record;

    if (!start_solve(plan, trips))
        return blame(why, &path->steps[plan->exit], endless);
    record->run++;
    record->lines.in_this_run = record->pages.in_this_run = 0;
    record->trips = record->trial.npokes = 0;
    record->left = false;
    start_registers(plan, &record->trial.registers);
    const Fault fault = sandbox_run(&(Job){.work = work, .on_trap = on_trap, .context = plan});

    if (fault.cause) {
        const size_t index = step_at(plan, fault.pc);

        return index < path->count ? blame(why, &path->steps[index], fault.cause)
                                   : REFUSE(why, "the code %s", fault.cause);
    }
    *trial = record->trial;
    trial->iterations = record->trips + record->left;
    trial->needs_warming = trial->registers.vector_level == WIDEST_VECTORS;
    if (record->too_large) {
        plan->fitted = trial->iterations;
        return REFUSE(why, "a few trips use more memory than the first-level cache holds");
    }
    if (record->too_many_pokes)
        return REFUSE(why, "more than %d variables in memory control the loop", POKE_LIMIT);
    return !path->is_loop || record->left || blame(why, &path->steps[plan->exit], endless);
}

/* The inverse is the second choice, since it fuses with a comparison as the branch's own would. */
int steered_condition(const Plan *plan, size_t index)
{
    const Step *step = &plan->path->steps[index];
    const unsigned keeping = plan->record->conditions[index];

    if (keeping >> step->condition & 1)
        return step->condition;
    if (keeping >> (step->condition ^ 1) & 1)
        return step->condition ^ 1;
    return keeping ? __builtin_ctz(keeping) : -1;
}
