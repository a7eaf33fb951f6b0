/* Single-steps one thread into the recording, so that the program cannot tell. */
#ifndef TRACE_STEPPER_H
#define TRACE_STEPPER_H

#include "code.h"
#include "tracer.h"

/* Start from {.code}. */
typedef struct {
    CodeReader *code;
    Thread *thread;      /* NULL between bursts */
    Registers registers; /* before `next` */
    Executed next;
    size_t distinct; /* instructions in this burst */
    bool in_system_call, enters_handler;
    /* What has been changed in the thread, to be put back before the program can see it. */
    bool has_taken_over, unblocked_trap, is_pinned;
    uint64_t affinity[16], own_affinity[16];
} Stepper;

/* Starts a burst at a stopped thread. Call stepper_prepare() or stepper_stop() next. */
void stepper_start(Stepper *stepper, Thread *thread, const Registers *registers);
/* Sets the thread up to run the next instruction when it is resumed. False if it cannot. */
bool stepper_prepare(Stepper *stepper);
/* At an event of the thread. Returns true if that completed an instruction, which is recorded;
 * stepper_prepare() or stepper_stop() must then follow. */
bool stepper_advance(Stepper *stepper, const Event *event);
/* Lets the thread run freely when it is resumed. */
void stepper_stop(Stepper *stepper);

static inline const Instruction *stepper_next(const Stepper *stepper)
{
    return &stepper->code->recording->instructions[stepper->next.instruction];
}

#endif
