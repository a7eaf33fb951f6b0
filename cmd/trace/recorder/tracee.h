/* The two things that need ptrace(2): to get into a new program, and to step an instruction. We are
 * attached only for those moments, since a traced program is disturbed by signals that it ignores.
 */
#ifndef RECORDER_TRACEE_H
#define RECORDER_TRACEE_H

#include "guest.h"

typedef struct {
    pid_t id;
    Registers registers;  /* to go on with */
    uint64_t mask;        /* likewise */
    uint64_t system_call; /* the address of such an instruction */
    bool has_new_program, is_gone;
} Tracee;

/* Stops a guest that is waiting. False with errno. */
bool tracee_attach(Tracee *tracee, const Guest *guest);
/* For a child that is about to call exec. After it is told to, tracee_await_program() stops it. */
bool tracee_follow(Tracee *tracee, pid_t child);
void tracee_await_program(Tracee *tracee);
void tracee_detach(const Tracee *tracee);
/* While this is on, no thread of ours is attached to any. */
void tracee_exclude(bool is_on);

/* After a successful exec, `registers` are the new program's. */
int64_t tracee_call(Tracee *tracee, const uint64_t call[CALL_WORDS]);
#define TRACEE_CALL(tracee, ...) tracee_call(tracee, (const uint64_t[CALL_WORDS]){__VA_ARGS__})

/* Runs the one instruction at the context's `pc` where it lies. False if it raised a signal, which
 * is dropped; the context is then as it was. */
bool tracee_step(Tracee *tracee, Guest *guest);

#endif
