#include "call.h"

#include "addresses.h"

enum { STEP_LIMIT = 2000000 };

static Flow flow_of(Ending ending)
{
    switch (ending) {
    case END_JUMP:
    case END_INDIRECT_JUMP:
        return FLOW_JUMP;
    case END_BRANCH:
    case END_LOOP:
        return FLOW_BRANCH;
    case END_CALL:
    case END_INDIRECT_CALL:
        return FLOW_CALL;
    case END_RETURN:
        return FLOW_RETURN;
    default:
        return FLOW_NEXT;
    }
}

static uint32_t number_of(CallRecorder *call, const Block *block, size_t index)
{
    const BlockInstruction *insn = &block->instructions[index];
    const Ending ending = index + 1 == block->length ? block->ending : END_NEXT;
    Recording *recording = &call->recording;
    uint64_t key[4] = {block->address + insn->offset, (uintptr_t)block->file};

    memcpy(key + 2, block->bytes + insn->offset, insn->size);

    const MapEntry *entry = map_add(&call->instructions, key, sizeof key);

    if (call->instructions.count > recording->ninstructions) {
        RESERVE(recording->instructions, recording->instructions_capacity,
                call->instructions.count);

        Instruction *added = &recording->instructions[recording->ninstructions++];

        *added = (Instruction){.address = key[0],
                               .file = block->file,
                               .file_address = block->file_address + insn->offset,
                               .size = insn->size,
                               .flow = flow_of(ending),
                               .is_indirect = ending > END_CALL};
        memcpy(added->bytes, key + 2, insn->size);
    }
    return (uint32_t)(entry - call->instructions.entries);
}

void call_add(CallRecorder *call, const Block *block, const uint8_t *record,
              const uint64_t segments[SEGMENT_COUNT])
{
    const MemoryAccess *access = block->accesses, *end = access + block->naccesses;

    if (!call->has_begun)
        recording_start_burst(&call->recording, 0);
    call->has_begun = true;
    for (size_t i = 0; i < block->length && !call->is_over; i++) {
        Executed step = {number_of(call, block, i), 0};
        uint64_t addresses[MOST_ELEMENTS];

        while (access < end && access->instruction < i)
            access++;
        if (access < end && access->instruction == i && access->action != 'p' &&
            addresses_find(access, record, segments, addresses) > 0)
            step.data = addresses[0];
        recording_add_step(&call->recording, step);
        if (call->recording.nexecuted >= STEP_LIMIT)
            call_give_up(call, "which is the limit; give it less to do, or use -a");
    }
}

void call_end(CallRecorder *call, bool has_returned)
{
    if (!has_returned && !call->is_over)
        warn_at(NOWHERE, "%s did not return: its thread ended, or ran another program",
                call->function);
    call->is_over = true;
}

void call_give_up(CallRecorder *call, const char *why)
{
    if (!call->has_begun || call->is_over)
        return;
    fail_at(NOWHERE, "%s had not returned after %zu instructions, %s", call->function,
            call->recording.nexecuted, why);
    call->recording.nbursts = 0;
    call->is_over = true;
}

void call_free(CallRecorder *call)
{
    recording_free(&call->recording);
    map_free(&call->instructions);
}
