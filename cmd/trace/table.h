/* The table that trace writes to stdout, and disasm reads. */
#ifndef TRACE_TABLE_H
#define TRACE_TABLE_H

#include "cmd/trace/record/recording.h"

/* `ending` is how the command ended, as "exit=0", or "". */
void table_write_profile(const Recording *recording, const char *ending);
void table_write_call(const Recording *recording, const char *function, const char *ending);

#endif
