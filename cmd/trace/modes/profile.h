/* Samples a whole run, and steps short bursts at some of the samples. */
#ifndef TRACE_PROFILE_H
#define TRACE_PROFILE_H

#include "cmd/trace/process/code.h"
#include "cmd/trace/process/tracer.h"

/* Follows the command to its end, and delays it by at most `budget` seconds. */
void profile_run(Tracer *tracer, CodeReader *code, double budget);

#endif
