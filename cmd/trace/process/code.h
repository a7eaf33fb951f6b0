/* Reads the instruction that a thread is at, and gives it its number in the recording. */
#ifndef TRACE_CODE_H
#define TRACE_CODE_H

#include "maps.h"

#include "cmd/trace/record/recording.h"
#include "lib/isa/reader.h"

/* Start from {.recording}, and open `reader`. Instructions borrow their file's name from it. */
typedef struct {
    Recording *recording;
    Maps maps;
    unsigned long mapped_program; /* whose maps those are; set it to 0 when they may have changed */
    InsnReader reader;
    Map located; /* by program, address and bytes: what is known of it */
} CodeReader;

/* The instruction that a stopped thread will run next. The bytes are read each time, since
 * generated code changes. */
Executed code_reader_next(CodeReader *reader, const Thread *thread, const Registers *registers);
void code_reader_close(CodeReader *reader);

bool is_repeated_string(const Insn *insn);

#endif
