#include "recording.h"

#include <stdlib.h>

void recording_start_burst(Recording *recording, int thread)
{
    RESERVE(recording->bursts, recording->bursts_capacity, recording->nbursts + 1);
    recording->bursts[recording->nbursts++] =
        (Burst){recording->nexecuted, recording->nexecuted, thread};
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
}
