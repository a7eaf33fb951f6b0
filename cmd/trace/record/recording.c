#include "recording.h"

#include "lib/order.h"

#include <stdlib.h>

enum { SPOT_SIZE = 1024, TOP_SPOTS = 20 };

uint32_t recording_add_instruction(Recording *recording, const Instruction *instruction)
{
    uint64_t key[4] = {(uintptr_t)instruction->file, instruction->address};

    memcpy(key + 2, instruction->bytes, sizeof instruction->bytes);

    const MapEntry *entry = map_add(&recording->numbers, VALUE_KEY(key));

    if (recording->numbers.count > recording->ninstructions)
        PUSH(recording->instructions, recording->ninstructions, *instruction);
    return (uint32_t)(entry - recording->numbers.entries);
}

void recording_start_burst(Recording *recording, int thread)
{
    PUSH(recording->bursts, recording->nbursts,
         (Burst){recording->nexecuted, recording->nexecuted, thread});
}

bool recording_add_step(Recording *recording, Executed step)
{
    Instruction *instruction = &recording->instructions[step.instruction];
    const bool is_new = instruction->last_burst != recording->nbursts;

    RESERVE(recording->executed, recording->executed_capacity, recording->nexecuted + 1);
    recording->executed[recording->nexecuted++] = step;
    recording->bursts[recording->nbursts - 1].end = recording->nexecuted;
    instruction->steps++;
    instruction->bursts += is_new;
    instruction->last_burst = (uint32_t)recording->nbursts;
    return is_new;
}

void recording_free(Recording *recording)
{
    free(recording->instructions);
    free(recording->executed);
    free(recording->bursts);
    map_free(&recording->numbers);
}

double *spot_seconds(Map *spots, const Instruction *instruction)
{
    const uint64_t key[] = {(uintptr_t)instruction->file, instruction->address / SPOT_SIZE};

    return map_object(spots, VALUE_KEY(key), sizeof(double));
}

static int hottest_first(const void *first, const void *second)
{
    const MapEntry *a = first, *b = second;

    return COMPARE(*(const double *)b->value, *(const double *)a->value);
}

bool recording_is_flat(const Recording *recording)
{
    SCOPED(map_free) Map spots = {0};
    double lead = 0;

    for (size_t i = 0; i < recording->ninstructions; i++)
        *spot_seconds(&spots, &recording->instructions[i]) += recording->instructions[i].seconds;
    if (spots.count > 0) /* nothing is looked up after this */
        qsort(spots.entries, spots.count, sizeof *spots.entries, hottest_first);
    for (size_t i = 0; i < spots.count; i++)
        lead += (i < TOP_SPOTS ? 1 : -1) * *(const double *)spots.entries[i].value;
    return lead < 0;
}
