#include "log.h"

/* In chunks. A thread checks for room only now and then; see must_check_room(). */
enum { ROOM = 8, SLACK = 3 };
enum { HALF_SIZE = (ROOM + SLACK) << CHUNK_BITS };
_Static_assert(CONTEXT_STACK + 2 * HALF_SIZE == CONTEXT_SIZE, "the log fills the context");

/* How far above a call's return address the stack pointer can be when the call is over. Beyond that
 * it is in another stack, such as a signal handler's. */
enum { STACK_REACH = 1 << 23, HANDLER_REACH = 1 << 16 };
enum { MOST_ELEMENTS = 64 /* of a list */, STEP_LIMIT = 2000000 /* of a call that is kept */ };

void log_open(Guest *guest)
{
    for (size_t start = CONTEXT_STACK; start < CONTEXT_SIZE; start += HALF_SIZE)
        memset(guest->context->room + (start >> CHUNK_BITS), 1, ROOM);
}

bool log_is_full(const Guest *guest)
{
    return guest->context->log - guest->log_start >= ROOM << CHUNK_BITS;
}

static Records held(const Guest *guest)
{
    const uint64_t start = guest->log_start, end = guest->context->log;

    return (Records){start, end - start <= HALF_SIZE ? end : start};
}

Records log_take(Guest *guest)
{
    const Records records = held(guest);

    guest->log_start = records.start == CONTEXT_STACK ? CONTEXT_STACK + HALF_SIZE : CONTEXT_STACK;
    guest->context->log = guest->log_start;
    return records;
}

static uint64_t value_at(const uint8_t *record, size_t offset)
{
    uint64_t value;

    memcpy(&value, record + offset, sizeof value);
    return value;
}

static uint64_t plain_address(const MemoryAccess *access, const uint8_t *record)
{
    return access->displacement + value_at(record, access->base) * access->base_scale +
           value_at(record, access->index) * access->scale;
}

static int64_t signed_at(const uint8_t *record, size_t offset, unsigned width)
{
    const unsigned unused = 64 - 8 * width;

    return (int64_t)(value_at(record, offset) << unused) >> unused;
}

static uint64_t active_elements(const MemoryAccess *access, const uint8_t *record)
{
    uint64_t mask = 0;

    if (!access->has_vector_mask)
        return value_at(record, access->other) & UINT64_MAX >> (64 - access->elements);
    for (size_t i = 0; i < access->elements; i++)
        mask |= (uint64_t)(record[access->other + (i + 1) * access->width - 1] >> 7) << i;
    return mask;
}

static uint64_t element_address(const MemoryAccess *access, const uint8_t *record, size_t element)
{
    if (access->form != FORM_GATHER)
        return plain_address(access, record) + element * access->width;

    const int64_t index =
        signed_at(record, access->index + element * access->index_width, access->index_width);

    return access->displacement + value_at(record, access->base) * access->base_scale +
           (uint64_t)index * access->scale;
}

/* For any form. Returns how many there are, which is 1 unless it is a list. */
static size_t find_addresses(const MemoryAccess *access, const uint8_t *record,
                             const uint64_t segments[SEGMENT_COUNT],
                             uint64_t addresses[MOST_ELEMENTS])
{
    uint64_t active = access->form > FORM_STRING ? active_elements(access, record) : 1;
    uint64_t added = 0;
    size_t count = 0;

    if (access->form == FORM_TABLE)
        added = record[access->other];
    else if (access->form == FORM_BIT)
        added = (uint64_t)(signed_at(record, access->other, access->width) >> 3) &
                -(uint64_t)access->width;
    for (; active; active &= active - 1, count++) {
        const size_t element =
            access->form == FORM_PACKED ? count : (size_t)__builtin_ctzll(active);
        const uint64_t address = element_address(access, record, element) + added;

        addresses[count] =
            (access->is_short ? (uint32_t)address : address) + segments[access->segment];
    }
    return count;
}

/* In elements, and negative if it runs downwards. */
static int64_t string_length(const MemoryAccess *access, const uint8_t *record)
{
    const uint64_t moved = value_at(record, access->other) - value_at(record, access->base);

    return (access->is_short ? (int32_t)moved : (int64_t)moved) / access->width;
}

/* Returns the stream, if there is one, and makes it this guest's. */
static Stream *turn_to(Guest *guest)
{
    Stream *stream = guest->run->stream;

    if (stream)
        stream_turn_to(stream, guest->number);
    if (stream && guest->stream_space != guest->space->number)
        stream_put_numbered(stream, MARK_PROCESS, guest->stream_space = guest->space->number);
    return stream;
}

static void put_mark(Guest *guest, Mark mark)
{
    Stream *stream = turn_to(guest);

    if (stream)
        stream_put_mark(stream, mark);
}

/* Inlined, it would take registers from the loop of log_write(). */
__attribute__((noinline)) static void announce(Stream *stream, Block *block)
{
    const MemoryAccess *a = block->accesses, *const end = a + block->naccesses;

    block->stream_number = stream_add_block(stream) + 1;
    block->is_plain = block->ending != END_SYSTEM_CALL &&
                      block->record_size / sizeof(uint64_t) < 1 << HEAD_SIZE_BITS;
    for (size_t i = 0; i < block->length; i++) {
        const BlockInstruction *insn = &block->instructions[i];

        for (; a < end && a->instruction == i; a++) {
            stream_add_access(stream, a->action, a->width, a->form > FORM_STRING,
                              a->form == FORM_STRING);
            block->is_plain &= a->form == FORM_PLAIN;
        }
        stream_add_instruction(stream, block->address + insn->offset, block->bytes + insn->offset,
                               insn->size, block->file, block->file_address + insn->offset);
    }
}

static void put_access(Stream *stream, const Guest *guest, MemoryAccess *access,
                       const uint8_t *record)
{
    uint64_t addresses[MOST_ELEMENTS];
    const size_t count = find_addresses(access, record, guest->segments, addresses);

    if (access->form > FORM_STRING)
        stream_put_number(stream, count);
    for (size_t i = 0; i < count; i++)
        stream_put_address(stream, &access->last, addresses[i]);
    if (access->form == FORM_STRING)
        stream_put_number(stream, fold_sign((uint64_t)string_length(access, record)));
}

static void put_block(Stream *stream, const Guest *guest, Block *block, const uint8_t *record)
{
    if (block->stream_number == 0)
        announce(stream, block);
    stream_put_block(stream, block->stream_number - 1);
    for (size_t i = 0; i < block->naccesses; i++)
        put_access(stream, guest, &block->accesses[i], record);
    if (block->ending == END_SYSTEM_CALL)
        stream_put_numbered(stream, MARK_SYSTEM_CALL,
                            (uint32_t)value_at(record, block->record_size - sizeof(uint64_t)));
}

static uint32_t number_at(const uint8_t *record)
{
    uint32_t number;

    memcpy(&number, record, sizeof number);
    return number >> HEAD_SIZE_BITS;
}

/* Works out what put_block() would write, up to the first block that is not plain, and returns
 * that one's record. Most of our time goes here and to spelling the numbers, which is faster in a
 * loop of its own. */
__attribute__((noinline)) static const uint8_t *put_plain_blocks(Run *run, const uint8_t *record,
                                                                 const uint8_t *end)
{
    enum { BATCH = 1024, LOOK_AHEAD = 1024 };
    Block *const *const blocks = run->blocks.all;
    const size_t nblocks = run->blocks.known.count;
    uint64_t differences[BATCH + BLOCK_LENGTH * MOST_ACCESSES + 1], *next;
    uint64_t last = run->stream->last_block + 1, instructions = run->instructions;

    do {
        for (next = differences;
             record < end && next < differences + BATCH && number_at(record) < nblocks;) {
            const Block *block = blocks[number_at(record)];
            MemoryAccess *access = block->accesses, *const stop = access + block->naccesses;
            const uint64_t number = block->stream_number, size = *record * sizeof(uint64_t);

            if (!block->is_plain)
                break;
            __builtin_prefetch(record + LOOK_AHEAD); /* another core wrote it */
            instructions += block->length;
            *next++ = number - last;
            last = number;
            for (; access < stop; access++) {
                const uint64_t address = plain_address(access, record);

                *next++ = address - access->last;
                access->last = address;
            }
            record += size;
        }
        stream_put_differences(run->stream, differences, (size_t)(next - differences));
    } while (next >= differences + BATCH);
    run->stream->last_block = last - 1;
    run->instructions = instructions;
    return record;
}

static Instruction instruction_of(const Block *block, size_t index)
{
    static const Flow flows[END_UNKNOWN + 1] = {
        [END_JUMP] = FLOW_JUMP,    [END_INDIRECT_JUMP] = FLOW_JUMP, [END_BRANCH] = FLOW_BRANCH,
        [END_LOOP] = FLOW_BRANCH,  [END_CALL] = FLOW_CALL,          [END_INDIRECT_CALL] = FLOW_CALL,
        [END_RETURN] = FLOW_RETURN};
    const BlockInstruction *insn = &block->instructions[index];
    const Ending ending = index + 1 == block->length ? block->ending : END_NEXT;
    Instruction instruction = {.address = block->address + insn->offset,
                               .file = block->file,
                               .file_address = block->file_address + insn->offset,
                               .size = insn->size,
                               .flow = flows[ending],
                               .is_indirect = ending > END_CALL};

    memcpy(instruction.bytes, block->bytes + insn->offset, insn->size);
    return instruction;
}

static void give_up_call(Run *run, const char *why)
{
    fail_at(NOWHERE, "%s had not returned after %zu instructions, %s", run->finder->nearest.word,
            run->call->nexecuted, why);
    run->call->nbursts = 0;
    run->is_call_over = true;
}

static void add_steps(const Guest *guest, const Block *block, const uint8_t *record)
{
    const MemoryAccess *access = block->accesses, *end = access + block->naccesses;
    Run *run = guest->run;

    for (size_t i = 0; i < block->length && !run->is_call_over; i++) {
        const Instruction instruction = instruction_of(block, i);
        Executed step = {recording_add_instruction(run->call, &instruction), 0};
        uint64_t addresses[MOST_ELEMENTS];

        while (access < end && access->instruction < i)
            access++;
        if (access < end && access->instruction == i && access->action != 'p' &&
            find_addresses(access, record, guest->segments, addresses) > 0)
            step.data = addresses[0];
        recording_add_step(run->call, step);
        if (run->call->nexecuted >= STEP_LIMIT)
            give_up_call(run, "which is the limit; give it less to do, or use -a");
    }
}

static void end_call(Guest *guest)
{
    put_mark(guest, MARK_CALL_ENDS);
    guest->call_stack = 0;
    guest->run->is_call_over = guest->run->call != NULL;
}

/* A call is over when its return address is off the stack, by a return or by unwinding. */
static void follow_calls(Guest *guest, const Block *block, const uint8_t *record)
{
    const Run *run = guest->run;
    const uint64_t stack = value_at(record, RECORD_HEAD);
    const uint64_t reach = guest->handlers > guest->outer_handlers ? HANDLER_REACH : STACK_REACH;

    if (guest->call_stack != 0 && stack - guest->call_stack - 1 < reach)
        end_call(guest);
    if (guest->call_stack == 0 && block->address == guest->space->function &&
        !(run->call && run->finder->was_called)) {
        guest->call_stack = stack;
        guest->outer_handlers = guest->handlers;
        run->finder->was_called = true;
        put_mark(guest, MARK_CALL_BEGINS);
        if (run->call)
            recording_start_burst(run->call, 0);
    }
    if (run->call && guest->call_stack != 0)
        add_steps(guest, block, record);
}

void log_write(Guest *guest, Records records)
{
    Run *run = guest->run;
    const uint8_t *record = (const uint8_t *)guest->context + records.start;
    const uint8_t *const end = record + (records.end - records.start);
    Stream *stream = record < end ? turn_to(guest) : NULL;

    while (record < end) {
        if (number_at(record) >= run->blocks.known.count) {
            guest_give_up(guest, "it has written over its log", 0);
            break;
        }

        Block *block = run->blocks.all[number_at(record)];

        if (run->finder)
            follow_calls(guest, block, record);
        if (stream)
            put_block(stream, guest, block, record);
        run->instructions += block->length;
        record += block->record_size;
        if (!run->finder)
            record = put_plain_blocks(run, record, end);
    }
    progress(run->instructions, "instructions");
    if ((stream && stream->error) || run->is_call_over)
        guest_release_all(run);
}

void log_drain(Guest *guest)
{
    log_write(guest, held(guest));
    guest->context->log = guest->log_start;
}

void log_mark(Guest *guest, Mark mark)
{
    log_drain(guest);
    put_mark(guest, mark);
    if (mark == MARK_HANDLER)
        guest->handlers++;
    else if (mark == MARK_RESUME && guest->handlers > 0)
        guest->handlers--;
}

void log_block(Guest *guest, Block *block, const uint8_t *record)
{
    uint8_t *free_space = (uint8_t *)guest->context + guest->log_start;

    log_drain(guest);
    memmove(free_space, record, block->record_size);
    memcpy(free_space, &(uint32_t){block_head(block)}, sizeof(uint32_t));
    log_write(guest, (Records){guest->log_start, guest->log_start + block->record_size});
}

void log_end(Guest *guest)
{
    Run *run = guest->run;

    log_write(guest, held(guest));
    if (guest->call_stack != 0 && run->call && !run->is_call_over) {
        if (run->cut_short_by)
            give_up_call(run, run->cut_short_by);
        else
            warn_at(NOWHERE, "%s did not return: its thread ended, or ran another program",
                    run->finder->nearest.word);
    }
    if (guest->call_stack != 0)
        end_call(guest);
    if (!guest->has_moved)
        put_mark(guest, MARK_EXIT);
}
