/* The program's signal handlers. The kernel delivers a signal as it always does, with the program's
 * own mask, flags and stack, but to a trampoline. We then rewrite its frame to hold the state that
 * the program would have been in, and run the handler from the cache. */
#include "services.h"
#include "subnormals.h"

#include <asm/sigcontext.h>

enum { LAST_SIGNAL = 64 };

/* What the kernel's struct sigaction and struct rt_sigframe hold. */
typedef struct {
    uint64_t handler, flags, restorer, mask;
} Action;

typedef struct {
    uint64_t restorer;
    uint64_t flags, link, stack[3];
    uint64_t registers[REGISTER_COUNT], pc, cpu_flags, unchanged[5], fpu, reserved[8];
    uint64_t mask;
    uint64_t signal_and_error, code, address; /* the start of the siginfo_t */
} Frame;

static const Gpr frame_order[REGISTER_COUNT] = {R8,  R9,  R10, R11, R12, R13, R14, R15,
                                                RDI, RSI, RBP, RBX, RDX, RAX, RCX, RSP};

typedef struct {
    uint64_t registers[REGISTER_COUNT], pc;
} State;

typedef struct {
    uint8_t code[TRAMPOLINE_HANDLER];
    uint64_t handler, signal;
} Trampoline;

_Static_assert(sizeof(Trampoline) == TRAMPOLINE_SIZE, "stub.S knows its fields");

static Trampoline *trampolines(const Space *space)
{
    return (Trampoline *)(space->cache.memory + CACHE_TRAMPOLINES);
}

/* The one that holds this address, or NULL. */
static const Trampoline *find_trampoline(const Space *space, uint64_t address)
{
    const uint64_t number = (address - space->cache.address - CACHE_TRAMPOLINES) / TRAMPOLINE_SIZE;

    return number < space->ntrampolines ? &trampolines(space)[number] : NULL;
}

/* Each stands for one handler of one signal, so the kernel keeps track of which is installed.
 * Returns its address, or 0 if there are too many. */
static uint64_t make_trampoline(Space *space, uint64_t signal, uint64_t handler)
{
    Trampoline *all = trampolines(space);
    size_t i = 0;

    while (i < space->ntrampolines && (all[i].handler != handler || all[i].signal != signal))
        i++;

    const uint32_t place = (uint32_t)(CACHE_TRAMPOLINES + i * TRAMPOLINE_SIZE);
    Area *out = &(Area){space->cache.memory, .next = place};

    if (place + TRAMPOLINE_SIZE == CACHE_TABLE)
        return 0;
    if (i == space->ntrampolines) {
        space->ntrampolines++;
        all[i] = (Trampoline){.handler = handler, .signal = signal};
        EMIT(out, rex_w(R8, RAX), 0x8d, 0x05); /* lea r8, [rip + this] */
        emit_distance(out, place);
        emit_jump(out, stub_offset(stub_handler));
    }
    space->cache.memory[CACHE_BLOCKED + (signal - 1) / 8] |= (uint8_t)(1 << (signal - 1) % 8);
    return space->cache.address + place;
}

bool signals_set_action(Guest *guest, const uint64_t call[CALL_WORDS])
{
    const uint64_t signal = (uint32_t)call[1], old = call[3];
    uint64_t changed[CALL_WORDS];
    Space *space = guest->space;
    Action action;

    memcpy(changed, call, sizeof changed);
    /* The default action is 0, and 1 ignores. */
    if (call[2] != 0 && signal - 1 < LAST_SIGNAL &&
        space_read(space, call[2], &action, sizeof action) && action.handler > 1) {
        if (!(action.handler = make_trampoline(space, signal, action.handler)))
            guest_give_up(guest, "it has too many signal handlers", 0);
        memcpy(guest->context->scratch, &action, sizeof action);
        changed[2] = guest_scratch(guest);
    }
    if (guest_perform(guest, changed) == 0 && old != 0 &&
        space_read(space, old, &action, sizeof action) && find_trampoline(space, action.handler))
        space_write(space, old, &find_trampoline(space, action.handler)->handler, sizeof(uint64_t));
    return true;
}

static size_t size_of_first(const Block *block, size_t count)
{
    return count < block->length ? block->instructions[count].offset : block->size;
}

/* Writes the part of a block that has run. A repeated string instruction can be partly done. */
static void log_part(Guest *guest, const Point *point, State *state)
{
    Block *block = guest->run->blocks.all[point->owner];
    size_t length = point->done;

    if (point->kind == POINT_LOGGED)
        guest->context->log -= block->record_size;

    uint8_t *record = (uint8_t *)guest->context + guest->context->log;

    state->pc = block->address + size_of_first(block, length);
    for (const MemoryAccess *a = block->accesses; a < block->accesses + block->naccesses; a++) {
        const Capture *capture = block->captures;

        if (a->form != FORM_STRING ||
            a->instruction + (point->kind != POINT_IN_STRING) != point->done)
            continue;
        while (capture->offset != a->other)
            capture++;
        memcpy(record + a->other, &state->registers[capture_register(capture)], sizeof(uint64_t));
        if (memcmp(record + a->other, record + a->base, sizeof(uint64_t)) != 0)
            length = a->instruction + 1U;
    }
    if (length > 0)
        log_block(guest,
                  blocks_find_start(&guest->run->blocks, block, size_of_first(block, length)),
                  record);
}

static State enter_handler(Guest *guest, uint64_t frame_address, uint64_t trampoline_address);

/* From the state of a thread in the cache, to that of the program. */
static State recover(Guest *guest, State state)
{
    const Cache *cache = &guest->space->cache;
    const Context *context = guest->context;
    const Point *point = cache_point(cache, state.pc);

    if (!point)
        return state;
    if (point->kind == POINT_IN_TRAMPOLINE)
        return enter_handler(guest, state.registers[RSP], state.pc);
    if (point->kind == POINT_ASKING && state.registers[R8] != 0)
        return enter_handler(guest, state.registers[RSP], state.registers[R8]);
    for (size_t i = 0; i < REGISTER_COUNT; i++)
        if (point->spilled >> i & 1)
            state.registers[i] = context->registers[i];
    state.pc = context->pc;
    if (point->kind == POINT_AFTER_CALL)
        state.registers[RCX] = state.pc += SYSCALL_SIZE;
    else if (point->kind == POINT_AT_TARGET)
        state.pc = cache_numbered_target(cache, point->owner)->address;
    else if (point->kind < POINT_AT_TARGET)
        log_part(guest, point, &state);
    if (guest->has_sequences)
        state.pc = space_restart_address(guest->space, state.pc);
    return state;
}

static void show_subnormal_flag(Guest *guest, const Frame *frame)
{
    const uint64_t address = frame->fpu + offsetof(struct _fpstate_64, mxcsr);
    uint32_t mxcsr;

    if (!guest->context->has_own_mxcsr && space_read(guest->space, address, &mxcsr, sizeof mxcsr)) {
        subnormals_show(guest, &mxcsr);
        space_write(guest->space, address, &mxcsr, sizeof mxcsr);
    }
}

/* A signal that came before an earlier one's frame was rewritten leads back here, through
 * recover(). Returns the state at the handler's first instruction. */
static State enter_handler(Guest *guest, uint64_t frame_address, uint64_t trampoline_address)
{
    const Trampoline *trampoline = find_trampoline(guest->space, trampoline_address);
    Frame frame;
    State state = {0};

    if (!trampoline || !space_read(guest->space, frame_address, &frame, sizeof frame)) {
        guest_give_up(guest, "a signal's frame cannot be read", 0);
        return state;
    }
    if (frame.cpu_flags & TRAP_FLAG)
        guest_give_up(guest, "it steps through its own code", 0);
    for (size_t i = 0; i < REGISTER_COUNT; i++)
        state.registers[frame_order[i]] = frame.registers[i];
    state.pc = frame.pc;
    state = recover(guest, state);
    for (size_t i = 0; i < REGISTER_COUNT; i++)
        frame.registers[i] = state.registers[frame_order[i]];
    if (frame.address == frame.pc) /* as for SIGILL and SIGFPE */
        frame.address = state.pc;
    frame.pc = state.pc;
    space_write(guest->space, frame_address, &frame, sizeof frame);
    show_subnormal_flag(guest, &frame);
    log_mark(guest, MARK_HANDLER);

    state.pc = trampoline->handler;
    state.registers[RAX] = 0;
    state.registers[RDI] = trampoline->signal;
    state.registers[RSI] = frame_address + offsetof(Frame, signal_and_error);
    state.registers[RDX] = frame_address + offsetof(Frame, flags);
    state.registers[RSP] = frame_address;
    return state;
}

void signals_deliver(Guest *guest)
{
    Context *context = guest->context;
    const State state = enter_handler(guest, context->frame, context->trampoline);

    if (guest_is_released(guest))
        return;
    memcpy(context->registers, state.registers, sizeof state.registers);
    context->pc = state.pc;
    context->reason = REASON_ARRIVED;
}

/* The handler has returned through `restorer`, which is off the stack. */
bool signals_return(Guest *guest, const uint64_t call[CALL_WORDS])
{
    Context *context = guest->context;
    const Space *space = guest->space;
    const uint64_t address = context->registers[RSP] - sizeof(uint64_t) + offsetof(Frame, pc);
    const uint64_t dispatch = space_stub(space, stub_dispatch);

    log_mark(guest, MARK_RESUME);
    if (guest_is_released(guest))
        return false;
    if (space_read(space, address, &context->pc, sizeof context->pc))
        space_write(space, address, &dispatch, sizeof dispatch);
    context->has_own_mxcsr = guest->knows_subnormal = true;
    context->call[0] = call[0];
    guest_order(guest, ORDER_CALL);
    return false;
}
