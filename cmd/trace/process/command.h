/* The command as a child of trace: it starts with the signals that trace was given, and the shell
 * sees trace stop and go on when the command does. */
#ifndef TRACE_COMMAND_H
#define TRACE_COMMAND_H

#include "thread.h"

#include "lib/mem.h"

typedef struct {
    const char *name;
    pid_t id;
    bool is_stopped, has_ended;
    int status, signal; /* how it ended: one of them is 0 */
    bool is_abandoned;  /* trace has been asked to quit */
    char ending[16];
} Command;

/* Call this first. A thread whose tracer dies in the middle of a step gets the trap, and dies too.
 * So this returns in a child, which outlives even a SIGKILL of trace long enough to let go. The
 * parent only waits, and exits as the child does. Both block the signals meant for the command. */
void command_guard(void);
/* Lets that parent exit now, and closes the standard streams. */
void command_leave_guard(int status);

/* Whoever traces a command from its first instruction. */
typedef struct {
    void (*attach)(void *context, pid_t id); /* before the child may exec */
    void (*await_program)(void *context);    /* returns once it has, or is gone */
    void *context;
} Follower;

/* Starts it with `output` as its standard output, and closes that. Dies if it cannot. Without a
 * follower it is untraced. */
Command command_start(char *const words[], int output, const Follower *follower);

/* Waits at most that long for a child or a traced thread to change, and tells which did and how.
 * `si_pid` is 0 if none did. */
siginfo_t command_wait(Command *command, double seconds);
void command_note_stop(Command *command, bool is_stopped);
/* Gives "exit=N", "signal=N" or "running", and warns of all but a success. */
const char *command_describe_ending(Command *command);

double seconds_now(void);
/* From a sum of signal_bit()s. */
sigset_t signal_set(uint64_t bits);

#endif
