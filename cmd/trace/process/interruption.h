/* Stopping a thread ends the system call that it is in, as a signal would. The kernel restarts
 * most calls. These hide the rest: those that fail with EINTR, and transfers that stop half-way. */
#ifndef TRACE_INTERRUPTION_H
#define TRACE_INTERRUPTION_H

#include "thread.h"

/* At a stop that would not have happened without tracing. It may set thread->finishing, and the
 * thread must then run to each system call stop until that is over. */
void interruption_hide(Thread *thread);
/* At the next stop of a thread that is finishing. */
void interruption_go_on(Thread *thread, bool at_system_call);

#endif
