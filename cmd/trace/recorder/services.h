/* What our thread does for one of the program's, from its first instruction to its last. */
#ifndef RECORDER_SERVICES_H
#define RECORDER_SERVICES_H

#include "tracee.h"

/* serve.c */
void serve(Guest *guest);

/* program.c. Gets into a program that exec has just loaded, before its first instruction. Detaches
 * in any case. `before` is the guest that called exec, or NULL for the command itself. If the
 * program goes on unrecorded, it warns of that and returns false. */
bool program_enter(Run *run, Tracee *tracee, const Guest *before);
/* stack.c. Puts a new program's stack where it is in every run, whatever the length of the
 * environment, unless that and the arguments take more than about 50 kB. */
void stack_fix(Tracee *tracee, Guest *guest);

/* system_calls.c */
/* Tells the stub which system calls we must see. */
void system_calls_mark_special(const Space *space);
/* For REASON_SYSTEM_CALL. Returns whether the guest still waits, to go on at its `pc`. */
bool system_calls_serve(Guest *guest);

/* children.c: new threads and processes. */
/* Stands for clone() and its kin, with these flags. */
void children_start(Guest *parent, const uint64_t call[CALL_WORDS], uint64_t flags);
/* For a guest that `is_new`, when it first asks. */
void children_adopt(Guest *child);

/* signals.c */
/* For REASON_SIGNAL. It leaves the context at the handler's first instruction. */
void signals_deliver(Guest *guest);
/* These stand for rt_sigaction() and rt_sigreturn(), and return as system_calls_serve() does. */
bool signals_set_action(Guest *guest, const uint64_t call[CALL_WORDS]);
bool signals_return(Guest *guest, const uint64_t call[CALL_WORDS]);

#endif
