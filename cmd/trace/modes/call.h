/* Records the first call of one function. */
#ifndef TRACE_CALL_H
#define TRACE_CALL_H

#include "cmd/trace/process/code.h"
#include "cmd/trace/process/tracer.h"

/* Follows the command to its end. The call is the recording's one burst; a failure is reported,
 * and leaves none. `budget` is the most seconds to step for. */
void call_record(Tracer *tracer, CodeReader *code, const char *function, double budget);

#endif
