/* Keeps the first call of a function as one burst of a Recording, for trace -s without -a. */
#ifndef RECORDER_CALL_H
#define RECORDER_CALL_H

#include "block.h"

#include "cmd/trace/record/recording.h"

/* Start from {.function}. The recording has no burst if the call could not be kept. */
typedef struct {
    const char *function;
    Recording recording;
    Map instructions; /* by address, file and bytes, in the recording's order */
    bool has_begun, is_over;
} CallRecorder;

/* The recording borrows the name of the block's file. */
void call_add(CallRecorder *call, const Block *block, const uint8_t *record,
              const uint64_t segments[SEGMENT_COUNT]);
void call_end(CallRecorder *call, bool has_returned);
/* Fails with "FUNCTION had not returned after N instructions, " and why, if it is under way. */
void call_give_up(CallRecorder *call, const char *why);
void call_free(CallRecorder *call);

#endif
