#include "services.h"
#include "subnormals.h"

#include <errno.h>

/* Enough for an instruction that has no vector of addresses. */
typedef struct {
    uint8_t bytes[RECORD_HEAD + REGISTER_COUNT * sizeof(uint64_t)];
} LoneRecord;

static void capture(LoneRecord *record, const Block *block, const Context *context, bool is_after)
{
    for (const Capture *c = block->captures; c < block->captures + block->ncaptures; c++)
        if (c->is_after == is_after && c->offset + sizeof(uint64_t) <= sizeof record->bytes &&
            capture_register(c) != REGISTER_COUNT)
            memcpy(record->bytes + c->offset, &context->registers[capture_register(c)],
                   sizeof(uint64_t));
}

/* Runs an instruction that has no translation. False if it raises a signal. */
static bool run_alone(Guest *guest, Block *block)
{
    Context *context = guest->context;
    LoneRecord record = {{0}};
    Tracee tracee;

    if (block->ending == END_CPUID) {
        capture(&record, block, context, false);
        cpuid_answer(guest->run->cpuid, context->registers);
        context->pc = block_end(block);
        log_block(guest, block, record.bytes);
        return true;
    }
    log_drain(guest);
    capture(&record, block, context, false);
    if (guest_is_released(guest) || !tracee_attach(&tracee, guest)) {
        guest_give_up(guest, "ptrace cannot step one of its instructions", errno);
        return false;
    }

    const bool has_run = tracee_step(&tracee, guest);
    const uint64_t size = context->pc - block->address;

    tracee_detach(&tracee);
    if (!has_run)
        return false;
    capture(&record, block, context, true);
    if (block->ending == END_UNKNOWN && size > 0 && size < block->size)
        block = blocks_find_start(&guest->run->blocks, block, size);
    log_block(guest, block, record.bytes);
    return true;
}

/* An ifunc is whatever its resolver returns. */
static void watch_resolver(Guest *guest)
{
    const Context *context = guest->context;
    Space *space = guest->space;

    if (context->pc == space->resolved_at) {
        space->function = context->registers[RAX];
        space->resolved_at = 0;
    } else if (context->pc == space->resolver &&
               space_read(space, context->registers[RSP], &space->resolved_at, sizeof(uint64_t))) {
        cache_set_linked(&space->cache, cache_target(&space->cache, space->resolved_at), false);
    }
}

/* What cannot run is left to fault where it lies, just as it would have. Returns where to go on. */
static uint64_t find_code(Guest *guest)
{
    Context *context = guest->context;
    Space *space = guest->space;

    while (!guest_is_released(guest)) {
        if (!cache_has_room(&space->cache) || space->blocks->known.count > MOST_BLOCKS / 2) {
            guest_give_up(guest, "its code has filled the cache", 0);
            break;
        }
        if (space->resolver != 0)
            watch_resolver(guest);

        Target *target = space_prepare(space, context->pc);

        if (context->reason == REASON_LOOKED_UP)
            cache_add_to_table(&space->cache, target);
        if (target->block && target->block->reads_mxcsr)
            subnormals_show(guest, &context->mxcsr);
        if (target->code != 0)
            return space->cache.address + target->code;
        if (!target->block || !run_alone(guest, target->block))
            break;
    }
    return context->pc;
}

static void go_on(Guest *guest)
{
    Context *context = guest->context;

    if (log_is_full(guest))
        subnormals_hide(guest);

    const uint64_t pc = context->pc, code = find_code(guest);
    const Records records =
        log_is_full(guest) && !guest_is_released(guest) ? log_take(guest) : (Records){0};

    /* We did what the kernel would not, if the thread has been in a restartable sequence. */
    if (guest->has_sequences && space_restart_address(guest->space, pc) != pc &&
        !guest_is_released(guest)) {
        context->pc = space_restart_address(guest->space, pc);
        guest_resume(guest, space_stub(guest->space, stub_dispatch));
    } else {
        guest_resume(guest, code);
    }
    log_write(guest, records);
}

void serve(Guest *guest)
{
    system_calls_mark_special(guest->space);
    while (guest_await(guest)) {
        const uint32_t reason = guest->context->reason;

        if (guest->is_new)
            children_adopt(guest);
        else if (reason == REASON_SIGNAL)
            signals_deliver(guest);
        else
            subnormals_notice(guest);
        if (reason != REASON_SYSTEM_CALL || system_calls_serve(guest))
            go_on(guest);
    }
    if (!guest->is_new)
        log_end(guest);
}
