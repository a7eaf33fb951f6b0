/* What was seen of a run: its instructions, the samples on them, and the bursts of steps. */
#ifndef TRACE_RECORDING_H
#define TRACE_RECORDING_H

#include "lib/isa/decode/decode.h"
#include "lib/map.h"

enum { LONGEST_INSTRUCTION = 15 };

typedef struct {
    /* In the first process that had its file, so that one path can hold steps of several. */
    uint64_t address;
    const char *file;      /* NULL for generated code */
    uint64_t file_address; /* as objdump shows it */
    uint8_t size, bytes[LONGEST_INSTRUCTION];
    Flow flow;
    bool is_indirect;
    bool is_system_call;
    bool runs_whole; /* a single step would not get past it, or would show in its result */
    bool sees_mxcsr; /* it saves or sets the status of vector arithmetic */

    double seconds; /* of the samples that fell on it */
    uint32_t samples, steps;
    uint32_t subnormals;         /* steps at which it read one */
    uint32_t bursts, last_burst; /* how many held it, and the last one's number from 1 */
} Instruction;

typedef struct {
    uint32_t instruction;
    uint64_t data; /* the address of its memory operand, or 0 */
} Executed;

/* Instructions that one thread ran in a row. */
typedef struct {
    size_t first, end; /* in `executed` */
    int thread;
} Burst;

/* Start from {0}. */
typedef struct {
    Instruction *instructions;
    size_t ninstructions;
    Map numbers; /* its keys tell the instructions apart, in their order */
    Executed *executed;
    size_t nexecuted, executed_capacity;
    Burst *bursts;
    size_t nbursts;
    /* Seconds, summed over threads, that no instruction has. */
    double kernel, asleep;
    double unseen; /* of programs that could not be looked at */
} Recording;

/* The number of the instruction with that file, address and bytes, which is added if need be. */
uint32_t recording_add_instruction(Recording *recording, const Instruction *instruction);
void recording_start_burst(Recording *recording, int thread);
/* Adds to the last burst. Returns whether the instruction is new to it. */
bool recording_add_step(Recording *recording, Executed step);
void recording_free(Recording *recording);

/* Spots are aligned kilobytes of code, and show where the samples gather whatever the bursts have
 * seen. This gives the seconds of the instruction's spot, which start at 0. */
double *spot_seconds(Map *spots, const Instruction *instruction);
/* Whether the 20 hottest spots have less than half of the samples' time. */
bool recording_is_flat(const Recording *recording);

static inline const Instruction *executed_at(const Recording *recording, size_t step)
{
    return &recording->instructions[recording->executed[step].instruction];
}

#endif
